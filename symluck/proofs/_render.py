"""Derivations and reports as plain text, LaTeX and Markdown."""

from collections.abc import Callable, Iterator
from itertools import pairwise, repeat
from textwrap import wrap
from typing import Any

from sympy import Basic, Mod, Symbol

from symluck._symbolic import Formula, declared, relation, substitute, variables
from symluck._symbolic.printing import LINE, SIGNS, formula_latex, plain, rows, width_of
from symluck._text import escape_latex, in_ascii, inert_latex, notebook_text, printable, quoted, words_latex
from symluck.proofs._quantities import glossary
from symluck.proofs._steps import Cases, Chain, Step

_TEXT_WIDTH = 100
_REASON_WIDTH = 46
_PAGE_WIDTH = 72
_ANY = Symbol("AnySymbol")


def cited_name(step: Step) -> str:
    name = getattr(step.source, "id", step.source)
    return printable(name) if isinstance(name, str) else quoted(name)


def cases_text(cases: Cases) -> str:
    claim = printable(cases.claim) if cases.test else plain(cases.claim)
    return claim + _ranges(cases)


def _words(part: Cases | str) -> str:
    return printable(part) if isinstance(part, str) else cases_text(part)


def counts_text(counts: dict[str, int]) -> str:
    return ", ".join(
        f"{count} {kind}" + " (not checked)" * (kind == "argued" and count > 0) for kind, count in counts.items()
    )


def _ranges(cases: Cases) -> str:
    described = []
    for name, values in cases.over:
        shown = [
            plain(v) if isinstance(v, Basic) else quoted(v, 30) if isinstance(v, str) else _short(v) for v in values
        ]
        counting = all(text.isdecimal() for text in shown) and all(
            int(later) - int(earlier) == 1 for earlier, later in pairwise(shown)
        )
        if counting and len(shown) > 2:
            listing = f"{shown[0]} to {shown[-1]}"
        else:
            listing = ", ".join(shown if len(shown) < 9 else [*shown[:3], f"... {shown[-1]} ({len(shown)} values)"])
        described.append(f"{printable(str(name))} = {listing or 'nothing'}")
    return f" ({'; '.join(described)})" if described else ""


def _short(value: object) -> str:
    return printable(str(getattr(value, "__name__", value)))[:30]


def _label(how: str, outcome: Any, step: Step | None = None) -> str:
    """The kind of a step; called ok only where a check has passed."""
    label = f"cited: {cited_name(step)}" if step is not None and how == "cited" else how
    if outcome is not None and not outcome.ok:
        return f"{label}, FAILED"
    return f"{label}, not checked" if how == "argued" else label if outcome is None else f"{label}, ok"


def _remark(how: str, reason: str, outcome: Any, step: Step | None = None) -> str:
    telling = outcome is not None and outcome.detail and (not outcome.ok or how == "exhaustive")
    return f"[{_label(how, outcome, step)}] {printable(reason)}".rstrip() + (f" ({outcome.detail})" if telling else "")


def _remarks(theorem: Any, report: Any) -> Iterator[tuple[Chain | Cases | str, list[str]]]:
    """Each part, with what to write beside each of its steps."""
    outcomes = repeat(None) if report is None else iter(report.steps)
    for part in getattr(theorem, "parts", ()):
        if isinstance(part, str):
            yield part, [_remark("argued", "", next(outcomes))]
        elif isinstance(part, Cases):
            yield part, [_remark("exhaustive", part.reason, next(outcomes))]
        else:
            yield part, [_remark(step.how, step.reason, next(outcomes), step) for step in part.steps]


def _heading(theorem: Any) -> str:
    verdict = getattr(theorem, "verdict", "")
    return printable(
        theorem.id + (f": {theorem.title}" if theorem.title else "") + (f" ({verdict})" if verdict else "")
    )


def _meanings(theorem: Any) -> list[tuple[Formula, str]]:
    return glossary([theorem.statement, *_formulas_in(theorem)])


