"""What an engine does: it finds a witness against a claim, or says how sure it is that there is none."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rcpc_logic.judging.question import Question
from rcpc_logic.model.claims import Arrows, Claim, Verdict
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Explanation, Report


class Subject(NamedTuple):
    """What a report is about: some patterns, further `claims`, and whether it has `ancestors` and a `certificate`."""

    patterns: Sequence[Pattern] = ()
    claims: Sequence[Claim] = ()
    ancestors: bool = False
    certificate: bool = False


class Engine:
    """The solver on facts, or the fitting of DAGs to data. It works only when asked, and keeps what it has learnt.

    `settle` does all the searching for a report. The methods from `forced` to `certificate` then only read what was
    settled, which after a time limit may be a part or nothing.
    """

    question: Question
    other_gaps: Verdict
    """The verdict on each gap that `claims_of` leaves out."""
    data: Mapping[str, Any] | None = None
    """What a result records of a table."""
    notes: tuple[str, ...] = ()
    ancestors: tuple[Claim, ...] | None = None
    fit: Fit | None = None

    def settle(self, subject: Subject) -> None:
        """May raise Inconsistent or OutOfTime."""
        raise NotImplementedError

    def is_consistent(self) -> bool:
        return next(self.dags(False), None) is not None

    def certifies(self, pattern: Pattern) -> bool:
        """A short cut, which leaves out what the pattern missed. Where it is False, only a report says why."""
        return False

    def forced(self) -> Pattern | None:
        """What is known to hold in every consistent graph. None until one such graph has been found."""
        raise NotImplementedError

    def claims_of(self, pattern: Pattern) -> list[Claim]:
        """Its claims, with those of its gaps that need a verdict of their own."""
        raise NotImplementedError

    def judged(self, claim: Claim) -> Claim:
        """The claim with its verdict and witness."""
        raise NotImplementedError

    def missed(self, pattern: Pattern, lacking: Sequence[Claim]) -> list[Claim]:
        """Of the claims of `forced` that the pattern is `lacking`, those that are not merely assumed."""
        raise NotImplementedError

    def unexplained(self, pattern: Pattern) -> tuple[Fact, ...]:
        """Where no graph is consistent: the dependences that the pattern does not account for."""
        return ()

    def assumptions(self) -> list[str]:
        """In words, besides the class of graphs and the knowledge."""
        raise NotImplementedError

    def proviso(self) -> str | None:
        """What the answers so far take for granted, beyond the assumptions, in words."""
        return None

    def certificate(self, report: Report) -> dict[str, Any] | None:
        raise NotImplementedError

    def explain(self, blank: Explanation, brief: bool) -> Explanation:
        """Fill in the verdict and its reasons. May raise Inconsistent or OutOfTime."""
        raise NotImplementedError

    def deciding_tests(self, claim: Claim) -> tuple[Fact, ...]:
        """Where no graph is consistent: the test on which the claim's edge rests, if it rests on one."""
        return ()

    def example(self, holding: Sequence[Claim], failing: Sequence[Claim]) -> Arrows | None:
        """After `settle`: a consistent graph in which some claims all hold and others all fail, if there is one.

        Each must be a single atom, as an arrow, an ancestor and an adjustment set are.
        """
        raise NotImplementedError

    def dags(self, classes: bool) -> Iterator[Arrows]:
        """The consistent graphs. In a class of DAGs, two opposite arrows are an undirected edge."""
        raise NotImplementedError

    def count(self, classes: bool) -> int:
        raise NotImplementedError
