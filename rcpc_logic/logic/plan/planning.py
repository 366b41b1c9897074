"""Rank the experiments, and choose a few that settle everything. Each independent part is planned by itself."""

from __future__ import annotations

from collections.abc import Sequence

from rcpc_logic.logic.count.counting import parts_of
from rcpc_logic.logic.count.listing import Space
from rcpc_logic.logic.plan.outcomes import ByRules, BySolver, open_marks
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Pair, components, from_arrows, pairs_of, skeleton_of
from rcpc_logic.model.plans import Direction, Experiment, Plan


def plan_for(space: Space) -> Plan:
    names, forced = space.solver.evidence.oracle.names, space.forced
    pairs = [
        (x, y) for x, y in pairs_of(space.formula.neighbours) if open_marks(space, x, y) or open_marks(space, y, x)
    ]
    neighbours = skeleton_of(from_arrows(len(names), pairs))
    rigid, parts = _parts(space)
    planners: dict[int, ByRules | BySolver] = dict.fromkeys(members(rigid), ByRules(forced))
    for part in parts:
        planners |= dict.fromkeys(members(part), BySolver(space, [pair for pair in pairs if part >> pair[0] & 1]))
    useful = [v for v, mask in enumerate(neighbours) if any(open_marks(space, v, other) for other in members(mask))]
    experiments = []
    for done, vertex in enumerate(useful):
        checkpoint("experiments", done, len(useful))
        experiments.append(
            Experiment(names[vertex], planners[vertex].fewest(vertex, _shown(space, vertex, neighbours)))
        )
    directions = (
        Direction(names.at((x, y)), planners[x].fewest(x, 1 << y))
        for x, y in pairs
        if forced.edges[x] >> y & 1 and _either_end_tells(space, x, y)
    )
    return Plan(
        open=tuple(map(names.at, pairs)),
        experiments=tuple(sorted(experiments, key=lambda experiment: -experiment.settles)),
        enough=names.of(_enough(space, pairs)),
        direction=max(directions, key=lambda direction: direction.settles, default=None),
        graphs=space.formula.graphs,
    )


def _parts(space: Space) -> tuple[int, list[int]]:
    """The vertices at which Meek's rules tell all, and independent parts for the solver."""
    if any(space.formula.spouses):
        return 0, components(space.formula.neighbours, space.everything)
    assumption = space.solver.assumption
    alike = assumption.same_for_equivalent_dags and (assumption.fact_by_fact or space.by_classes)
    return parts_of(space)[:2] if alike else (0, [space.everything])


def _shown(space: Space, vertex: int, neighbours: Sequence[int]) -> int:
    return mask_of(other for other in members(neighbours[vertex]) if open_marks(space, vertex, other))


def _either_end_tells(space: Space, x: int, y: int) -> bool:
    """Where the edge may be bidirected, a head at one end says nothing of the other."""
    return set(open_marks(space, x, y)) == set(open_marks(space, y, x))


def _enough(space: Space, pairs: Sequence[Pair]) -> int:
    """One end of each open edge, and each end whose mark the other does not tell.

    A vertex whose neighbours are a clique is spared first. That gives the fewest on a chordal graph (Gavril 1972),
    which the open edges of an equivalence class are.
    """
    ends = (end for pair in pairs if not _either_end_tells(space, *pair) for end in (pair, pair[::-1]))
    chosen = mask_of(vertex for vertex, other in ends if open_marks(space, vertex, other))
    neighbours = skeleton_of(from_arrows(space.formula.size, (p for p in pairs if _either_end_tells(space, *p))))
    for left in components(neighbours, space.everything & ~chosen):
        while left:
            checkpoint()
            by_degree = sorted(members(left), key=lambda vertex: (neighbours[vertex] & left).bit_count())
            spared = next((v for v in by_degree if _is_clique(neighbours, neighbours[v] & left)), by_degree[0])
            chosen |= neighbours[spared] & left
            left &= ~(neighbours[spared] | 1 << spared)
    return chosen


def _is_clique(neighbours: Sequence[int], vertices: int) -> bool:
    return all(vertices & ~neighbours[vertex] == 1 << vertex for vertex in members(vertices))
