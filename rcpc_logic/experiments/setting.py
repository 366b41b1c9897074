"""The assumption and the class of graphs of an experiment, and all that depends on them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import permutations, product
from typing import Any, NamedTuple

from rcpc_logic.api.judges import judge_of
from rcpc_logic.experiments.generate.specification import Cancelled
from rcpc_logic.judging.question import Question
from rcpc_logic.model.classes import DAGS, MAGS, GraphClass
from rcpc_logic.model.graphs import Pair, ancestors, from_arrows, sort_vertices
from rcpc_logic.oracles.base import Oracle


class Setting(NamedTuple):
    """`assume` is as `verify` takes it."""

    assume: Any
    graphs: GraphClass

    def question(self, oracle: Oracle) -> Question:
        return Question(oracle, assume=self.assume, graphs=self.graphs)

    def is_consistent(self, oracle: Oracle) -> bool:
        return judge_of(self.question(oracle)).is_consistent()

    @property
    def assumptions(self) -> list[str]:
        """Their names. The default has none."""
        given = self.assume if isinstance(self.assume, list | tuple) else [self.assume]
        return [str(getattr(each, "name", each)) for each in given if each is not None]

    @property
    def cancelled(self) -> tuple[Cancelled, ...]:
        """What may cancel in an oracle that puts an algorithm to the test under these assumptions."""
        names = self.assumptions or ["adjacency-faithful"]
        if "faithful" in names:
            return ("nothing",)
        return ("paths",) if "adjacency-faithful" in names else ("paths", "edges")

    @property
    def options(self) -> str:
        """Those with which `rcpc verify` judges alike, each after a space."""
        return "".join(f" --assume {name}" for name in self.assumptions) + CLASSES[self.graphs].option


def _acyclic(size: int, edges: Sequence[Pair]) -> set[tuple[int, ...]]:
    return {
        tuple(from_arrows(size, ((x, y) if order[x] < order[y] else (y, x) for x, y in edges)))
        for order in permutations(range(size))
    }


def _ancestral(size: int, edges: Sequence[Pair]) -> Iterator[list[int]]:
    for choice in product(*([(x, y), (y, x), None] for x, y in edges)):
        parents = from_arrows(size, filter(None, choice))
        order, backwards = sort_vertices(parents)
        above = ancestors(parents, order)
        bidirected = [edge for edge, arrow in zip(edges, choice, strict=True) if arrow is None]
        if not backwards and not any(above[x] >> y & 1 or above[y] >> x & 1 for x, y in bidirected):
            for x, y in bidirected:
                parents[x] |= 1 << y
                parents[y] |= 1 << x
            yield parents


class _ForClass(NamedTuple):
    option: str
    most_hidden: int
    """Hidden variables in a generated model."""
    census_variables: Mapping[str, int]
    """The most, for each family. Each variable multiplies the count by 100 or more."""
    orientations: Callable[[int, Sequence[Pair]], Iterable[Sequence[int]]]
    """Every graph with so many vertices and these edges."""


CLASSES = {
    DAGS: _ForClass("", 0, {"semigraphoid": 5, "gaussoid": 6, "graph": 6}, _acyclic),
    MAGS: _ForClass(" --hidden-causes", 3, {"semigraphoid": 4, "gaussoid": 5, "graph": 5}, _ancestral),
}
