"""Pearl's minimality."""

from __future__ import annotations

from functools import partial

from rcpc_logic.logic.assumptions.rivals import ByRivals, thinned
from rcpc_logic.logic.solve.cuts import not_this_walk, reached_rows
from rcpc_logic.logic.solve.formula import Formula, Meaning
from rcpc_logic.logic.solve.proposer import Check, Proposal
from rcpc_logic.logic.solve.solver import Loop, Solver
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.graphs import Dag, arrows_of, gaps_of, skeleton_of, sort_vertices
from rcpc_logic.model.kinds import Clause
from rcpc_logic.oracles.table import FactTable, all_rows


class PMinimal(ByRivals):
    """Its lemmas use an atom for "the DAG d-separates this statement".

    Beside other assumptions, whose lemmas a rival need not obey, it looks for rivals in a loop of their own.
    """

    name = "p-minimal"
    words = "no Markov DAG has all of its d-separations and more"
    max_variables = 8  # each class that has no rival needs a search of its own
    same_for_equivalent_dags = True

    def __init__(self, rivals: Loop | None = None) -> None:
        self._rivals = rivals

    def refute(self, loop: Loop, proposal: Proposal) -> bool:
        if _refute_open(loop.formula, proposal):
            return True
        assert loop.listed is not None
        search = self._rivals or loop
        checks: list[Check] = [*search.markov_checks, partial(_refute_open, search.formula)]
        rival: Dag = proposal.graph
        better: Dag | None = rival
        while better is not None:
            rival = thinned(loop.listed.table, better, loop.evidence.known.required, loop.evidence.beyond_arrows)
            # A DAG with all of the rival's d-separations has more just when it lacks one of its edges.
            denials = ([-atom for atom in search.formula.edge(*arrow)] for arrow in arrows_of(rival))
            kept = _separations(search.formula, rival)
            better = next(filter(None, (search.find([*kept, *denial], checks) for denial in denials)), None)
        self._prefer(loop, rival)
        return rival != proposal.graph

    def obligations(self, solver: Solver, graph: Dag) -> list[Clause]:
        lost = tuple([-atom for atom in _separations(solver.formula, graph)])
        return [lost + solver.formula.edge(*arrow) for arrow in arrows_of(graph)]

    def _prefer(self, loop: Loop, rival: Dag) -> None:
        """A DAG with an edge that the rival lacks needs a d-separation that the rival lacks."""
        formula, rows = loop.formula, all_rows(len(rival))[0]
        reached = reached_rows(rows, rival, sort_vertices(rival)[0])
        others = tuple(
            _separated(formula, x, y, given)
            for y, (opened, dependent) in enumerate(zip(reached, _dependent(loop), strict=True))
            for x, given in map(rows.questions.__getitem__, members(opened & ~dependent))
            if x < y
        )
        for gap in gaps_of(skeleton_of(rival)):
            for atom in formula.edge(*gap):
                formula.add("dominated", (-atom, *others), rival=rival)


def _dependent(loop: Loop) -> list[int]:
    """By the rows of a full table, which a table of partial facts has only some of."""
    return FactTable.full(loop.evidence.oracle.answers).dependent


def _separated(formula: Formula, x: int, y: int, given: int) -> int:
    return formula.define(Meaning("separated", (min(x, y), max(x, y), *members(given))))


def _separations(formula: Formula, dag: Dag) -> list[int]:
    """Atoms for d-separations of the DAG from which all its others follow."""
    order = sort_vertices(dag)[0]
    return [
        _separated(formula, vertex, earlier, dag[vertex])
        for place, vertex in enumerate(order)
        for earlier in order[:place]
        if not dag[vertex] >> earlier & 1
    ]


def _refute_open(formula: Formula, proposal: Proposal) -> bool:
    """Add a lemma for each statement that the model calls separated and its DAG does not separate."""
    rows = all_rows(formula.size)[0]
    reached = reached_rows(rows, proposal.graph, proposal.order)
    refuted = False
    for meaning, atom in formula.defined.items():
        if meaning.kind == "separated" and proposal.says(atom):
            x, y, *given = meaning.nodes
            if reached[y] >> rows.position[x, mask_of(given)] & 1:
                formula.add("open", (-atom, *not_this_walk(formula, proposal.graph, (x, y, mask_of(given)))))
                refuted = True
    return refuted
