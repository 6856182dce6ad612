"""Write the catalogue page and the README's picture from the package: ``python docs/generate.py``."""

import re
from pathlib import Path

import symluck as sl
from symluck.bounds import DESCRIPTIONS, FIRST_CHOICES, TIGHTER, Rival
from symluck.engine import conditions_latex, inequality_latex, statement_of
from symluck.functions import BinomialPeak, CampiGaratti, SwapKLInverse
from symluck.lemmas import LEMMAS

HERE = Path(__file__).parent

INTRODUCTION = r"""# Catalogue

<!-- Written by docs/generate.py. -->

Use this page to choose one of symluck's ready-made bounds, and to look up its formula, parameters, assumptions and
source. Each bound is an attribute of `sl.bounds`. For example, if a classifier makes 20 errors on 100 test examples,
then [`test_set`](#test_set) bounds its risk by 0.278, with 95% confidence:

```pycon
>>> import symluck as sl
>>> print(sl.bounds.test_set.evaluate(m=100, k=20, delta=0.05, digits=3))
0.278

```

In a shell, `symluck list` prints the descriptions on this page, and `symluck show NAME` prints one entry.

## Choosing a bound

One of the following bounds suits most problems. [Notebook 14](../notebooks/14-which-bound.ipynb) gives more advice.

| Bound | Description |
|---|---|
{first_choices}
## Reading an entry

Each bound on the risk $R$ holds with probability at least $1 - \delta$ over a sample of $m$ independent examples, and
$\hat R$ is the empirical risk on that sample. In code, these three parameters are `m`, `delta` and `rhat`. An entry
lists only its other parameters. The [notation table](glossary.md#notation) defines the functions $\Phi$,
$\operatorname{BinInv}$, $\operatorname{HypInv}$, $\operatorname{kl}$ and $\operatorname{klInv}$, and the symbols for
luckiness and margins. Theorem numbers in the descriptions refer to
[Herbrich and Williamson (2002)](bibliography.md#herbrich-and-williamson-2002).

- **Conditions** are relations between the parameters. symluck checks them whenever you supply numbers.
- **Assumptions** concern your data and your learner. symluck cannot check them, so you must make sure that they hold.
- A source that is marked **unrefereed** is [one of our own theorems](tighter.md), or depends on one.
- A **tighter bound** needs no further assumptions, and was no larger at every tested point at which the first bound is
  less than 1. The tests use random points, drawn from a fixed seed, with $m$ up to $10^{30}$.

A bound of 1 or more on a risk is *vacuous*. symluck reports such a value unchanged, and marks it as vacuous.

A name refers to the same bound in every release. If a constant is improved, the new bound gets a new name.
"""

HEADINGS = {
    "luckiness": "Luckiness bounds",
    "VC class": "VC bounds",
    "compression": "Compression bounds",
    "margin": "Margin bounds",
    "stability": "Stability bounds",
    "held-out data": "Test-set bounds",
    "description length": "Description-length bounds",
    "PAC-Bayes": "PAC-Bayes bounds",
}

LEMMAS_INTRODUCTION = r"""## Lemmas

These entries are attributes of `sl.lemmas`. They are tail bounds, counting bounds and approximation bounds, from which
you can [derive a bound of your own](calculus.md). In a tail bound, $\Pr$ is the probability of the event that is named
in the assumptions.
"""

