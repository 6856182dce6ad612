"""A generated derivation as a proposition and a proof: paragraphs of words and formulas, in no particular format."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from string import Formatter, ascii_uppercase
from typing import NamedTuple, TypeAlias

from sympy import Basic, Expr, Symbol, default_sort_key

from symluck._prover import definitions_among
from symluck._symbolic import Relation, divisibility, integrality, relation, substitute, variables
from symluck._symbolic.printing import abbreviated, formula_latex, latex_letters, width_of
from symluck._text import printable
from symluck.proofs._events import Listing, in_notation
from symluck.proofs._proof import CheckResult, Outcome, Proof
from symluck.proofs._steps import Part, Proposition, Sentence
from symluck.proofs.rendering._hypotheses import essential_hypotheses, is_simple_bound
from symluck.proofs.rendering._outline import remark_on

# In the units of `width_of`: one of two columns on a page, and what a relation sign and its indent take of that.
COLUMN = 37
_SIGN_WIDTH = 5
_REVERSED = {">": "<", ">=": "<="}


class Run(NamedTuple):
    """A formula, or several that are joined by relation signs, as in 0 < delta <= 1. The first sign is empty."""

    terms: tuple[tuple[str, Basic], ...]


class Mark(NamedTuple):
    """How the steps behind a sentence were checked."""

    text: str


Token: TypeAlias = str | Run | Mark
Paragraph: TypeAlias = list[Token]


class Narrative(NamedTuple):
    """`routine` lists the steps that the proof leaves out. It is empty unless there is a report."""

    proposition: Paragraph
    proof: list[Paragraph]
    routine: list[Paragraph]


def narrate(proof: Proof, report: CheckResult | None) -> Narrative:
    assert proof.proposition is not None
    writer = _Writer(proof, proof.proposition)
    proposition = writer.proposition()
    spoken: list[tuple[Sentence, list[Mark]]] = []
    routine: list[tuple[Relation, Mark]] = []
    outcomes: Iterator[Outcome | None] = repeat(None) if report is None else iter(report.steps)
    for chain in proof.chains:
        # A step with no sentence is summarised by the next one in its chain, or else by the one before.
        waiting: list[tuple[Relation, Mark]] = []
        marks: list[Mark] | None = None
        for step, claim, outcome in zip(chain.steps, chain._claims, outcomes, strict=False):
            if outcome is not None:
                waiting.append((claim, Mark(str(remark_on(step.how, "", outcome, step)))))
            if step._sentences:
                marks, waiting = [mark for _, mark in waiting], []
                spoken += [*((sentence, []) for sentence in step._sentences[:-1]), (step._sentences[-1], marks)]
        if marks is None:
            routine += waiting
        else:
            marks += [mark for _, mark in waiting]
    paragraphs: list[Paragraph] = [[]]
    for sentence, own in sorted(spoken, key=lambda pair: pair[0].position):
        if paragraphs[-1] and sentence.starts_paragraph:
            paragraphs.append([])
        paragraphs[-1] += [" ", *writer.sentence(sentence)]
        for mark in dict.fromkeys(own):
            paragraphs[-1] += [" ", mark]
    return Narrative(proposition, paragraphs, [writer.routine_step(*step) for step in routine])


def _run(formula: Basic) -> Run:
    if isinstance(formula, Relation) and not divisibility(formula):
        return Run((("", formula.lhs), (formula.rel_op, formula.rhs)))
    return Run((("", formula),))


def _listed(items: Sequence[Paragraph]) -> Paragraph:
    """The items with commas between them, and "and" before the last."""
    tokens: Paragraph = []
    for place, item in enumerate(items):
        if place:
            tokens.append(" and " if place == len(items) - 1 else ", ")
        tokens += item
    return tokens


def _ranges(conditions: Sequence[Relation]) -> list[Run]:
    """Conditions in brief: a symbol's two ends are joined, and symbols with the same numerical ends share them."""
    lower, upper, others = dict[Expr, Relation](), dict[Expr, Relation](), list[Run]()
    for one in sorted(conditions, key=lambda one: not one.rhs.is_number):
        ends, opposite = (lower, upper) if one.rel_op in _REVERSED else (upper, lower)
        if is_simple_bound(one) and (one.rhs.is_number or one.lhs in opposite) and one.lhs not in ends:
            ends[one.lhs] = one
        else:
            others.append(_run(one))
    groups: dict[tuple[tuple[str, Expr] | None, ...], list[Expr]] = {}
    for symbol in sorted({*lower, *upper}, key=default_sort_key):
        both = (side.get(symbol) for side in (lower, upper))
        groups.setdefault(tuple(None if end is None else (end.rel_op, end.rhs) for end in both), []).append(symbol)
    runs = []
    for (low, high), symbols in groups.items():
        subject = Listing(*symbols)
        if low and high:
            runs.append(Run((("", low[1]), (_REVERSED[low[0]], subject), high)))
        else:
            runs.append(Run((("", subject), *filter(None, (low, high)))))
    return [*runs, *others]


