"""What the assumptions share that prefer one Markov DAG, a rival, to another."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.assumptions.markov import Markov
from rcpc_logic.logic.solve.cuts import reached_rows
from rcpc_logic.logic.solve.formula import Formula, Meaning
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.graphs import Dag, arrows_of, minus, sort_vertices
from rcpc_logic.model.knowledge import KnownClaim
from rcpc_logic.oracles.arrays import DEPENDENT, INDEPENDENT, UNKNOWN
from rcpc_logic.oracles.table import FactTable

_LETTERS = {INDEPENDENT: "0", DEPENDENT: "1", UNKNOWN: "?"}


class ByRivals(Assumption):
    def for_conflicts(self) -> Assumption:
        """Among the Markov DAGs some have no rival, so if none is consistent, none is Markov."""
        return Markov()

    def certificate_keys(self, solver: Solver) -> dict[str, Any]:
        """A rival is Markov only if no other dependence is known, so the certificate has the whole table."""
        answers = solver.evidence.oracle.answers
        size = len(answers)
        sets = np.array([mask_of(given) for length in range(size) for given in combinations(range(size), length)])
        rows = (answers[x, sets[sets & (1 << x | 1 << y) == 0], y] for x, y in combinations(range(size), 2))
        return {"table": "".join(_LETTERS[answer] for row in rows for answer in row.tolist())}


def is_markov(table: FactTable, dag: Sequence[int], order: Sequence[int]) -> bool:
    reached = reached_rows(table.rows, dag, order)
    return all(rows & found == rows for rows, found in zip(table.dependent, reached, strict=True))


def thinned(table: FactTable, dag: Sequence[int], required: Sequence[int], claims: Sequence[KnownClaim]) -> Dag:
    """A minimal Markov subgraph that keeps the knowledge. An arrow more never closes a walk, so one pass will do."""
    order, kept = sort_vertices(dag)[0], list(dag)
    for tail, head in arrows_of(minus(dag, required)):
        kept[head] ^= 1 << tail
        if not (all(claim.agrees_with(tuple(kept)) for claim in claims) and is_markov(table, kept, order)):
            kept[head] ^= 1 << tail
    return tuple(kept)


def at_least(formula: Formula, edges: int) -> tuple[int, ...]:
    """An atom that lemmas make true when the DAG has so many edges, or no atom if it cannot. Sinz's counter."""
    pairs = [(x, y) for x, y, _ in formula.pairs]
    if not 0 < edges <= len(pairs):
        return ()

    def among(count: int) -> dict[int, int]:
        """By the place of a pair: the atom for so many edges up to there."""
        return {at: formula.define(Meaning("edges", pairs[at], count)) for at in range(count - 1, len(pairs))}

    counted = sum(Meaning("edges", pairs[-1], count) in formula.defined for count in range(1, edges + 1))
    atoms = among(counted) if counted else {}
    for count in range(counted + 1, edges + 1):
        fewer, atoms = atoms, among(count)
        for place, atom in atoms.items():
            one_fewer = (-fewer[place - 1],) if fewer else ()
            for arrow in formula.edge(*pairs[place]):
                formula.add("count", (*one_fewer, -arrow, atom))
            if place >= count:
                formula.add("count", (-atoms[place - 1], atom))
    return (atoms[len(pairs) - 1],)