# The functions that appear in a single bound, and so are not in the notation table.
DEFINITIONS = {
    SwapKLInverse: r"""The function $\operatorname{klInv}^{+}$, which plain-text output calls `SwapKLInverse`, is
defined in terms of $u = \operatorname{klInv}(q, c)$:

```math
\operatorname{klInv}^{+}(q, c) = \begin{cases}
u & \text{if } u^2 \le q, \\
\min\left(1,\ q + \dfrac{(u - q)^2}{u (1 - u)}\right) & \text{otherwise.}
\end{cases}
```
""",
    CampiGaratti: r"""The function $\varepsilon_{\mathrm{CG}}(d, m, \delta)$, which plain-text output calls
`CampiGaratti`, equals 1 if $d = m$. Otherwise it is the solution $\varepsilon \in (0, 1)$ of

```math
\delta \left(1 - \operatorname{Bin}(d, m, \varepsilon)\right)
= m \varepsilon \binom{m}{d} \varepsilon^d (1 - \varepsilon)^{m - d}.
```
""",
    BinomialPeak: r"""Here $0^0 = 1$. The product $\binom{m}{k} (k/m)^k (1 - k/m)^{m - k}$ is the probability of exactly
$k$ successes in $m$ independent trials, maximised over the success probability. Plain-text output calls it
`BinomialPeak(k, m)`.
""",
}

# The package writes descriptions, meanings and assumptions for a terminal. This is the LaTeX for the formulas in them.
FORMULAS = {
    "ω(δ/4) ≤ 2^d": r"\omega(L, m, \delta/4) \le 2^d",
    "j ≥ (ρ_j ‖α‖₁/Γ)²": r"j \ge (\rho_j \lVert\alpha\rVert_1 / \Gamma)^2",
    "⌊4κ²⌋ + 2p": r"\lfloor 4\kappa^2 \rfloor + 2p",
    "⌊κ² (1 + √(1 - Γ²))²⌋ + 2p": r"\lfloor \kappa^2 (1 + \sqrt{1 - \Gamma^2})^2 \rfloor + 2p",
    "κ = ρ_p ‖α‖₁/Γ": r"\kappa = \rho_p \lVert\alpha\rVert_1 / \Gamma",
    "E exp(λ(X − EX)) ≤ exp(λ²σ²/2)": r"\mathbb{E} \exp(\lambda (X - \mathbb{E} X)) \le \exp(\lambda^2 \sigma^2 / 2)",
    "|λ| ≤ 1/b": r"\lvert\lambda\rvert \le 1/b",
    "nu = 2 m beta": r"\nu = 2m\beta",
    "ν(m, 1)": r"\nu(m, 1)",
    "1/sqrt(m)": r"1/\sqrt{m}",
    "ln m": r"\ln m",
    "4 nu": r"4\nu",
    "σ²": r"\sigma^2",
    "rhat": r"\hat R",
    "KL": r"\mathrm{KL}",
    "ln": r"\ln",
    **{name: rf"\{name}" for name in ("beta", "nu", "rho", "tau")},
    "α": r"\alpha",
    "λ": r"\lambda",
    "ν": r"\nu",
    "ω": r"\omega",
    **{same: same for same in ("[0, 1]", "[-1, 1]", "2^d", "e^d", "2m", "4j", "k = m", "m - d", "m t/2", "n/2", "n/4")},
    **{letter: letter for letter in "dgkmnprt"},
}


def whole_phrases(phrases: list[str]) -> re.Pattern[str]:
    """A pattern that matches the longest of the phrases, but not inside a word such as "ω-small"."""
    options = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    return re.compile(rf"(?<![\w'-])(?:{options})(?![\w-])")


def link(name: str) -> str:
    return f"[`{name}`](#{name})"


def link_bounds(text: str) -> str:
    """Link the names of bounds. A name without an underscore is left alone, as it is also an ordinary word."""
    return whole_phrases([name for name in sl.catalogue if "_" in name]).sub(lambda name: link(name[0]), text)


def typeset(text: str) -> str:
    """Plain text from the package as Markdown, with its formulas in LaTeX."""
    marked = whole_phrases(list(FORMULAS)).sub(lambda formula: f"${FORMULAS[formula[0]]}$", text)
    if re.search(r"[=^≤≥²‖√⌊]", re.sub(r"\$.*?\$", "", marked)):
        raise ValueError(f"add the formula in {text!r} to FORMULAS in docs/generate.py")
    return link_bounds(marked)