def _hypotheses(theorem: Any, show: Callable[[Formula], str]) -> list[str]:
    """The hypotheses, led by the signs that symbols are declared to have, as the checker assumes those too."""
    symbols = variables(theorem.statement, *theorem.hypotheses, *_formulas_in(theorem))
    known = [condition for symbol in symbols for condition in declared(symbol, symbol)]
    # Symbols under the same condition share it, as in "d, m whole".
    groups: dict[Formula, list[Formula]] = {}
    conditions = dict.fromkeys([*known, *theorem.hypotheses])
    for condition in (
        one for one in conditions if one.rel_op != ">=" or relation(one.lhs, ">", one.rhs) not in conditions
    ):
        subject = condition.lhs.args[0] if isinstance(condition.lhs, Mod) else condition.lhs
        shared = subject.is_Symbol and condition.rhs == 0 and variables(condition) == [subject]
        groups.setdefault(substitute(condition, {subject: _ANY}, as_written=True) if shared else condition, []).append(
            subject
        )
    return [
        show(form).replace(show(_ANY), ", ".join(map(show, subjects))).replace(" is whole", " whole")
        for form, subjects in groups.items()
    ]


def _prose(theorem: Any) -> list[tuple[str, str]]:
    fields = {
        "Assumes": "; ".join(theorem.assumptions),
        "Rests on": ", ".join(getattr(theorem, "rests_on", ())),
        "Source": theorem.source,
        "Note": getattr(theorem, "note", ""),
    }
    return [(name, printable(text)) for name, text in fields.items() if text]


def _summary(report: Any) -> list[str]:
    lines = [f"Problem: {problem}." for problem in report.problems]
    lines.append(f"{'Passed' if report else 'FAILED'}: {counts_text(report.counts)}.")
    if others := [name for name in report.argued_in if name != report.derivation.id]:
        lines.append(f"It also rests on argued steps in {printable(', '.join(others))}.")
    return lines


def _wrapped(text: str, indent: int, hanging: int = 2) -> list[str]:
    return wrap(
        text, _TEXT_WIDTH, initial_indent=" " * indent, subsequent_indent=" " * (indent + hanging),
        break_long_words=False, break_on_hyphens=False,
    )  # fmt: skip


def as_text(theorem: Any, report: Any = None) -> str:
    lines = [_heading(theorem), f"Statement: {plain(theorem.statement)}"]
    if hypotheses := _hypotheses(theorem, plain):
        lines += _wrapped(f"Hypotheses: {'; '.join(hypotheses)}", 0)
    fields = [*_prose(theorem), *((plain(quantity), meaning) for quantity, meaning in _meanings(theorem))]
    lines += [line for name, text in fields for line in _wrapped(f"{name}: {text}", 0)]
    for part, remarks in _remarks(theorem, report):
        lines.append("")
        if not isinstance(part, Chain):
            lines += _wrapped(_words(part), 0) + _wrapped(remarks[0], 8, 0)
            continue
        given = f"Given {'; '.join(map(plain, part.given))}:" if part.given else ""
        lines += [*_wrapped(f"{printable(part.title)} {given}".strip(), 0), f"  {plain(part.start)}"]
        for claim, remark in zip(part._claims, remarks, strict=True):
            end = "the same" if claim.lhs == claim.rhs else plain(claim.rhs)
            lines += [f"  {claim.rel_op.replace('==', '='):>2} {end}", *_wrapped(remark, 8, 0)]
    return "\n".join(lines if report is None else [*lines, "", *_summary(report)])


def _beside(text: str) -> str:
    lines = [words_latex(line) for line in wrap(text, _REASON_WIDTH, break_on_hyphens=False)]
    return r"{\small\begin{array}{l}" + r"\\".join(lines) + r"\end{array}}"


def _aligned(part: Chain | Cases | str, remarks: list[str]) -> str:
    if isinstance(part, Cases) and not part.test:
        lines = [f"&{formula_latex(part.claim)} &&{_beside(remarks[0] + _ranges(part))}"]
    elif not isinstance(part, Chain):
        lines = [f"&{_beside(_words(part))} &&{_beside(remarks[0])}"]
    else:
        lines = [f"&{formula_latex(part.start)}"]
        for claim, remark in zip(part._claims, remarks, strict=True):
            end = words_latex("the same") if claim.lhs == claim.rhs else formula_latex(claim.rhs)
            lines.append(rf"&\quad {SIGNS[claim.rel_op]} {end} &&{_beside(remark)}")
    return "\\begin{aligned}\n" + " \\\\[3pt]\n".join(lines) + "\n\\end{aligned}"


