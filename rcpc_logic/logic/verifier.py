"""The solver as a judge."""

from functools import cached_property

from rcpc_logic.logic import verdicts
from rcpc_logic.logic.count.counting import count
from rcpc_logic.logic.count.listing import Space
from rcpc_logic.logic.explain.explainer import Explainer
from rcpc_logic.logic.solve.evidence import assumptions, gather
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.equivalence import cpdag
from rcpc_logic.model.errors import InputError, OutOfTime
from rcpc_logic.model.results import Explanation


class Verifier:
    def __init__(self, oracle, knowledge, assume, hidden_causes):
        if hidden_causes or oracle.hidden:
            raise InputError("hidden causes are not supported")
        self.oracle = oracle
        self._inputs = oracle, knowledge, assume or "adjacency-faithful"

    def exact(self):
        return verdicts.exact(*self._inputs, None)

    def reports(self, patterns, *, certificate=False, ancestors=False):
        return verdicts.verify(self.oracle, patterns, *self._inputs[1:], None, certificate)

    def explain(self, claim, *, brief=False):
        try:
            return self._explainer.explain(claim, 20_000 // self.oracle.size if brief else 2500)
        except OutOfTime:
            return Explanation(claim, "undecided", self.oracle.variables, assumptions(*self._inputs))

    def dags(self, classes):
        if (space := self._space) is None:
            return iter(())
        found = map(cpdag, space.classes(space.everything)) if classes else space.dags()
        return map(self.oracle.names.arrows, found)

    def count(self, classes):
        return 0 if self._space is None else count(self._space, classes)

    def proviso(self):
        return None

    @cached_property
    def _explainer(self):
        return Explainer(*self._inputs)

    @cached_property
    def _space(self):
        solver = Solver(gather(*self._inputs))
        return None if solver.dag is None else Space(solver, solver.dag)
