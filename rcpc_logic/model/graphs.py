"""Graphs as one mask per vertex. A directed graph lists each vertex's parents.

With hidden causes, a vertex's mask has the neighbours whose edge has a head at it, so two opposite arrows are a
bidirected edge.

These run once for every DAG that the solver proposes, where networkx would cost more than the solving.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from rcpc_logic.model.bits import Masks, first, members, union

Dag = tuple[int, ...]
Pair = tuple[int, int]
Triple = tuple[int, int, int]


def from_arrows(size: int, arrows: Iterable[Pair]) -> list[int]:
    parents = [0] * size
    for tail, head in arrows:
        parents[head] |= 1 << tail
    return parents


def has_head(graph: Sequence[int], other: int, end: int) -> bool:
    return bool(graph[end] >> other & 1)


def has_arrow(graph: Sequence[int], tail: int, head: int) -> bool:
    return has_head(graph, tail, head) and not has_head(graph, head, tail)


def adjacent(graph: Sequence[int], x: int, y: int) -> bool:
    return has_head(graph, x, y) or has_head(graph, y, x)


def minus(graph: Sequence[int], other: Sequence[int]) -> list[int]:
    return [mask & ~taken for mask, taken in zip(graph, other, strict=True)]


def directed_part(graph: Sequence[int]) -> list[int]:
    """The parents of each vertex: the graph less its bidirected edges."""
    return minus(graph, reverse(graph))


def bidirected_part(graph: Sequence[int]) -> list[int]:
    """The spouses of each vertex."""
    return [into & out for into, out in zip(graph, reverse(graph), strict=True)]


def count_arrows(graph: Sequence[int]) -> int:
    return sum(map(int.bit_count, graph))


def complete_graph(size: int) -> list[int]:
    return [((1 << size) - 1) ^ 1 << vertex for vertex in range(size)]


def gaps_of(neighbours: Sequence[int]) -> list[Pair]:
    return pairs_of(minus(complete_graph(len(neighbours)), neighbours))


def arrows_of(parents: Sequence[int]) -> list[Pair]:
    return [(tail, head) for head, mask in enumerate(parents) for tail in members(mask)]


def reverse(parents: Sequence[int]) -> list[int]:
    children = [0] * len(parents)
    for head, mask in enumerate(parents):
        bit = 1 << head
        for tail in members(mask):
            children[tail] |= bit
    return children


def skeleton_of(parents: Sequence[int]) -> list[int]:
    return [into | out for into, out in zip(parents, reverse(parents), strict=True)]


def pairs_of(neighbours: Sequence[int]) -> list[Pair]:
    """Each edge of an undirected graph once, smaller end first."""
    return [(x, x + y) for x, mask in enumerate(neighbours) for y in members(mask >> x)]


def unshielded_triples(neighbours: Sequence[int]) -> Iterator[Triple]:
    for middle, mask in enumerate(neighbours):
        for a, c in combinations(members(mask), 2):
            if not neighbours[a] >> c & 1:
                yield a, middle, c


def closure(step: Masks, start: int, within: int = -1) -> int:
    """`start`, and all that can be reached from it by `step` without leaving `within`."""
    reached = frontier = start
    while frontier:
        frontier = union(step, frontier) & within & ~reached
        reached |= frontier
    return reached


def leads_to(step: Masks, start: int, end: int) -> bool:
    """Whether `end` is in the `closure` of `start`. It stops on arrival."""
    reached = frontier = 1 << start
    while frontier and not reached >> end & 1:
        frontier = union(step, frontier) & ~reached
        reached |= frontier
    return bool(frontier)


def layers(step: Masks, start: int, within: int = -1) -> Iterator[int]:
    """The `closure` by distance: `start`, then what is one step from it, and so on."""
    reached = layer = start
    while layer:
        yield layer
        layer = union(step, layer) & within & ~reached
        reached |= layer


def nearest(neighbours: Masks, vertex: int, among: int) -> int:
    """Those of `among` that are fewest edges from the vertex, or all of them if none is connected to it."""
    return next((layer & among for layer in layers(neighbours, 1 << vertex) if layer & among), among)


def components(neighbours: Masks, within: int) -> list[int]:
    found = []
    while within:
        found.append(closure(neighbours, within & -within, within))
        within ^= found[-1]
    return found


def core(neighbours: Sequence[int], degree: int) -> int:
    """The largest set of vertices in which each has at least `degree` neighbours."""
    kept = (1 << len(neighbours)) - 1
    doubtful = list(range(len(neighbours)))
    while doubtful:
        vertex = doubtful.pop()
        if kept >> vertex & 1 and (neighbours[vertex] & kept).bit_count() < degree:
            kept ^= 1 << vertex
            doubtful += members(neighbours[vertex] & kept)
    return kept


def sort_vertices(parents: Sequence[int]) -> tuple[list[int], list[Pair]]:
    """An order with parents first, and the arrows that point backwards in it: each closes a cycle."""
    order: list[int] = []
    backwards: list[Pair] = []
    unseen = (1 << len(parents)) - 1
    on_path = 0
    while unseen:
        path = [first(unseen)]
        on_path = 1 << path[0]
        unseen ^= on_path
        while path:
            vertex = path[-1]
            if waiting := parents[vertex] & unseen:
                lowest = waiting & -waiting
                path.append(lowest.bit_length() - 1)
                unseen ^= lowest
                on_path |= lowest
                continue
            if looping := parents[vertex] & on_path:
                backwards += [(tail, vertex) for tail in members(looping)]
            order.append(path.pop())
            on_path ^= 1 << vertex
    return order, backwards


def shortest_path(parents: Sequence[int], start: int, end: int, within: int = -1) -> list[int]:
    """The vertices, in order, of a shortest directed path. Empty if there is none."""
    nearer: list[int] = []
    for layer in layers(parents, 1 << end, within):
        if layer >> start & 1:
            path = [start]
            for options in reversed(nearer):
                path.append(next(vertex for vertex in members(options) if parents[vertex] >> path[-1] & 1))
            return path
        nearer.append(layer)
    return []


def find_cycles(parents: Sequence[int]) -> list[list[int]]:
    """Short directed cycles, each starting at its smallest vertex. None when the graph is acyclic."""
    cycles = set()
    for tail, head in sort_vertices(parents)[1]:
        cycle = shortest_path(parents, head, tail)
        start = cycle.index(min(cycle))
        cycles.add((*cycle[start:], *cycle[:start]))
    return [list(cycle) for cycle in sorted(cycles, key=lambda cycle: (len(cycle), cycle))]


def descendants(parents: Sequence[int], order: Sequence[int]) -> list[int]:
    """Each vertex's descendants in a DAG, itself among them."""
    below = [1 << vertex for vertex in range(len(parents))]
    for vertex in reversed(order):
        for parent in members(parents[vertex]):
            below[parent] |= below[vertex]
    return below


