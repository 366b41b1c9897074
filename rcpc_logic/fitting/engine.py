"""The engine for claims on data."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import Any, TypeVar

from rcpc_logic.fitting import doubts
from rcpc_logic.fitting.certificate import certify
from rcpc_logic.fitting.conditions import DagSearch
from rcpc_logic.fitting.exhaustive import Exhaustive
from rcpc_logic.fitting.filling import filled
from rcpc_logic.fitting.listing import plausible_dags
from rcpc_logic.fitting.local import Local
from rcpc_logic.fitting.marks import Marks
from rcpc_logic.fitting.verdicts import FitVerdicts
from rcpc_logic.judging.engine import Engine, Subject
from rcpc_logic.judging.question import Question
from rcpc_logic.model.claims import Arrows, Claim, ClaimKey
from rcpc_logic.model.classes import MAGS
from rcpc_logic.model.constants import MAX_EXHAUSTIVE
from rcpc_logic.model.equivalence import cpdag
from rcpc_logic.model.errors import InputError, LimitError, shown
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.graphs import adjacent, arrows_of, find_cycles
from rcpc_logic.model.knowledge import Constraint
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Conflict, Explanation, Inconsistent, Report
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.scores.base import Score
from rcpc_logic.stats.scores.choice import score_for
from rcpc_logic.stats.scores.multinomial import MultinomialScore

MAX_COUNTED = 1_000_000
"""DAGs are counted one by one, and so many take about a minute."""
Answer = TypeVar("Answer")


class PlausibleDags(Engine):
    other_gaps = "assumed"

    def __init__(self, question: Question, sample: Sample) -> None:
        if (margin := question.margin) is not None and not (isinstance(margin, Real) and 0 <= margin < math.inf):
            raise InputError(f"found the margin {shown(margin)}, expected a number, 0 or more")
        self.question, self.sample, self.names, self.known = question, sample, sample.names, question.known
        self.hidden_causes, self.data = question.graphs is MAGS, sample.reading
        self._verdicts: FitVerdicts | None = None
        self._exact = Pattern(sample.variables)
        self._fitted: Fit | None = None
        self._judged: dict[ClaimKey, Claim] = {}

    @cached_property
    def score(self) -> Score:
        score = score_for(self.sample)
        return filled(score) if isinstance(score, MultinomialScore) and score.holes.any() else score

    @cached_property
    def margin(self) -> float:
        return self.score.prices.margin if self.question.margin is None else float(self.question.margin)

    @cached_property
    def search(self) -> DagSearch:
        if conflicts := self._conflicts():
            raise Inconsistent(conflicts)
        if self._small():
            return Exhaustive(self.score.set_costs(), self.known)
        return Local(self.score, self.known, self.margin)

    def assumptions(self) -> list[str]:
        return ["frugal: the true DAG is plausible, which is to fit the data nearly as well as the best for its size"]

    def settle(self, subject: Subject) -> None:
        if subject.certificate and self.hidden_causes:
            raise InputError(
                "on data, --hidden-causes proves nothing, so there is no certificate; leave one of them out"
            )

        def findings(verdicts: FitVerdicts) -> tuple[Fit, dict[ClaimKey, Claim], list[Claim]]:
            claims = [*subject.claims, *(self._exact.claims() if subject.patterns else ())]
            claims += (claim for pattern in subject.patterns for claim in self.claims_of(pattern))
            wanted = {claim.key: claim for claim in claims}
            judged = {key: verdicts.claim(claim.kind, claim.arguments(self.names)) for key, claim in wanted.items()}
            ancestors = verdicts.ancestors(self._exact.masks("directed")) if subject.ancestors else ()
            return self._fit(verdicts), judged, sorted(ancestors, key=lambda claim: claim.nodes)

        self.fit = None
        self.fit, self._judged, ancestors = self.settled(findings)
        self.ancestors = tuple(ancestors)

    def forced(self) -> Pattern | None:
        if (fit := self.fit) is None:
            return None
        how = "certified, over all DAGs" if fit.exhaustive else "only supported: not every rival was tried"
        doubted = (f"{doubt.finding}. {doubt.advice}" for doubt in fit.doubts)
        return replace(
            self._exact,
            margins={claim.nodes: claim.margin for claim in fit.trusted if claim.margin is not None},
            notes=(f"at margin {fit.margin:g}, what is drawn is {how}", *doubted),
        )

    def claims_of(self, pattern: Pattern) -> list[Claim]:
        assert self._verdicts is not None
        return [*pattern.claims(), *(Claim("gap", self.names.at(pair)) for pair in self._verdicts.left_out(pattern))]

    def judged(self, claim: Claim) -> Claim:
        return self._judged[claim.key]

    def missed(self, pattern: Pattern, lacking: Sequence[Claim]) -> list[Claim]:
        """No gap is forced, and a triple counts only where the pattern has it unshielded."""
        lacking = [claim for claim in lacking if claim.kind != "gap"]
        unshielded = pattern.settled_triples() if lacking else {}
        counted = (claim for claim in lacking if len(claim.nodes) == 2 or claim.nodes in unshielded)
        return [replace(self.judged(claim), verdict=None) for claim in counted]

    def certificate(self, report: Report) -> dict[str, Any] | None:
        return None if report.timed_out else certify(report, self.question.knowledge, self._verdicts)

    def explain(self, blank: Explanation, brief: bool) -> Explanation:
        return self.settled(lambda verdicts: self._explanation(verdicts, blank, brief))

    def dags(self, classes: bool) -> Iterator[Arrows]:
        if self.hidden_causes:
            raise InputError(
                "on data, MAGs are neither listed nor counted; leave out --hidden-causes for the plausible DAGs"
            )
        if self._conflicts():
            return
        if not self._small():
            raise LimitError(
                f"plausible DAGs are listed only where every DAG can be weighed: up to {MAX_EXHAUSTIVE} columns, "
                "fewer if they are categorical, and over twice as many rows. Choose some with --column, or ask "
                "`verify` for the best DAG"
            )
        assert isinstance(self.search, Exhaustive)
        seen = set()
        for dag in plausible_dags(self.search, self.margin):
            if not classes:
                yield self.names.arrows(dag)
            elif (pattern := cpdag(dag)) not in seen:
                seen.add(pattern)
                yield self.names.arrows(pattern)

    def count(self, classes: bool) -> int:
        count = 0
        for count, _ in enumerate(self.dags(classes), 1):
            if count > MAX_COUNTED:
                raise LimitError(f"there are over {MAX_COUNTED:,}, the limit for counting on data; lower --margin")
        return count

    def settled(self, question: Callable[[FitVerdicts], Answer]) -> Answer:
        """The answer. If a better DAG turns up on the way, what was said is void, and it is asked again."""
        while True:
            if self._verdicts is None or self._verdicts.best is not self.search.best:
                judging = Marks if self.hidden_causes else FitVerdicts
                verdicts = judging(self.search, self.score, self.sample, self.known, self.margin)
                self._exact, self._verdicts, self._fitted = verdicts.pattern(), verdicts, None
                continue
            answer = question(self._verdicts)
            if self._verdicts.best is self.search.best:
                return answer

    def _small(self) -> bool:
        return self.score.size <= MAX_EXHAUSTIVE and self.score.has_every_set()

    def _conflicts(self) -> list[Conflict]:
        required, forbidden = self.known
        both = map(self.names.at, arrows_of([a & b for a, b in zip(required, forbidden, strict=True)]))
        clashes = [(Constraint("required", arrow), Constraint("forbidden", arrow)) for arrow in both]
        cycles = [
            tuple(Constraint("required", arrow) for arrow in zip(cycle, (*cycle[1:], cycle[0]), strict=True))
            for cycle in map(self.names.at, find_cycles(required))
        ]
        return [Conflict((), constraints) for constraints in (*clashes, *cycles)]

    def _fit(self, verdicts: FitVerdicts) -> Fit:
        if self._fitted is None:
            marks = (claim for claim in self._exact.claims() if claim.kind in ("arrow", "arrowhead", "tail"))
            trusted = [verdicts.claim(mark.kind, self.names.numbers(mark.nodes)) for mark in marks]
            trusted.sort(key=lambda claim: -(claim.margin or 0))
            self._fitted = Fit(
                self.margin,
                verdicts.proven,
                self.score.costing,
                verdicts.arrows(verdicts.best),
                round(self.search.cost, 4),
                tuple(trusted),
                doubts.doubts(verdicts),
                hidden_causes=self.hidden_causes,
            )
        return self._fitted

    def _explanation(self, verdicts: FitVerdicts, blank: Explanation, brief: bool) -> Explanation:
        kind, nodes = blank.kind, blank.claim.arguments(self.names)
        claim = verdicts.claim(kind, nodes)
        failing = verdicts.failing(kind, nodes)
        holding = verdicts.holding(kind, nodes, verdicts.margin if brief else math.inf)
        witness, example = (None if f.excess is None else verdicts.arrows(verdicts.dag(f)) for f in (failing, holding))
        orientations: list[Arrows] = []
        if kind == "edge" and verdicts.plausible(holding):
            each_way = [verdicts.holding("arrow", arrow, verdicts.margin) for arrow in (nodes, nodes[::-1])]
            if all(map(verdicts.plausible, each_way)):
                orientations = [verdicts.arrows(verdicts.dag(found)) for found in each_way]
        apart = kind in ("arrow", "edge", "gap") and not adjacent(verdicts.best, *nodes)
        return replace(
            blank,
            claim=replace(claim, witness=None, example=None, margin=failing.excess),
            verdict=claim.verdict or "undecided",
            facts=doubts.separation(self.sample, verdicts.best, *nodes) if apart else (),
            witness=witness if verdicts.plausible(failing) or claim.verdict != "unsupported" else None,
            example=example,
            orientations=tuple(orientations),
            fit=replace(self._fit(verdicts), example_excess=holding.excess),
        )
