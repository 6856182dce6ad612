"""Putting numbers into a SymPy expression without SymPy's eager arithmetic, which hangs on (99/100)**10**9."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import sympy
from flint import fmpq
from sympy.core.expr import AtomicExpr
from sympy.core.relational import Relational
from sympy.functions.combinatorial.factorials import CombinatorialFunction

from symluck.numerics.arithmetic import exclusive, format_number, working
from symluck.numerics.evaluator import Evaluation, compile_expression

# SymPy may work out powers and factorials up to this length, and factorise integers up to the second.
_EAGER_BITS = 4000
_FACTORED_BITS = 400


def exact_rational(value: fmpq) -> sympy.Rational:
    """A flint rational as SymPy's."""
    return sympy.Rational(int(value.p), int(value.q))


class Held(AtomicExpr):
    """A rational that prints and evaluates as itself, but that SymPy does no exact arithmetic with."""

    is_number = True
    is_commutative = True
    is_real = True
    __slots__ = ("_stands_for",)
    _stands_for: sympy.Rational

    def __new__(cls, value: sympy.Rational) -> "Held":
        self = super().__new__(cls)
        self._stands_for = value
        return self

    def __getnewargs__(self) -> tuple[sympy.Rational]:
        return (self._stands_for,)

    def _hashable_content(self) -> tuple[int, int]:
        return self._stands_for.p, self._stands_for.q

    def _eval_is_positive(self) -> bool:
        return bool(self._stands_for > 0)

    def _eval_is_negative(self) -> bool:
        return bool(self._stands_for < 0)

    def _eval_is_integer(self) -> bool:
        return self._stands_for.q == 1

    def _eval_evalf(self, prec: int) -> sympy.Expr:
        # An exponent needs all its bits, whatever the precision of the power.
        return self._stands_for._eval_evalf(prec + abs(self._stands_for.p).bit_length())

    def _sympystr(self, printer: Any) -> str:
        text = str(self._stands_for) if _bits(self._stands_for) <= 20 else format_number(self._stands_for)
        return f"({text})" if "/" in text or text[0] == "-" else text

    def _latex(self, printer: Any) -> str:
        if _bits(self._stands_for) <= 20 and self._stands_for > 0:
            return str(self._stands_for)
        figures, _, exponent = format_number(self._stands_for).partition("e")
        if exponent and figures == "1":
            return f"{{10^{{{exponent}}}}}"
        text = rf"{figures} \cdot 10^{{{exponent}}}" if exponent else figures
        return text if text.replace(".", "").isdigit() else rf"\left({text}\right)"

    def _pythoncode(self, printer: Any) -> str:
        # Python will not read a long integer in decimals.
        return f"({self._stands_for.p:#x}/{self._stands_for.q:#x})"

    def _mpmathcode(self, printer: Any) -> str:
        if self._stands_for.q == 1:
            return f"({self._stands_for.p:#x})"
        return f"({printer._module_format('mpmath.mpf')}({self._stands_for.p:#x})/{self._stands_for.q:#x})"

    _numpycode = _pythoncode


def printable_rational(value: fmpq) -> sympy.Expr:
    """`exact_rational`, but `Held` if it is so long that SymPy would struggle to print it."""
    exact = exact_rational(value)
    return Held(exact) if value.height_bits() > _EAGER_BITS else exact


def _bits(number: sympy.Rational) -> int:
    return max(abs(number.p), number.q).bit_length()


def _held(expr: sympy.Expr) -> sympy.Expr:
    """The expression with its rational factor or term put on hold."""
    if isinstance(expr, sympy.Rational):
        return Held(expr)
    coefficient, rest = expr.as_coeff_Mul() if expr.is_Mul else expr.as_coeff_Add()
    if not isinstance(coefficient, sympy.Rational) or coefficient in (0, 1, -1):
        return expr
    return Held(coefficient) * rest if expr.is_Mul else Held(coefficient) + rest


def _rational_size(expr: sympy.Expr) -> sympy.Rational:
    """The size of the largest rational that SymPy could split off an exponent."""
    terms = (term.as_coeff_Mul()[0] for term in sympy.Add.make_args(expr))
    return max((abs(term) for term in terms if isinstance(term, sympy.Rational)), default=sympy.S.One)


