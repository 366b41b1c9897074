"""The solver as an engine: all that is asked about one oracle, under one assumption."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rcpc_logic.judging.engine import Engine, Subject
from rcpc_logic.judging.question import Question
from rcpc_logic.logic.assumptions.axioms import AxiomUse, axioms_for, broken_axiom_notes
from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.assumptions.by_name import assumption_of, solver_for
from rcpc_logic.logic.remarks import advice_if_inconsistent, assumptions_in_words, own_graph_notes, proviso_of
from rcpc_logic.logic.solve.claims import ClaimSolver
from rcpc_logic.logic.solve.forced import Forced, forced_ancestors, settle_everything
from rcpc_logic.logic.solve.sampled import Sampled
from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.model.facts import Fact, numbered
from rcpc_logic.model.kinds import negation
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Conflict, Explanation, Inconsistent, Report, what_is_final
from rcpc_logic.oracles.arrays import INDEPENDENT

if TYPE_CHECKING:
    from rcpc_logic.logic.count.listing import Space
    from rcpc_logic.logic.explain.explainer import Explainer


class Solved:
    """One solver, and all that is worked out from it."""

    def __init__(self, question: Question, assumption: Assumption) -> None:
        self.question, self.assumption = question, assumption
        self.solver, self.remarks = solver_for(question, assumption)
        self.claims = ClaimSolver(self.solver)
        self._conflicts: tuple[Conflict, ...] = ()

    @cached_property
    def axiom_notes(self) -> tuple[str, ...]:
        return broken_axiom_notes(self.question, self.solver.graph)

    @cached_property
    def explainer(self) -> Explainer:
        from rcpc_logic.logic.explain.explainer import Explainer

        return Explainer(self.solver, self.claims)

    @cached_property
    def space(self) -> Space | None:
        from rcpc_logic.logic.count.listing import Space

        return None if self.solver.graph is None else Space(self.solver, self.solver.graph)

    def inconsistency(self) -> Inconsistent:
        from rcpc_logic.logic.explain.conflicts import find_conflicts

        solver = self.solver
        with suppress(OutOfTime):
            if not solver.assumption.fact_by_fact and (plain := self.assumption.for_conflicts()).fact_by_fact:
                solver, _ = solver_for(replace(self.question, axioms="none"), plain)
            self._conflicts = self._conflicts or (find_conflicts(solver) if solver.assumption.fact_by_fact else ())
        # The weaker assumptions would answer, but only by leaving the axioms out.
        impossible = any(conflict.axioms for conflict in self._conflicts)
        advice = () if impossible else advice_if_inconsistent(self.question, self.assumption)
        return Inconsistent(self._conflicts, advice)


class Verifier(Engine):
    def __init__(self, question: Question) -> None:
        self.question, self.assumption = question, assumption_of(question.assume)
        self.assumption.check_input(question)
        self.data = question.oracle.data
        self.other_gaps = "assumed" if self.data else "certified"
        self._solved: Solved | None = None
        self._axioms = AxiomUse()

    @property
    def solved(self) -> Solved:
        if self._solved is None:
            self._axioms = axioms_for(self.question, self.assumption)
            self._solved = Solved(self.question, self.assumption)
        return self._solved

    def settle(self, subject: Subject) -> None:
        self._take_offers(subject.patterns)
        solver, claims = self.solved.solver, self.solved.claims
        clashes = solver.evidence.search.clashes if isinstance(solver.evidence, Sampled) else ()
        self.notes = (*clashes, *own_graph_notes(solver))
        self.notes += self.solved.axiom_notes
        if solver.graph is None:
            raise self.solved.inconsistency()
        claims.settle(
            [*(claim for pattern in subject.patterns for claim in claims.claims_of(pattern)), *subject.claims]
        )
        settle_everything(solver, solver.graph)
        if subject.ancestors:
            pairs = sorted(forced_ancestors(solver, Forced(solver, solver.graph)))
            self.ancestors = tuple(Claim("ancestor", claims.names.at(pair), "certified") for pair in pairs)

    def is_consistent(self) -> bool:
        return self.solved.solver.graph is not None

    def certifies(self, pattern: Pattern) -> bool:
        self._take_offers([pattern])
        if pattern.faults or not self.is_consistent():
            return False
        claims = self.claims_of(pattern)
        self.solved.claims.settle(claims)
        return all(self.judged(claim).verdict == "certified" for claim in claims)

    def forced(self) -> Pattern | None:
        if self._solved is None or (graph := self._solved.solver.graph) is None:
            return None
        return Forced(self._solved.solver, graph).pattern()

    def claims_of(self, pattern: Pattern) -> list[Claim]:
        return self.solved.claims.claims_of(pattern)

    def judged(self, claim: Claim) -> Claim:
        return self.solved.claims.of(claim)

    def missed(self, pattern: Pattern, lacking: Sequence[Claim]) -> list[Claim]:
        return [claim for claim in lacking if not self.solved.claims.is_assumed(claim)]

    def unexplained(self, pattern: Pattern) -> tuple[Fact, ...]:
        from rcpc_logic.logic.explain.conflicts import unexplained

        return unexplained(self.solved.solver, pattern)

    def assumptions(self) -> list[str]:
        words = assumptions_in_words(self.question.oracle, self.assumption)
        if untried := self._untried():
            words.append(f"{untried}: some edges have separating sets left untried, so {what_is_final(untried)}")
        return [*words, f"axioms: {self._axioms.words}"] if self._axioms.words else words

    def proviso(self) -> str | None:
        consistent = self._solved is not None and self._solved.solver.graph is not None
        return self._untried() or (self._axioms.proviso if consistent else None)

    def _untried(self) -> str | None:
        return proviso_of(self.assumption, self._solved.solver if self._solved else None)

    def certificate(self, report: Report) -> dict[str, Any] | None:
        from rcpc_logic.logic.certificate import certify

        return certify(self._solved.claims, report, self.question.knowledge, self.assumption) if self._solved else None

    def explain(self, blank: Explanation, brief: bool) -> Explanation:
        solved = self.solved
        if (tested := solved.explainer.by_one_test(blank)) is not None:
            return tested
        if solved.solver.graph is None:
            raise solved.inconsistency()
        result = solved.explainer.explain(blank, brief)
        remarks = *solved.remarks, *self.assumption.remarks(solved.solver), *solved.axiom_notes
        return replace(result, notes=(*result.notes, *remarks))

    def deciding_tests(self, claim: Claim) -> tuple[Fact, ...]:
        evidence = self.solved.solver.evidence
        nodes = evidence.oracle.names.numbers(claim.nodes)
        return (evidence.gap_fact((nodes[0], nodes[1])),) if evidence.edges and len(nodes) == 2 else ()

    def example(self, holding: Sequence[Claim], failing: Sequence[Claim]) -> Arrows | None:
        claims = self.solved.claims
        clauses = [clause for claim in holding for clause in claims.clauses(claim)]
        clauses += (clause for claim in failing for clause in negation(claims.clauses(claim)))
        found = claims.solver.find([literal for [literal] in clauses]) if all(clauses) else None
        return None if found is None else claims.arrows(found)

    def dags(self, classes: bool) -> Iterator[Arrows]:
        if (space := self.solved.space) is None:
            return iter(())
        graphs = self.question.graphs
        found = map(graphs.representative, space.classes(space.everything)) if classes else space.graphs()
        return map(self.question.oracle.names.arrows, found)

    def count(self, classes: bool) -> int:
        from rcpc_logic.logic.count.counting import count

        return 0 if self.solved.space is None else count(self.solved.space, classes)

    def _take_offers(self, patterns: Sequence[Pattern]) -> None:
        """A large distribution is not asked about every set, so ask about those that the algorithms found."""
        oracle = self.question.oracle
        statements = [numbered(oracle.names, *fact[:3]) for pattern in patterns for fact in pattern.separating_sets]
        if not oracle.on_demand or not statements:
            return
        answers = zip(statements, oracle.ask_each(statements), strict=True)
        offered = {(x, y): given for (x, y, given), answer in answers if answer == INDEPENDENT}
        self.question = replace(self.question, offered=offered | dict(self.question.offered))
        if self._solved and any(self._solved.solver.evidence.pairs[x] >> y & 1 for x, y in offered):
            self._solved = None
