"""What a result says beside its verdicts: its assumptions, its proviso and its notes."""

from __future__ import annotations

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.assumptions.frugal import Frugal
from rcpc_logic.logic.solve.on_demand import OnDemand
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.graphs import arrows_of, minus
from rcpc_logic.model.results import FRUGAL_PROVISO
from rcpc_logic.oracles.base import MAX_TABULATED, Oracle


def assumptions_in_words(oracle: Oracle, assumption: Assumption) -> list[str]:
    markov = "Markov: variables depend on each other only through an open path (a d-connection)"
    if not oracle.data:
        return [markov, *(f"{part.name}: {part.words}" for part in assumption.parts)]
    return [
        markov,
        f"skeleton: the variables that are joined are those that the tests join at alpha {oracle.data['alpha']:g}",
        "tests: only very clear dependences count as facts (p below alpha / the number of tests)",
    ]


def proviso_of(assumption: Assumption, solver: Solver | None) -> str | None:
    """A set that was not tried could separate an edge, and then no graph would be adjacency-faithful."""
    if solver is None or solver.graph is None or not isinstance(solver.evidence, OnDemand):
        return None
    if not any(solver.evidence.pairs[x] >> y & 1 for x, y in solver.evidence.untried or ()):
        return None
    if not assumption.independences_are_gaps:
        return FRUGAL_PROVISO
    return f"some consistent {solver.evidence.graphs.noun} exists"


def advice_if_inconsistent(question: Question, assumption: Assumption) -> tuple[str, ...]:
    if question.oracle.data:
        return ("without --assume, data are judged by the DAGs that fit best, and there always are some",)
    if question.graphs not in Frugal.classes or assumption.name in ("frugal", "p-minimal", "minimal", "markov"):
        return ()
    if question.oracle.size > MAX_TABULATED:
        return (f"--assume frugal will answer for up to {MAX_TABULATED} of these variables: it lets edges cancel",)
    unless = ", unless the knowledge is at fault" if any(map(any, question.known)) else ""
    return (f"--assume frugal will answer{unless}: it takes the sparsest Markov DAGs, and lets edges cancel",)


def own_graph_notes(solver: Solver) -> tuple[str, ...]:
    """Says so where a case's own graph is not among the consistent ones."""
    evidence = solver.evidence
    graph = evidence.oracle.mag
    if graph is None or (solver.graph is not None and solver.accepts(graph)):
        return ()
    note = f"the case's own graph is not among the consistent {evidence.graphs.noun}s"
    for arrow in arrows_of(minus(graph, evidence.pairs)):
        return (f"{note}: it joins two variables that are separated ({evidence.gap_fact(arrow)})",)
    return (note,)