@exclusive
def substitute(expr: Any, replacements: Mapping[Any, Any]) -> Any:
    """Replace parts of an expression all at once. Numbers too large for SymPy's arithmetic are left `Held`."""
    if expr in replacements:
        return replacements[expr]
    if not expr.args or not expr.has(*replacements):
        return expr
    if isinstance(expr, sympy.Sum | sympy.Product):
        inner = {old: new for old, new in replacements.items() if old not in expr.variables}
        limits = [(index, *(substitute(end, replacements) for end in ends)) for index, *ends in expr.limits]
        return expr.func(substitute(expr.function, inner), *limits)
    if isinstance(expr, sympy.Piecewise):
        return _cases(expr, replacements)
    args = [substitute(arg, replacements) for arg in expr.args]
    return rebuilt(expr.func, args)


def _cases(expr: Any, replacements: Mapping[Any, Any]) -> sympy.Expr:
    """Conditions come first, as a case that does not apply may have no value."""
    cases = []
    for value, condition in expr.args:
        condition = substitute(condition, replacements)
        if condition is not sympy.false:
            cases.append((substitute(value, replacements), condition))
        if condition is sympy.true:
            break
    return sympy.Piecewise(*cases) if cases else sympy.nan


def rebuilt(head: Any, args: list[Any]) -> Any:
    """head(*args), with whatever SymPy would hang on or get wrong done safely."""
    numeric = all(isinstance(arg, sympy.Expr) and arg.is_number for arg in args)
    if numeric and issubclass(head, Relational):
        return sympy.true if Evaluation({}).holds(compile_expression(head(*args, evaluate=False))) else sympy.false
    if numeric and head in (sympy.ceiling, sympy.floor, sympy.Mod) and not all(arg.is_Rational for arg in args):
        return _decided(head, args)
    if head in (sympy.ceiling, sympy.floor):
        return _step(head, args[0])
    if numeric and head in (sympy.Max, sympy.Min):
        keeps = sympy.Ge if head is sympy.Max else sympy.Le
        return reduce(lambda best, other: best if rebuilt(keeps, [best, other]) else other, args)
    if head is sympy.Pow:
        return _power(*args)
    if head is sympy.exp and args[0].has(sympy.log) and _rational_size(args[0]) > _EAGER_BITS // 8:
        return head(sympy.Add(*map(_held, sympy.Add.make_args(args[0]))))
    counts = issubclass(head, CombinatorialFunction | sympy.gamma | sympy.loggamma | sympy.polygamma | sympy.harmonic)
    if counts and any(isinstance(arg, sympy.Rational) and abs(arg) > 1000 for arg in args):
        cheap = head is sympy.binomial and args[1].is_Integer and args[1] * _rational_bits(args[0]) <= _EAGER_BITS
        if not cheap:
            return _counting(head, args)
    # These work through their arguments numerically, and can then neither finish nor be relied on.
    return head(*args, evaluate=False) if head is sympy.LambertW and not numeric else head(*args)


def _step(head: Any, argument: sympy.Expr) -> sympy.Expr:
    """SymPy splits the numerical terms off a ceiling and rounds them itself, so it may do so only for rationals."""
    constant = argument.as_independent(*argument.free_symbols, as_Add=True)[0]
    return head(argument, evaluate=bool(constant.is_Rational))


def _rational_bits(expr: sympy.Expr) -> int:
    return max(map(_bits, expr.atoms(sympy.Rational)), default=1)


def _counting(head: Any, args: list[Any]) -> sympy.Expr:
    held = [Held(arg) if isinstance(arg, sympy.Rational) and abs(arg) > 20 else arg for arg in args]
    # binomial rewrites itself in gamma functions when its second argument is a number not known to be whole.
    return head(*held, evaluate=False)


def _power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    length, size = _rational_bits(base), _rational_size(exponent)
    if length > 1 and size > 1 and length * size > _EAGER_BITS:
        return sympy.Pow(base, sympy.Add(*map(_held, sympy.Add.make_args(exponent))))
    if isinstance(exponent, sympy.Rational) and exponent.q > 1 and length * exponent.q > _FACTORED_BITS:
        return sympy.Pow(base, Held(exponent)) if exponent.q > 2 else sympy.Pow(_held(base), exponent)
    return sympy.Pow(base, exponent)


def _decided(head: Any, args: list[Any]) -> sympy.Expr:
    """A ceiling, floor or remainder of numbers, which SymPy can get wrong next to an integer."""
    if head is sympy.Mod:
        remainder = head(*args, evaluate=False)
        with working(64):
            vanishes = Evaluation({}).holds(compile_expression(sympy.Eq(remainder, 0, evaluate=False)))
        return sympy.S.Zero if vanishes else args[0] - args[1] * _decided(sympy.floor, [args[0] / args[1]])
    return printable_rational(Evaluation({}).whole(compile_expression(head(*args, evaluate=False))))
