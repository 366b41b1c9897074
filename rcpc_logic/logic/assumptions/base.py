"""What an assumption is."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.solve.evidence import Evidence, Listed
from rcpc_logic.logic.solve.formula import Formula, Lemma
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.logic.solve.solver import Loop, Solver
from rcpc_logic.model.classes import DAGS, GraphClass
from rcpc_logic.model.errors import InputError, LimitError
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Dag, complete_graph
from rcpc_logic.model.kinds import Clause
from rcpc_logic.oracles.base import MAX_TABULATED


class Assumption:
    """What a consistent graph must satisfy, besides being Markov and agreeing with the knowledge.

    A subclass needs `name`, `words` and `refute`. Each other default is right for any assumption, and may be slow.
    """

    name: str
    words: str
    max_variables: ClassVar[int] = MAX_TABULATED
    classes: ClassVar[tuple[GraphClass, ...]] = (DAGS,)
    """The classes of graphs for which it is defined."""

    independences_are_gaps = False
    """Whether two variables that some set separates are never adjacent."""
    arrows_only_help = False
    """Whether a consistent DAG stays so with any further arrow that closes no cycle and bridges no gap."""
    same_for_equivalent_dags = False
    """Whether equivalent DAGs that agree with the knowledge are consistent together."""
    fact_by_fact = False
    """Whether each fact alone accepts a graph or not. Then a subset of the facts leaves more graphs, never fewer."""
    takes_axioms = False
    """Whether `implied` says all that it asks, so that it can be held to independences that the axioms derive."""
    known_to_checker = False
    """Whether the checker can derive its lemmas."""

    @property
    def parts(self) -> tuple[Assumption, ...]:
        return (self,)

    def check_input(self, question: Question) -> None:
        """Refuse what this assumption does not support, before any work."""
        oracle = question.oracle
        if oracle.data is not None:
            raise InputError(
                f"on data, {self.name!r} cannot be assumed: a test that does not reject proves no independence. "
                "Use the default, frugal, or adjacency-faithful"
            )
        if question.graphs not in self.classes:
            raise InputError(f"{self.name!r} is for DAGs; with hidden causes, assume adjacency-faithful or faithful")
        if oracle.size > self.max_variables:
            raise LimitError(
                f"assuming {self.name!r}, the limit is {self.max_variables} variables, not {oracle.size}. Use the "
                "default, adjacency-faithful, or leave out variables"
            )

    def evidence(self, question: Question) -> Evidence:
        return Listed.of(question, pairs=complete_graph(question.oracle.size), table=question.oracle.table)

    def prepare(self, loop: Loop) -> None:
        """Add the lemmas that are known before the first proposal."""

    def refute(self, loop: Loop, proposal: Proposal) -> bool:
        """Whether this Markov graph breaks the assumption. If so, add to `loop.formula` a lemma that it breaks."""
        return False

    def implied(self, formula: Formula, statement: Statement) -> Iterable[Lemma]:
        """What it asks of a graph, if this statement is an independence."""
        return ()

    def for_conflicts(self) -> Assumption:
        """One that is consistent with just the same inputs, and if there is such, one that goes fact by fact."""
        return self

    def remarks(self, solver: Solver) -> tuple[str, ...]:
        """What an explanation relies on besides its facts, knowledge and rivals."""
        return ()

    def certificate_keys(self, solver: Solver) -> dict[str, Any]:
        if self.known_to_checker:
            return {}
        raise InputError(f"the checker does not know the assumption {self.name!r}, so there is no certificate for it")

    def obligations(self, solver: Solver, graph: Dag) -> list[Clause]:
        """Consequences of the lemmas that a checker needs, in order to see that this graph is consistent."""
        return []
