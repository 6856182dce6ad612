"""`Bound`, and what is done to one: evaluate, relax, differentiate, invert. It names no particular bound."""

from symluck._moved import publish as _publish
from symluck.engine._assumptions import (
    Assumption,
    Setting,
    absence_of_errors,
    count_of_errors,
    error_parameters,
    fixed_beforehand,
    stated_absence_of_errors,
    too_few_errors,
)
from symluck.engine._bound import Bound, bound_from, statement_of
from symluck.engine._conditions import confidence_note
from symluck.engine._construction import AmbiguousTarget
from symluck.engine._display import (
    UNREFEREED,
    bound_latex,
    cited_source,
    conditions_latex,
    conditions_text,
    failure_note,
    inequality_latex,
    own_meanings,
)
from symluck.engine._evaluation import doubt_about, enclosure, is_vacuous
from symluck.engine._expressions import enclose, evaluate
from symluck.engine._inputs import read_values, with_target
from symluck.engine._operations import best_of, crossover, dominates, sum_of
from symluck.engine._parse import parse, read_operand
from symluck.engine._roles import ERROR_COUNT, ERROR_RATE, FAILURE, SIZES, TARGET, Roles
from symluck.engine._statement import MEAN, PROBABILITY, RISK, Dependence, Provenance, Statement, Transformation
from symluck.engine.calculus import Dominance, failure_parameter, is_p_value
from symluck.engine.rewrite import Problem, problem_of, read_request, signed_form, substituted, unconditional_passes

__all__ = ["Bound", "Dominance", "best_of", "crossover", "dominates", "enclose", "evaluate", "parse", "sum_of"]

_publish(__name__)