def source_of(bound: sl.Bound) -> str:
    """The source, with each work that the bibliography lists as a link to it."""
    bibliography = (HERE / "bibliography.md").read_text(encoding="utf-8")
    links = {}
    for authors, year in re.findall(r"^### (.*) \((\d{4})\)$", bibliography, re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", f"{authors} {year}").lower().replace(" ", "-")
        links[f"{authors} {year}"] = f"[{authors} ({year})](bibliography.md#{anchor})"
    source = whole_phrases(list(links)).sub(lambda work: links[work[0]], link_bounds(bound.source))
    return f"{source} (**unrefereed**)" if bound.unrefereed else source


def conditions_of(bound: sl.Bound) -> str:
    """Each condition as a formula of its own, so that a line can break between them."""
    return "; ".join(f"${condition}$" for condition in conditions_latex(bound.conditions).split(r",\quad "))


def parameters_of(bound: sl.Bound) -> list[str]:
    symbols = {symbol.name: sl.latex(symbol) for symbol in bound.parameters}
    return [
        f"`{name}`: {typeset(meaning)}"
        if symbols[name] == name
        else f"`{name}` (${symbols[name]}$): {typeset(meaning)}"
        for name, meaning in bound.meanings.items()
        if name not in ("m", "delta", "rhat")
    ]


def tighter_bound(rival: Rival) -> str:
    clauses = [link(rival.name)]
    for name, value in rival.values.items():
        formula = sl.latex(value)
        clauses.append(f"with ${name} = {formula}$" if value.is_number else f"with ${name}$ replaced by ${formula}$")
    clauses += [f"if ${sl.latex(condition)}$" for condition in rival.conditions]
    return ", ".join(clauses)


def entry(bound: sl.Bound) -> str:
    inequality = inequality_latex(statement_of(bound)).replace(r"\text{BinomialSum(m, d)}", r"\Phi(m, d)")
    facts = {
        "Parameters": "".join(f"\n  - {parameter}" for parameter in parameters_of(bound)),
        "Conditions": conditions_of(bound),
        "Assumptions": "; ".join(map(typeset, bound.assumptions)),
        "Source": source_of(bound),
        "Tighter bound": tighter_bound(TIGHTER[bound.name]) if bound.name in TIGHTER else "",
    }
    parts = [f"### `{bound.name}`\n"]
    if bound.name in DESCRIPTIONS:
        parts.append(f"{typeset(DESCRIPTIONS[bound.name])}\n")
    parts.append(f"```math\n{inequality}\n```\n")
    parts += [definition for function, definition in DEFINITIONS.items() if bound.expr.has(function)]
    parts.append("".join(f"- **{label}:** {text}\n" for label, text in facts.items() if text).replace(" \n", "\n"))
    return "\n".join(parts)


def catalogue_page() -> str:
    first_choices = "".join(f"| {link(name)} | {typeset(DESCRIPTIONS[name])} |\n" for name in FIRST_CHOICES)
    parts = [INTRODUCTION.replace("{first_choices}", first_choices)]
    settings: dict[str, list[sl.Bound]] = {}
    for bound in sl.catalogue.values():
        settings.setdefault(bound.setting, []).append(bound)
    for setting, bounds in settings.items():
        parts += [f"## {HEADINGS.get(setting, setting)}\n", *map(entry, bounds)]
    parts += [LEMMAS_INTRODUCTION, *map(entry, LEMMAS.values())]
    return "\n".join(parts)


if __name__ == "__main__":
    (HERE / "catalogue.md").write_text(catalogue_page(), encoding="utf-8")
    axes = sl.plot(["sparsity", "compression", "campi_garatti"], over=("m", 100, 10**6), d=50, k=0, delta=0.05)
    axes.figure.savefig(HERE / "compression.png", dpi=120, bbox_inches="tight", metadata={"Software": None})