def ancestors(parents: Sequence[int], order: Sequence[int]) -> list[int]:
    """Each vertex's ancestors in a DAG, itself among them."""
    above = [0] * len(parents)
    for vertex in order:
        above[vertex] = union(above, parents[vertex]) | 1 << vertex
    return above


def moralised(parents: Sequence[int]) -> list[int]:
    neighbours = skeleton_of(parents)
    for family in parents:
        for parent in members(family):
            neighbours[parent] |= family ^ 1 << parent
    return neighbours


def blocks(neighbours: Sequence[int]) -> list[int]:
    """The biconnected components (Hopcroft and Tarjan 1973). Every cycle lies inside one of them."""
    found: list[int] = []
    depth: dict[int, int] = {}
    for root in (vertex for vertex in range(len(neighbours)) if vertex not in depth):
        depth[root] = 0
        path, untried = [root], [members(neighbours[root])]
        # For each vertex on the path: the least depth that its subtree reaches, and that subtree less its blocks.
        highest, subtrees = [0], [1 << root]
        while len(path) > 1 or untried[0]:
            if not untried[-1]:
                del path[-1], untried[-1]
                reached, subtree = highest.pop(), subtrees.pop()
                if reached >= depth[path[-1]]:
                    found.append(subtree | 1 << path[-1])
                else:
                    highest[-1] = min(highest[-1], reached)
                    subtrees[-1] |= subtree
            elif (vertex := untried[-1].pop()) in depth:
                highest[-1] = min(highest[-1], depth[vertex])
            else:
                depth[vertex] = len(path)
                path.append(vertex)
                untried.append(members(neighbours[vertex]))
                highest.append(depth[vertex])
                subtrees.append(1 << vertex)
    return found


def block_of_each_edge(neighbours: Sequence[int]) -> dict[Pair, int]:
    """The block that holds each edge, which is listed both ways round."""
    return {
        (x, y): block for block in blocks(neighbours) for x in members(block) for y in members(block & neighbours[x])
    }
