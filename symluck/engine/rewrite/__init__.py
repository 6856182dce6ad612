"""Making one formula from another: substituting, differentiating, relaxing, simplifying and expanding."""

from symluck.engine.rewrite._conditions import finite_cases, plain_condition, still_needed
from symluck.engine.rewrite._derivative import derivative
from symluck.engine.rewrite._logarithms import number_and_rest
from symluck.engine.rewrite._normal_form import normal_form
from symluck.engine.rewrite._operations import asymptotic, differentiated, in_normal_form, relaxed, simplified
from symluck.engine.rewrite._powers import powers_of
from symluck.engine.rewrite._relax import Relaxation, RelaxationPass, resolved, unconditional_passes
from symluck.engine.rewrite._signs import Problem, problem_of, signed_form, signed_size, signed_symbols, usual_signs
from symluck.engine.rewrite._substitution import as_pairs, substituted, with_values_put_in
from symluck.engine.rewrite._target import read_numeric_request, read_request
from symluck.engine.rewrite._trends import trend