def as_latex(theorem: Any) -> str:
    """The statement and each part, for a page: a long line is broken, and its reason goes beneath it."""
    taken = {symbol.name for symbol in variables(theorem.statement, *theorem.hypotheses, *_formulas_in(theorem))} | {
        "R"
    }
    claim = theorem.statement
    blocks = [rf"\noindent\textbf{{{escape_latex(theorem.title or theorem.id)}.}}"]
    short, long = list[str](), list[str]()
    for hypothesis in _hypotheses(theorem, formula_latex):
        (short if width_of(hypothesis) < LINE / 2 else long).append(hypothesis)
    blocks += [f"Let {'; '.join(f'${one}$' for one in short)}."] * bool(short)
    for hypothesis in (one for one in theorem.hypotheses if formula_latex(one) in long):
        blocks.append(rf"Suppose that \begin{{align*}} {_gathered(_relation_rows(hypothesis, taken))} \end{{align*}}")
    blocks.append(rf"Then \begin{{align*}} {_gathered(_relation_rows(claim, taken))} \end{{align*}}")
    blocks += [
        f"Here ${formula_latex(quantity)}$ is {escape_latex(meaning)}." for quantity, meaning in _meanings(theorem)
    ]
    for part, remarks in _remarks(theorem, None):
        if isinstance(part, Chain):
            blocks += [f"{escape_latex(part.title)} {_given(part)}".strip()] * bool(part.title or part.given)
            lines = rows("", part.start, taken)
            for step, remark in zip(part.steps, remarks, strict=True):
                lines += [*rows(rf"\quad {SIGNS[step.sign]}", step.to, taken), *_beneath(remark)]
        elif isinstance(part, Cases) and not part.test:
            lines = [*_relation_rows(part.claim, taken), *_beneath(remarks[0] + _ranges(part))]
        else:
            lines = [*map(words_latex, wrap(_words(part), _PAGE_WIDTH)), *_beneath(remarks[0])]
        blocks.append(f"\\[\n\\begin{{aligned}}\n{_gathered(lines)}\n\\end{{aligned}}\n\\]")
    return in_ascii("\n".join(blocks))


def _formulas_in(theorem: Any) -> list[Formula]:
    chains = [part for part in getattr(theorem, "parts", ()) if isinstance(part, Chain)]
    return [formula for chain in chains for formula in (*chain._claims, *chain.given)]


def _relation_rows(claim: Formula, taken: set[str]) -> list[str]:
    if width_of(whole := formula_latex(claim)) <= LINE:
        return [whole]
    if width_of(left := formula_latex(claim.lhs)) < 12:
        return rows(f"{left} {SIGNS[claim.rel_op]}", claim.rhs, taken)
    return [*rows("", claim.lhs, taken), *rows(rf"\quad {SIGNS[claim.rel_op]}", claim.rhs, taken)]


def _gathered(lines: list[str]) -> str:
    return "&" + " \\\\\n&".join(lines)


def _beneath(remark: str) -> list[str]:
    return [
        rf"\qquad\qquad {{\scriptstyle {words_latex(line)}}}"
        for line in wrap(remark, _PAGE_WIDTH, break_on_hyphens=False)
    ]


def _inline(formulas: tuple[Formula, ...], guard: Callable[[str], str]) -> str:
    return ", ".join(f"${guard(formula_latex(formula))}$" for formula in formulas)


def _given(chain: Chain, guard: Callable[[str], str] = str) -> str:
    return f"Given {_inline(chain.given, guard)}:" if chain.given else ""


def as_markdown(theorem: Any, report: Any = None) -> str:
    blocks = [f"**{notebook_text(_heading(theorem))}**", f"$${inert_latex(formula_latex(theorem.statement))}$$"]
    hypotheses = "; ".join(f"${inert_latex(hypothesis)}$" for hypothesis in _hypotheses(theorem, formula_latex))
    items = [f"*Hypotheses:* {hypotheses}"] if hypotheses else []
    items += [f"*{name}:* {notebook_text(text)}" for name, text in _prose(theorem)]
    items += [f"${formula_latex(quantity)}$: {notebook_text(meaning)}" for quantity, meaning in _meanings(theorem)]
    blocks.append("\n".join(f"- {item}" for item in items))
    for part, remarks in _remarks(theorem, report):
        if isinstance(part, Chain):
            blocks.append(f"{notebook_text(part.title)} {_given(part, inert_latex)}".strip())
        elif isinstance(part, str) or part.test:
            blocks.append(f"{notebook_text(_words(part))} {notebook_text(remarks[0])}")
            continue
        blocks.append(f"$${inert_latex(_aligned(part, remarks))}$$")
    blocks += [] if report is None else [f"**{notebook_text(line)}**" for line in _summary(report)]
    return "\n\n".join(filter(None, blocks))
