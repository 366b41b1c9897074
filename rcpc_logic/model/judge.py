"""What the Python functions ask of whatever gives verdicts: the solver on facts, or the fitting of DAGs to data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Protocol

from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Explanation, Report


class Judge(Protocol):
    """Holds one oracle, its knowledge and its assumptions. It works only when asked, and keeps what it has learnt.

    The caller sets the time limit, with `clock.limited`.
    """

    def exact(self) -> Pattern:
        """All that is forced; at the time limit, what is settled so far. May raise Inconsistent or OutOfTime."""

    def reports(
        self, patterns: Sequence[Pattern], *, certificate: bool = False, ancestors: bool = False
    ) -> list[Report]:
        """A report on each pattern. At the time limit, claims are undecided and nothing is raised."""

    def explain(self, claim: Claim, *, brief: bool = False) -> Explanation:
        """At the time limit, undecided. `brief` bounds the work, for a caller that explains many claims."""

    def dags(self, classes: bool) -> Iterator[Arrows]:
        """The consistent graphs. In a class of DAGs, two opposite arrows are an undirected edge."""

    def count(self, classes: bool) -> int: ...

    def proviso(self) -> str | None:
        """What the answers given so far take for granted, beyond the assumptions, in words."""
