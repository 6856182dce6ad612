"""Reading formulas and relations, and substituting into them safely."""

from symluck._spelling import name_of, unused_name, with_assumptions
from symluck._symbolic._reading import (
    as_conditions,
    as_expression,
    as_formula,
    as_relation,
    in_reading_order,
    standardise,
    symbols_by_name,
    unify,
    whole,
)
from symluck._symbolic._relations import (
    Inequality,
    Linear,
    Range,
    as_nonnegative,
    assumed_range,
    assumption_conditions,
    cases_of,
    divisibility,
    factors_of,
    integrality,
    linear_in,
    negation,
    operands,
    range_of,
    relation,
    terms_of,
    variables,
)
from symluck._symbolic._storage import from_tuples, to_tuples
from symluck._symbolic._substitution import Relation, construct, rename_bound_variables, substitute, transform_around
from symluck._symbolic._unevaluated import UnevaluatedRational, exact_rational, printable_rational
