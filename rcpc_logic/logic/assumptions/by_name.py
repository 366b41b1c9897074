"""The assumptions that the command can name, and which one the solver is given. In Python, any `Assumption` serves."""

from __future__ import annotations

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.assumptions.adjacency_faithful import AdjacencyFaithful
from rcpc_logic.logic.assumptions.all_of import AllOf
from rcpc_logic.logic.assumptions.axioms import axioms_for
from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.assumptions.faithful import Faithful
from rcpc_logic.logic.assumptions.frugal import Frugal, NoDenser
from rcpc_logic.logic.assumptions.markov import Markov
from rcpc_logic.logic.assumptions.minimal import Minimal
from rcpc_logic.logic.assumptions.orientation_faithful import OrientationFaithful
from rcpc_logic.logic.assumptions.p_minimal import PMinimal
from rcpc_logic.logic.assumptions.triangle_faithful import TriangleFaithful
from rcpc_logic.logic.solve.evidence import Evidence, Listed
from rcpc_logic.logic.solve.separations import Separations
from rcpc_logic.logic.solve.solver import Loop, Solver
from rcpc_logic.model.errors import not_among

_KINDS = (Faithful, AdjacencyFaithful, OrientationFaithful, Frugal, PMinimal, TriangleFaithful, Minimal, Markov)
ASSUMPTIONS: dict[str, type[Assumption]] = {kind.name: kind for kind in _KINDS}
COMPARED = tuple(kind.name for kind in _KINDS if kind not in (OrientationFaithful, Markov))
"""The other two let any edge be present, so alone they force hardly an arrow."""


def assumption_of(assume: object) -> Assumption:
    """From a name, an `Assumption`, or a list of those, which means all of them."""
    if isinstance(assume, Assumption):
        return assume
    if isinstance(assume, list | tuple) and assume:
        parts = {part.name: part for each in assume for part in assumption_of(each).parts}
        implied = {Markov, AdjacencyFaithful, OrientationFaithful} if Faithful.name in parts else {Markov}
        needed = [part for part in parts.values() if type(part) not in implied] or [Markov()]
        return AllOf(needed) if len(needed) > 1 else needed[0]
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
    evidence = _evidence(question, asked)
    if isinstance(asked, AllOf):
        return Solver(evidence, AllOf([_with_own_rivals(question, part) for part in asked.parts])), ()
    if type(asked) is AdjacencyFaithful and isinstance(evidence, Separations):
        remark = "the facts are a graph's separations, so every consistent MAG has its edges and is faithful to them"
        return Solver(evidence, Faithful()), (remark,)
    # With no independence listed, faithfulness asks nothing. Of a large plain graph it asks only for the gaps.
    if type(asked) is Faithful and not (isinstance(evidence, Listed) and any(evidence.table.independent)):
        return Solver(evidence, AdjacencyFaithful()), ()
    return Solver(evidence, asked), ()


def _evidence(question: Question, assumption: Assumption) -> Evidence:
    evidence = assumption.evidence(question)
    evidence.axioms, evidence.known_claims = axioms_for(question, assumption).applied, question.known_claims
    return evidence


def _with_own_rivals(question: Question, part: Assumption) -> Assumption:
    if type(part) is Frugal:
        return NoDenser(solver_for(question, part)[0].graph)
    return PMinimal(Loop(_evidence(question, part), part)) if type(part) is PMinimal else part
