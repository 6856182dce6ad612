"""What the operations of one proof share: its chains, its hypotheses, its sentences and the letters in use.

Two arguments run side by side. One bounds the probability of an event, and the other bounds the quantity outside that
event. To the checker, each probability and each quantity is a symbol, and the bounds that the proof starts from are
hypotheses on those symbols.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple, TypeVar

import sympy
from sympy import Expr, Symbol

from symluck._prover import missing_hypothesis, provable
from symluck._symbolic import Relation, divisibility, relation, substitute, unused_name, variables
from symluck.engine import Statement
from symluck.proofs._events import Probability
from symluck.proofs._open_ranges import as_open_ranges
from symluck.proofs._steps import Chain, Part, Sentence, relations_of

_Formula = TypeVar("_Formula", Expr, Relation)

_LONGEST_UNNAMED, _MOST_ADDED = 4, 12


class Context(NamedTuple):
    """How a bound is used: the values of its parameters, its quantity's symbol, and for a tail its deviation's name."""

    values: Mapping[str, Expr]
    quantity: Symbol
    deviation: str | None = None

    def at(self, formula: _Formula) -> _Formula:
        known = (symbol for symbol in variables(formula) if symbol.name in self.values)
        return substitute(formula, {symbol: self.values[symbol.name] for symbol in known}, as_written=True)

    def with_values(self, values: Mapping[str, Expr]) -> "Context":
        return self._replace(values={**self.values, **values})

    @property
    def probability(self) -> Expr:
        """How the probability that a tail bounds is printed. With no deviation, the symbol stands for the event."""
        if self.deviation is None:
            return Probability(self.quantity)
        return Probability(relation(self.quantity, ">", self.values[self.deviation]))


class Claim(NamedTuple):
    """What has been shown of a bound. `chain` leads from its quantity, or for a tail its probability, to its formula.

    `failure` bounds the probability that the chain does not hold. It is None if the chain always holds.
    """

    chain: Chain
    failure: Chain | None = None


def end_of(chain: Chain) -> Expr:
    return chain.steps[-1].to if chain.steps else chain.start


class DerivationLog:
    """The state of the proof of one bound.

    Attributes
    ----------
    chains
        The finished chains, each after those that it uses.
    premises
        The sentences of the proposition that come before its conclusion.
    worded
        The hypotheses that those sentences state.
    needed
        The conditions of the parts, at the values at which they are used.
    notation
        How each symbol for a probability or a mean is printed.
    uses
        The ids of the results that prove a premise.
    strata
        The parameters for all of whose values the bound holds at once.
    """

    def __init__(self, bound: Statement) -> None:
        self.parameters = bound.symbols
        self.chains: list[Chain] = []
        self.premises: list[Sentence] = []
        self.worded: list[Relation] = []
        self.needed: list[Relation] = []
        self.definitions: dict[Symbol, Expr] = {}
        self.notation: dict[Expr, Expr] = {}
        self.uses: list[str] = []
        self.strata: list[Expr] = []
        self.stated = relations_of(bound.all_conditions)
        self.example: dict[str, int] = {} if bound.roles.size is None else {bound.roles.size: 10**6}
        self._names, self._events, self._positions = set(bound.symbols), count(1), count(1)

    # Letters

    def symbol(self, name: str, **assumptions: bool) -> Symbol:
        """A new real symbol, with an index if the name is taken."""
        free = unused_name([name], self._names)
        self._names.add(free)
        return Symbol(free, real=True, **assumptions)

    def define(self, name: str, value: Expr) -> Symbol:
        symbol = self.symbol(name)
        self.definitions[symbol] = value
        return symbol

    def shortened(self, name: str, value: Expr) -> Expr:
        """A value as it is if it is short, and otherwise a symbol for it."""
        return value if sympy.count_ops(value) <= _LONGEST_UNNAMED else self.define(name, value)

    def next_event(self) -> int:
        return next(self._events)

    # Steps

    def assume(self, symbol: Symbol, limit: Expr) -> Chain:
        """The chain for a hypothesis that the proposition or the proof states in words."""
        self.worded.append(relation(symbol, "<=", limit))
        self.example[symbol.name] = 0
        return Chain(symbol).symbolic("<=", limit, "by hypothesis")

    def assume_probability(self, limit: Expr) -> Chain:
        return self.assume(self.symbol(f"P_{self.next_event()}", nonnegative=True), limit)

    def printed(self, formula: _Formula) -> _Formula:
        return substitute(formula, self.notation, as_written=True)

    def say(self, chain: Chain, template: str, *parts: Part) -> Chain:
        """Give the chain's last step a sentence. Part 0 is what the chain has shown so far."""
        assert chain._conclusion is not None
        parts = (self.printed(chain._conclusion), *parts)
        sentence = Sentence(template, parts, position=next(self._positions))
        *earlier, last = chain.steps
        return replace(chain, steps=(*earlier, replace(last, _sentences=(*last._sentences, sentence))))

    def continued(self, chain: Chain, sign: str, formula: Expr, template: str, *parts: Part) -> Chain:
        """The chain with a step to the formula and a sentence for it, unless it ends there already."""
        return chain if end_of(chain) == formula else self.say(chain.symbolic(sign, formula), template, *parts)

    # Hypotheses

    def _is_in_parameters(self, condition: Relation) -> bool:
        return all(symbol.name in self.parameters for symbol in variables(condition))

    def hypotheses(self, main: Chain) -> tuple[tuple[Relation, ...], list[Chain]]:
        """All that is assumed, and a chain for each condition of a part that follows from it."""
        definitions = [relation(symbol, "==", value) for symbol, value in self.definitions.items()]
        known = list(dict.fromkeys([*self.stated, *definitions, *self.worded]))
        needed = [one for one in dict.fromkeys(self.needed) if one not in known]
        lines = [step.to for chain in (*self.chains, main) for step in chain.steps]
        formulas: list[Expr | Relation] = [*known, *needed, *lines]
        # A line may have no value on an edge of a range, as at delta = 1.
        for formula in formulas:
            for _ in range(_MOST_ADDED):
                flaw = missing_hypothesis(formula, tuple(one for one in known if one != formula))
                if flaw is None or not isinstance(flaw.needed, Relation) or flaw.needed in known:
                    break
                written_out = substitute(flaw.needed, self.definitions, as_written=True)
                ranges = as_open_ranges(written_out, self.stated) if self._is_in_parameters(written_out) else []
                known += [*(one for one in ranges if one not in known), flaw.needed]
        checks: list[Chain] = []
        for condition in needed:
            if not provable(condition, tuple(known)):
                known.append(condition)
            elif sympy.count_ops(condition) > 1 and not divisibility(condition) and condition.rel_op != "!=":
                checks.append(Chain(condition.lhs).symbolic(condition.rel_op, condition.rhs))
        return tuple(known), checks
