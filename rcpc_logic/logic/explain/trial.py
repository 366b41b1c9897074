"""A solver in which each of some dependences can be switched off, for finding out which a goal needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rcpc_logic.logic.solve.cuts import ListedFacts
from rcpc_logic.logic.solve.evidence import Evidence
from rcpc_logic.logic.solve.formula import Clause, Formula
from rcpc_logic.logic.solve.parents import add_lemma
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.oracles.table import FactTable

Goal = Callable[[Formula], list[Clause]]

_PROPOSALS_A_QUESTION = 400


@dataclass
class Effort:
    """How many DAGs may still be proposed. Counting those, not seconds, keeps results the same on any machine."""

    left: float
    gave_up: bool = False


class _GaveUp(Exception):
    pass


class Trial(Solver):
    """`evidence` has the independences and the knowledge, which always hold."""

    def __init__(self, evidence: Evidence, dependences: Sequence[Statement], effort: Effort | None) -> None:
        self._effort, self._allowed = effort, float("inf")
        super().__init__(evidence)
        self.local = None
        formula = self.formula
        formula.switches = {statement: formula.new_atom() for statement in dependences}
        independences = evidence.table.known(True) if evidence.table else {}
        table = FactTable.of(evidence.size, independences | dict.fromkeys(dependences, False))
        self.listed = self._listed = ListedFacts(table, formula, evidence.faithful)
        for x, y, given in dependences:
            for vertex, other in ((x, y), (y, x)):
                if not given & ~formula.neighbours[vertex]:
                    formula.watched_before(vertex, other)
                    add_lemma(formula, vertex, other, given)

    def used(self, dependences: Sequence[Statement], goal: Goal) -> list[Statement] | None:
        """Those of these dependences that a proof of the goal uses, or None if they do not force it."""
        listed, switches = self._listed, self.formula.switches
        listed.dependent = [0] * self.formula.size
        for x, y, given in map(ordered, dependences):
            listed.dependent[y] |= 1 << listed.table.rows.position[x, given]
        core: set[int] = set()
        if self._effort:
            self._allowed = min(_PROPOSALS_A_QUESTION, self._effort.left)
        try:
            for clause in goal(self.formula):
                if self.find([*(-literal for literal in clause), *map(switches.__getitem__, dependences)]):
                    return None
                core.update(self.formula.sat.get_core() or ())
        except _GaveUp:
            return None
        return [statement for statement in dependences if switches[statement] in core]

    def _read(self, model: Sequence[int], assumptions: Sequence[int]) -> list[int]:
        if self._effort:
            self._allowed -= 1
            self._effort.left -= 1
            if self._allowed < 0:
                self._effort.gave_up = True
                raise _GaveUp
        return super()._read(model, assumptions)
