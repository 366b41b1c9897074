"""The solver as a judge: every question about one oracle, under one assumption."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.assumptions.by_name import assumption_of
from rcpc_logic.logic.remarks import assumptions_in_words, own_graph_notes, proviso_of, way_on
from rcpc_logic.logic.solve.evidence import Problem
from rcpc_logic.logic.solve.forced import Forced, forced_ancestors, settle_everything
from rcpc_logic.logic.solve.sampled import Sampled
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.logic.solve.verdicts import Verdicts
from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.clock import unlimited
from rcpc_logic.model.equivalence import cpdag
from rcpc_logic.model.errors import InputError, OutOfTime
from rcpc_logic.model.facts import numbered
from rcpc_logic.model.kinds import KINDS
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Conflict, Explanation, Inconsistent, Report, Status
from rcpc_logic.oracles.arrays import INDEPENDENT
from rcpc_logic.oracles.base import Oracle

if TYPE_CHECKING:
    from rcpc_logic.logic.count.listing import Space
    from rcpc_logic.logic.explain.explainer import Explainer


class Verifier:
    """A `model.judge.Judge`."""

    def __init__(
        self, oracle: Oracle, knowledge: Knowledge | None, assume: str | Assumption | None, hidden_causes: bool
    ) -> None:
        self.oracle, self.knowledge, self.assumption = oracle, knowledge or Knowledge(), assumption_of(assume)
        self.hidden_causes = hidden_causes or bool(oracle.hidden)
        self.problem = Problem(oracle, self.knowledge.known_arrows(oracle.names), self.hidden_causes)
        self.assumption.check_input(self.problem)
        self._verdicts: Verdicts | None = None
        self._explainer: Explainer | None = None
        self._conflicts: tuple[Conflict, ...] = ()

    def exact(self) -> Pattern:
        solver = self._solved().solver
        if solver.graph is None:
            raise Inconsistent(self._find_conflicts(), way_on(self.problem, self.assumption))
        notes, undecided = self.oracle.notes, False
        try:
            notes = self._notes(solver)
            settle_everything(solver, solver.graph)
        except OutOfTime:
            notes, undecided = (*notes, "the time limit came first: what is drawn is forced, and more may be"), True
        pattern = Forced(solver, solver.graph).pattern()
        return replace(pattern, assumptions=self._words(), proviso=self.proviso(), notes=notes, undecided=undecided)

    def reports(
        self, patterns: Sequence[Pattern], *, certificate: bool = False, ancestors: bool = False
    ) -> list[Report]:
        if not self.hidden_causes and any(pattern.hidden_causes for pattern in patterns):
            raise InputError("a PAG can be judged only with --hidden-causes")
        patterns = [replace(pattern, hidden_causes=True) if self.hidden_causes else pattern for pattern in patterns]
        blank = Report(Pattern(self.oracle.variables), "undecided", (), notes=self.oracle.notes, data=self.oracle.data)
        try:
            self._take_offers(patterns)
            verdicts = self._solved()
            solver = verdicts.solver
            blank = replace(blank, notes=self._notes(solver))
            if solver.graph is None:
                blank = replace(blank, conflicts=self._find_conflicts())
            else:
                verdicts.settle([claim for pattern in patterns for claim in verdicts.claims_of(pattern)])
                settle_everything(solver, solver.graph)
                if ancestors:
                    pairs = sorted(forced_ancestors(solver, Forced(solver, solver.graph)))
                    named = (Claim("ancestor", verdicts.names.at(pair), "certified") for pair in pairs)
                    blank = replace(blank, ancestors=tuple(named))
        except OutOfTime:
            blank = replace(blank, timed_out=True)
        with unlimited():
            blank = replace(blank, assumptions=self._words(), proviso=self.proviso())
            reports = list(self._written(blank, patterns))
            if certificate and self._verdicts is not None:
                from rcpc_logic.logic.certificate import certify

                proofs = (certify(self._verdicts, report, self.knowledge, self.assumption) for report in reports)
                reports = [replace(report, certificate=proof) for report, proof in zip(reports, proofs, strict=True)]
        return reports

    def explain(self, claim: Claim, *, brief: bool = False) -> Explanation:
        from rcpc_logic.logic.explain.explainer import Explainer

        if KINDS[claim.kind].needs_hidden_causes and not self.hidden_causes:
            raise InputError(f'"{claim}" is a claim about hidden causes; give --hidden-causes, or ask about an arrow')
        oracle = self.oracle
        result = Explanation(claim, "undecided", oracle.variables, (), notes=oracle.notes, data=oracle.data)
        with suppress(OutOfTime):
            verdicts = self._solved()
            self._explainer = explainer = self._explainer or Explainer(verdicts.solver, verdicts)
            if (tested := explainer.by_one_test(result)) is not None:
                result = tested
            elif verdicts.solver.graph is None:
                nodes, evidence = oracle.names.numbers(claim.nodes), verdicts.evidence
                tests = (evidence.gap_fact((nodes[0], nodes[1])),) if evidence.edges and len(nodes) == 2 else ()
                notes = (*oracle.notes, *way_on(self.problem, self.assumption))
                result = replace(
                    result, verdict="inconsistent", facts=tests, notes=notes, conflicts=self._find_conflicts()
                )
            else:
                result = explainer.explain(result, brief)
                result = replace(result, notes=(*result.notes, *self.assumption.remarks(verdicts.solver)))
        return replace(result, assumptions=self._words(), proviso=self.proviso(), hidden_causes=self.hidden_causes)

    def dags(self, classes: bool) -> Iterator[Arrows]:
        if (space := self._space) is None:
            return iter(())
        found = space.classes(space.everything) if classes else space.graphs()
        return map(self.oracle.names.arrows, map(cpdag, found) if classes and not self.hidden_causes else found)

    def count(self, classes: bool) -> int:
        from rcpc_logic.logic.count.counting import count

        return 0 if self._space is None else count(self._space, classes)

    def proviso(self) -> str | None:
        return proviso_of(self.oracle, self.assumption, self._verdicts.solver if self._verdicts else None)

    @cached_property
    def _space(self) -> Space | None:
        from rcpc_logic.logic.count.listing import Space

        solver = self._solved().solver
        return None if solver.graph is None else Space(solver, solver.graph)

    def _solved(self) -> Verdicts:
        self._verdicts = self._verdicts or Verdicts(self.assumption.solver(self.problem))
        return self._verdicts

    def _take_offers(self, patterns: Sequence[Pattern]) -> None:
        """A large distribution is not asked about every set, so ask about those that the algorithms found."""
        if not self.oracle.on_demand:
            return
        names, offered = self.oracle.names, self.problem.offered
        statements = [numbered(names, *fact[:3]) for pattern in patterns for fact in pattern.separating_sets]
        for (x, y, given), answer in zip(statements, self.oracle.ask_each(statements), strict=True):
            if answer == INDEPENDENT:
                offered.setdefault((x, y), given)
        if self._verdicts and any(self._verdicts.evidence.pairs[x] >> y & 1 for x, y in offered):
            self._verdicts = self._explainer = None
            vars(self).pop("_space", None)

    def _find_conflicts(self) -> tuple[Conflict, ...]:
        from rcpc_logic.logic.explain.conflicts import find_conflicts

        solver = self._solved().solver
        with suppress(OutOfTime):
            if not solver.demands.fact_by_fact and (plain := self.assumption.for_conflicts()).fact_by_fact:
                solver = plain.solver(self.problem)
            self._conflicts = self._conflicts or (find_conflicts(solver) if solver.demands.fact_by_fact else ())
        return self._conflicts

    def _words(self) -> tuple[str, ...]:
        return assumptions_in_words(self.problem, self.assumption, self.proviso(), self.knowledge)

    def _notes(self, solver: Solver) -> tuple[str, ...]:
        clashes = solver.evidence.search.clashes if isinstance(solver.evidence, Sampled) else ()
        advice = way_on(self.problem, self.assumption) if solver.graph is None else ()
        return (*self.oracle.notes, *clashes, *own_graph_notes(solver), *advice)

    def _written(self, blank: Report, patterns: Sequence[Pattern]) -> Iterator[Report]:
        """From what has been settled, which at the time limit may be nothing."""
        verdicts = self._verdicts
        graph = verdicts.solver.graph if verdicts else None
        exact = Forced(verdicts.solver, graph).pattern() if verdicts and graph else None
        for pattern in patterns:
            notes = tuple(dict.fromkeys((*blank.notes, *pattern.notes)))
            report = replace(blank, pattern=pattern, faults=pattern.faults, notes=notes)
            if verdicts is None:
                claims = tuple(replace(claim, verdict="undecided") for claim in pattern.claims())
                status: Status = "unsound" if report.faults else "undecided"
                yield replace(report, status=status, claims=claims, gaps={"undecided": pattern.count_gaps()})
            elif exact is None:
                from rcpc_logic.logic.explain.conflicts import unexplained

                yield replace(report, status="inconsistent", unexplained=unexplained(verdicts.solver, pattern))
            else:
                yield _judged(report, verdicts, exact)


def _judged(report: Report, verdicts: Verdicts, exact: Pattern) -> Report:
    claims = [verdicts.of(claim) for claim in verdicts.claims_of(report.pattern)]
    listed = tuple(claim for claim in claims if claim.kind != "gap" or claim.verdict != "certified")
    counted = report.pattern.count_gaps() - sum(claim.kind == "gap" for claim in listed)
    found = {claim.verdict for claim in claims}
    status: Status = "undecided" if "undecided" in found else "sound"
    missed = verdicts.missed(report.pattern, exact)
    return replace(
        report,
        status="unsound" if report.faults or found & {"unsupported", "contradicted"} else status,
        claims=listed,
        gaps={"assumed" if verdicts.evidence.edges else "certified": counted},
        missed=missed,
        complete=False if missed else None if report.timed_out else True,
    )
