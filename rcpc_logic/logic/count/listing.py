"""Walking through the consistent DAGs, or their classes, with no memory of those already met.

Each step splits on a clause: it holds, or it fails. Both sides are assumptions, so nothing is ever added to
the solver to block a DAG. Equivalent DAGs fit the same facts, so the solver is asked only for one of a class.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from rcpc_logic.logic.count.completions import completions
from rcpc_logic.logic.solve.cuts import cut
from rcpc_logic.logic.solve.forced import Forced, settle_everything
from rcpc_logic.logic.solve.formula import Clause
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.equivalence import EquivalenceClass
from rcpc_logic.model.graphs import Dag, Pair, reverse, skeleton_of, sort_vertices, unshielded_triples

Assumed = tuple[int, ...]
Split = Callable[[int, Assumed], Clause | None]


class Space:
    """The consistent DAGs of a solver that has some. `within` narrows a walk to the edges among those vertices."""

    def __init__(self, solver: Solver, dag: Dag) -> None:
        settle_everything(solver, dag)
        self.solver, self.formula, self.dag = solver, solver.formula, dag
        self.forced = Forced(solver, dag)
        self.everything = (1 << len(dag)) - 1

    def dags(self) -> Iterator[Dag]:
        if self.forced.possible:
            for parents, optional in self.cubes(self.everything):
                yield from completions(parents, optional)
        else:
            for dag in self.classes(self.everything):
                yield from EquivalenceClass(dag, self.forced.parents)

    def classes(self, within: int) -> Iterator[Dag]:
        """One consistent DAG of each class."""
        formula, forced = self.formula, self.forced
        pairs = [formula.edge(x, y) for x, y in forced.possible if within >> x & 1]
        for assumed, dag in self._branches(_in_turn(pairs), (), self.dag):
            triples = unshielded_triples(skeleton_of(dag)) if pairs else forced.ambiguous
            open_ones = [formula.not_all([(a, b), (c, b)]) for a, b, c in triples if within >> b & 1]
            splits = [clause for clauses in open_ones for clause in clauses if not self.solver.forces([clause])]
            yield from (member for _, member in self._branches(_in_turn(splits), assumed, dag))

    def cubes(self, within: int) -> Iterator[tuple[list[int], list[Pair]]]:
        """Disjoint sets of DAGs: some arrows, and others to add at will so long as no cycle forms."""
        formula, listed = self.formula, self.solver.listed
        assert listed is not None
        open_pairs = [(x, y) for x, y in self.forced.possible + self.forced.undirected if within >> x & 1]
        atoms = dict.fromkeys(atom for pair in open_pairs for atom in formula.edge(*pair))
        base = self.pinned_outside(self.dag, within)

        def chosen(assumed: Assumed) -> list[int]:
            parents = list(base)
            for tail, head in (formula.arrow_at[literal] for literal in assumed if literal > 0):
                parents[head] |= 1 << tail
            return parents

        def by_need(depth: int, assumed: Assumed) -> Clause | None:
            """An arrow that some dependence may still need. Once none is needed, more arrows do no harm."""
            parents = chosen(assumed)
            needs = [formula.edge(x, y) for x, y in self.forced.undirected if within >> x & 1]
            if (
                statement := next(listed.some(listed.unexplained(parents, sort_vertices(parents)[0])), None)
            ) is not None:
                needs.append(tuple(cut(formula, parents, reverse(parents), statement)[0]))
            unmet = (need for need in needs if set(need).isdisjoint(assumed))
            return next(((atom,) for need in unmet for atom in need if atom in atoms and -atom not in assumed), None)

        harmless = not listed.faithful or not any(listed.table.independent)
        for assumed, _ in self._branches(by_need if harmless else _in_turn([(atom,) for atom in atoms]), (), self.dag):
            decided = set(map(abs, assumed))
            yield chosen(assumed), [formula.arrow_at[atom] for atom in atoms if atom not in decided]

    def pinned_outside(self, dag: Dag, within: int) -> list[int]:
        """The forced arrows, and all of this DAG's into other vertices."""
        return [forced if within >> v & 1 else dag[v] for v, forced in enumerate(self.forced.parents)]

    def _branches(self, split: Split, start: Assumed, first: Dag) -> Iterator[tuple[Assumed, Dag]]:
        stack: list[tuple[int, Assumed, Dag | None]] = [(0, start, first)]
        while stack:
            checkpoint()
            depth, assumed, dag = stack.pop()
            if (dag := dag or self.solver.find(assumed)) is None:
                continue
            while (clause := split(depth, assumed)) is not None:
                sides = [(self.formula.guard(clause),), tuple([-literal for literal in clause])]
                taken, other = sides if self.formula.holds(clause, dag) else sides[::-1]
                depth += 1
                stack.append((depth, assumed + other, None))
                assumed += taken
            yield assumed, dag


def _in_turn(clauses: Sequence[Clause]) -> Split:
    return lambda depth, _: clauses[depth] if depth < len(clauses) else None
