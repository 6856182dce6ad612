"""Reading formulas and relations, and substituting into them safely."""

from symluck._symbolic._held import Held, exact_rational, printable_rational
from symluck._symbolic._parsing import name_of, parsed
from symluck._symbolic._reading import (
    as_conditions,
    as_expression,
    as_formula,
    as_relation,
    in_reading_order,
    standard,
    symbols_by_name,
    unify,
    whole,
)
from symluck._symbolic._relations import (
    Formula,
    Range,
    as_nonnegative,
    declared,
    denial,
    divisibility,
    factors_of,
    is_whole,
    linear_in,
    range_of,
    relation,
    variables,
)
from symluck._symbolic._storage import frozen, thawed
from symluck._symbolic._substitution import apart_from, rebuilt, shielded, substitute
