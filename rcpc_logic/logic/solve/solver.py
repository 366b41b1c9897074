"""One incremental solver for every question about an oracle.

The SAT solver proposes a DAG, the facts check it, and each fault becomes a lemma. A DAG is returned only once
the facts accept it, and "none" only once the lemmas alone rule all out.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rcpc_logic.logic.solve.cuts import ListedFacts
from rcpc_logic.logic.solve.evidence import Evidence
from rcpc_logic.logic.solve.formula import Clause, Formula, solve
from rcpc_logic.logic.solve.parents import LocalMarkov, seed_open_skeleton
from rcpc_logic.model.bits import members, others
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import (
    Dag,
    Pair,
    arrows_of,
    pairs_of,
    shortest_cycle,
    skeleton_of,
    sort_vertices,
)
from rcpc_logic.oracles.arrays import unpack
from rcpc_logic.search.skeleton import ends_of, neighbour_pools, separating_sets

_TRIANGLES_SEEDED = 50_000
_NEIGHBOURS_FOR_AN_EDGE_LEMMA = 16
_CYCLES_A_ROUND = 200


class Solver:
    """`dag` is a consistent DAG, or None if there is none.

    `refutations` has, for each clause that `settle` has decided, a consistent DAG in which it fails, or None
    if it holds in all of them.
    """

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.formula = formula = Formula(evidence.skeleton, evidence.known.forbidden)
        self.refutations: dict[Clause, Dag | None] = {}
        self._witnesses: list[Dag] = []
        self._masks: dict[int, int] = {}
        self.listed = ListedFacts(evidence.table, formula, evidence.faithful) if evidence.table else None
        self._seed_knowledge()
        self._seed_triangles()
        settled = self._seed_colliders()
        unproved = self._seed_edges()
        self.local = LocalMarkov(evidence, formula, settled) if evidence.one_skeleton else None
        if self.local is None:
            seed_open_skeleton(evidence, formula)
        self.dag = self._find_first(unproved)
        if self.dag is not None:
            self._witnesses.append(self.dag)

    def find(self, assumptions: Sequence[int] = ()) -> Dag | None:
        """A consistent DAG in which these literals hold."""
        while solve(self.formula.sat, assumptions):
            model = self.formula.sat.get_model()
            parents = self._read(model, assumptions)
            earlier = self.local.predecessors(parents, model) if self.local else list(parents)
            for (x, y), atom in self.formula.watched.items():
                tail, head = (x, y) if model[atom - 1] > 0 else (y, x)
                earlier[head] |= 1 << tail
            order, backwards = sort_vertices(earlier)
            for tail, head in backwards[:_CYCLES_A_ROUND]:
                self.formula.forbid_cycle(shortest_cycle(earlier, tail, head))
            if not backwards and not self._refute(parents, order):
                return tuple(parents)
        return None

    def settle(self, clauses: Iterable[Clause], stage: str | None = None) -> None:
        """Decide each clause. Every DAG found strikes out all that it refutes, so few need be found."""
        pending = [clause for clause in dict.fromkeys(clauses) if clause not in self.refutations][::-1]
        total = len(pending)
        for dag in self._witnesses:
            pending = self._strike(pending, dag)
        self._lean_against(pending)
        while pending:
            checkpoint(stage, total - len(pending), total)
            if (found := self.find([-literal for literal in pending[-1]])) is None:
                self.formula.sat.add_clause(pending[-1])
                self.refutations[pending.pop()] = None
                continue
            # Witnesses differ in few families, and sharing the rest keeps thousands of them small.
            self._witnesses.append(tuple(map(self._masks.setdefault, found, found)))
            pending = self._strike(pending, self._witnesses[-1])
            self._lean_against(pending)

    def forces(self, clauses: Iterable[Clause]) -> bool:
        """Whether `settle` has shown that all of these hold."""
        return all(self.refutations.get(clause, ()) is None for clause in clauses)

    def accepts(self, dag: Dag) -> bool:
        """Whether this very DAG is consistent."""
        if any(mask & ~allowed for mask, allowed in zip(dag, self.formula.parents, strict=True)):
            return False
        literals = [atom if dag[head] >> tail & 1 else -atom for (tail, head), atom in self.formula.arrows.items()]
        return self.find(literals) is not None

    def _refute(self, parents: Sequence[int], order: Sequence[int]) -> bool:
        if self.local and self.local.refute(parents, order):
            return True
        return self.listed is not None and self.listed.refute(parents, order)

    def _read(self, model: Sequence[int], assumptions: Sequence[int]) -> list[int]:
        formula = self.formula
        parents = [0] * formula.size
        if self.evidence.faithful:
            for atom, (tail, head) in formula.arrow_at.items():
                if model[atom - 1] > 0:
                    parents[head] |= 1 << tail
            return parents
        # Adding an arrow never closes a walk, so take the densest DAG that the proposed order allows.
        for x, y, atom in formula.pairs:
            if model[atom - 1] > 0:
                parents[y] |= 1 << x
            else:
                parents[x] |= 1 << y
        for literal in assumptions:
            if arrow := formula.arrow_at.get(-literal):
                parents[arrow[1]] &= ~(1 << arrow[0])
        for x, y in self.evidence.late_gaps:
            parents[x] &= ~(1 << y)
            parents[y] &= ~(1 << x)
        return [mask & allowed for mask, allowed in zip(parents, formula.parents, strict=True)]

    def _strike(self, pending: list[Clause], dag: Dag) -> list[Clause]:
        standing = []
        for clause in pending:
            if self.formula.holds(clause, dag):
                standing.append(clause)
            else:
                self.refutations[clause] = dag
        return standing

    def _lean_against(self, pending: Sequence[Clause]) -> None:
        """Have the next proposal fail as many of these as it can. With an open skeleton, that costs more cuts than
        it saves proposals."""
        if self.local is None:
            return
        phases: list[int] = []
        for literal in dict.fromkeys(literal for clause in pending for literal in clause):
            order = self.formula.orders[self.formula.arrow_at[abs(literal)]]
            phases += (-literal, -order if literal > 0 else order)
        self.formula.sat.set_phases(phases)

    def _seed_knowledge(self) -> None:
        for arrow in arrows_of(self.evidence.known.required):
            self.formula.add("required", self.formula.any_of([arrow]), arrow)
        for x, y in pairs_of(self.evidence.edges or ()):
            self.formula.add("given", self.formula.edge(x, y), (x, y))

    def _seed_triangles(self) -> None:
        neighbours = self.formula.neighbours
        thirds = [(x, y, (neighbours[x] & neighbours[y]) >> y << y) for x, y, _ in self.formula.pairs]
        if sum(mask.bit_count() for _, _, mask in thirds) <= _TRIANGLES_SEEDED:
            for x, y, mask in thirds:
                self.formula.forbid_triangles(x, y, mask)

    def _seed_colliders(self) -> list[int]:
        """Two variables dependent given all others are adjacent or share a child. Returns the arrows forced."""
        formula = self.formula
        settled = [mask & allowed for mask, allowed in zip(self.evidence.known.required, formula.parents, strict=True)]
        for x, mask in enumerate(self.evidence.dependent_given_rest()):
            for y in members(mask):
                shared = members(formula.children[x] & formula.children[y])
                clause = formula.edge(x, y) + formula.any_of([(x, child) for child in shared])
                formula.add("cut", clause, (x, y, others(formula.size, x, y)))
                if len(clause) == 1:
                    tail, head = formula.arrow_at[clause[0]]
                    settled[head] |= 1 << tail
        return settled

    def _seed_edges(self) -> list[Pair]:
        """Two variables that no set of either's neighbours separates are adjacent. Returns the pairs left."""
        evidence, neighbours = self.evidence, self.evidence.pairs
        if evidence.edges is not None or not evidence.one_skeleton:
            return []
        proved, unproved = pairs_of(neighbours), []
        if evidence.table is None:
            in_triangles = [(x, y) for x, y in proved if neighbours[x] & neighbours[y]]
            proved = [pair for pair in in_triangles if _subsets_are_cheaper(neighbours, *pair)]
            pools = neighbour_pools(evidence.oracle, unpack(neighbours, evidence.size), *ends_of(proved))
            found = (separating_sets(evidence.oracle, pools, length)[0] for length in range(pools.largest + 1))
            separated = {pair for pairs in found for pair in pairs.tolist()}
            proved = [pair for number, pair in enumerate(proved) if number not in separated]
            unproved = sorted(set(in_triangles).difference(proved))
        for x, y in proved:
            self.formula.add("edge", self.formula.edge(x, y), (x, y))
        return unproved

    def _find_first(self, unproved: Sequence[Pair]) -> Dag | None:
        """Prove each pair an edge, or else find a Markov DAG without it, whose parents then separate it."""
        dag = self.find()
        if dag is None or not unproved:
            return dag
        self._close_gaps(dag)
        for done, pair in enumerate(unproved):
            checkpoint("edges", done, len(unproved))
            if pair in self.evidence.late_gaps:
                continue
            if (sparser := self.find([-literal for literal in self.formula.edge(*pair)])) is not None:
                self._close_gaps(dag := sparser)
        return dag

    def _close_gaps(self, dag: Dag) -> None:
        order = sort_vertices(dag)[0]
        for x, y in pairs_of([a & ~b for a, b in zip(self.evidence.skeleton, skeleton_of(dag), strict=True)]):
            given = self.evidence.late_gaps[x, y] = dag[max(x, y, key=order.index)]
            for literal in self.formula.edge(x, y):
                self.formula.add("gap", (-literal,), (x, y, given))


def _subsets_are_cheaper(neighbours: Sequence[int], x: int, y: int) -> bool:
    """Trying every subset is exponential in the neighbours; leaving it to the solver, in the shared ones."""
    degree = max(neighbours[x].bit_count(), neighbours[y].bit_count())
    shared = (neighbours[x] & neighbours[y]).bit_count()
    return degree <= min(_NEIGHBOURS_FOR_AN_EDGE_LEMMA, 7 + 2 * shared)