def _opening(conditions: Sequence[Relation]) -> Paragraph:
    """The sentence that introduces the parameters, as in "Let d >= 1 be an integer, and let 0 < delta <= 1."."""
    integers = [symbol for symbol in variables(*conditions) if integrality(symbol) in conditions]
    ends, others = [], []
    for one in conditions:
        if one.lhs in integers and is_simple_bound(one) and one.rhs.is_Integer:
            ends.append(relation(one.lhs, ">=", one.rhs + 1) if one.rel_op == ">" else one)
        elif one not in map(integrality, integers):
            others.append(one)
    unbounded = [_run(symbol) for symbol in integers if all(end.lhs != symbol for end in ends)]
    tokens: Paragraph = []
    if integers:
        subjects = _listed([[run] for run in (*_ranges(ends), *unbounded)])
        tokens += ["Let ", *subjects, " be an integer" if len(integers) == 1 else " be integers"]
    if others:
        tokens += [", and let " if integers else "Let ", *_listed([[run] for run in _ranges(others)])]
    return tokens


class _Writer:
    """Turns sentences into tokens. It defines each letter where that first appears, and names what is too wide."""

    def __init__(self, proof: Proof, proposition: Proposition) -> None:
        self._proof, self._proposition = proof, proposition
        sentences = [one for chain in proof.chains for step in chain.steps for one in step._sentences]
        sentences += proposition.sentences
        letters = [letter for sentence in sentences for letter in sentence.letters]
        self._undefined = dict(definitions_among(proof.hypotheses)) | {one.lhs: one.rhs for one in letters}
        formulas = [*proof.hypotheses, *letters, *(one for sentence in sentences for one in _formulas(sentence.parts))]
        # P and E are kept for probabilities and means, and W for Lambert's function.
        self._taken = {"E", "P", "W"} | latex_letters(*formulas) & set(ascii_uppercase)
        self._names: dict[Expr, Symbol] = {}

    def proposition(self) -> Paragraph:
        proof, proposition = self._proof, self._proposition
        stated = [one for one in proof.hypotheses if one not in proposition.worded]
        tokens: Paragraph = []
        if opening := _opening(essential_hypotheses(stated, proof.statement)):
            tokens += self._with_definitions([*opening, "."])
        if proof.assumptions:
            tokens.append(f" Assume the following: {printable('; '.join(proof.assumptions))}.")
        for sentence in proposition.sentences:
            tokens += [" ", *self.sentence(sentence)]
        return tokens

    def sentence(self, sentence: Sentence) -> Paragraph:
        tokens: Paragraph = []
        for words, field, style, _ in Formatter().parse(sentence.template):
            tokens.append(words)
            if field is not None:
                own = _tokens(sentence.parts[int(field)], style)
                tokens += self._with_definitions([*own, ""], stop="") if style == "defined" else own
        return self._with_definitions(tokens)

    def routine_step(self, claim: Relation, mark: Mark) -> Paragraph:
        return [*self._with_definitions([_run(in_notation(claim)), "."]), " ", mark]

    def _with_definitions(self, tokens: Paragraph, stop: str = ".") -> Paragraph:
        """Some text that ends in `stop`, with a clause before that for each letter that is new."""
        for token in tokens:
            if isinstance(token, Run) and len(token.terms) == 2:
                (_, left), (sign, right) = token.terms
                if sign == "==" and isinstance(left, Symbol) and self._undefined.get(left) == right:
                    del self._undefined[left]
        tokens = [self._fitted(token) if isinstance(token, Run) else token for token in tokens]
        clauses: list[Paragraph] = []
        pending = list(tokens)
        while pending:
            token = pending.pop(0)
            for symbol in variables(*(term for _, term in token.terms)) if isinstance(token, Run) else ():
                if symbol in self._undefined:
                    clauses.append([self._fitted(_run(relation(symbol, "==", self._undefined.pop(symbol))))])
                    pending += clauses[-1]
        if not clauses:
            return tokens
        *body, end = tokens
        return [*body, str(end).removesuffix(stop), ", where ", *_listed(clauses), stop]

    def _fitted(self, run: Run) -> Run:
        """The run with a letter for each part that would not fit a column. A part keeps its letter from then on."""
        terms = []
        for sign, term in run.terms:
            if width_of(formula_latex(term)) > COLUMN - _SIGN_WIDTH:
                for part, name in self._names.items():
                    if (name, part) != (run.terms[0][1], term):
                        term = substitute(term, {part: name}, as_written=True)
                term, names = abbreviated(term, self._taken, COLUMN - _SIGN_WIDTH)
                self._undefined |= names
                self._names |= {part: name for name, part in names.items()}
            terms.append((sign, term))
        return Run(tuple(terms))


def _formulas(parts: Iterable[Part]) -> Iterator[Basic]:
    for part in parts:
        if not isinstance(part, str):
            yield from part if isinstance(part, tuple) else (part,)


def _tokens(part: Part, style: str | None) -> Paragraph:
    if isinstance(part, str):
        return [printable(part)]
    if not isinstance(part, tuple):
        return [_run(part)]
    relations = [one for one in part if isinstance(one, Relation)]
    if style == "chain":
        return [Run((("", relations[0].lhs), *((one.rel_op, one.rhs) for one in relations)))]
    return _listed([[run] for run in (_ranges(relations) if style == "ranges" else map(_run, part))])
