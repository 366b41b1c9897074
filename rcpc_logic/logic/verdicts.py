"""A verdict on each claim of a pattern, what it missed, and the exact pattern."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from rcpc_logic.logic.explain.adjacency import deciding_test
from rcpc_logic.logic.explain.conflicts import find_conflicts, own_graph_notes, unexplained
from rcpc_logic.logic.goals import clauses_of, negation
from rcpc_logic.logic.solve.evidence import assumptions, check_assumption, gather
from rcpc_logic.logic.solve.forced import Forced, settle_everything
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.clock import limited, unlimited
from rcpc_logic.model.errors import InputError, OutOfTime
from rcpc_logic.model.graphs import Pair, pairs_of, skeleton_of
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import EDGE_KEYS, Pattern
from rcpc_logic.model.results import Inconsistent, Report, Status
from rcpc_logic.oracles.base import Oracle


def exact(oracle: Oracle, knowledge: Knowledge | None, assume: str, time_limit: float | None) -> Pattern:
    """All that is forced. At the time limit, what is settled so far, marked `undecided`."""
    notes, undecided = oracle.notes, False
    with limited(time_limit):
        solver = Solver(gather(oracle, knowledge, assume))
        if solver.dag is None:
            raise Inconsistent(find_conflicts(solver))
        try:
            notes += _notes(solver)
            settle_everything(solver, solver.dag)
        except OutOfTime:
            notes, undecided = (*notes, "the time limit came first: what is drawn is forced, and more may be"), True
    words = assumptions(oracle, knowledge, assume)
    return replace(Forced(solver, solver.dag).pattern(), assumptions=words, notes=notes, undecided=undecided)


def out_of_time(oracle: Oracle, knowledge: Knowledge | None, assume: str) -> Report:
    """The report when there is no pattern to judge yet."""
    pattern, notes = Pattern(oracle.variables), ("the time limit came before the algorithm had a pattern",)
    words = assumptions(oracle, knowledge, assume)
    return Report(pattern, "undecided", words, notes=notes, data=oracle.data, timed_out=True)


def verify(
    oracle: Oracle,
    patterns: Sequence[Pattern],
    knowledge: Knowledge | None,
    assume: str,
    time_limit: float | None,
    certificate: bool = False,
) -> list[Report]:
    """A report on each pattern, all from one solver."""
    check_assumption(oracle, assume)
    for pattern in patterns:
        _check_variables(oracle, pattern)
    blank = Report(Pattern(oracle.variables), "undecided", assumptions(oracle, knowledge, assume), data=oracle.data)
    solver, judge, timed_out, notes = None, None, False, oracle.notes
    try:
        with limited(time_limit):
            solver = Solver(gather(oracle, knowledge, assume))
            notes += _notes(solver)
            if solver.dag is None:
                blank = replace(blank, status="inconsistent", conflicts=find_conflicts(solver))
            else:
                judge = Judge(solver)
                judge.settle([claim for pattern in patterns for claim in judge.claims_of(pattern)])
                settle_everything(solver, solver.dag)
    except OutOfTime:
        timed_out = True
    with unlimited():
        return _reports(patterns, blank, solver, judge, timed_out, notes, certificate, knowledge, assume)


def _reports(patterns, blank, solver, judge, timed_out, notes, certificate, knowledge, assume):
    reports = []
    for pattern in patterns:
        all_notes = tuple(dict.fromkeys((*notes, *pattern.notes)))
        report = replace(blank, pattern=pattern, faults=pattern.faults, notes=all_notes, timed_out=timed_out)
        if solver is not None and solver.dag is None:
            report = replace(report, status="inconsistent", unexplained=unexplained(solver, pattern))
        elif solver is not None and solver.dag is not None:
            report = _judged(report, judge or Judge(solver), Forced(solver, solver.dag))
        else:
            claims = tuple(replace(claim, verdict="undecided") for claim in pattern.claims())
            status: Status = "unsound" if report.faults else "undecided"
            report = replace(report, status=status, claims=claims, gaps={"undecided": _count_gaps(pattern)})
        if certificate and solver is not None:
            from rcpc_logic.logic.certificate import certify

            report = replace(report, certificate=certify(solver, report, knowledge, assume))
        reports.append(report)
    return reports


class Judge:
    def __init__(self, solver: Solver) -> None:
        self.solver, self.evidence = solver, solver.evidence
        self.names = solver.evidence.oracle.names
        self.arrows = cache(self.names.arrows)

    def claims_of(self, pattern: Pattern) -> list[Claim]:
        """Its claims, with those of its gaps that no independence fact settles outright."""
        touched = skeleton_of(pattern.masks(*EDGE_KEYS))
        gaps = pairs_of([mask & ~taken for mask, taken in zip(self.evidence.pairs, touched, strict=True)])
        return [*pattern.claims(), *(Claim("gap", self.names.at(pair)) for pair in gaps)]

    def settle(self, claims: Iterable[Claim]) -> None:
        solver = self.solver
        goals = [
            clauses_of(solver.formula, claim.kind, self.names.numbers(claim.nodes))
            for claim in claims
            if self.off_skeleton(claim) is None
        ]
        solver.settle([clause for goal in goals for clause in goal], "claims")
        solver.settle([clause for goal in goals if not solver.forces(goal) for clause in negation(goal)], "witnesses")

    def off_skeleton(self, claim: Claim) -> Pair | None:
        """On data, a pair on which the claim differs from the assumed skeleton."""
        if self.evidence.edges is None:
            return None
        nodes = self.names.numbers(claim.nodes)
        wanted = {(nodes[0], nodes[-1]): claim.kind in ("arrow", "edge")}
        if len(nodes) == 3:
            wanted |= {(nodes[0], nodes[1]): True, (nodes[1], nodes[2]): True}
        return next(((x, y) for (x, y), edge in wanted.items() if self.evidence.edges[x] >> y & 1 != edge), None)

    def verdict(self, claim: Claim) -> Claim:
        kind, nodes, solver = claim.kind, claim.nodes, self.solver
        if (pair := self.off_skeleton(claim)) is not None:
            return Claim(kind, nodes, "undecided", p=deciding_test(self.evidence, pair).p)
        if self.evidence.edges is not None and kind in ("edge", "gap"):
            return Claim(kind, nodes, "assumed")
        goal = clauses_of(solver.formula, kind, self.names.numbers(nodes))
        if solver.forces(goal):
            return Claim(kind, nodes, "certified")
        if (witness := next(filter(None, map(solver.refutations.get, goal)), None)) is not None:
            opposite = negation(goal)
            if solver.forces(opposite):
                return Claim(kind, nodes, "contradicted", self.arrows(witness))
            if (example := next(filter(None, map(solver.refutations.get, opposite)), None)) is not None:
                return Claim(kind, nodes, "unsupported", self.arrows(witness), self.arrows(example))
        return Claim(kind, nodes, "undecided")


def _judged(report: Report, judge: Judge, forced: Forced) -> Report:
    pattern, on_data = report.pattern, judge.evidence.edges is not None
    claims = [judge.verdict(claim) for claim in judge.claims_of(pattern)]
    listed = tuple(claim for claim in claims if claim.kind != "gap" or claim.verdict != "certified")
    counted = _count_gaps(pattern) - sum(claim.kind == "gap" for claim in listed)
    verdicts = {claim.verdict for claim in claims}
    status: Status = "undecided" if "undecided" in verdicts else "sound"
    if report.faults or verdicts & {"unsupported", "contradicted"}:
        status = "unsound"
    missed = tuple(claim for claim in _missed(pattern, forced) if not (on_data and claim.kind in ("edge", "gap")))
    return replace(
        report,
        status=status,
        claims=listed,
        gaps={"assumed" if on_data else "certified": counted},
        missed=missed,
        complete=False if missed else None if report.timed_out else True,
    )


def _missed(pattern: Pattern, forced: Forced) -> Iterable[Claim]:
    """An unlisted triple that the pattern's own arrows settle is not missed; one marked ambiguous is."""
    names = pattern.names
    stated = {(claim.kind, claim.nodes) for claim in pattern.claims()}
    stated.difference_update(("arrow", arrow) for pair in pattern.bidirected for arrow in (pair, pair[::-1]))
    stated.update(("edge", min(pair, pair[::-1])) for pair in (*pattern.directed, *pattern.bidirected))
    lacking = [
        Claim(kind, nodes) for kind, numbers in forced.things() if (kind, nodes := names.at(numbers)) not in stated
    ]
    settled = pattern.settled_triples() if any(len(claim.nodes) == 3 for claim in lacking) else {}
    ambiguous = set(pattern.ambiguous)
    yield from (claim for claim in lacking if settled.get(claim.nodes) != claim.kind or claim.nodes in ambiguous)
    touched = skeleton_of(pattern.masks(*EDGE_KEYS))
    apart = [mask & ~(a | b) for mask, a, b in zip(touched, forced.edges, forced.doubtful, strict=True)]
    yield from (Claim("gap", names.at(pair)) for pair in pairs_of(apart))


def _count_gaps(pattern: Pattern) -> int:
    size = len(pattern.variables)
    return size * (size - 1) // 2 - sum(len(getattr(pattern, key)) for key in EDGE_KEYS)


def _notes(solver: Solver) -> tuple[str, ...]:
    search = solver.evidence.search
    return (*(search.clashes if search else ()), *own_graph_notes(solver))


def _check_variables(oracle: Oracle, pattern: Pattern) -> None:
    ours, theirs = set(oracle.variables), set(pattern.variables)
    sides = {"only in the graph": sorted(theirs - ours), "only in the input": sorted(ours - theirs)}
    if differences := [
        f"{side}: {joined(names[:8])}{', ...' * (len(names) > 8)}" for side, names in sides.items() if names
    ]:
        raise InputError(f"the graph is over other variables than the input ({'; '.join(differences)})")
