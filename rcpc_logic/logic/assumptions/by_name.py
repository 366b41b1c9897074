"""The assumptions that the command can name, and which one the solver is given. In Python, any `Assumption` serves."""

from __future__ import annotations

from rcpc_logic.judging.question import OwnAssumption, Question
from rcpc_logic.logic.assumptions.adjacency_faithful import AdjacencyFaithful
from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.assumptions.faithful import Faithful
from rcpc_logic.logic.assumptions.frugal import Frugal
from rcpc_logic.logic.assumptions.minimal import Minimal
from rcpc_logic.logic.assumptions.p_minimal import PMinimal
from rcpc_logic.logic.assumptions.triangle_faithful import TriangleFaithful
from rcpc_logic.logic.solve.evidence import Listed
from rcpc_logic.logic.solve.separations import Separations
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.errors import not_among

ASSUMPTIONS = {kind.name: kind for kind in (Faithful, AdjacencyFaithful, Frugal, PMinimal, TriangleFaithful, Minimal)}


def assumption_of(assume: str | OwnAssumption | None) -> Assumption:
    if isinstance(assume, Assumption):
        return assume
    if assume is not None and (not isinstance(assume, str) or assume not in ASSUMPTIONS):
        raise not_among("assumption", assume, ASSUMPTIONS)
    return ASSUMPTIONS[assume or AdjacencyFaithful.name]()


def solver_for(question: Question, asked: Assumption) -> tuple[Solver, tuple[str, ...]]:
    """The solver, and a remark for explanations if it works under another assumption than the one asked for.

    It does so only here, in three cases where both have the same consistent graphs and the other is faster.
    """
    oracle = question.oracle
    # Every Markov DAG has the edges that nothing separates. So if some have no others, they are the frugal ones.
    if type(asked) is Frugal and (oracle.on_demand or oracle.table.complete):
        tried, _ = solver_for(question, AdjacencyFaithful())
        if tried.graph is not None:
            return tried, (
                "some DAGs are adjacency-faithful, so those are the frugal ones, and an independence is a gap",
            )
    evidence = asked.evidence(question)
    if type(asked) is AdjacencyFaithful and isinstance(evidence, Separations):
        remark = "the facts are a graph's separations, so every consistent MAG has its edges and is faithful to them"
        return Solver(evidence, Faithful()), (remark,)
    # With no independence listed, faithfulness asks nothing. Of a large plain graph it asks only for the gaps.
    if type(asked) is Faithful and not (isinstance(evidence, Listed) and any(evidence.table.independent)):
        return Solver(evidence, AdjacencyFaithful()), ()
    return Solver(evidence, asked), ()
