"""All that holds in every consistent graph."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import (
    Dag,
    Pair,
    Triple,
    ancestors,
    arrows_of,
    closure,
    components,
    directed_part,
    from_arrows,
    minus,
    pairs_of,
    reverse,
    skeleton_of,
    sort_vertices,
    unshielded_triples,
)
from rcpc_logic.model.kinds import KINDS, Clause, no_collider
from rcpc_logic.model.pattern import Group, Pattern


def settle_everything(solver: Solver, graph: Dag) -> None:
    """Only what holds in `graph`, which is consistent, can be forced."""
    formula = solver.formula
    doubtful = minus(graph, _turning(solver, graph))
    marks = [formula.head(*pair) for pair in arrows_of(doubtful)]
    marks += [formula.arrow(*pair) for pair in arrows_of(directed_part(doubtful))]
    solver.settle(marks, "forced arrows")
    present = skeleton_of(graph)
    pairs = (KINDS["edge" if present[x] >> y & 1 else "gap"].clauses(formula, (x, y)) for x, y, _ in formula.pairs)
    solver.settle([clause for clauses in pairs for clause in clauses], "forced edges")
    triples: list[Clause] = []
    for triple in Forced(solver, graph).ambiguous:
        checkpoint()
        triples += no_collider(formula, *triple)
    solver.settle(triples, "forced triples")


def _turning(solver: Solver, dag: Dag) -> list[int]:
    """The edges that an equivalent DAG, consistent too, turns round. A tree would need a witness for each."""
    if not solver.assumption.same_for_equivalent_dags:
        return [0] * len(dag)
    loose, known = solver.formula.graphs.reversible(dag), solver.evidence.known
    spoken_of = mask_of(v for v, mask in enumerate(loose) if mask & (known.required[v] | known.forbidden[v]))
    pinned = closure(loose, spoken_of | solver.evidence.spoken_of(solver.formula.parents))
    return [0 if pinned >> vertex & 1 else mask for vertex, mask in enumerate(loose)]


def forced_ancestors(solver: Solver, forced: Forced) -> Iterable[Pair]:
    """Each pair that every consistent graph joins by a directed path. Forced arrows settle most of them."""

    def above(parents: Sequence[int]) -> list[int]:
        return ancestors(parents, sort_vertices(parents)[0])

    sure = above(forced.parents)
    yield from arrows_of([mask ^ 1 << vertex for vertex, mask in enumerate(sure)])
    doubtful, seen = [~mask for mask in sure], 0
    # Each vertex of a piece of turning edges is that piece's source in some equivalent DAG.
    for piece in components(_turning(solver, solver.witnesses[0]), (1 << len(sure)) - 1):
        for vertex in members(piece):
            doubtful[vertex] &= ~piece
    for effect in range(len(sure)):
        while doubtful[effect]:
            checkpoint("ancestors", effect, len(sure))
            for graph in solver.witnesses[seen:]:
                doubtful = [a & b for a, b in zip(doubtful, above(directed_part(graph)), strict=True)]
            seen = len(solver.witnesses)
            for cause in members(doubtful[effect])[:1]:
                doubtful[effect] ^= 1 << cause
                claim = solver.formula.ancestor(cause, effect)
                if (witness := solver.find([-claim[0]])) is None:
                    yield cause, effect
                else:
                    solver.witnesses.append(witness)


class Forced:
    """What the solver has shown so far. After `settle_everything`, that is all there is.

    By vertex: `heads` are the neighbours whose edge has a head at it, `parents` those whose edge is an arrow too,
    `edges` all its neighbours, and `doubtful` those that are its neighbours in some graphs only.
    """

    def __init__(self, solver: Solver, graph: Dag) -> None:
        formula = self._formula = solver.formula
        self._solver = solver
        heads = [pair for pair in arrows_of(graph) if solver.forces([formula.head(*pair)])]
        self.heads = from_arrows(formula.size, heads)
        self.parents = from_arrows(formula.size, (pair for pair in heads if solver.forces([formula.arrow(*pair)])))
        marked = skeleton_of(self.heads)
        self.undirected: list[Pair] = []
        self.possible: list[Pair] = []
        for x, y in pairs_of(minus(formula.neighbours, marked)):
            if solver.forces([formula.edge(x, y)]):
                self.undirected.append((x, y))
            elif not solver.forces(KINDS["gap"].clauses(formula, (x, y))):
                self.possible.append((x, y))
        self.edges = skeleton_of(from_arrows(formula.size, heads + self.undirected))
        self.doubtful = skeleton_of(from_arrows(formula.size, self.possible))
        self.colliders: list[Triple] = []
        self.noncolliders: list[Triple] = []
        self.ambiguous: list[Triple] = []
        for a, b, c in unshielded_triples(self.edges):
            checkpoint()
            if not self.doubtful[a] >> c & 1:
                self._group_of(a, b, c).append((a, b, c))

    def _group_of(self, a: int, b: int, c: int) -> list[Triple]:
        if self.heads[b] >> a & self.heads[b] >> c & 1:
            return self.colliders
        if (self.parents[a] | self.parents[c]) >> b & 1 or self._solver.forces(no_collider(self._formula, a, b, c)):
            return self.noncolliders
        return self.ambiguous

    def pattern(self) -> Pattern:
        oracle = self._solver.evidence.oracle

        def named(group: Iterable[Sequence[int]]) -> Group:
            return tuple(map(oracle.names.at, group))

        masks = list(zip(self.heads, self.parents, reverse(self.heads), strict=True))
        return Pattern(
            oracle.variables,
            directed=named(arrows_of(self.parents)),
            undirected=named(self.undirected),
            bidirected=named(pairs_of([heads & back for heads, _, back in masks])),
            partial=named(arrows_of([heads & ~parents & ~back for heads, parents, back in masks])),
            possible=named(self.possible),
            colliders=named(self.colliders),
            noncolliders=named(self.noncolliders),
            ambiguous=named(self.ambiguous),
            hidden_causes=self._formula.graphs.hidden_causes,
        )
