"""Boolean gates as clauses, in one incremental solver."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import pysolvers
from pysat.solvers import Cadical195

from rcpc_logic.model.clock import checkpoint

TRUE, FALSE = 1, -1
_ATOMS_BETWEEN_CHECKPOINTS = 1024  # about a hundredth of a second
_CONFLICTS_BETWEEN_CHECKPOINTS = 1000  # under half a second on 9 variables

Node = TypeVar("Node")


class Circuit:
    """A literal is an atom's number or its negative. Equal gates are made once, and constants are folded away."""

    def __init__(self, keep_proof: bool = False) -> None:
        self._solver = Cadical195(with_proof=keep_proof)
        self._clauses: list[Sequence[int]] | None = [] if keep_proof else None
        self._atoms = TRUE
        self._gates: dict[frozenset[int], int] = {}
        self._model: Sequence[int] = ()
        self.require([TRUE])

    def atom(self) -> int:
        self._atoms += 1
        if self._atoms % _ATOMS_BETWEEN_CHECKPOINTS == 0:
            checkpoint()
        return self._atoms

    def require(self, clause: Sequence[int]) -> None:
        self._solver.add_clause(clause)
        if self._clauses is not None:
            self._clauses.append(clause)

    def all(self, literals: Iterable[int]) -> int:
        parts = frozenset(literals) - {TRUE}
        if FALSE in parts:
            return FALSE
        if len(parts) < 2:
            return next(iter(parts), TRUE)
        if parts not in self._gates:
            gate = self._gates[parts] = self.atom()
            for part in parts:
                self.require([-gate, part])
            self.require([gate, *(-part for part in parts)])
        return self._gates[parts]

    def any(self, literals: Iterable[int]) -> int:
        return -self.all([-literal for literal in literals])

    def differ(self, one: int, other: int) -> int:
        return FALSE if one == other else self.any([self.all([one, -other]), self.all([-one, other])])

    def at_least(self, literals: Iterable[int], count: int) -> int:
        reached = [TRUE] + [FALSE] * count
        for literal in literals:
            reached[1:] = [self.any([reached[k + 1], self.all([reached[k], literal])]) for k in range(count)]
        return reached[count]

    def closure(self, steps: Mapping[tuple[Node, Node], int], nodes: Sequence[Node]) -> dict[tuple[Node, Node], int]:
        """Whether one or more steps lead from each node to each, by Warshall's algorithm."""
        leads = {(u, v): steps.get((u, v), FALSE) for u in nodes for v in nodes}
        for via in nodes:
            into = [u for u in nodes if u != via and leads[u, via] != FALSE]
            out_of = [v for v in nodes if v != via and leads[via, v] != FALSE]
            for u in into:
                for v in out_of:
                    leads[u, v] = self.any([leads[u, v], self.all([leads[u, via], leads[via, v]])])
        return leads

    def solve(self, assumed: Sequence[int]) -> bool:
        """Whether these literals can all hold. CaDiCaL cannot be interrupted, so it works in short spells."""
        answer = None
        while answer is None:
            checkpoint()
            self._solver.conf_budget(_CONFLICTS_BETWEEN_CHECKPOINTS)
            try:
                answer = self._solver.solve_limited(list(assumed))
            except pysolvers.error:  # how python-sat passes on Ctrl-C
                raise KeyboardInterrupt from None
        if answer:
            self._model = self._solver.get_model()
        return bool(answer)

    def holds(self, literal: int) -> bool:
        """In the last solution. An atom that no clause mentions is false."""
        atom = abs(literal)
        return (atom <= len(self._model) and self._model[atom - 1] > 0) == (literal > 0)

    def as_solved(self, literals: Iterable[int]) -> list[int]:
        """Each literal or its negative, whichever holds in the last solution."""
        return [literal if self.holds(literal) else -literal for literal in literals]

    def dimacs(self, refuted: Sequence[int]) -> tuple[str, str]:
        """The CNF which says that one of these literals holds, and the DRUP proof that none does."""
        assert self._clauses is not None
        clauses = [*self._clauses, refuted]
        learnt = [line for line in self._solver.get_proof() if not line.startswith("d")]
        steps = [*learnt, *(f"{-literal} 0" for literal in refuted), "0"]
        lines = [f"p cnf {self._atoms} {len(clauses)}", *(" ".join(map(str, [*clause, 0])) for clause in clauses)]
        return "\n".join(lines) + "\n", "\n".join(steps) + "\n"
