"""Reading formulas and relations, and substituting into them safely."""

from symluck._symbolic._formulas import (
    Formula,
    declared,
    denial,
    instantiated,
    read_conditions,
    read_expression,
    read_relation,
    relation,
    variables,
    whole,
)
from symluck._symbolic._reading import (
    as_expression,
    as_formula,
    in_reading_order,
    symbols_by_name,
    unify,
    with_exact_numbers,
)
from symluck._symbolic._relations import Range, as_nonnegative, divisibility, flattened, is_whole, linear_in, range_of
from symluck._symbolic._storage import frozen, thawed
from symluck._symbolic._substitution import Held, exact_rational, printable_rational, rebuilt, substitute
