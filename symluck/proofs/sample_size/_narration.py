"""The order and the words of a sample complexity's proof.

The checker takes each argument after those that it uses, and so ends with the bound. A reader starts from the bound:
each sentence reduces the inequality to a simpler one, until that follows from the hypothesis on the size.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._prover import Hypotheses, MonotoneRewriter, Unproved
from symluck._symbolic import Relation, relation, substitute, unused_name, variables
from symluck._symbolic.printing import latex_letters
from symluck.engine.closed_form import SampleComplexity
from symluck.engine.rules import Line, lemmas
from symluck.functions import SpecialFunction
from symluck.proofs._steps import Part, Sentence
from symluck.proofs.sample_size._lemma_sentences import WORDINGS, z

# A line's place: the number of its argument, and its number there.
Place = tuple[int, int]

# A lemma's value with more operations than this gets a letter.
_LONGEST_UNNAMED = 2
# The functions whose estimates are known by name.
_RELAXED = (SpecialFunction, sympy.ceiling, sympy.floor, sympy.binomial, sympy.factorial, sympy.gamma)
_INVERTED = (SpecialFunction, sympy.LambertW, sympy.erf, sympy.erfc)
# The letters that stand in for a lemma's own, when the bound already uses that.
_SPARE_LETTERS = "cqrhswv"
_POWERS: Mapping[Expr, str] = {sympy.Integer(2): "Squaring", sympy.S.Half: "Taking square roots"}
_CHOICES = (sympy.Max, sympy.Min, sympy.Abs, sympy.Piecewise)


def sentences_for(derived: SampleComplexity) -> Mapping[Place, Sequence[Sentence]]:
    """The sentences of each line. A line that has none is left to the reader."""
    narrator = _Narrator(derived)
    narrator.prove(len(derived.arguments) - 1)
    narrator.side_conditions(frozenset())
    return narrator.sentences


class _Narrator:
    def __init__(self, derived: SampleComplexity) -> None:
        self.sentences: defaultdict[Place, list[Sentence]] = defaultdict(list)
        self._size, self._formula, self._arguments = derived.size, derived.threshold, derived.arguments
        self._known = Hypotheses(derived.hypotheses)
        self._required = self._known.given(*derived.size_conditions)
        self._unused = set(range(len(derived.arguments)))
        self._positions, self._starts_paragraph = count(1), False
        formulas = [derived.claim, derived.threshold, *derived.hypotheses, *derived.log.definitions]
        self._taken = {symbol.name for symbol in variables(*formulas)} | latex_letters(*formulas)

    def _say(self, place: Place, template: str, *parts: Part, letters: tuple[Relation, ...] = ()) -> None:
        sentence = Sentence(template, parts, letters, next(self._positions), self._starts_paragraph)
        self.sentences[place].append(sentence)
        self._starts_paragraph = False

    @property
    def _subject(self) -> str:
        """What a sentence calls the inequality that is to be shown."""
        return "This" if self.sentences else "The claim"

    def _varies(self, formula: sympy.Basic) -> bool:
        return self._size in formula.free_symbols

    # The arguments

    def _claim(self, number: int) -> Relation:
        argument = self._arguments[number]
        is_strict = any(line.sign == "<" for line in argument.lines)
        return self._readable(relation(argument.start, "<" if is_strict else "<=", argument.lines[-1].to))

    def _readable(self, inequality: Relation) -> Relation:
        """An inequality with the size on its left, and without a minus sign on both sides."""
        if inequality.lhs.could_extract_minus_sign() and inequality.rhs.could_extract_minus_sign():
            inequality = relation(-inequality.rhs, inequality.rel_op, -inequality.lhs)
        if self._varies(inequality.lhs) or not self._varies(inequality.rhs):
            return inequality
        return inequality.reversed

    def _is_threshold(self, inequality: Relation) -> bool:
        """Whether it says that a power of the size is at least a constant."""
        larger, smaller = _larger_first(inequality)
        return larger.as_base_exp()[0] == self._size and not self._varies(smaller)

    def _proofs_of(self, inequality: Relation, before: int) -> list[int]:
        """The earlier arguments that prove an inequality and have not been told yet, the latest first."""
        ends = _larger_first(inequality)
        numbers = sorted((number for number in self._unused if number < before), reverse=True)
        return [n for n in numbers if (self._arguments[n].lines[-1].to, self._arguments[n].start) == ends]

    def _premises(self, line: Line, number: int) -> list[Relation]:
        """What a line leaves to be shown."""
        stated = (one for one in line.premises if isinstance(one, sympy.Le | sympy.Lt | sympy.Ge | sympy.Gt))
        return [one for one in stated if self._is_threshold(one) or self._proofs_of(one, number)]

    def prove(self, number: int) -> None:
        """Write the sentences of one argument, and then of those that it rests on."""
        self._unused.discard(number)
        if self._is_threshold(self._claim(number)):
            self._compare_with_hypothesis(number)
            return
        *estimates, last = self._arguments[number].lines
        for index in range(len(estimates)):
            self._estimate(number, index)
        place, premises = (number, len(estimates)), self._premises(last, number)
        given = set(self._arguments[number].given)
        proofs = self._proofs_of(premises[0], number) if len(premises) == 1 else []
        cases = [other for other in proofs if not given.issuperset(self._arguments[other].given)]
        if cases and not self._is_threshold(premises[0]):
            self._prove_cases(place, [other for other in reversed(cases) if self._extra(other, given) == 1][-2:], given)
            return
        if last.step.lemma is not None and last.step.lemma.id in WORDINGS:
            self._apply_lemma(place, last, premises, follows_estimate=bool(estimates and _instances(estimates[-1])))
        elif premises:
            self._reduce(place, last, premises)
            if list(map(_larger_first, premises)) == [(self._size, self._formula)]:
                return
        else:
            self._say(place, f"{self._subject} follows from the hypotheses.")
        for index, premise in enumerate(premises):
            if len(premises) > 1:
                self._starts_paragraph = True
                self._say(
                    place, "Now consider {0}." if index else "Consider the first of these.", self._readable(premise)
                )
            self._establish(premise, place)

    def _extra(self, number: int, given: set[Boolean]) -> int:
        return len(set(self._arguments[number].given) - given)

    def _establish(self, premise: Relation, place: Place) -> None:
        proofs = self._proofs_of(premise, place[0])
        if self._is_threshold(premise):
            # A power of the size is also proved to exceed a constant that is not positive, which needs no words.
            proofs.sort(key=lambda number: not self._premises(self._arguments[number].lines[-1], number))
        if proofs:
            self.prove(proofs[0])
        else:
            self._say(place, "This follows from the hypothesis.")

    def _prove_cases(self, place: Place, cases: Sequence[int], given: set[Boolean]) -> None:
        for index, number in enumerate(cases):
            conditions = self._arguments[number].given
            self._starts_paragraph = index > 0
            opening = "Now suppose that {0}." if index else "Suppose first that {0}."
            self._say(place, opening, tuple(one for one in conditions if one not in given))
            self.prove(number)
            self.side_conditions(frozenset(conditions))

    def side_conditions(self, given: frozenset[Boolean]) -> None:
        """Write out the arguments that are no step's premise. They show that the estimates apply."""
        sizes: dict[Place, Relation] = {}
        for number in sorted(self._unused, reverse=True):
            argument, claim = self._arguments[number], self._claim(number)
            if number not in self._unused or set(argument.given) != given:
                continue
            if self._is_threshold(claim):
                if _larger_first(claim) != (self._size, self._formula):
                    sizes[number, 0] = claim
                self._pass_over(number)
            else:
                self._starts_paragraph = True
                self._say((number, 0), "It remains to check that {0}, which the steps above need.", claim)
                self.prove(number)
        if sizes and given:
            self._say(next(iter(sizes)), "In this case we also have {0}.", tuple(sizes.values()))
        elif sizes and all(map(self._required.holds, sizes.values())):
            template = "The hypothesis also implies {0}, so {1} lies in the range for which the bound is stated."
            self._say(next(iter(sizes)), template, tuple(sizes.values()), self._size)
        elif sizes:
            sentence = Sentence("The hypothesis implies {0}, which the steps below need.", (tuple(sizes.values()),))
            self.sentences[next(iter(sizes))].append(sentence)

    def _pass_over(self, number: int) -> None:
        """Leave an argument on a threshold to the reader, with those that it rests on."""
        self._unused.discard(number)
        for premise in self._premises(self._arguments[number].lines[-1], number):
            for other in self._proofs_of(premise, number):
                self._pass_over(other)

    # Single steps

    def _estimate(self, number: int, index: int) -> None:
        """A line that replaces the left side by something that is no smaller."""
        lines, place = self._arguments[number].lines, (number, index)
        line, following = lines[index : index + 2]
        step, goal = line.step, relation(line.to, "<=", lines[-1].to)
        instances = _instances(line)
        has_own_statement = following is lines[-1] and following.step.lemma and following.step.lemma.id in WORDINGS
        if line.sign == "==":
            if step.inequality:
                self._say(
                    place, f"Since {{0}}, {self._subject.lower()} can be written as {{1}}.", step.inequality, goal
                )
            elif not has_own_statement:
                self._say(place, f"{self._subject} can be written as {{0}}.", goal)
            return
        since, general = self._since(line)
        replaced = [old for old, _ in _replacements(line)]
        if not since and any(old.has(*_RELAXED) and not isinstance(old, _CHOICES) for old in replaced):
            since, general = "By {0}", (step.reason, "")
        if instances and _is_renaming(line):
            self._say(place, "By the elementary inequality {0}, it is enough to show that {1}.", instances, goal)
        elif instances:
            self._say(place, f"{since}, we have {{2}}." if since else "We have {2}.", *general, instances)
            if not has_own_statement and (following is lines[-1] or not _instances(following)):
                self._say(place, "It is therefore enough to show that {0}.", goal)
        elif since:
            self._say(place, since + ", it is enough to show that {2}.", *general, goal)
        elif any(isinstance(old, _CHOICES) for old in replaced):
            self._say(place, "It is enough to show that {0}.", goal)
        else:
            self._say(place, "{0}: it is enough to show that {1}.", step.reason[:1].upper() + step.reason[1:], goal)

    def _reduce(self, place: Place, line: Line, premises: Sequence[Relation]) -> None:
        """A line that leaves premises, by algebra alone."""
        subject, readable = self._subject.lower(), tuple(map(self._readable, premises))
        since, general = self._since(line) if line.step.inequality or len(premises) == 1 else ("", ("", ""))
        end = ", which is the hypothesis." if readable == (relation(self._size, ">=", self._formula),) else "."
        if len(premises) > 1:
            self._say(place, "It is enough to show that {0}.", readable)
            return
        if not since:
            since, power = _operation(line)
            general = power, ""
        self._say(place, f"{since}, {subject} holds if {{2}}{end}", *general, readable)

    def _since(self, line: Line) -> tuple[str, tuple[Part, Part]]:
        """A clause with the inequality that a line uses, in letters that the bound does not use; and its two parts."""
        step = line.step
        stated = step.inequality or (() if step.lemma is None else (step.lemma.statement, *step.lemma.hypotheses))
        if not stated:
            return "", ("", "")
        letters = [symbol for symbol in variables(*stated) if symbol.name in step.values]
        free = (Symbol(name) for name in "xyzuvsrpq" if name not in self._taken)
        renaming = dict(zip(letters, free, strict=False))
        inequality, *conditions = (substitute(one, renaming, as_written=True) for one in stated)
        if inequality.rel_op[0] == "<" and [one.rel_op[0] for one in _instances(line)] == [">"]:
            inequality = inequality.reversed  # it then reads in the same direction as its instance
        return "Since {0} for {1:ranges}" if conditions else "Since {0}", (inequality, tuple(conditions))

    def _apply_lemma(self, place: Place, line: Line, premises: Sequence[Relation], follows_estimate: bool) -> None:
        """State the inequality in the lemma's shape, with letters for the long values, and give its argument."""
        lemma = line.step.lemma
        assert lemma is not None
        wording, symbols = WORDINGS[lemma.id](), variables(lemma.statement, *lemma.hypotheses)
        values = {symbol: line.step.values[symbol.name] for symbol in symbols}
        long = [one for one in symbols if one != lemmas.x and sympy.count_ops(values[one]) > _LONGEST_UNNAMED]
        named: dict[Expr, Symbol] = {}
        for symbol in long:
            if values[symbol] not in named:
                named[values[symbol]] = self._letter(symbol.name, reserved=[one.name for one in long])
        letters = {symbol: named[values[symbol]] for symbol in long}
        definitions = tuple(relation(letter, "==", value) for value, letter in named.items())
        values |= letters | {
            z: next(Symbol(name) for name in ("z", "x", "y", "zeta", "z_0") if name not in self._taken)
        }
        statement, hypothesis, *parts = (
            substitute(one, values, as_written=True) for one in (lemma.statement, lemma.hypotheses[-1], *wording.parts)
        )
        if follows_estimate:
            self._say(place, "It is therefore enough to show that {0}.", statement, letters=definitions)
        elif statement.has(*letters.values()):
            self._say(place, f"{self._subject} has the form {{0}}.", statement, letters=definitions)
        if later := tuple(one for one in definitions if not statement.has(one.lhs)):
            self._say(place, "Put {0}.", later, letters=later)
        left = (hypothesis,) if wording.is_in_letters else tuple(map(self._readable, premises))
        for template in wording.templates:
            self._say(place, template, left, *parts)

    def _letter(self, name: str, reserved: Sequence[str]) -> Symbol:
        """A new letter: the given one if it is free, then a spare one that is not reserved, then an indexed one."""
        spare = (one for one in _SPARE_LETTERS if one not in reserved)
        free = unused_name([name, *spare], self._taken)
        self._taken.add(free)
        return Symbol(free, real=True)

    def _compare_with_hypothesis(self, number: int) -> None:
        """An argument that raises a threshold, step by step, to a size that the hypothesis covers."""
        *steps, last = self._arguments[number].lines
        place, premises = (number, len(steps)), self._premises(last, number)
        rounded: list[Relation] = []
        absorbed: list[Relation] = []
        for index, line in enumerate(steps):
            changes, later = _replacements(line), steps[index + 1 :]
            if line.step.inequality:
                absorbed += map(_without_negative_constant, line.step.inequality)
                if line.to == self._formula:
                    rounded += absorbed
                elif not any(one.step.inequality for one in later):
                    self._say((number, index), "Since {0}, the right side is at most {1}.", tuple(absorbed), line.to)
            elif changes and all(old.is_number for old, _ in changes):
                rounded += (relation(old, "<=" if (new - old).is_nonnegative else ">=", new) for old, new in changes)
            elif line.sign == "==" and line.to == self._formula:
                self._say((number, index), "The right side simplifies to the size in the hypothesis.")
                return
            elif line.sign == "==" and not any(one.sign == "==" for one in later):
                self._say((number, index), "The right side equals {0}.", line.to)
        if last.step.lemma is lemmas.ROUNDING:
            rounded.insert(0, relation(last.step.values["a"], "<=", last.step.values["b"]))
        constants = tuple(dict.fromkeys(rounded))
        negative_case = ""
        if last.step.lemma is lemmas.ROUNDING and not self._known.nonnegative(last.step.values["u"]):
            negative_case = "If the right side is negative, there is nothing to prove. Otherwise, since {0}, this"
        if last.to == self._size:
            self._unused -= {other for premise in premises for other in self._maximum_of(premise, number)}
            opening = "Finally, {0}, so this" if constants else "This"
            self._say(place, f"{negative_case or opening} follows from the hypothesis.", constants)
            return
        for premise in premises:
            operation, power = _operation(last)
            opening = negative_case or ("Since {0}, this" if constants else f"{operation}, this")
            self._say(place, f"{opening} holds if {{1}}.", constants or power, self._readable(premise))
            self._establish(premise, place)

    def _maximum_of(self, premise: Relation, number: int) -> Iterable[int]:
        """The arguments that compare a finished threshold with the formula, which is at least each of them."""
        return (other for other in self._proofs_of(premise, number) if self._is_comparison(other))

    def _is_comparison(self, number: int) -> bool:
        first = self._arguments[number].lines[0]
        return first.sign == "<=" and first.step.monotone is None and first.step.lemma is None


