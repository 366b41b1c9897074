"""All that holds in every consistent DAG."""

from __future__ import annotations

from collections.abc import Iterator

from rcpc_logic.logic.goals import clauses_of
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.graphs import Dag, Pair, Triple, arrows_of, from_arrows, pairs_of, skeleton_of, unshielded_triples
from rcpc_logic.model.pattern import Group, Pattern


def settle_arrows(solver: Solver, dag: Dag) -> None:
    solver.settle([(solver.formula.arrows[arrow],) for arrow in arrows_of(dag)], "forced arrows")


def settle_everything(solver: Solver, dag: Dag) -> None:
    """Only what holds in `dag`, which is consistent, can be forced."""
    formula = solver.formula
    settle_arrows(solver, dag)
    present = skeleton_of(dag)
    pairs = (clauses_of(formula, "edge" if present[x] >> y & 1 else "gap", (x, y)) for x, y, _ in formula.pairs)
    solver.settle([clause for clauses in pairs for clause in clauses], "forced edges")
    triples = Forced(solver, dag).ambiguous
    open_ones = (formula.not_all([(a, b), (c, b)]) for a, b, c in triples)
    solver.settle([clause for clauses in open_ones for clause in clauses], "forced triples")


class Forced:
    """What the solver has shown so far. After `settle_everything`, that is all there is."""

    def __init__(self, solver: Solver, dag: Dag) -> None:
        formula = self._formula = solver.formula
        self._solver = solver
        self.arrows = [arrow for arrow in arrows_of(dag) if solver.forces([(formula.arrows[arrow],)])]
        self.parents = from_arrows(formula.size, self.arrows)
        directed = skeleton_of(self.parents)
        self.undirected: list[Pair] = []
        self.possible: list[Pair] = []
        for x, y in pairs_of([mask & ~known for mask, known in zip(formula.neighbours, directed, strict=True)]):
            if solver.forces([formula.edge(x, y)]):
                self.undirected.append((x, y))
            elif not solver.forces(clauses_of(formula, "gap", (x, y))):
                self.possible.append((x, y))
        self.edges = skeleton_of(from_arrows(formula.size, self.arrows + self.undirected))
        self.doubtful = skeleton_of(from_arrows(formula.size, self.possible))
        self.colliders: list[Triple] = []
        self.noncolliders: list[Triple] = []
        self.ambiguous: list[Triple] = []
        for a, b, c in unshielded_triples(self.edges):
            if not self.doubtful[a] >> c & 1:
                self._group_of(a, b, c).append((a, b, c))

    def _group_of(self, a: int, b: int, c: int) -> list[Triple]:
        if self.parents[b] >> a & self.parents[b] >> c & 1:
            return self.colliders
        if (self.parents[a] | self.parents[c]) >> b & 1 or self._solver.forces(self._formula.not_all([(a, b), (c, b)])):
            return self.noncolliders
        return self.ambiguous

    def things(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Each forced arrow, undirected edge and triple."""
        groups: dict[str, list[Pair] | list[Triple]] = {
            "arrow": self.arrows,
            "edge": self.undirected,
            "collider": self.colliders,
            "noncollider": self.noncolliders,
        }
        return ((kind, nodes) for kind, group in groups.items() for nodes in sorted(group))

    def pattern(self) -> Pattern:
        oracle = self._solver.evidence.oracle

        def named(group: list[Pair] | list[Triple]) -> Group:
            return tuple(map(oracle.names.at, sorted(group)))

        return Pattern(
            oracle.variables,
            directed=named(self.arrows),
            undirected=named(self.undirected),
            possible=named(self.possible),
            colliders=named(self.colliders),
            noncolliders=named(self.noncolliders),
            ambiguous=named(self.ambiguous),
            data=oracle.data,
        )
