"""A solver in which each of some dependences can be switched off, for finding out which a goal needs."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rcpc_logic.logic.solve.evidence import Listed
from rcpc_logic.logic.solve.formula import Formula, Lemma
from rcpc_logic.logic.solve.parents import add_lemma
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.logic.solve.solver import Loop, Restriction
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.kinds import Clause

Goal = Callable[[Formula], list[Clause]]

_PROPOSALS_A_QUESTION = 400  # so that one hard question leaves some effort for the others


@dataclass
class Effort:
    """How many graphs may still be proposed. Counting those, not seconds, keeps results the same on any machine."""

    left: float
    gave_up: bool = False


class _GaveUp(Exception):
    pass


class Switchboard:
    """The evidence's independences and knowledge always hold. Each of its dependences has a switch."""

    def __init__(self, evidence: Listed, assumption: Restriction, effort: Effort) -> None:
        self._effort, self._allowed = effort, math.inf
        self._loop = loop = Loop(evidence, assumption)
        loop.checks.insert(0, self._spend)
        self.formula = formula = loop.formula
        assumption.prepare(loop)
        formula.switches = {statement: formula.new_atom() for statement in evidence.table.known(False)}
        for x, y, given in formula.switches:
            for vertex, other in ((x, y), (y, x)):
                if not given & ~formula.neighbours[vertex]:
                    formula.watched_before(vertex, other)
                    add_lemma(formula, vertex, other, given)

    def used(self, dependences: Sequence[Statement], goal: Goal) -> list[Statement] | None:
        """Those of these dependences that a proof of the goal uses, or None if they do not force it."""
        if self._effort.left < 0:
            self._effort.gave_up = True
            return None
        listed, switches = self._loop.listed, self.formula.switches
        assert listed is not None
        listed.dependent = [0] * self.formula.size
        for x, y, given in dependences:
            listed.dependent[y] |= 1 << listed.table.rows.position[x, given]
        core: set[int] = set()
        self._allowed = min(_PROPOSALS_A_QUESTION, self._effort.left) if self._effort.left < math.inf else math.inf
        try:
            for clause in goal(self.formula):
                if self._loop.find([*(-literal for literal in clause), *map(switches.__getitem__, dependences)]):
                    return None
                core.update(self.formula.sat.get_core() or ())
        except _GaveUp:
            return None
        return [statement for statement in dependences if switches[statement] in core]

    def lemmas(self) -> list[Lemma]:
        """With every switch on."""
        off = {-switch for switch in self.formula.switches.values()}
        return [lemma._replace(clause=tuple(n for n in lemma.clause if n not in off)) for lemma in self.formula.lemmas]

    def _spend(self, proposal: Proposal) -> bool:
        self._allowed -= 1
        self._effort.left -= 1
        if self._allowed < 0:
            self._effort.gave_up = True
            raise _GaveUp
        return False
