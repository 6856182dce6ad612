from ._building import is_undefined as is_undefined
from ._conditions import Conditions as Conditions
from ._reading import (
    WrittenBound as WrittenBound,
    parse_bound as parse_bound,
    parse_conditions as parse_conditions,
    parse_formula as parse_formula,
)
from ._scope import Context as Context
from .tokens import FUNCTIONS as FUNCTIONS, Function as Function
