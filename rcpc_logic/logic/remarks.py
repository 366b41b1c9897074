"""What a result says beside its verdicts: its assumptions, its proviso and its notes."""

from __future__ import annotations

from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.solve.evidence import Problem
from rcpc_logic.logic.solve.on_demand import OnDemand
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.graphs import arrows_of
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.oracles.base import MAX_TABULATED, Oracle


def assumptions_in_words(
    problem: Problem, assumption: Assumption, proviso: str | None, knowledge: Knowledge
) -> tuple[str, ...]:
    words = [
        "acyclic: no feedback and no selection; hidden common causes are allowed, so the graphs are MAGs"
        if problem.hidden_causes
        else "acyclic: the variables form a DAG, with no hidden common cause",
        "Markov: variables depend on each other only through an open path (a d-connection)",
    ]
    if data := problem.oracle.data:
        words += [
            f"skeleton: the variables that are joined are those that the tests join at alpha {data['alpha']:g}",
            "tests: only very clear dependences count as facts (p below alpha / the number of tests)",
        ]
    else:
        words.append(f"{assumption.name}: {assumption.words}")
    if proviso:
        words.append(f"{proviso}: for some edges, only the likeliest separating sets were tried")
    if knowledge:
        words.append(f"knowledge: {knowledge.summary}")
    return tuple(words)


def proviso_of(oracle: Oracle, assumption: Assumption, solver: Solver | None) -> str | None:
    """A set that was not tried could separate an edge, and then no graph would be adjacency-faithful."""
    if solver is None or solver.graph is None or not isinstance(solver.evidence, OnDemand):
        return None
    if not any(solver.evidence.pairs[x] >> y & 1 for x, y in solver.evidence.untried or ()):
        return None
    which = "consistent" if assumption.independences_are_gaps else "adjacency-faithful"
    return f"some {which} {'MAG' if solver.evidence.hidden_causes else 'DAG'} exists"


def way_on(problem: Problem, assumption: Assumption) -> tuple[str, ...]:
    """For an inconsistent oracle."""
    if problem.oracle.data:
        return ("without --assume, data are judged by the DAGs that fit best, and there always are some",)
    if problem.hidden_causes or assumption.name in ("frugal", "p-minimal", "minimal"):
        return ()
    if problem.oracle.size > MAX_TABULATED:
        return (f"--assume frugal will answer for up to {MAX_TABULATED} of these variables: it lets edges cancel",)
    unless = ", unless the knowledge is at fault" if any(map(any, problem.known)) else ""
    return (f"--assume frugal will answer{unless}: it takes the sparsest Markov DAGs, and lets edges cancel",)


def own_graph_notes(solver: Solver) -> tuple[str, ...]:
    """Says so where a case's own graph is not among the consistent ones."""
    evidence = solver.evidence
    graph = evidence.oracle.mag
    if graph is None or (solver.graph is not None and solver.accepts(graph)):
        return ()
    note = f"the case's own graph is not among the consistent {'MAG' if evidence.hidden_causes else 'DAG'}s"
    for arrow in arrows_of([mask & ~pairs for mask, pairs in zip(graph, evidence.pairs, strict=True)]):
        return (f"{note}: it joins two variables that are separated ({evidence.gap_fact(arrow)})",)
    return (note,)
