"""Counting the consistent DAGs as a product over independent parts.

Open edges are in one part when they share a vertex or a possible cycle. A part with no open triple and no
open pair is rigid: all its orientations are equivalent, so no fact can tell them apart. The others are
joined wherever one fact may depend on two of them. Knowledge that says more than arrows can tell equivalent DAGs
apart, so the parts that it speaks of are joined, and their DAGs are listed.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rcpc_logic.logic.count.listing import Space
from rcpc_logic.logic.solve.cuts import ListedDependences
from rcpc_logic.logic.solve.forced import Forced
from rcpc_logic.logic.solve.parents import LocalMarkov
from rcpc_logic.model.bits import first, mask_of, members, union
from rcpc_logic.model.classes import MAGS
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.completions import count_completions
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.graphs import (
    arrows_of,
    bidirected_part,
    closure,
    components,
    descendants,
    reverse,
    sort_vertices,
)
from rcpc_logic.oracles.reach import reach

MAX_MAGS_SOLVED_FOR = 20_000  # of a large model's, each takes the solver some milliseconds


def count(space: Space, classes: bool) -> int:
    if space.formula.graphs is MAGS:
        return math.prod(
            _count_mags(space, part, classes) for part in components(space.formula.neighbours, space.everything)
        )
    if not space.solver.assumption.fact_by_fact and (classes or not space.by_classes):
        return _length(space.classes(space.everything) if classes else space.graphs())
    rigid, parts, listed = parts_of(space)
    open_pairs = mask_of(vertex for pair in space.forced.possible for vertex in pair)

    def orientations(part: int) -> int:
        if part & listed:
            return _length(space.one_by_one(part))
        if part & open_pairs and space.by_needs:
            return sum(count_completions(dag, optional) for dag, optional, _ in space.free_sets(part))
        return sum(space.class_of(dag, part).size(part) for dag in space.classes(part))

    if classes:
        return math.prod(_length(space.classes(part)) for part in parts)
    return math.prod(map(orientations, [rigid, *parts]))


def parts_of(space: Space) -> tuple[int, list[int], int]:
    """The vertices of all rigid parts; the other parts, which are independent; and those of their vertices at which
    knowledge may tell equivalent DAGs apart."""
    forced = space.forced
    open_pairs = mask_of(vertex for pair in forced.possible for vertex in pair)
    unsettled = open_pairs | mask_of(middle for _, middle, _ in forced.ambiguous)
    possible = [
        parents | (edges | doubtful) & ~children
        for parents, children, edges, doubtful in zip(
            forced.parents, reverse(forced.parents), forced.edges, forced.doubtful, strict=True
        )
    ]
    parts, spoken_of = _strong_components(possible), space.solver.evidence.spoken_of(possible)
    listed = sum(part for part in parts if part & spoken_of)
    rigid = sum(part for part in parts if not part & (unsettled | listed))
    parts = [part for part in parts if not part & (rigid | listed)]
    return rigid, _independent(space, [listed, *parts] if listed else parts, possible), listed


def _count_mags(space: Space, part: int, classes: bool) -> int:
    """MAGs have no formula, so those of each connected part are listed."""
    found = space.classes(part) if classes else space.one_by_one(part)
    if not space.solver.evidence.oracle.on_demand:
        return _length(found)
    if not classes and _mags_expected(space.forced, part) > MAX_MAGS_SOLVED_FOR:
        raise _too_many_mags("its open marks point to more")
    if (total := _length(islice(found, MAX_MAGS_SOLVED_FOR + 1))) > MAX_MAGS_SOLVED_FOR:
        raise _too_many_mags("there are more")
    return total


def _mags_expected(forced: Forced, part: int) -> int:
    """A guess from below. In a piece joined by edges that are open at both ends, any one open mark may be the head
    that all else points away from, or none, and that has little bearing on the other pieces."""
    marks = zip(forced.edges, forced.heads, reverse(forced.parents), strict=True)
    open_at = [edges & ~heads & ~children for edges, heads, children in marks]
    pieces = components(bidirected_part(open_at), part)
    return math.prod(1 + sum(open_at[vertex].bit_count() for vertex in members(piece)) for piece in pieces)


def _too_many_mags(why: str) -> LimitError:
    return LimitError(
        f"the MAGs of a large model are counted one by one, up to {MAX_MAGS_SOLVED_FOR:,} for each connected part, "
        f"and {why}. List some with --limit, or count --classes"
    )


def _length(items: Iterable[object]) -> int:
    return sum(1 for _ in items)


def _strong_components(parents: Sequence[int]) -> list[int]:
    import networkx

    found = networkx.strongly_connected_components(networkx.DiGraph(arrows_of(parents)))
    return [mask_of(component) for component in found if len(component) > 1]


def _independent(space: Space, parts: list[int], possible: Sequence[int]) -> list[int]:
    solver = space.solver
    while len(parts) > 1:
        base = space.pinned_outside(space.graph, sum(parts))
        if not solver.assumption.fact_by_fact or solver.loop.axioms:
            ties = iter([sum(parts)])
        elif (listed := solver.loop.listed) is not None:
            ties = _ties_of_listed_facts(listed, parts, base, possible, not solver.assumption.arrows_only_help)
        elif solver.local is not None and solver.evidence.oracle.compositional:
            ties = _ties_of_families(space, solver.local, parts, base, possible)
        else:
            ties = iter([sum(parts)])
        joined = parts
        for tie in ties:
            if touched := sum(part for part in joined if part & tie):
                joined = [touched, *(part for part in joined if not part & tie)]
        if len(joined) == len(parts):
            break
        parts = joined
    return parts


def _ties_of_listed_facts(
    listed: ListedDependences, parts: Sequence[int], base: Sequence[int], possible: Sequence[int], independences: bool
) -> Iterator[int]:
    """Two parts are tied when a fact that the other arrows leave in doubt could have its walk reach both."""
    table = listed.table
    reached = reach(possible, None, table.rows.source, table.rows.free)
    in_doubt = 0
    for vertex, rows in enumerate(listed.unexplained(base, sort_vertices(base)[0])):
        in_doubt |= rows | (table.independent[vertex] & reached[vertex] if independences else 0)
    met = [union(reached, part) & in_doubt for part in parts]
    for part, rows in zip(parts, met, strict=True):
        yield sum(other for other, its_rows in zip(parts, met, strict=True) if rows & its_rows) | part


def _ties_of_families(
    space: Space, local: LocalMarkov, parts: Sequence[int], base: Sequence[int], possible: Sequence[int]
) -> Iterator[int]:
    """A DAG is Markov when all that depends on a vertex, given its parents, is among its descendants.

    That ties the vertex's part to those on the way to any dependent that is not sure to be a descendant.
    """
    children, may_lead_to = reverse(base), reverse(possible)
    choices = {part: [[dag[v] for v in members(part)] for dag in space.classes(part)] for part in parts}

    def with_choice(graph: Sequence[int], part: int, choice: Sequence[int]) -> list[int]:
        graph = list(graph)
        for vertex, parents in zip(members(part), choice, strict=True):
            for parent in members(parents):
                graph[parent] |= 1 << vertex
        return graph

    def tie(vertex: int, parents: int, below: int) -> int:
        local.learn([(vertex, parents)])
        unsure = sum(mask for _, mask in local.dependents([((vertex, parents), ~below)]))
        return closure(may_lead_to, 1 << vertex) & closure(possible, unsure) if unsure else 0

    sure = list(children)
    for part in parts:
        checkpoint("independent parts")
        entries = members(part | union(base, part))
        graphs = [with_choice(children, part, choice) for choice in choices[part]]
        for vertex in entries:
            reached = part
            for graph in graphs:
                reached &= closure(graph, 1 << vertex, part)
            sure[vertex] |= reached & ~(1 << vertex)
    sure_parents = reverse(sure)
    below = descendants(sure_parents, sort_vertices(sure_parents)[0])
    for vertex in members(space.everything ^ sum(parts)):
        yield tie(vertex, base[vertex], below[vertex])
    for part in parts:
        for choice in choices[part]:
            checkpoint()
            graph = with_choice(sure, part, choice)
            for vertex, parents in zip(members(part), choice, strict=True):
                yield tie(vertex, parents, union(below, closure(graph, 1 << vertex, part))) | 1 << first(part)
