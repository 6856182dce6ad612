"""Tidying a threshold for print: collect its logarithms, absorb lower terms, and round its constants up."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._prover import Hypotheses, MonotoneRewriter, MonotoneStep, Unproved
from symluck._symbolic import (
    factors_of,
    linear_in,
    relation,
    substitute,
    terms_of,
    transform_around,
    variables,
)
from symluck.engine.rewrite import normal_form, number_and_rest
from symluck.engine.rules.solver._collecting import LogSum, added, collected, log_sum_of, with_positive_factors, written
from symluck.engine.rules.solver._constants import (
    ConstantRounder,
    count_constants,
    has_short_constants,
    holds_in_general,
    in_units,
    leading_number,
    rounded_constant,
)
from symluck.engine.rules.solver._lemmas import ROUNDING
from symluck.engine.rules.solver._proof_log import Line, ProofLog, line_for
from symluck.engine.rules.solver._steps import Step

_MOST_ABSORBED = 8

LARGE_ENOUGH = Step("the sample is that large")


class Tidied(NamedTuple):
    """A size, and the lines which show that the original is at most m if this one is. No lines means no change."""

    size: Expr
    lines: tuple[Line, ...]


class _Chain:
    """Lines that lead from a size to ones that read better."""

    def __init__(self, size: Expr, known: Hypotheses) -> None:
        self.size, self.known = size, known
        self.lines: list[Line] = []

    def extend(self, sign: str, size: Expr, step: Step) -> None:
        if size != self.size:
            self.lines.append(line_for(step, size, self.known, sign=sign))
            self.size = size

    def raise_part(self, part: Expr, above: Expr, reason: str, *using: Boolean) -> None:
        """Replace a part by an upper bound on it, if the size rises with that part."""
        slot, inequality = sympy.Dummy(real=True), relation(part, "<=", above)
        monotone = MonotoneStep(substitute(self.size, {part: slot}), ((slot, part, above),))
        holds = partial(holds_in_general, self.known, granted=inequality)
        with suppress(Unproved):
            MonotoneRewriter(holds, monotone.slots).rewrite(monotone.template, 1)
            self.extend("<=", monotone.after, Step(reason, monotone=monotone, using=using, inequality=(inequality,)))


def tidied(size: Expr, m: Expr, known: Hypotheses, log: ProofLog, textbook: bool) -> Tidied:
    """A size that reads better. Only the textbook form may make it larger."""
    chain = _Chain(size, known)
    if textbook:
        _remove_ceilings(chain)
    if textbook and any(size.has(sympy.log(base)) and has_short_constants(chain.size, base) for base in (2, 10)):
        chain.extend("==", normal_form(chain.size, known), Step("rearranging"))
    elif textbook:
        _shorten(chain, log)
        unit = _change_base(chain)
        with suppress(Unproved):
            monotone = ConstantRounder(known, log.digits, unit).step(chain.size)
            chain.extend("<=", monotone.after, Step("rounding the constants up", monotone=monotone))
        number, rest = leading_number(chain.size, unit)
        if known.positive(number) and (rounded := rounded_constant(number, 1, log.digits)) != number:
            values = {"a": number, "b": rounded, "u": rest, "x": m}
            step = Step("rounding the leading constant up", lemma=ROUNDING, values=values)
            return Tidied(rounded * rest, (*chain.lines, line_for(step, m, known, relation(m, ">=", rounded * rest))))
    else:
        plain = with_positive_factors(size, known)
        is_short = sympy.count_ops(size) < 40 and not size.has(sympy.Max, sympy.Min)
        chain.extend("==", sympy.factor_terms(plain) if is_short else plain, Step("rearranging"))
    if not chain.lines:
        return Tidied(size, ())
    return Tidied(chain.size, (*chain.lines, line_for(LARGE_ENOUGH, m, known, relation(m, ">=", chain.size))))


def _remove_ceilings(chain: _Chain) -> None:
    for ceiling in sympy.ordered(chain.size.atoms(sympy.ceiling)):
        chain.raise_part(ceiling, ceiling.args[0] + 1, "⌈x⌉ ≤ x + 1")


def _restore_target(chain: _Chain, slack: Symbol, log: ProofLog) -> None:
    """With the slack γ = T − c, a·γ + b·c is at most max(a, b)·T. That is used where 2/3 ≤ b/a ≤ 3/2."""
    c = log.target - log.definitions[slack]
    for total in sympy.ordered(chain.size.atoms(sympy.Add)) if chain.known.nonnegative(c) and c != 0 else ():
        line = linear_in(total, slack, slack)
        ratio = sympy.cancel(line.intercept / (line.slope * c)) if line else sympy.S.Zero
        is_close = ratio.is_number and ratio != 1 and sympy.Rational(2, 3) <= ratio <= sympy.Rational(3, 2)
        if line and line.slope.is_positive and is_close:
            above = line.slope * sympy.Max(1, ratio) * log.target
            chain.raise_part(total, above, f"by the definition of {slack}", log.definition(slack))


def _shorten(chain: _Chain, log: ProofLog) -> None:
    """Collect the logarithms, and absorb the lower terms."""
    known = chain.known
    _separate_roots(chain)
    chain.extend("==", collected(chain.size, known), Step("collecting terms"))
    for slack, value in log.definitions.items():
        if value.is_Add:  # a constant term and the slack above it add up to the target
            sums = {slack - term: value - term for term in terms_of(value) if term.could_extract_minus_sign()}
            step = Step(f"by the definition of {slack}", using=(log.definition(slack),))
            chain.extend("==", substitute(chain.size, sums), step)
            _restore_target(chain, slack, log)
    for _ in range(_MOST_ABSORBED):
        if (absorption := next(_absorptions(chain.size, known), None)) is None:
            break
        monotone, (term, upper_bound, reason) = absorption
        inequality = (relation(term, "<=", upper_bound),)
        chain.extend("<=", monotone.after, Step(reason, monotone=monotone, inequality=inequality))
    # The logarithms stay as they are, with the constants that are about to be rounded.
    logs = (one for one in chain.size.atoms(sympy.log) if one.free_symbols)
    rearranged = transform_around(partial(normal_form, known=known), chain.size, logs)
    if count_constants(rearranged) <= count_constants(chain.size):
        chain.extend("==", rearranged, Step("rearranging"))


def _separate_roots(chain: _Chain) -> None:
    """(√x + √y)² ≤ 2x + 2y."""
    for square in sympy.ordered(chain.size.atoms(sympy.Pow)):
        terms = terms_of(square.base) if square.exp == 2 else ()
        if len(terms) == 2 and all(_has_root(term) and not _has_root(term**2) for term in terms):
            chain.raise_part(square, 2 * terms[0] ** 2 + 2 * terms[1] ** 2, "(x + y)² ≤ 2x² + 2y²")


def _has_root(product: Expr) -> bool:
    return any(not factor.as_base_exp()[1].is_Integer for factor in factors_of(number_and_rest(product)[1]))


def _change_base(chain: _Chain) -> Expr:
    """Write the logarithms to the base 2 if that leaves fewer constants. Return ln b for the base b that is used."""
    unit = sympy.log(2)
    in_bits, logarithms = in_units(chain.size, unit)
    if logarithms and chain.size.has(unit):
        in_bits = normal_form(in_bits, chain.known)
        if count_constants(in_bits) < count_constants(chain.size):
            chain.extend("==", substitute(in_bits, logarithms), Step("changing the base of the logarithms"))
            return unit
    return sympy.S.One


def _absorptions(size: Expr, known: Hypotheses) -> Iterator[tuple[MonotoneStep, "_Absorption"]]:
    """Steps that each make one bracket shorter and a little larger."""
    sums = (x for x in sympy.preorder_traversal(size) if isinstance(x, sympy.Add | sympy.log) and not x.is_number)
    for part in dict.fromkeys(sums):
        log_sum = log_sum_of(part, known)
        for lower, larger, reason in _lower_terms(log_sum, known):
            rest = added(log_sum, log_sum_of(-lower, known))
            slot, apart, shorter = (
                sympy.Dummy(real=True),
                written(rest) + lower,
                written(added(rest, log_sum_of(larger, known))),
            )
            template, rises = substitute(size, {part: slot}), relation(part, "<=", shorter)
            with suppress(Unproved):
                MonotoneRewriter(partial(holds_in_general, known, granted=rises), ((slot, part, shorter),)).rewrite(
                    template, 1
                )
                yield MonotoneStep(template, ((slot, apart, shorter),)), _Absorption(lower, larger, reason)


class _Absorption(NamedTuple):
    """A term, and an upper bound on it that another term can take in."""

    term: Expr
    upper_bound: Expr
    reason: str


def _lower_terms(log_sum: LogSum, known: Hypotheses) -> Iterator[_Absorption]:
    """The terms k·weight·ln x that can be absorbed at little cost."""
    for weight, row in log_sum.items():
        for x, k in row.items() if known.nonnegative(weight) else ():
            if x is sympy.E:
                yield from _absorbed_constant(log_sum, weight, known)
            elif k.is_positive:
                yield from _absorbed_logarithm(log_sum, weight, x, known)


def _allowance(log_sum: LogSum, weight: Expr) -> Expr:
    """The coefficient up to which a constant is small beside the terms of this weight."""
    row = log_sum.get(weight, {})
    of_logarithms = [2 * abs(k.evalf()) for x, k in row.items() if x is not sympy.E]
    return max(of_logarithms, default=row.get(sympy.E, sympy.S.Zero) / 2)


def _absorbed_constant(log_sum: LogSum, weight: Expr, known: Hypotheses) -> Iterator[_Absorption]:
    row = log_sum[weight]
    k = row[sympy.E]
    if k.is_negative and len(row) > 1 and -k <= _allowance(log_sum, weight) / 2:
        yield _Absorption(k * weight, sympy.S.Zero, "a negative constant is dropped")
    for other in log_sum if k.is_positive and len(row) == 1 else ():
        base, exponent = (weight / other).as_base_exp()
        smaller, larger = base.as_numer_denom()
        is_simple = smaller.is_Symbol and larger.is_Atom and exponent.is_positive
        if is_simple and k <= _allowance(log_sum, other) and known.nonnegative(larger - smaller):
            yield _Absorption(k * weight, k * other, f"{smaller} is at most {larger}")


def _absorbed_logarithm(log_sum: LogSum, weight: Expr, x: Expr, known: Hypotheses) -> Iterator[_Absorption]:
    """The logarithm of an x that is linear in one symbol cancels a like one, or is at most x - 1 or ln 2."""
    row, symbols = log_sum[weight], variables(x)
    line = linear_in(x, symbols[0], symbols[0]) if len(symbols) == 1 else None
    if line is None or not line.slope.is_positive:
        return
    [symbol], k = symbols, row[x]
    for other, coefficient in row.items():
        divisor = linear_in(other, symbol, symbol) if coefficient.is_negative and variables(other) == symbols else None
        if divisor and divisor.slope.is_positive:
            # The ratio of two lines in one symbol tends to a constant, and this one tends to 1.
            paired, ratio = min(k, -coefficient) * weight, x * divisor.slope / (other * line.slope)
            excess = sympy.cancel(paired * (ratio - 1))
            if known.nonnegative(1 - ratio):
                yield _Absorption(paired * sympy.log(ratio), sympy.S.Zero, "this ratio is at most 1")
            elif excess.is_polynomial():
                yield _Absorption(paired * sympy.log(ratio), excess, "ln x ≤ x - 1")
            elif known.nonnegative(2 - ratio):
                yield _Absorption(paired * sympy.log(ratio), paired * sympy.log(2), "this ratio is at most 2")
    if len(log_sum.get(weight * symbol, ())) > 1 and k * line.slope <= _allowance(log_sum, weight * symbol):
        yield _Absorption(k * weight * sympy.log(x), k * weight * (x - 1), "ln x ≤ x - 1")
    if line.intercept == 1 and len(row) > 1 and known.nonnegative(symbol) and known.nonnegative(2 - x):
        yield _Absorption(k * weight * sympy.log(x), k * weight * sympy.log(2), f"{x} is at most 2")