def _without_negative_constant(inequality: Relation) -> Relation:
    """−c ≤ 0 as c ≥ 0."""
    return relation(-inequality.lhs, ">=", 0) if inequality.rhs == 0 and inequality.lhs.is_number else inequality


def _is_renaming(line: Line) -> bool:
    """Whether a line uses a general inequality with only symbols in place of its letters."""
    values = line.step.values.values()
    return bool(values) and all(value.is_Symbol for value in values)


def _larger_first(inequality: Relation) -> tuple[Expr, Expr]:
    return (inequality.lhs, inequality.rhs) if inequality.rel_op in (">", ">=") else (inequality.rhs, inequality.lhs)


def _replacements(line: Line) -> list[tuple[Expr, Expr]]:
    slots = line.step.monotone.slots if line.step.monotone else ()
    return list(dict.fromkeys((old, new) for _, old, new in slots if old != new))


def _instances(line: Line) -> tuple[Relation, ...]:
    """The inequality between each part that a line replaces and its new value. A choice of an option needs none."""
    replacements, monotone = _replacements(line), line.step.monotone
    if monotone is None or any(isinstance(old, (Symbol, *_CHOICES)) for old, _ in replacements):
        return ()
    known, found = Hypotheses(line.using), []

    def holds(condition: Boolean) -> bool:
        # The rewriter asks for each inequality in the direction that raises the formula.
        if isinstance(condition, Relation) and (condition.lhs, condition.rhs) in replacements:
            found.append(condition)
            return True
        return known.holds(condition)

    try:
        MonotoneRewriter(holds, monotone.slots).rewrite(monotone.template, 1)
    except Unproved:
        return ()
    return tuple(dict.fromkeys(found))


def _operation(line: Line) -> tuple[str, Part]:
    """What is done to both sides of an inequality to free a part of it: a clause, and its part 0."""
    monotone = line.step.monotone
    if any(isinstance(old, _INVERTED) for old, _ in _replacements(line)):
        return "By monotonicity and the definition of the inverse", ""
    slots = [] if monotone is None else [slot for slot, _, _ in monotone.slots]
    for part in () if monotone is None else sympy.preorder_traversal(monotone.template):
        base, exponent = part.as_base_exp() if isinstance(part, sympy.Pow | sympy.exp) else (part, sympy.S.One)
        if exponent.has(*slots):
            return "Taking logarithms", ""
        if isinstance(part, sympy.log) and part.has(*slots):
            return "Taking exponentials", ""
        if base.has(*slots) and abs(exponent) != 1:
            power = sympy.factor(1 / (-exponent if exponent.could_extract_minus_sign() else exponent))
            return _POWERS.get(power, "Raising both sides to the power {0}"), power
    return "Rearranging", ""
