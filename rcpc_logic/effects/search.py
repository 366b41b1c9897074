"""Which effects the consistent graphs allow. The engine is asked for graphs in which the answer so far is wrong."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

from rcpc_logic.effects.sets import SetChooser
from rcpc_logic.judging.engine import Engine, Subject
from rcpc_logic.model.adjustment import AdjustmentSet
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.graphs import Dag, Pair, has_head, shortest_path


class Possibility(NamedTuple):
    """A consistent graph, whether the cause `acts` on the outcome in it, and a set that is valid in it, if any."""

    graph: Dag
    acts: bool
    given: int | None


class EffectSearch:
    """For an engine that has been settled."""

    def __init__(self, engine: Engine, cause: int, outcome: int) -> None:
        self.engine, self.cause, self.outcome = engine, cause, outcome
        self.names, self.graphs = engine.question.oracle.names, engine.question.graphs
        self.acts = Claim.numbered("ancestor", (cause, outcome), self.names)
        self.acting, self.idle = self._example([self.acts], []), self._example([], [self.acts])

    def claim(self, given: int) -> Claim:
        return Claim.numbered("adjustment", (self.cause, self.outcome, given), self.names)

    def judged(self, given: int) -> Claim:
        self.engine.settle(Subject(claims=[self.claim(given)]))
        return self.engine.judged(self.claim(given))

    def adjustment(self, given: int) -> AdjustmentSet:
        return AdjustmentSet(self.graphs, self.cause, self.outcome, given)

    @cached_property
    def likeliest(self) -> Dag | None:
        """On data, the best DAG."""
        return self._example([], [])

    @cached_property
    def common_set(self) -> int | None:
        """One that is valid in every consistent graph. Each witness against a proposal narrows the next."""
        chooser = self._chooser()
        for graph in filter(None, (self.acting, self.idle)):
            chooser.add(graph)
        while (given := chooser.choose()) is not None:
            if (witness := self._example([], [self.claim(given)])) is None:
                return given
            chooser.add(witness)
        return None

    def possibilities(self, common: int | None) -> Iterator[Possibility]:
        """The effect in each consistent graph is that of one of these. They end at one that has no valid set."""
        if self.idle is not None:
            yield Possibility(self.idle, False, common)
        graph = self.acting
        if graph is not None and common is not None:
            yield Possibility(graph, True, common)
            return
        tried: list[Claim] = []
        while graph is not None:
            yield Possibility(graph, True, given := self._chooser().add(graph).choose())
            if given is None:
                return
            tried.append(self.claim(given))
            graph = self._example([self.acts], tried)

    def deciding(self, found: Sequence[Possibility]) -> list[Pair]:
        """Edges on which the effects turn. Where one graph's answer is wrong in another, the walk that makes it wrong
        has an edge that the first graph lacks."""
        edges: dict[frozenset[int], Pair] = {}
        for earlier, later in combinations(found, 2):
            if any(_marks(earlier.graph, *pair) != _marks(later.graph, *pair) for pair in edges.values()):
                continue
            walk: list[Pair] = []
            if not earlier.acts:
                walk = list(pairwise(shortest_path(self.graphs.parents(later.graph), self.cause, self.outcome)))
            elif earlier.given is not None:
                walk = [edge[:2] for _, edge in self.adjustment(earlier.given).flaw(later.graph) or ()]
                # Whether the first arrow is visible turns on the other edges at its ends.
                walk += [(other, end) for pair in walk[:1] for end in pair for other in range(len(self.names))]
            for pair in [pair for pair in walk if _marks(earlier.graph, *pair) != _marks(later.graph, *pair)][:1]:
                edges[frozenset(pair)] = pair
        return list(edges.values())

    def _chooser(self) -> SetChooser:
        return SetChooser(self.graphs, self.cause, self.outcome)

    def _example(self, holding: Sequence[Claim], failing: Sequence[Claim]) -> Dag | None:
        found = self.engine.example(holding, failing)
        return None if found is None else tuple(self.names.graph(found))


def _marks(graph: Dag, x: int, y: int) -> tuple[bool, bool]:
    return has_head(graph, x, y), has_head(graph, y, x)
