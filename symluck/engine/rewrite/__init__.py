"""Making one formula from another: substituting, differentiating, relaxing and expanding."""

from symluck.engine.rewrite._methods import Rewriting
from symluck.engine.rewrite._relax import Relaxation, resolved
from symluck.engine.rewrite._transforms import conditions_after, derivative, in_usual_symbols
from symluck.engine.rewrite._trends import Problem, problem_of, trend
