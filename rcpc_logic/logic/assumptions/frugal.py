"""The sparsest Markov representation (Raskutti and Uhler 2018), which BOSS and GRaSP aim at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.assumptions.adjacency_faithful import AdjacencyFaithful
from rcpc_logic.logic.assumptions.orders import SparsestOrders
from rcpc_logic.logic.assumptions.rivals import ByRivals, at_least, is_markov, thinned
from rcpc_logic.logic.solve.evidence import Evidence, Listed
from rcpc_logic.logic.solve.solver import Loop, Solver
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.graphs import Dag, complete_graph, count_arrows, sort_vertices
from rcpc_logic.model.kinds import Clause
from rcpc_logic.model.names import MAX_VARIABLES
from rcpc_logic.oracles.base import MAX_TABULATED

_BY_LEMMAS_ALONE = 6  # variables: up to here that is as fast, and an explanation then needs only its own facts


@dataclass(kw_only=True)
class Bounded(Listed):
    """`rival` is a Markov DAG. Any order with an arrow among `too_costly` needs more edges than it has, and every
    order needs `fewest`."""

    rival: Dag
    too_costly: list[int]
    fewest: int

    @property
    def forbidden(self) -> Sequence[int]:
        return [a | b for a, b in zip(self.known.forbidden, self.too_costly, strict=True)]


class Frugal(ByRivals):
    name = "frugal"
    words = "no Markov DAG has fewer edges"
    max_variables = MAX_VARIABLES
    same_for_equivalent_dags = True

    def evidence(self, question: Question) -> Evidence:
        oracle, known = question.oracle, question.known
        if oracle.size > MAX_TABULATED:
            raise LimitError(
                f"assuming 'frugal', the limit is {MAX_TABULATED} variables, not {oracle.size}, unless every statement "
                "is known and some DAG is adjacency-faithful. Leave out the variables far from the conflicts"
            )
        if oracle.size <= _BY_LEMMAS_ALONE:
            return super().evidence(question)
        orders = SparsestOrders(oracle.answers, known)
        claims = question.known_claims
        agreeing = (dag for dag in orders.cheapest() if all(claim.agrees_with(dag) for claim in claims))
        rivals = (dag for dag in agreeing if is_markov(oracle.table, dag, sort_vertices(dag)[0]))
        if (found := next(rivals, None)) is None:
            return super().evidence(question)
        rival = found if count_arrows(found) == orders.fewest else thinned(oracle.table, found, known.required, claims)
        every, dear = complete_graph(oracle.size), orders.too_costly(count_arrows(rival))
        return Bounded.of(question, pairs=every, table=oracle.table, rival=rival, too_costly=dear, fewest=orders.fewest)

    def prepare(self, loop: Loop) -> None:
        """Look for ever sparser rivals. The last bounds the edges, and then no proposal needs a check."""
        assert loop.listed is not None
        evidence, formula = loop.evidence, loop.formula
        rival, fewest = (evidence.rival, evidence.fewest) if isinstance(evidence, Bounded) else (loop.find(), 0)
        while rival is not None:
            if count_arrows(rival) > fewest:
                rival = thinned(loop.listed.table, rival, evidence.known.required, evidence.beyond_arrows)
            for atom in at_least(formula, (edges := count_arrows(rival)) + 1):
                formula.add("sparser", (-atom,), rival=rival)
            rival = loop.find([-atom for atom in at_least(formula, edges)]) if edges > fewest else None

    def remarks(self, solver: Solver) -> tuple[str, ...]:
        if isinstance(solver.evidence, Bounded):
            edges = count_arrows(solver.evidence.rival)
            return (f"arrows are left out that, in any order of the variables, would take over {edges} edges in all",)
        return ()

    def certificate_keys(self, solver: Solver) -> dict[str, Any]:
        evidence = solver.evidence
        if solver.assumption is not self:
            return {"via": AdjacencyFaithful.name} | (
                super().certificate_keys(solver) if isinstance(evidence, Listed) else {}
            )
        bound = {"orders_within": count_arrows(evidence.rival)} if isinstance(evidence, Bounded) else {}
        return super().certificate_keys(solver) | bound

    def obligations(self, solver: Solver, graph: Dag) -> list[Clause]:
        fewest = solver.evidence.fewest if isinstance(solver.evidence, Bounded) else 0
        shown = solver.assumption is not self or count_arrows(graph) == fewest
        return [] if shown else [at_least(solver.formula, count_arrows(graph))]


class NoDenser(Frugal):
    """Frugality beside other assumptions, whose lemmas a rival need not obey. So a sparsest one is found apart."""

    def __init__(self, sparsest: Dag | None) -> None:
        self._sparsest = sparsest

    def prepare(self, loop: Loop) -> None:
        for atom in at_least(loop.formula, count_arrows(self._sparsest) + 1) if self._sparsest else ():
            loop.formula.add("sparser", (-atom,), rival=self._sparsest)
