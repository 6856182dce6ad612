"""`Bound`: a frozen SymPy expression that carries its conditions and its source.

Each method calls a plain function on the bound's `Statement`, and wraps the result if that is another statement.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from numbers import Real
from types import MappingProxyType
from typing import Concatenate, Literal, NoReturn, ParamSpec, TypeVar, cast, overload

import mpmath
from sympy import Basic, Expr, Float, Symbol
from sympy.logic.boolalg import Boolean
from sympy.printing.latex import LatexPrinter

from symluck._symbolic import as_expression, unify
from symluck._symbolic.printing import readable
from symluck._text import printable, quoted
from symluck.engine import _display, _evaluation, _storage, calculus, closed_form, rewrite, search
from symluck.engine._construction import Description, RoleRequest, new_statement
from symluck.engine._inputs import Floats, Number, Numbers, Truths, with_target
from symluck.engine._statement import Statement
from symluck.errors import DomainError
from symluck.numerics.arithmetic import Enclosure, Rounded, is_array, with_flint_lock

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _by_keyword(
    method: Callable[Concatenate["Bound", _Arguments], _Result],
) -> Callable[Concatenate["Bound", _Arguments], _Result]:
    """Answer numbers that are passed by position with the names of the parameters, and not with a TypeError."""

    @wraps(method)
    def checked(self: "Bound", /, *unnamed: _Arguments.args, **values: _Arguments.kwargs) -> _Result:
        if unnamed:
            example = ", ".join(f"{printable(symbol.name)}=..." for symbol in self.parameters)
            raise DomainError(f"{printable(self.name)} takes its numbers by keyword, as in {example}.")
        return method(self, *unnamed, **values)

    return checked


def _arithmetic(operation: Callable[[Expr, Expr], Expr], reflected: bool = False) -> Callable[["Bound", object], Expr]:
    """An operator that acts on the formula alone, and so gives a plain expression."""

    @with_flint_lock
    def apply(self: "Bound", other: object) -> Expr:
        if not isinstance(other, Real | Expr | Bound):
            return NotImplemented
        operand = unify(as_expression(other, "an operand"), self._statement.symbols)
        return operation(operand, self.expr) if reflected else operation(self.expr, operand)

    return apply


class Bound:
    """An upper bound as a formula, with the conditions under which it holds.

    A bound cannot be changed: methods such as `subs` return a new one. It can be hashed and pickled, and it displays as
    mathematics in Jupyter. ``sympy.diff`` and ``sympy.latex`` accept it, and arithmetic on it gives a plain expression.

    Parameters
    ----------
    expr : str, sympy.Expr or Bound
        The formula. Text may be plain or LaTeX, as for `parse`, and may be an inequality whose larger side is the
        bound. Its symbols are at least 0 unless a condition says otherwise. If it is itself a `Bound`, its conditions,
        assumptions and other details carry over.
    conditions : str, SymPy relation, or a list of them, optional
        What the parameters must satisfy, such as ``"1 <= d <= n, k integer, a real"``. They are checked whenever
        numbers are given. In SymPy, ``Eq(Mod(k, 1), 0)`` says that k is an integer.
    name : str, optional
        The name to use in tables and messages.
    size : str or sympy.Symbol, optional
        The parameter that counts examples, rounds or iterations. It is an integer of at least 1. By default it is m,
        or else n, or else N.
    target : str or sympy.Symbol, optional
        The name of the value that the bound must not exceed. By default it is epsilon or, for a tail, delta.
    failure : str or sympy.Symbol, optional
        The parameter that is the probability with which the bound fails. It lies in (0, 1]. By default it is delta.
    observed : str, sympy.Symbol or a list of them, optional
        The parameters that are measured on the sample. By default they are rhat and, except in text, k.
    quantity : str, default "risk"
        What is bounded. A bound on a "probability" is a tail, and so by default is text that has epsilon and no delta.
        A value of 1 or more is vacuous for a risk or a probability.
    assumptions : str or list of str, optional
        What the bound needs that numbers cannot show. These are printed and not checked.
    source : str, optional
        The paper and the theorem.
    setting : str, optional
        The kind of problem that it is for. `compare` groups bounds by this.
    meanings : dict of str to str, optional
        What each parameter stands for, by name.
    unrefereed : bool, default False
        Whether the result has not been refereed. The mark is shown with the bound and with all that is derived from it.

    Raises
    ------
    DomainError
        If ``expr`` is not a formula, a condition is not a relation, a role names no parameter, or a parameter is named
        ``digits``.

    Notes
    -----
    Symbols are matched by name. The range of the size and of the failure probability belongs to the role, so with
    ``size="T"`` a parameter m may be 0.1. The names d and rhat have their usual ranges: d is at least 0, and rhat lies
    in [0, 1]. Any other symbol has the range that its SymPy assumptions give it, and k, g and n from `symluck.symbols`
    are integers.

    Examples
    --------
    >>> import sympy, symluck as sl
    >>> m, d, delta = sympy.symbols("m d delta")
    >>> formula = sympy.sqrt(8 / m * sympy.log(4 * (2 * m) ** d / delta))
    >>> mine = sl.Bound(formula, conditions=[d <= m], name="mine")
    >>> mine.min_samples(epsilon=0.05, d=10, delta=0.05)
    452957
    """

    _statement: Statement

    @with_flint_lock
    def __init__(
        self,
        expr: object,
        conditions: Iterable[Boolean | bool | str] | Boolean | bool | str = (),
        name: str | None = None,
        *,
        size: str | Symbol | None = None,
        target: str | Symbol | None = None,
        failure: str | Symbol | None = None,
        observed: Iterable[str | Symbol] | str | Symbol | None = None,
        quantity: str | None = None,
        assumptions: Iterable[str] | str = (),
        source: str = "",
        setting: str = "",
        meanings: Mapping[str, str] | None = None,
        unrefereed: bool = False,
    ) -> None:
        roles = RoleRequest(size, target, failure, observed, quantity)
        description = Description(name, assumptions, source, setting, meanings, unrefereed)
        vars(self)["_statement"] = new_statement(_unwrapped(expr), conditions, roles, description)

    # What the bound states

    @property
    def expr(self) -> Expr:
        """The formula."""
        return self._statement.formula

    @property
    def parameters(self) -> tuple[Symbol, ...]:
        """The symbols of the formula and of the conditions."""
        return self._statement.parameters

    @property
    @with_flint_lock
    def conditions(self) -> tuple[Boolean, ...]:
        """All that the parameters must satisfy, their ranges first. ``Eq(Mod(d, 1), 0)`` says that d is an integer."""
        return self._statement.all_conditions

    @property
    def failure_probability(self) -> Expr | None:
        """A bound on the probability that this bound fails, such as delta. It is None if the bound always holds."""
        return self._statement.failure_probability

    @property
    def name(self) -> str:
        """The name in tables and messages."""
        return self._statement.name

    @property
    def quantity(self) -> str:
        """What is bounded."""
        return self._statement.quantity

    @property
    def assumptions(self) -> tuple[str, ...]:
        """What the bound needs that numbers cannot show."""
        return self._statement.assumptions

    @property
    def source(self) -> str:
        """The paper and the theorem."""
        return self._statement.source

    @property
    def unrefereed(self) -> bool:
        """Whether the bound rests on a result that has not been refereed."""
        return self._statement.unrefereed

    @property
    def setting(self) -> str:
        """The kind of problem that the bound is for."""
        return self._statement.setting

    @property
    def meanings(self) -> Mapping[str, str]:
        """What each parameter stands for, by name."""
        return MappingProxyType(self._statement.meanings)

    @property
    def substitutions(self) -> Mapping[str, Expr]:
        """What has been put in for former parameters, by name."""
        return MappingProxyType(self._statement.substitutions)

    @property
    def free_symbols(self) -> set[Basic]:
        """The symbols of the formula, as for a SymPy expression."""
        return self.expr.free_symbols

    @property
    def args(self) -> tuple[Expr]:
        """The formula alone. SymPy's functions, such as `sympy.lambdify`, look for the parts of an object here."""
        return (self.expr,)

    def atoms(self, *types: type[Basic]) -> set[Basic]:
        """Find the parts of the formula that have given types, as `sympy.Basic.atoms` does.

        Parameters
        ----------
        *types : type
            SymPy classes. With none, the result is the numbers and the symbols.

        Returns
        -------
        set of sympy.Basic
            The parts.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.vc.atoms(sl.BinomialSum)
        {BinomialSum(2*m, d)}
        """
        return self.expr.atoms(*types)

    # Values

    def evalf(self, n: int = 15, subs: Mapping[Symbol, object] | Mapping[str, object] | None = None) -> Expr:
        """Give the value as a SymPy float, as `sympy.Expr.evalf` does.

        Parameters
        ----------
        n : int, default 15
            The number of significant digits.
        subs : dict, optional
            Values for parameters, by symbol or by name. They must meet the bound's conditions.

        Returns
        -------
        sympy.Expr
            With a number for every parameter, the value of `evaluate`, which is proven and rounded up. Otherwise the
            formula, with its numbers as floats.

        Raises
        ------
        DomainError
            If a value breaks a condition.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.vc.evalf(6, subs={"m": 1000, "d": 10, "delta": 0.05})
        0.188327
        """
        bound = self.subs(subs) if subs else self
        return bound.expr.evalf(n) if bound.parameters else Float(str(bound.evaluate(digits=n)), n)

    @_by_keyword
    def enclose(self, /, *, digits: object = 15, **values: object) -> Enclosure:
        """Give two numbers that are proven to hold the bound's value between them.

        Parameters
        ----------
        digits : int, default 15
            The number of correct significant digits, from 1 to 10,000.
        **values : number or str
            One number for each parameter, by name, read as in `Bound.evaluate`. Arrays are not accepted.

        Returns
        -------
        Enclosure
            The lower end is rounded down, and the upper end is rounded up.

        Raises
        ------
        DomainError
            If a value is missing, is not a number, or breaks one of the bound's conditions.
        PrecisionError
            If the digits cannot be proven within the work cap.

        Warns
        -----
        SuspectWarning
            If a bound on a risk or a probability comes out negative.

        Examples
        --------
        >>> import symluck as sl
        >>> print(sl.bounds.test_set.enclose(m=1000, k=50, delta=0.05, digits=6))
        [0.0628634, 0.0628635]
        """
        return _evaluation.enclose_and_warn(self._statement, values, digits)

    @overload
    def evaluate(self, /, *, digits: Number = 15, **values: Number) -> Rounded: ...
    @overload
    def evaluate(self, /, *, digits: Numbers = 15, **values: Numbers) -> Floats: ...
    @overload
    def evaluate(self, /, *, digits: object = 15, **values: object) -> "Rounded | Floats": ...
    @_by_keyword
    def evaluate(self, /, *, digits: object = 15, **values: object) -> "Rounded | Floats":
        """Give the bound's value, proven and rounded up, at one point or over arrays.

        Parameters
        ----------
        digits : int, default 15
            The number of correct significant digits, from 1 to 10,000. With arrays it may be at most 15, and the
            result always has the full precision of a float.
        **values : number, str or array_like
            A value for each parameter, by name. Numbers are read exactly: a float means its shortest decimal, so
            ``0.05`` is 1/20, and text such as ``"1e-400"`` or ``"5%"`` is accepted. Lists, NumPy arrays and pandas
            columns are broadcast against each other by NumPy's rules.

        Returns
        -------
        mpmath.mpf or numpy.ndarray
            A number that is never below the true value, and that ``str``, ``format`` and ``float`` round up too. If
            any value is an array, the result is a float64 array, and each element is ``float`` of the result at that
            element alone.

        Raises
        ------
        DomainError
            If a value is missing, is not a number, or breaks one of the bound's conditions. For an array, the
            message gives the position of the element.
        PrecisionError
            If the digits cannot be proven within the work cap.

        Warns
        -----
        SuspectWarning
            If a bound on a risk or a probability comes out negative.

        See Also
        --------
        enclose : Both ends of the proven interval.
        lambdify : Faster values, without the proof.

        Examples
        --------
        >>> import symluck as sl
        >>> print(sl.bounds.test_set.evaluate(m=1000, k=50, delta=0.05, digits=6))
        0.0628635
        >>> sl.bounds.test_set.evaluate(m=1000, k=[0, 10, 50], delta=0.05)
        array([0.00299125, 0.01690318, 0.0628634 ])
        >>> sl.bounds.test_set.evaluate(m=[1000, 40], k=50, delta=0.05)
        Traceback (most recent call last):
        symluck.errors.DomainError: at position 1: the condition k <= m must hold, got k=50, m=40.
        """
        if any(map(is_array, values.values())):
            return _evaluation.evaluate_over_arrays(self._statement, values, digits)
        return _evaluation.enclose_and_warn(self._statement, values, digits).upper

    @overload
    def is_vacuous(self, /, *, digits: Number = 15, **values: Number) -> bool: ...
    @overload
    def is_vacuous(self, /, *, digits: object = 15, **values: object) -> "bool | Truths": ...
    @_by_keyword
    def is_vacuous(self, /, *, digits: object = 15, **values: object) -> "bool | Truths":
        """Tell whether the bound says nothing, because it puts a risk or a probability at 1 or more.

        Parameters
        ----------
        digits : int, default 15
            The precision at which the value is compared with 1, after it has been rounded up.
        **values : number, str or array_like
            A value for each parameter, as for `Bound.evaluate`.

        Returns
        -------
        bool or numpy.ndarray
            One truth value, or an array of them if any value is an array. A bound on any other quantity is never
            vacuous.

        Raises
        ------
        DomainError
            If a value is missing, is not a number, or breaks one of the bound's conditions.
        PrecisionError
            If the digits cannot be proven within the work cap.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.vc.is_vacuous(m=100, d=50, delta=0.05)
        True
        >>> sl.bounds.vc.is_vacuous(m=[100, 10_000], d=50, delta=0.05)
        array([ True, False])
        """
        return (self.evaluate(digits=digits, **values) >= 1) & self._statement.is_at_most_one

    @overload
    def lambdify(self, module: Literal["mpmath"] = "mpmath") -> Callable[..., mpmath.mpf]: ...
    @overload
    def lambdify(self, module: str) -> "Callable[..., float | Floats]": ...
    def lambdify(self, module: str = "mpmath") -> "Callable[..., mpmath.mpf | float | Floats]":
        """Make a plain numerical function of the bound's parameters, for plotting, optimising or root finding.

        The function takes its numbers by keyword and checks the bound's conditions, except that counts such as ``m``
        may be fractional. Its results are not rounded up, so use `Bound.evaluate` for a number that you will report.

        Parameters
        ----------
        module : {"mpmath", "numpy"}, default "mpmath"
            With ``"mpmath"``, the function takes single numbers and gives the nearest ``mpf`` at the caller's
            ``mp.dps``. With ``"numpy"``, it broadcasts arrays and gives float64 numbers. These are computed in
            floating point, through logarithms so that no intermediate value overflows, and are **not proven**. Their
            relative error is estimated as they are computed, and an element that might be out by 1e-9 is computed
            again by the proven evaluator.

        Returns
        -------
        callable
            The function. It raises `DomainError` as `Bound.evaluate` does.

        Raises
        ------
        DomainError
            If ``module`` is neither of the two names.
        MissingExtra
            If ``module`` is ``"numpy"``, and NumPy or SciPy is not installed.

        Examples
        --------
        >>> import mpmath, symluck as sl
        >>> vc = sl.bounds.vc.lambdify()
        >>> print(mpmath.nstr(mpmath.findroot(lambda m: vc(m=m, d=10, delta=0.05) - 0.1, 2000), 6))
        2097.23
        >>> vc = sl.bounds.vc.lambdify("numpy")
        >>> vc(m=[1e6, 1e7, 1e8], d=1e5, delta=0.05)
        array([1.14558144, 0.18165811, 0.02481617])
        """
        if module == "mpmath":
            return self._at_working_precision
        if module != "numpy":
            raise DomainError(f'lambdify takes "mpmath" or "numpy", got {quoted(module)}.')
        _evaluation.float_reader()
        return self._in_floats

    # Pickles of the functions that `lambdify` returns name these two methods.

    @_by_keyword
    def _at_working_precision(self, /, **values: object) -> mpmath.mpf:
        return _evaluation.nearest_mpf(self._statement, values)

    @_by_keyword
    def _in_floats(self, /, **values: object) -> "float | Floats":
        return _evaluation.nearest_floats(self._statement, values)

    # Rewriting

    def subs(self, /, *replacements: object, **values: object) -> "Bound":
        """Put numbers or expressions in for parameters, in the formula and in its conditions.

        All are put in at once, so two parameters can change places. Unlike SymPy's ``subs``, this does not hang on a
        huge power or binomial coefficient: such a number is left unevaluated.

        Parameters
        ----------
        *replacements
            SymPy's forms of the call: a parameter and its value, a dict, or a list of pairs.
        **values
            A number, or a formula as text or in SymPy, for a parameter, by name. New symbols become parameters.

        Returns
        -------
        Bound
            The new bound. Its ``substitutions`` record what was put in, and its ``failure_probability`` follows any
            value for delta. A parameter that is replaced by a new symbol passes its role on to that symbol.

        Raises
        ------
        DomainError
            If a name is not a parameter, a value breaks a condition, or the formula would divide by zero.

        Examples
        --------
        >>> import symluck as sl
        >>> from symluck.symbols import m
        >>> sl.bounds.covering.subs(d=50, delta=1 / m).expr
        4*(log(2*m) + 50)/m
        """
        return bound_from(rewrite.substituted(self._statement, [*rewrite.as_pairs(replacements), *values.items()]))

    def simplify(self) -> "Bound":
        """Simplify the formula without changing its value.

        Use this in place of ``sympy.simplify``, which can hang on a logarithm with a large coefficient.

        Returns
        -------
        Bound
            The same bound, with the same conditions.

        Examples
        --------
        >>> import symluck as sl
        >>> from symluck.symbols import d, m
        >>> sl.Bound((d * m + d) / (m**2 - 1), m >= 2).simplify().expr
        d/(m - 1)
        """
        return bound_from(rewrite.simplified(self._statement))

    def relax(self) -> "Bound":
        """Replace the special functions and ceilings by elementary estimates.

        Returns
        -------
        Bound
            A bound that is never smaller than this one. It gains the conditions under which the estimates hold.

        Notes
        -----
        The estimates include these. Where the bound falls as a part grows, a lower estimate of that part is used.

        - Φ(n, d) ≤ (en/d)^d for 1 ≤ d ≤ n, and C(n, d) ≤ Φ(n, d).
        - ⌈x⌉ ≤ x + 1.
        - BinInv(k, n, δ) ≤ klInv(k/n, ln(1/δ)/n).
        - klInv(q, c) ≤ q + √(2qc) + c.

        Examples
        --------
        >>> import symluck as sl
        >>> relaxed = sl.lemmas.growth_function.relax()
        >>> relaxed.expr, relaxed.conditions[-2:]
        ((E*m/d)**d, (1 <= d, d <= m))
        """
        return bound_from(rewrite.relaxed(statement_of(self)))

    def diff(self, /, *variables: object, **options: object) -> Expr:
        """Differentiate the bound with respect to its parameters.

        Ceilings are dropped first, and binomial sums are continued to real arguments.

        Parameters
        ----------
        *variables : str, sympy.Symbol or int
            The parameters. As in SymPy, a number after one repeats it: ``diff("m", 2)`` is the second derivative in m,
            and ``diff("m", "d")`` is a mixed one. The order may be at most 6.
        **options
            SymPy's ``evaluate``, which is accepted so that ``sympy.diff`` works on a bound, and is ignored.

        Returns
        -------
        sympy.Expr
            The derivative. `symluck.evaluate` gives its value.

        Raises
        ------
        DomainError
            If a name is not a parameter, or the bound is defined only at integers, as ``hypergeometric`` does.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.covering.diff("d")
        4/m
        """
        if options.keys() - {"evaluate"}:
            raise DomainError("diff takes the names of parameters, not values; put those into subs or sl.evaluate.")
        return readable(rewrite.differentiated(self._statement, variables))

    def asymptotic(self, variable: object = None) -> Expr:
        """Find the leading term of the bound as one parameter grows.

        Parameters
        ----------
        variable : str or sympy.Symbol, optional
            The parameter that tends to infinity. By default it is the size.

        Returns
        -------
        sympy.Expr
            The leading term. If the bound tends to a finite limit such as rhat, it is that limit plus the leading term
            of the rest. If the answer depends on a symbolic exponent that the conditions do not settle, it is a
            ``Piecewise``.

        Raises
        ------
        NoSolution
            If there is no elementary leading term, as for the exact tail inverses in ``test_set`` or ``scenario``. Take
            the leading term of `relax` then.
        DomainError
            If the name is not a parameter.

        Notes
        -----
        The other parameters are taken to have typical values, so rhat is positive. For the rate with no training error,
        put in ``rhat=0`` first.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.vc.asymptotic("m")
        2*d*log2(m)/m
        """
        return readable(rewrite.asymptotic(statement_of(self), variable))

    # Inverting

    @_by_keyword
    def min_samples(self, /, *, epsilon: object = None, **values: object) -> int:
        """Find the exact number of examples that brings the bound down to a target.

        A bound with a ceiling in it is not monotone, so the first size that meets the target need not be the answer.

        Parameters
        ----------
        epsilon : number or formula
            The target for the bound, unless the bound has another parameter of this name.
        **values
            A number for each parameter but the size. The target may be given here under its own name, which for a tail
            is ``delta``.

        Returns
        -------
        int
            The least size such that the bound applies, and is at most the target, at this size and at every larger one.
            If a condition limits the size, as ``n <= N`` does, that means every larger one up to the limit.

        Raises
        ------
        NoSolution
            If the bound never comes down to the target and stays there. Also if that could not be proven: the error's
            attribute ``candidate`` is then the size that was found, and a condition such as ``m <= 10**9`` gives a
            proven answer on that range.
        DomainError
            If a value is missing, is not a parameter's, or breaks a condition.
        PrecisionError
            If the search reaches the work cap.

        See Also
        --------
        sample_complexity : A formula for a sufficient size.
        solve : The same search for any other parameter.

        Notes
        -----
        The domain of a function counts as a condition. With ``HypergeometricCDF(0, m, 20, 1000)`` in the bound, m is
        searched up to 1000.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.sparsity.min_samples(epsilon=0.15, d=50, delta=0.05)
        6507
        """
        return search.min_samples(self._statement, with_target(epsilon, values))

    def solve(
        self, variable: object, /, *, epsilon: object = None, digits: object = 15, **values: object
    ) -> int | Rounded:
        """Find how far one parameter can go while the bound still meets a target.

        Parameters
        ----------
        variable : str or sympy.Symbol
            The parameter to solve for.
        epsilon : number
            The target for the bound, as for `min_samples`.
        digits : int, default 15
            The number of significant digits, if the parameter is not an integer.
        **values
            A number for each other parameter.

        Returns
        -------
        int or mpmath.mpf
            The extreme value, as an int for an integer parameter. It is rounded to the side that meets the target.

        Raises
        ------
        NoSolution
            If no value meets the target, or the value found could not be proven to be the extreme one.
        DomainError
            If a value is missing, is not a parameter's, or breaks a condition.
        PrecisionError
            If the search reaches the work cap.

        Notes
        -----
        Which extreme you get depends on the shape of the bound:

        - If it meets the target at the bottom of the parameter's range, as is usual for d, you get the largest value up
          to which it keeps doing so.
        - If it falls to the target and stays there, as is usual for delta, you get the least value from which it does.
        - If it dips under the target and then rises above it again, you get the least value that meets it.

        A symbol with no stated sign is searched among the positive numbers first. The answer is never a point at which
        the formula jumps across a pole, nor one at which a bound on a risk or a probability is negative.

        Examples
        --------
        The largest VC dimension that 100,000 examples can bring down to 10%, and the least delta for a given dimension:

        >>> import symluck as sl
        >>> sl.bounds.vc.solve("d", epsilon=0.1, m=10**5, delta=0.05)
        495
        >>> print(sl.bounds.vc.solve("delta", epsilon=0.1, m=10**4, d=10, digits=5))
        3.4423e-114
        """
        return search.solve(statement_of(self), variable, with_target(epsilon, values), digits)

    def sample_complexity(
        self, /, form: object = "lambert", *, epsilon: object = None, digits: object = 3, **values: object
    ) -> Expr:
        """Derive a formula for the number of examples that brings the bound down to a target.

        Every sample size at or above the formula meets the target.

        Parameters
        ----------
        form : {"lambert", "elementary", "textbook", "order", "soft"}, default "lambert"
            "lambert" is the tightest, and may use Lambert's W function. "elementary" is nearly as tight, without it.
            "textbook" is short, with its long constants rounded up. "order" is a formula F for which the least size is
            proved to be at most C max(1, F), with C an absolute constant, when the target and the failure probability
            are at most 1/2. "soft" is the order in Õ notation. The last two are not sufficient sizes.
        epsilon : number or formula, optional
            The target, as for `min_samples`. If it is left out, the formula is written in the target's symbol.
        digits : int, default 3
            The significant digits to which the textbook form rounds its constants.
        **values
            Numbers or formulas to put in first, for any parameter but the sample size.

        Returns
        -------
        sympy.Expr
            The formula. It is infinite where no size is known to suffice, as for epsilon ≤ rhat. If the bound is
            declared to be on a risk or a probability, it is meant for targets up to 1.

        Raises
        ------
        NoSolution
            If the bound does not fall as the sample grows, or has a shape that symluck cannot solve.
        DomainError
            If the form is unknown, the bound has no size, or a value breaks a condition.

        See Also
        --------
        min_samples : The exact least size at given numbers.
        symluck.explain_sample_complexity : The derivation of this formula.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.vc.sample_complexity("textbook")
        4.57*(d*log(15.7/epsilon) + log(4/delta))/epsilon
        >>> sl.bounds.vc.sample_complexity("order")
        (d*log(1/epsilon) + log(1/delta))/epsilon
        """
        return readable(closed_form.derive(self._statement, form, with_target(epsilon, values), digits).formula)

    def invert(self, variable: object) -> Expr:
        """Solve bound = epsilon for one parameter, as a formula.

        This is `Bound.solve` with symbols. For a tail the target is delta.

        Parameters
        ----------
        variable : str or sympy.Symbol
            The parameter. For the size of a bound that falls with it, the result is that of `Bound.sample_complexity`.

        Returns
        -------
        sympy.Expr
            If the bound rises with the parameter, every admissible value at or under the formula meets the target, and
            if it falls, every one at or above it. The formula is exact where the bound can be inverted, and otherwise
            that of its relaxation. It is not rounded to an integer, and it is infinite where no value is known to
            meet the target.

        Raises
        ------
        DomainError
            If there is no such parameter.
        NoSolution
            If the bound is not shown to be monotone in the parameter, or no formula is found.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.covering.invert("d")
        epsilon*m/4 - log(2/delta)
        >>> sl.evaluate(sl.bounds.vc.invert("d"), epsilon=0.1, m=10**5, delta=0.05, digits=5)
        mpf('494.27')
        """
        return readable(calculus.inverse(statement_of(self), variable))

    # The calculus

    def tail(self) -> "Bound":
        """Turn a confidence bound into a tail: the probability that the bounded quantity exceeds epsilon.

        This is the inverse of the bound in delta. If the bound has ``rhat`` or ``k``, they stay parameters, and the
        event is that the risk exceeds the bound at the observed value.

        Returns
        -------
        Bound
            A bound with ``quantity="probability"``, written in epsilon. Its conditions say that epsilon is above the
            bound's floor. It is the exact inverse where there is one, and otherwise that of a larger bound.

        Raises
        ------
        DomainError
            If the bound is a tail already, has no failure probability, or may fail with a probability above delta.
        NoSolution
            If no formula is found for the inverse.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.hoeffding.tail().expr
        exp(-2*m*(epsilon - rhat)**2)
        """
        return bound_from(calculus.tail(statement_of(self)))

    def confidence(self, variable: object = None) -> "Bound":
        """Turn a tail into a bound that holds with probability at least 1 - delta.

        If P(X > t) is at most f(t), then X is at most any t with f(t) <= delta. The tail may itself have delta in it.

        Parameters
        ----------
        variable : str or sympy.Symbol, optional
            The deviation. By default it is epsilon or, if the tail has none, t.

        Returns
        -------
        Bound
            A bound in delta, with each condition of the tail taken at the new formula. It bounds the "risk" if the
            deviation is epsilon, and otherwise the "deviation". It is the exact inverse where there is one, by a root,
            a quadratic, Lambert's W or an inverse tail. Terms of a sum that has none get equal shares of delta.

        Raises
        ------
        DomainError
            If the bound is not a tail, or has no such parameter.
        NoSolution
            If the tail does not fall, or no formula is found for its inverse.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.lemmas.chernoff_tail.confidence().evaluate(m=100, p=0.1, delta=0.05, digits=6)
        mpf('0.0807170')
        >>> from symluck.symbols import rhat
        >>> sl.lemmas.hoeffding_tail.confidence().plus(rhat).expr == sl.bounds.hoeffding.expr
        True
        """
        return bound_from(calculus.confidence(statement_of(self), variable))

    def expectation(self, variable: object = None, *, largest: object = None) -> "Bound":
        """Turn a tail into a bound on the mean, by integrating it.

        E X is at most the integral of min(1, f) over the positive numbers. Below the range in which the tail holds, f
        counts as 1. Above that range it keeps its last value, up to the largest value of X.

        Parameters
        ----------
        variable : str or sympy.Symbol, optional
            The deviation. By default it is epsilon or, if the tail has none, t.
        largest : number or sympy.Expr, optional
            A value that X never exceeds. It is 1 by default for the tail of a bound on a risk.

        Returns
        -------
        Bound
            A bound with ``quantity="mean"``. Exponential, polynomial and Gaussian tails give a closed form, which for W
            exp(-c t²) with W > 1 is the slightly larger √((1 + ln W)/c). Any other tail gives an ``Integral``, which
            has proven values like any formula.

        Raises
        ------
        DomainError
            If the bound is not a tail, or has no such parameter.
        NoSolution
            If the integral diverges.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.lemmas.hoeffding_tail.expectation().expr ** 2
        pi/(8*m)
        """
        return bound_from(calculus.expectation(statement_of(self), variable, largest))

    def plus(self, other: object) -> "Bound":
        """Add a term, and keep every condition and assumption.

        For a tail this is the union bound with another event. For any other bound it shifts the bounded quantity, as
        when the empirical risk is added to a bound on the deviation. The operator ``+`` gives a bare SymPy expression,
        which keeps no conditions.

        Parameters
        ----------
        other : Bound, str, sympy.Expr or number
            The term. A formula that may be negative adds the condition that it is not.

        Returns
        -------
        Bound
            The sum.

        Raises
        ------
        DomainError
            If the term is negative, if just one of the two is a tail, if a parameter means different things in the two,
            or if each may fail with probability delta. For the last, use `sum_of`.

        Examples
        --------
        >>> import symluck as sl
        >>> from symluck.symbols import delta
        >>> sl.lemmas.hoeffding_tail.plus(delta / 2).expr
        delta/2 + exp(-2*m*t**2)
        """
        return bound_from(calculus.plus(self._statement, _unwrapped(other)))

    def times(self, factor: object) -> "Bound":
        """Multiply by a factor of at least 1, and keep every condition and assumption.

        For a tail this is the union bound over so many events, or a ghost lemma's factor of 2.

        Parameters
        ----------
        factor : Bound, str, sympy.Expr or number
            The factor. A formula that may be under 1 adds the condition that it is not. A `Bound` must be one that
            always holds, such as ``lemmas.growth_function``.

        Returns
        -------
        Bound
            The product.

        Raises
        ------
        DomainError
            If the factor is under 1, is a tail, or is a bound that may fail.

        Examples
        --------
        >>> import symluck as sl
        >>> from symluck.symbols import d
        >>> sl.lemmas.hoeffding_tail.times(2**d).expr
        2**d*exp(-2*m*t**2)
        """
        return bound_from(calculus.times(self._statement, _unwrapped(factor)))

    def minimise(self, variable: object) -> "Bound":
        """Choose a free parameter, as a formula in the others.

        The choice is the stationary point, if that has a closed form and is a minimum. Otherwise it balances the two
        largest terms. It is rounded if the parameter is an integer, and kept within the parameter's range.

        Parameters
        ----------
        variable : str or sympy.Symbol
            A parameter for which every admissible value gives a valid bound. One with no stated sign is taken to be
            positive.

        Returns
        -------
        Bound
            The bound at that choice, which is in its ``substitutions``. It gains the assumption that the parameters in
            the choice are known before the data, unless the bound holds for all choices at once.

        Raises
        ------
        DomainError
            If the parameter is not free. The size, the failure probability and the observed quantities never are. Nor
            is a covering scale until its count has been given as a function of it, or Makovoz's p until rho has.
        NoSolution
            If the bound only rises or only falls with the parameter, or no formula is found. `Bound.argmin` needs none.

        Examples
        --------
        >>> import symluck as sl
        >>> chernoff = sl.Bound(sl.parse("exp(m*(lambda^2/8 - lambda*t))"), quantity="probability")
        >>> best = chernoff.minimise("lambda")
        >>> best.expr, best.substitutions["lambda"]
        (exp(-2*m*t**2), 4*t)
        """
        return bound_from(calculus.minimised(statement_of(self), variable))

    def argmin(self, /, *variables: object, **values: object) -> "dict[str, calculus.Choice]":
        """Find numbers for free parameters that bring the bound to within 1% of its least value.

        Pass the values that you *anticipate*, not those that you observe. A bound holds for each choice alone, so a
        choice that is tuned to the observed rhat or k is not covered by it. Once the choice is fixed, the bound holds
        for whatever is observed.

        The search scans all magnitudes and then descends. It is not a proof of a minimum, and may miss a narrow dip far
        from the others. The bound is valid at whatever it returns.

        Parameters
        ----------
        *variables : str or sympy.Symbol
            One to four free parameters. One with no stated sign is taken to be positive.
        **values
            A number for each other parameter.

        Returns
        -------
        dict
            A value for each name, to pass back in: an int for an integer parameter, and otherwise a float, or a
            ``Decimal`` beyond the range of floats.

        Raises
        ------
        DomainError
            If a parameter is not free, as for `Bound.minimise`, or a value is missing or inadmissible.
        NoSolution
            If the bound has no value anywhere, or has no least value.

        Examples
        --------
        >>> import symluck as sl
        >>> bound, values = sl.bounds.vc_exact, dict(m=1000, k=0, d=10, delta=0.05)
        >>> bound.evaluate(**bound.argmin("g", "r", **values), **values) < 0.06
        True
        """
        return calculus.argmin(statement_of(self), variables, values)

    # Python's, SymPy's and Jupyter's protocols

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, reflected=True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, reflected=True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, reflected=True)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(operator.truediv, reflected=True)
    __pow__, __rpow__ = _arithmetic(operator.pow), _arithmetic(operator.pow, reflected=True)

    def __neg__(self) -> Expr:
        return -self.expr

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Bound cannot be changed; subs, relax and simplify return new ones.")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    @with_flint_lock
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bound) and self._statement.identity == other._statement.identity

    @with_flint_lock
    def __hash__(self) -> int:
        return hash(self._statement.identity)

    def __getstate__(self) -> _storage.State:
        return _storage.stored(self._statement)

    @with_flint_lock
    def __setstate__(self, state: _storage.State) -> None:
        vars(self)["_statement"] = _storage.opened(state, statement_of)

    def _sympy_(self) -> Expr:
        return self.expr

    def _latex(self, printer: LatexPrinter) -> str:
        return printer._print(self.expr)

    @with_flint_lock
    def __repr__(self) -> str:
        return _display.statement_repr(self._statement)

    @with_flint_lock
    def _repr_latex_(self) -> str:
        return _display.statement_latex(self._statement)

    @with_flint_lock
    def _repr_markdown_(self) -> str:
        return _display.statement_markdown(self._statement)


def statement_of(bound: object, operation: str = "this function") -> Statement:
    """The data of a bound. Anything else is refused in the name of the operation."""
    if not isinstance(bound, Bound):
        raise DomainError(f"{operation} needs a Bound, got a {type(bound).__name__}.")
    return bound._statement.with_size_range


def bound_from(statement: Statement) -> Bound:
    """The public object for a statement."""
    bound = object.__new__(Bound)
    vars(bound)["_statement"] = statement
    return bound


def _unwrapped(value: object) -> object:
    return value._statement if isinstance(value, Bound) else value


class _Docstring:
    """A ``__doc__`` that is the written one on the class, and describes the bound on an instance."""

    def __init__(self, written: str | None) -> None:
        self._written = written

    def __get__(self, bound: Bound | None, owner: type) -> str | None:
        return self._written if bound is None else _display.help_text(bound._statement)


Bound.__doc__ = cast(str, _Docstring(Bound.__doc__))


def _restore(*state: object) -> Bound:
    """Open a bound that the first release stored. Those pickles name this function, so it keeps its place."""
    return bound_from(_storage.opened(cast(_storage.State, state), statement_of))
