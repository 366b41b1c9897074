"""Walking through the consistent graphs, or their classes, with no memory of those already met.

Each step splits on a claim: it holds, or it fails. Both sides are assumptions, so nothing is ever added to the solver
to block a graph. Where equivalent DAGs are consistent together, the solver is asked only for one of a class.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from rcpc_logic.logic.solve.cuts import cut, some_facts
from rcpc_logic.logic.solve.forced import Forced, settle_everything
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.completions import completions
from rcpc_logic.model.equivalence import EquivalenceClass
from rcpc_logic.model.graphs import Dag, Pair, pairs_of, reverse, skeleton_of, sort_vertices, unshielded_triples
from rcpc_logic.model.kinds import Clause, negation, no_collider

Assumed = tuple[int, ...]
Split = Callable[[int, Assumed, Dag], list[Clause] | None]
"""Takes the number of splits so far, their literals, and a graph that has those. Gives the next claim to split on."""


class Space:
    """The consistent graphs of a solver that has some. `within` narrows a walk to the edges among those vertices."""

    def __init__(self, solver: Solver, graph: Dag) -> None:
        settle_everything(solver, graph)
        self.solver, self.formula, self.graph = solver, solver.formula, graph
        self.forced = Forced(solver, graph)
        self.everything = (1 << len(graph)) - 1
        alike = solver.assumption.same_for_equivalent_dags and not solver.evidence.beyond_arrows
        self.by_classes = alike and not any(self.formula.spouses)
        self.by_needs = solver.loop.edges_only_help and solver.loop.listed is not None

    def graphs(self) -> Iterator[Dag]:
        if self.by_classes and not (self.by_needs and self.forced.possible):
            for dag in self.classes(self.everything):
                yield from self.class_of(dag, self.everything)
        else:
            yield from self.one_by_one(self.everything)

    def one_by_one(self, within: int) -> Iterator[Dag]:
        if not self.by_needs:
            atoms: list[list[Clause]] = [
                [(atom,)] for pair in self._open_pairs(within) for atom in self.formula.edge(*pair)
            ]
            yield from (graph for _, graph in self._branches(_in_turn(atoms), (), self.graph))
            return
        for graph, arrows, bidirected in self.free_sets(within):
            yield from completions(graph, arrows, bidirected)

    def classes(self, within: int) -> Iterator[Dag]:
        """One consistent graph of each class."""
        formula, forced = self.formula, self.forced
        pairs = [[formula.edge(x, y)] for x, y in forced.possible if within >> x & 1]
        for assumed, graph in self._branches(_in_turn(pairs), (), self.graph):
            triples = unshielded_triples(skeleton_of(graph)) if pairs else forced.ambiguous
            claims = (no_collider(formula, a, b, c) for a, b, c in triples if within >> b & 1)
            splits = [clauses for clauses in claims if not self.solver.forces(clauses)]
            for more, member in self._branches(_in_turn(splits), assumed, graph):
                yield from (leaf for _, leaf in self._branches(self._shielded(within), more, member))

    def free_sets(self, within: int) -> Iterator[tuple[list[int], list[Pair], list[Pair]]]:
        """Disjoint sets of graphs: some edges, and further arrows and bidirected edges that no fact cares about."""
        formula, listed, axioms = self.formula, self.solver.loop.listed, self.solver.loop.axioms
        assert listed is not None
        open_pairs = self._open_pairs(within)
        atoms = dict.fromkeys(atom for pair in open_pairs for atom in formula.edge(*pair))
        edges = [formula.edge(x, y) for x, y in open_pairs if self.forced.edges[x] >> y & 1]
        base = self.pinned_outside(self.graph, within)

        def chosen(assumed: Assumed) -> list[int]:
            return [a | b for a, b in zip(base, formula.graph_of(assumed), strict=True)]

        def by_need(depth: int, assumed: Assumed, _: Dag) -> list[Clause] | None:
            """An edge that some dependence may still need. Once none is needed, more edges do no harm."""
            sides, needs = formula.graphs.sides(graph := chosen(assumed)), list(edges)
            unexplained = listed.unexplained(graph, sort_vertices(sides.parents)[0])
            if (statement := next(some_facts(listed.table, unexplained), None)) is not None:
                needs.append(tuple(cut(formula, sides, statement)[0]))
            elif axioms is not None and (needed := axioms.needed_edges(graph)) is not None:
                needs.append(tuple(needed))
            unmet = (need for need in needs if set(need).isdisjoint(assumed))
            wanted = next((atom for need in unmet for atom in need if atom in atoms and -atom not in assumed), None)
            return None if wanted is None else [(wanted,)]

        for assumed, _ in self._branches(by_need, (), self.graph):
            decided = set(map(abs, assumed))
            arrows, bidirected = (
                [pairs[atom] for atom in atoms if atom in pairs and atom not in decided]
                for pairs in (formula.arrow_at, formula.bidirected_at)
            )
            yield chosen(assumed), arrows, bidirected

    def pinned_outside(self, graph: Dag, within: int) -> list[int]:
        """The forced arrows, and all of this graph's edges into other vertices."""
        return [forced if within >> v & 1 else graph[v] for v, forced in enumerate(self.forced.parents)]

    def class_of(self, dag: Dag, within: int) -> EquivalenceClass:
        """The equivalent DAGs that agree with the knowledge, and with this one at other vertices."""
        one_way = map(int.__and__, dag, reverse(self.solver.evidence.known.forbidden))
        return EquivalenceClass(dag, list(map(int.__or__, one_way, self.pinned_outside(dag, within))))

    def _open_pairs(self, within: int) -> list[Pair]:
        forced = self.forced
        masks = zip(forced.edges, forced.doubtful, skeleton_of(forced.parents), strict=True)
        return [pair for pair in pairs_of([(a | b) & ~fixed for a, b, fixed in masks]) if within >> pair[0] & 1]

    def _shielded(self, within: int) -> Split:
        """MAGs that agree on the triples split on so far agree on which triple comes next."""

        def split(depth: int, assumed: Assumed, graph: Dag) -> list[Clause] | None:
            triples = [triple for triple in self.formula.graphs.shielded_invariants(graph) if within >> triple[1] & 1]
            return no_collider(self.formula, *triples[depth]) if depth < len(triples) else None

        return split

    def _branches(self, split: Split, start: Assumed, first: Dag) -> Iterator[tuple[Assumed, Dag]]:
        formula = self.formula
        stack: list[tuple[int, Assumed, Dag | None]] = [(0, start, first)]
        while stack:
            checkpoint()
            depth, assumed, graph = stack.pop()
            if (graph := graph or self.solver.find(assumed)) is None:
                continue
            while (claim := split(depth, assumed, graph)) is not None:
                sides = [tuple(map(formula.guard, clauses)) for clauses in (claim, negation(claim))]
                taken, other = sides if all(formula.holds(clause, graph) for clause in claim) else sides[::-1]
                depth += 1
                stack.append((depth, assumed + other, None))
                assumed += taken
            yield assumed, graph


def _in_turn(claims: Sequence[list[Clause]]) -> Split:
    return lambda depth, *_: claims[depth] if depth < len(claims) else None
