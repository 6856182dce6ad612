"""Checking a derivation: its hypotheses, each step in turn, and that the steps imply the statement."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from sympy.core.function import AppliedUndef

from symluck._prover import (
    MonotoneStep,
    Unproved,
    find_point,
    missing_hypothesis,
    point_text,
    proof_obstacle,
    provable,
    why_undefined,
)
from symluck._symbolic import Relation, negation, relation, variables
from symluck._symbolic.printing import claim_text
from symluck._text import printable
from symluck.errors import DomainError
from symluck.proofs._citation import instantiate
from symluck.proofs._exhaustive import is_exhaustive, run_cases
from symluck.proofs._proof import CheckResult, Outcome, Proof, cited_name
from symluck.proofs._steps import Cases, Chain, Step
from symluck.proofs.rendering import cases_text


class Cited(NamedTuple):
    """A cited theorem. A trusted one is quoted from the literature, and has no proof to check."""

    theorem: Proof
    trusted: bool


class _Failure(NamedTuple):
    detail: str
    refuted: bool


Resolver: TypeAlias = Callable[[object], Cited]
# A cited result is identified by its id, or by the identity of the object if a step holds the result itself.
_Key: TypeAlias = str | int

_IMPLIED = {"<": {"<", "<=", "!="}, ">": {">", ">=", "!="}, "==": {"==", "<=", ">="}}
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_MAX_CITATION_DEPTH = 40
_CONSISTENCY_WORK = 1_200_000
_REFUTATION_WORK = 170_000


def check(derivation: Proof, resolve: Resolver) -> CheckResult:
    return _Checker(derivation, resolve, {}, ()).run()


def check_by_id(ids: Iterable[str], resolve: Resolver) -> Iterator[CheckResult]:
    """Check several results. Each is checked once, however often the others cite it."""
    checked: dict[_Key, CheckResult] = {}
    for key in ids:
        if key not in checked:
            checked[key] = _Checker(resolve(key).theorem, resolve, checked, (key,)).run()
        yield checked[key]


class _Checker:
    """The state of one check. `checked` holds the results of cited derivations, and `stack` those still in progress."""

    def __init__(
        self, derivation: Proof, resolve: Resolver, checked: dict[_Key, CheckResult], stack: tuple[_Key, ...]
    ) -> None:
        self.derivation, self.resolve, self.checked, self.stack = derivation, resolve, checked, stack
        self.outcomes: list[Outcome] = []
        self.problems: list[str] = []
        self.argued_in: list[str] = []
        self.conclusions: list[Relation] = []
        # What earlier parts proved with no argued step, each with the extra hypotheses that it needed.
        self.facts: list[tuple[Relation, set[Relation]]] = []

    def run(self) -> CheckResult:
        self._check_hypotheses(self.derivation.hypotheses, "the hypotheses")
        for number, part in enumerate(self.derivation.parts, 1):
            if isinstance(part, str):
                self.argued_in.append(self.derivation.id)
                self.outcomes.append(Outcome(part, "argued", True))
            elif isinstance(part, Cases):
                self._check_cases(part)
            else:
                self._check_chain(part, f"part {number}")
        for name in self.derivation.uses:
            try:
                self._verified_theorem(name)
            except (Unproved, DomainError) as error:
                self.problems.append(str(error).rstrip("."))
        if all(outcome.ok for outcome in self.outcomes):
            self._check_statement()
        return CheckResult(tuple(self.outcomes), tuple(self.problems), tuple(dict.fromkeys(self.argued_in)))

    def _check_statement(self) -> None:
        statement = self.derivation.statement
        if not self._implies_statement():
            self.problems.append(
                f"the steps do not imply {claim_text(statement)}: that requires a chain from one side to "
                "the other with no extra hypotheses, or cases that cover every admissible value"
            )
        # An argued step through an undefined function cannot be refuted, but the statement it leads to may be.
        elif self.argued_in and (counterexample := self._counterexample(statement, self.derivation.hypotheses)):
            self.problems.append(f"the statement is {counterexample}, so an argued step is wrong")

    def _check_hypotheses(self, hypotheses: tuple[Relation, ...], role: str) -> None:
        if any(hypothesis.has(AppliedUndef) for hypothesis in hypotheses):
            self.problems.append(f"{role} may not contain an undefined function; use a symbol for its value")
        elif reason := why_undefined(hypotheses):
            self.problems.append(f"in {role}, {reason}")
        elif find_point(hypotheses, self.derivation.example, _CONSISTENCY_WORK) is None:
            self.problems.append(
                f"no values were found that meet {role}, so they may contradict each other; "
                "if they do not, pass such values as example="
            )

    def _check_cases(self, cases: Cases) -> None:
        ok, detail = run_cases(cases, self.derivation.hypotheses)
        self.outcomes.append(Outcome(cases_text(cases), "exhaustive", ok, cases.reason, detail))
        if ok and not isinstance(cases.claim, str) and is_exhaustive(cases, self.derivation.hypotheses):
            self.conclusions.append(cases.claim)
            self.facts.append((cases.claim, set()))

    def _check_chain(self, chain: Chain, name: str) -> None:
        hypotheses = (*self.derivation.hypotheses, *chain.given)
        # In a case analysis, one of two complementary cases may be empty.
        conditions = [one for other in self.derivation.chains for one in other.given]
        if not all(negation(one) in conditions for one in chain.given):
            self._check_hypotheses(hypotheses, f"the hypotheses of {name}")
        for position, case in enumerate(chain.given):
            known = [fact for fact, needed in self.facts if needed.issubset(chain.given[:position])]
            if negation(case) in conditions and (
                missing := missing_hypothesis(case, (*self.derivation.hypotheses, *chain.given[:position], *known))
            ):
                self.problems.append(f"in the hypotheses of {name}, {missing}")
        facts = tuple(fact for fact, needed in self.facts if needed.issubset(chain.given))
        pairs = zip(chain.steps, chain._claims, strict=True)
        outcomes = [self._check_step(step, claim, hypotheses, facts) for step, claim in pairs]
        self.outcomes += outcomes
        if chain._conclusion is None:
            fault = "has steps in both directions, which prove nothing together" if chain.steps else "has no steps"
            self.problems.append(f"{name} {fault}")
            return
        if not chain.given:
            self.conclusions.append(chain._conclusion)
        # A later step may not use a conclusion that is only argued.
        if all(outcome.ok and outcome.how != "argued" for outcome in outcomes):
            self._add_fact(chain._conclusion, set(chain.given))

    def _add_fact(self, fact: Relation, given: set[Relation]) -> None:
        """Record a fact. If it holds both under a condition and under its negation, it holds without that condition."""
        self.facts.append((fact, given))
        for case in given:
            if (fact, given - {case} | {negation(case)}) in self.facts:
                if len(given) == 1:
                    self.conclusions.append(fact)
                self._add_fact(fact, given - {case})

    def _check_step(
        self, step: Step, claim: Relation, hypotheses: tuple[Relation, ...], facts: tuple[Relation, ...]
    ) -> Outcome:
        text = claim_text(claim)
        if step.how == "argued":
            self.argued_in.append(self.derivation.id)
            counterexample = self._counterexample(claim, hypotheses)
            return Outcome(
                text, "argued", not counterexample, step.reason, counterexample, refuted=bool(counterexample)
            )
        if step._using is not None:
            for used in step._using:
                if not provable(used, hypotheses, facts):
                    detail = f"it uses {claim_text(used)}, which was not established"
                    return Outcome(text, step.how, False, step.reason, detail)
            hypotheses, facts = step._using, ()
        detail = ""
        if step.how == "cited":
            try:
                instance = self._cite(step, claim, hypotheses, facts)
            except (Unproved, DomainError) as error:
                return Outcome(text, "cited", False, step.reason, str(error))
            facts, detail = (*facts, instance), f"{cited_name(step)} gives {claim_text(instance)}"
        failure = self._prove(step, claim, hypotheses, facts)
        if failure is None:
            return Outcome(text, step.how, True, step.reason, detail)
        detail = f"{detail}, but: {failure.detail}" if detail else failure.detail
        return Outcome(text, step.how, False, step.reason, detail, failure.refuted)

    def _prove(
        self, step: Step, claim: Relation, hypotheses: tuple[Relation, ...], facts: tuple[Relation, ...]
    ) -> _Failure | None:
        """None if the claim is proved. The thorough search runs only if no counterexample is found first."""
        by = MonotoneStep(*step._movement) if step._movement else None
        hinted = step._using is not None
        if proof_obstacle(claim, hypotheses, facts, thorough=False, by=by, hinted=hinted) is None:
            return None
        if counterexample := self._counterexample(claim, hypotheses):
            return _Failure(counterexample, refuted=True)
        reason = proof_obstacle(claim, hypotheses, facts, thorough=True, by=by, hinted=hinted)
        return None if reason is None else _Failure(reason or "no proof was found", refuted=False)

    def _cite(
        self, step: Step, claim: Relation, hypotheses: tuple[Relation, ...], facts: tuple[Relation, ...]
    ) -> Relation:
        for name, value in step.values:
            # SymPy may cancel a value's undefined part during substitution, so each value is first examined alone.
            if missing_hypothesis(value, hypotheses) and (
                reason := proof_obstacle(relation(value, "==", value), hypotheses, facts, thorough=True)
            ):
                raise Unproved(f"in the value of {printable(name)}, {reason}")
        instance, conditions = instantiate(self._verified_theorem(step.source), step, variables(claim, *hypotheses))
        for condition in conditions:
            if not provable(condition, hypotheses, facts):
                raise Unproved(f"{cited_name(step)} needs {claim_text(condition)}, which was not established")
        return instance

    def _verified_theorem(self, source: object) -> Proof:
        """The theorem that a step names, once it has passed its own check."""
        theorem, trusted = self.resolve(source)
        if trusted:
            return theorem
        # Derivations are frozen, so only a citation by id can form a cycle.
        key, name = theorem.id if isinstance(source, str) else id(source), printable(theorem.id)
        if key in self.stack:
            raise Unproved(f"{name} is cited circularly")
        if len(self.stack) >= _MAX_CITATION_DEPTH:
            raise Unproved(f"citations are nested more than {_MAX_CITATION_DEPTH} deep")
        if key not in self.checked:
            self.checked[key] = _Checker(theorem, self.resolve, self.checked, (*self.stack, key)).run()
        report = self.checked[key]
        if not report.ok:
            faults = [*(outcome.detail for outcome in report.steps if not outcome.ok), *report.problems]
            raise Unproved(f"{name} fails its own check: {faults[0]}")
        self.argued_in += report.argued_in
        return theorem

    def _counterexample(self, claim: Relation, hypotheses: tuple[Relation, ...]) -> str:
        """A description of values at which the claim is false. It is empty if none are found."""
        if any(formula.has(AppliedUndef) for formula in (claim, *hypotheses)):
            return ""
        point = find_point((*hypotheses, negation(claim)), self.derivation.example, _REFUTATION_WORK)
        if point is None:
            return ""
        return f"false at {point_text(point)}" if point else "false"

    def _implies_statement(self) -> bool:
        statement, hypotheses = self.derivation.statement, self.derivation.hypotheses
        ends = [
            (left, right)
            for found in self.conclusions
            for left, sign, right in (
                (found.lhs, found.rel_op, found.rhs),
                (found.rhs, _REVERSED[found.rel_op], found.lhs),
            )
            if statement.rel_op in _IMPLIED.get(sign, {sign})
        ]
        sides = statement.lhs, statement.rhs
        return sides in ends or any(
            all(
                proof_obstacle(relation(own, "==", wanted), hypotheses, (), thorough=False) is None
                for own, wanted in zip(pair, sides, strict=True)
            )
            for pair in ends
        )
