from ._combining import best_of as best_of, plus as plus, sum_of as sum_of, times as times
from ._crossover import crossover as crossover
from ._dominance import Dominance as Dominance, dominates as dominates
from ._expectation import expectation as expectation
from ._failure import failure_parameter as failure_parameter, is_p_value as is_p_value
from ._optimising import Choice as Choice, argmin as argmin, minimised as minimised
from ._tails import confidence as confidence, inverse as inverse, tail as tail
