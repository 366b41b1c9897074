"""The rule that rcpc-plus adds to RCPC. docs/algorithms.md proves it sound.

A variable is independent of its non-descendants given its parents. So each set that could be a vertex's parents makes
descendants of all that it fails to separate from the vertex, and such demands can clash. The rule supposes b -> a,
drops the sets that cannot be met, and orients a -> b if some vertex has none left.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from rcpc_logic.algorithms.graph import PartlyDirected
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Pair, closure, layers
from rcpc_logic.oracles.arrays import DEPENDENT

RULE = "parent-sets"
RADIUS = 3  # edges. It keeps each supposition's cost apart from the graph's size, and spans any cycle of seven
MOST_SETS = 256  # for a vertex: those of 8 undirected edges. One with more is passed over, which is still sound


class ParentSet(NamedTuple):
    parents: int
    descendants: int
    """The vertices that must descend from the vertex if it has just these parents."""


Options = dict[int, list[ParentSet]]
"""The parent sets that each of some vertices may still have."""


def parent_sets(graph: PartlyDirected) -> None:
    """Orient a -> b where b -> a leaves a vertex with no parent set, unless a -> b does so too."""
    # Far from an ambiguous triple, Meek's rules have found what there is to find.
    unsettled = _near(graph, mask_of(middle for _, middle, _ in graph.ambiguous))
    edges = [(a, b) for a in members(unsettled) for b in members(graph.undirected[a] & unsettled) if a < b]
    surroundings = {(a, b): _near(graph, 1 << a | 1 << b) for a, b in edges}
    options = _options(graph, _near(graph, mask_of(vertex for edge in edges for vertex in edge)))
    failures: dict[Pair, int] = {}
    for done, ((a, b), vertices) in enumerate(surroundings.items()):
        checkpoint("suppositions", done, len(edges))
        nearby = {vertex: options[vertex] for vertex in members(vertices) if vertex in options}
        stuck = {(tail, head): _stuck_vertex(graph, nearby, head, tail) for tail, head in ((a, b), (b, a))}
        failed = {arrow: vertex for arrow, vertex in stuck.items() if vertex is not None}
        if len(failed) == 1:
            failures |= failed
    graph.draw(dict.fromkeys(failures, RULE))
    for (a, b), vertex in failures.items():
        graph.suppositions[a, b] = (
            f"supposing {graph.text((b, a), ' -> ')} leaves {graph.text((vertex,))} with no possible set of parents"
        )


def _near(graph: PartlyDirected, vertices: int) -> int:
    return sum(islice(layers(graph.neighbours, vertices), RADIUS + 1))


def _options(graph: PartlyDirected, vertices: int) -> Options:
    """Ask the oracle what each possible parent set fails to separate. An unknown answer demands nothing."""
    candidates = {vertex: sets for vertex in members(vertices) if (sets := _possible_parents(graph, vertex))}
    statements = []
    for vertex, sets in candidates.items():
        strangers = members(_near(graph, 1 << vertex) & ~graph.neighbours[vertex] & ~(1 << vertex))
        allowed = [given for given in sets if graph.max_depth is None or given.bit_count() <= graph.max_depth]
        statements += [(vertex, other, given) for given in allowed for other in strangers]
    dependent: dict[tuple[int, int], int] = defaultdict(int)
    for (vertex, other, given), answer in zip(statements, graph.oracle.ask_each(statements).tolist(), strict=True):
        if answer == DEPENDENT:
            dependent[vertex, given] |= 1 << other
    return {
        vertex: [ParentSet(given, graph.neighbours[vertex] & ~given | dependent[vertex, given]) for given in sets]
        for vertex, sets in candidates.items()
    }


def _possible_parents(graph: PartlyDirected, vertex: int) -> list[int]:
    """The sets that agree with the arrows and make no collider of a non-collider; none for a vertex passed over."""
    if graph.neighbours[vertex] != graph.parents[vertex] | graph.children[vertex] | graph.undirected[vertex]:
        return []  # it has a bidirected edge
    sets = [graph.parents[vertex]]
    for other in members(graph.undirected[vertex]):
        rivals = graph.noncollider_ends.get((other, vertex), 0)
        sets += [given | 1 << other for given in sets if not given & rivals]
        if len(sets) > MOST_SETS:
            return []
    return sets


def _stuck_vertex(graph: PartlyDirected, options: Options, tail: int, head: int) -> int | None:
    """Suppose tail -> head, and drop parent sets until no more can go. Returns a vertex that has none left."""
    options = dict(options)
    earlier = list(graph.parents)  # for each vertex, some that must be its ancestors
    onward = graph.possible_children()
    earlier[head] |= 1 << tail
    onward[head] &= ~(1 << tail)
    learning = True
    while learning:
        learning = False
        for vertex, sets in options.items():
            kept = [option for option in sets if _can_be_met(vertex, option, earlier, onward)]
            if not kept:
                return vertex
            options[vertex] = kept
            always_parents = always_descendants = -1
            for option in kept:
                always_parents &= option.parents
                always_descendants &= option.descendants
            orderings = [(parent, vertex) for parent in members(always_parents)]
            orderings += [(vertex, descendant) for descendant in members(always_descendants)]
            for before, after in orderings:
                if not earlier[after] >> before & 1:
                    earlier[after] |= 1 << before
                    onward[after] &= ~(1 << before)
                    learning = True
    return None


def _can_be_met(vertex: int, option: ParentSet, earlier: list[int], onward: list[int]) -> bool:
    """Whether a directed path could reach each descendant without meeting an ancestor, which would close a cycle."""
    ancestors = closure(earlier, option.parents | earlier[vertex])
    if ancestors & (option.descendants | 1 << vertex):
        return False
    return not option.descendants & ~closure(onward, 1 << vertex, ~ancestors)
