"""The default on exact facts, and what CPC and RCPC assume."""

from __future__ import annotations

from typing import Any

from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.solve.evidence import Evidence, Listed, Problem
from rcpc_logic.logic.solve.on_demand import on_demand
from rcpc_logic.logic.solve.sampled import sampled
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.graphs import count_arrows
from rcpc_logic.stats.sample import Sample

MAX_OPEN_PAIRS = 50_000  # each has three atoms, and a cut may name them all


class AdjacencyFaithful(Assumption):
    """All that it asks is the gaps, so it has no check of its own."""

    name = "adjacency-faithful"
    words = "variables that some set makes independent are not adjacent"
    independences_are_gaps = arrows_only_help = same_for_equivalent_dags = fact_by_fact = True

    def check_input(self, problem: Problem) -> None:
        """It takes every input."""

    def evidence(self, problem: Problem) -> Evidence:
        oracle = problem.oracle
        if isinstance(oracle, Sample):
            return sampled(problem, oracle)
        if oracle.on_demand and (oracle.compositional or not problem.hidden_causes):
            return on_demand(problem)
        table = oracle.table
        pairs = table.unseparated()
        if (count := count_arrows(pairs) // 2) > MAX_OPEN_PAIRS:
            raise LimitError(
                f"{count:,} pairs of variables have no independence fact; the limit is {MAX_OPEN_PAIRS:,}. "
                "List more independences, or leave out the variables that no fact mentions"
            )
        return Listed(
            oracle=oracle,
            known=problem.known,
            hidden_causes=problem.hidden_causes,
            pairs=pairs,
            table=table,
            inseparable=table.complete,
        )

    def certificate_keys(self, solver: Solver) -> dict[str, Any]:
        return {}
