"""The default on exact facts, and what CPC and RCPC assume."""

from __future__ import annotations

from typing import Any

from rcpc_logic.logic.assumptions.base import Gaps
from rcpc_logic.logic.assumptions.faithful import Faithful
from rcpc_logic.logic.solve.evidence import Problem
from rcpc_logic.logic.solve.gathering import check_size, gather
from rcpc_logic.logic.solve.separations import Separations
from rcpc_logic.logic.solve.solver import Solver


class AdjacencyFaithful(Gaps):
    def check_input(self, problem: Problem) -> None:
        check_size(problem)

    def solver(self, problem: Problem) -> Solver:
        evidence = gather(problem)
        return Solver(evidence, Faithful() if isinstance(evidence, Separations) else self)

    def remarks(self, solver: Solver) -> tuple[str, ...]:
        if not isinstance(solver.evidence, Separations):
            return ()
        return ("the facts are a graph's separations, so every consistent MAG has its edges and is faithful to them",)

    def certificate_keys(self, solver: Solver) -> dict[str, Any]:
        return {}
