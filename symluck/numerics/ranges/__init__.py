"""Bounds on what a function does while one variable crosses a finite or an unbounded range."""

from symluck.numerics.ranges import _span as span_rules
from symluck.numerics.ranges._envelopes import (
    binomial_growth,
    binomial_span,
    binomial_sum_growth,
    binomial_sum_span,
    binomial_tail_inverse_growth,
    binomial_tail_inverse_span,
    campi_garatti_growth,
    hypergeometric_inverse_growth,
    hypergeometric_inverse_span,
    kl_inverse_growth,
    spare_marks_span,
    widened_to_integers,
)
from symluck.numerics.ranges._growth import Growth
from symluck.numerics.ranges._interval import ANY, FALLING, RISING, UNIT, End, Interval, Unbounded
from symluck.numerics.ranges._span import Span, by_balls
