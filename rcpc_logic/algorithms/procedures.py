"""The algorithms, each a search for the skeleton and a list of phases that orient it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from rcpc_logic.algorithms.graph import PartlyDirected
from rcpc_logic.algorithms.meek import meek_closure
from rcpc_logic.algorithms.parent_sets import parent_sets
from rcpc_logic.algorithms.phases import Phase, until_stable
from rcpc_logic.algorithms.revision import r5, r6
from rcpc_logic.algorithms.searches import SkeletonSearch, all_others, neighbours_on_paths
from rcpc_logic.algorithms.triples import cpc_triples, pc_triples, sgs_triples
from rcpc_logic.model.clock import unlimited
from rcpc_logic.model.errors import OutOfTime, not_among, whole_number
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.search.skeleton import UnfinishedSkeleton, neighbour_pools

STARTS = ("complete", "verma-pearl")


class Procedure(NamedTuple):
    search: SkeletonSearch
    phases: tuple[Phase, ...]
    ignores_names: bool = True
    """Whether renaming the variables only renames the result."""

    def then(self, *phases: Phase) -> Procedure:
        return self._replace(phases=(*self.phases, *phases))


SGS = Procedure(SkeletonSearch(all_others), (sgs_triples, meek_closure))
PC = Procedure(SkeletonSearch(neighbour_pools), (pc_triples, meek_closure), ignores_names=False)
PC_1991 = Procedure(SkeletonSearch(neighbours_on_paths, any_start=True), (sgs_triples, meek_closure))
CPC = Procedure(SkeletonSearch(neighbour_pools, any_start=True), (cpc_triples, meek_closure))
RCPC = CPC.then(until_stable(r5, r6))
RCPC_PLUS = RCPC.then(until_stable(parent_sets, until_stable(r5, r6)))

PROCEDURES = {"sgs": SGS, "pc": PC, "pc-1991": PC_1991, "cpc": CPC, "rcpc": RCPC, "rcpc-plus": RCPC_PLUS}


class CutShort(OutOfTime):
    """The time limit came, and `pattern` is the graph so far."""

    def __init__(self, pattern: Pattern) -> None:
        super().__init__("the time limit was reached")
        self.pattern = pattern


class Runs:
    """Runs procedures on one oracle. Those that begin alike, as CPC and RCPC do, share that work."""

    def __init__(
        self, oracle: Oracle, knowledge: Knowledge | None = None, max_depth: int | None = None, start: str | None = None
    ) -> None:
        check_options(max_depth, start)
        self._oracle, self._max_depth, self._start = oracle, max_depth, start
        self._known = (knowledge or Knowledge()).known_arrows(oracle.names)
        self._graphs: dict[tuple[SkeletonSearch, tuple[Phase, ...]], PartlyDirected] = {}

    def graph(self, search: SkeletonSearch, phases: tuple[Phase, ...]) -> PartlyDirected:
        """The graph after these phases. Copy it before changing it."""
        if (search, phases) not in self._graphs:
            if phases:
                graph = self.graph(search, phases[:-1]).copy()
                phases[-1](graph)
            else:
                skeleton = search.run(self._oracle, self._known, self._max_depth, self._start)
                graph = PartlyDirected(skeleton, self._known, self._max_depth)
            self._graphs[search, phases] = graph
        return self._graphs[search, phases]

    def pattern(self, procedure: Procedure) -> Pattern:
        """At the time limit on data, raises CutShort."""
        try:
            return self.graph(procedure.search, procedure.phases).pattern()
        except OutOfTime as error:
            if self._oracle.data is None:
                raise
            with unlimited():
                raise self._cut_short(procedure, error) from None

    def _cut_short(self, procedure: Procedure, error: OutOfTime) -> OutOfTime:
        beginnings = [(procedure.search, procedure.phases[:count]) for count in range(len(procedure.phases) + 1)]
        if isinstance(error, UnfinishedSkeleton):
            graph = PartlyDirected(error.skeleton, self._known, error.depth)
            note = (
                f"the time limit came at depth {error.depth}: larger sets may remove more edges, and no triple was "
                f"tested. --max-depth {error.depth} orients this graph"
            )
        elif finished := [self._graphs[beginning] for beginning in beginnings if beginning in self._graphs]:
            graph, note = finished[-1], "the time limit came after the skeleton was complete: arrows may be missing"
        else:
            return error
        pattern = graph.pattern()
        return CutShort(replace(pattern, undecided=True, notes=(*pattern.notes, note)))


def check_options(max_depth: int | None, start: str | None) -> None:
    if start is not None and start not in STARTS:
        raise not_among("start", start, STARTS)
    if max_depth is not None:
        whole_number("depth", max_depth, 0)
