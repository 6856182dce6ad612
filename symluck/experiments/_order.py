"""Which functions ignore the order of a sample. None is taken to, unless it is declared."""

import sys
from collections.abc import Callable
from functools import update_wrapper
from random import Random
from typing import Any, Generic, TypeVar

from symluck._text import quoted
from symluck.errors import DomainError
from symluck.experiments._inputs import Indices, Sample
from symluck.experiments._printing import sample_text

_Value = TypeVar("_Value")
_CHECKED_AT_FIRST = 200
_CHECKED_ONE_IN = 16


class _Declared(Generic[_Value]):
    # A class, not an attribute: functools.wraps would copy an attribute to wrappers that do depend on order.
    def __init__(self, function: Callable[..., _Value]) -> None:
        update_wrapper(self, function, updated=())
        self._function = function

    def __call__(self, *arguments: Any, **keywords: Any) -> _Value:
        return self._function(*arguments, **keywords)

    def __reduce__(self) -> str | tuple[Any, ...]:
        # As a decorator it has taken the function's name, so pickle must look for it there.
        name = getattr(self, "__qualname__", "")
        return name if getattr(sys.modules.get(self.__module__), name, None) is self else (_Declared, (self._function,))

    def __repr__(self) -> str:
        return f"ignores_order({getattr(self._function, '__name__', self._function)})"


def ignores_order(function: Callable[..., _Value]) -> Callable[..., _Value]:
    """Declare that a function returns the same whatever the order of its sample.

    An experiment tries every order of a sample unless all its functions are declared so. Then it lists subsets in place
    of permutations, which is far quicker. This also works as a decorator.

    Parameters
    ----------
    function : callable
        A learner, a luckiness, a bound or an observed parameter. It may also be an event, which must then ignore the
        order within each half.

    Returns
    -------
    callable
        The same function, with the declaration.

    Raises
    ------
    DomainError
        If ``function`` cannot be called. An experiment also raises this when it catches a false declaration. It only
        spot-checks, on reversed and shuffled samples, so it may miss one.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> @ex.ignores_order
    ... def majority(sample):
    ...     return lambda x: int(2 * sum(y for _, y in sample) > len(sample))
    >>> len(ex.reachable_set(majority, [(x, x % 2) for x in range(12)]))
    2
    """
    if not callable(function):
        raise DomainError(f"ignores_order takes a function, got {quoted(function)}.")
    return _Declared(function)


def declared(*functions: object) -> bool:
    return all(isinstance(function, _Declared) for function in functions)


def pick(pool: Sample, indices: Indices) -> Sample:
    return tuple([pool[index] for index in indices])


class OnSamples(Generic[_Value]):
    """A quantity computed from a user's function, on samples given as indices into a pool of examples.

    With ``remember``, a declared function is asked once about each collection of examples.
    """

    def __init__(
        self, function: object, role: str, pool: Sample, compute: Callable[..., _Value], *, remember: bool = False
    ) -> None:
        self.ordered = not declared(function)
        self._role, self._pool, self._compute, self._remember = role, pool, compute, remember
        self._known: dict[tuple[Indices, ...], _Value] = {}
        self._calls = 0
        self._random = Random(0)

    def __call__(self, *samples: Indices) -> _Value:
        if self.ordered:
            return self._on(samples)
        if not self._remember:
            return self._spot_checked(samples)
        key = tuple(tuple(sorted(sample)) for sample in samples)
        if key not in self._known:
            self._known[key] = self._spot_checked(samples)
        return self._known[key]

    def _on(self, samples: tuple[Indices, ...]) -> _Value:
        return self._compute(*[pick(self._pool, sample) for sample in samples])

    def _spot_checked(self, samples: tuple[Indices, ...]) -> _Value:
        value = self._on(samples)
        self._calls += 1
        if self._calls > _CHECKED_AT_FIRST and self._calls % _CHECKED_ONE_IN:
            return value
        backwards = tuple(sample[::-1] for sample in samples)
        shuffled = tuple(tuple(self._random.sample(sample, len(sample))) for sample in samples)
        for other in (backwards, shuffled):
            if self._on(other) != value:
                one, another = (sample_text(pick(self._pool, sum(parts, ()))) for parts in (samples, other))
                raise DomainError(
                    f"{self._role} is declared with ignores_order, but treats {one} and {another} differently. "
                    "Drop the declaration; or, if sums of floats are the cause, compute with fractions.Fraction."
                )
        return value
