"""The judge of claims on data."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import TypeVar

from rcpc_logic.fitting import doubts
from rcpc_logic.fitting.certificate import certify
from rcpc_logic.fitting.demands import Search
from rcpc_logic.fitting.exhaustive import MAX_VARIABLES, Exhaustive
from rcpc_logic.fitting.filling import filled
from rcpc_logic.fitting.listing import plausible_dags
from rcpc_logic.fitting.local import Local
from rcpc_logic.fitting.marks import Marks
from rcpc_logic.fitting.verdicts import Verdicts
from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.equivalence import cpdag
from rcpc_logic.model.errors import InputError, LimitError, OutOfTime, shown
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.graphs import adjacent, arrows_of, find_cycles
from rcpc_logic.model.kinds import KINDS
from rcpc_logic.model.knowledge import Constraint, Knowledge
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Conflict, Explanation, Inconsistent, Report
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.scores.base import Score
from rcpc_logic.stats.scores.choice import score_for
from rcpc_logic.stats.scores.multinomial import MultinomialScore

MAX_COUNTED = 1_000_000
"""DAGs are counted one by one, and so many take about a minute."""
_HIDDEN_CAUSES = "acyclic: the variables and any hidden common causes form a DAG, and the rows were not selected"
Answer = TypeVar("Answer")


class PlausibleDags:
    def __init__(self, sample: Sample, knowledge: Knowledge | None, margin: float | None, hidden_causes: bool) -> None:
        if margin is not None and not (isinstance(margin, Real) and 0 <= margin < math.inf):
            raise InputError(f"found the margin {shown(margin)}, expected a number, 0 or more")
        self.sample, self.names, self._margin = sample, sample.names, margin
        self.knowledge, self.hidden_causes = knowledge or Knowledge(), hidden_causes
        self.known = self.knowledge.known_arrows(self.names)
        self._verdicts: Verdicts | None = None
        self._exact = Pattern(sample.variables)
        self._fitted: Fit | None = None

    @cached_property
    def score(self) -> Score:
        score = score_for(self.sample)
        return filled(score) if isinstance(score, MultinomialScore) and score.holes.any() else score

    @cached_property
    def margin(self) -> float:
        return self.score.prices.margin if self._margin is None else float(self._margin)

    @cached_property
    def search(self) -> Search:
        if conflicts := self._conflicts():
            raise Inconsistent(conflicts)
        if self._small():
            return Exhaustive(self.score.set_costs(), self.known)
        return Local(self.score, self.known, self.margin)

    @cached_property
    def assumptions(self) -> tuple[str, ...]:
        counts = len(self.knowledge.required), len(self.knowledge.forbidden), len(self.knowledge.tiers)
        return (
            _HIDDEN_CAUSES if self.hidden_causes else "acyclic: the variables form a DAG, with no hidden common cause",
            "frugal: the true DAG is plausible, which is to fit the data nearly as well as the best for its size",
            *(["knowledge: {} required, {} forbidden, {} tiers".format(*counts)] if self.knowledge else []),
        )

    def proviso(self) -> str | None:
        return None

    def exact(self) -> Pattern:
        fit = self.settled(self._fit)
        how = "certified, over all DAGs" if fit.exhaustive else "only supported: not every rival was tried"
        searched = f"at margin {fit.margin:g}, what is drawn is {how}"
        return replace(
            self._exact,
            margins={claim.nodes: claim.margin for claim in fit.trusted if claim.margin is not None},
            assumptions=self.assumptions,
            notes=(searched, *self.sample.notes, *(f"{doubt.finding}. {doubt.advice}" for doubt in fit.doubts)),
            data=self.sample.data,
        )

    def reports(
        self, patterns: Sequence[Pattern], *, certificate: bool = False, ancestors: bool = False
    ) -> list[Report]:
        if self.hidden_causes:
            if certificate:
                raise InputError(
                    "on data, --hidden-causes proves nothing, so there is no certificate; leave one of them out"
                )
            patterns = [replace(pattern, hidden_causes=True) for pattern in patterns]
        blanks = [
            Report(
                pattern,
                "undecided",
                self.assumptions,
                faults=pattern.faults,
                notes=tuple(dict.fromkeys((*self.sample.notes, *pattern.notes))),
                data=self.sample.data,
            )
            for pattern in patterns
        ]
        try:
            return self.settled(lambda verdicts: [self._report(verdicts, b, certificate, ancestors) for b in blanks])
        except Inconsistent as error:
            reports = [replace(blank, status="inconsistent", conflicts=error.conflicts) for blank in blanks]
            return (
                [replace(r, certificate=certify(r, self.knowledge, None)) for r in reports] if certificate else reports
            )
        except OutOfTime:
            return list(map(_undecided, blanks))

    def explain(self, claim: Claim, *, brief: bool = False) -> Explanation:
        if KINDS[claim.kind].needs_hidden_causes and not self.hidden_causes:
            raise InputError(f'"{claim}" is a claim about hidden causes; give --hidden-causes, or ask about an arrow')
        blank = Explanation(
            claim, "undecided", self.sample.variables, self.assumptions, hidden_causes=self.hidden_causes
        )
        blank = replace(blank, notes=self.sample.notes, data=self.sample.data)
        try:
            return self.settled(lambda verdicts: self._explanation(verdicts, blank, brief))
        except Inconsistent as error:
            return replace(blank, verdict="inconsistent", conflicts=error.conflicts)
        except OutOfTime:
            return blank

    def dags(self, classes: bool) -> Iterator[Arrows]:
        if self.hidden_causes:
            raise InputError(
                "on data, MAGs are neither listed nor counted; leave out --hidden-causes for the plausible DAGs"
            )
        if self._conflicts():
            return
        if not self._small():
            raise LimitError(
                f"plausible DAGs are listed only where every DAG can be weighed: up to {MAX_VARIABLES} columns, "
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

    def settled(self, question: Callable[[Verdicts], Answer]) -> Answer:
        """The answer. If a better DAG turns up on the way, what was said is void, and it is asked again."""
        while True:
            if self._verdicts is None or self._verdicts.best is not self.search.best:
                judging = Marks if self.hidden_causes else Verdicts
                verdicts = judging(self.search, self.score, self.sample, self.known, self.margin)
                self._exact, self._verdicts, self._fitted = verdicts.pattern(), verdicts, None
                continue
            answer = question(self._verdicts)
            if self._verdicts.best is self.search.best:
                return answer

    def _small(self) -> bool:
        return self.score.size <= MAX_VARIABLES and self.score.has_every_set()

    def _conflicts(self) -> list[Conflict]:
        required, forbidden = self.known
        both = map(self.names.at, arrows_of([a & b for a, b in zip(required, forbidden, strict=True)]))
        clashes = [(Constraint("required", arrow), Constraint("forbidden", arrow)) for arrow in both]
        cycles = [
            tuple(Constraint("required", arrow) for arrow in zip(cycle, (*cycle[1:], cycle[0]), strict=True))
            for cycle in map(self.names.at, find_cycles(required))
        ]
        return [Conflict((), constraints) for constraints in (*clashes, *cycles)]

    def _fit(self, verdicts: Verdicts) -> Fit:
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

    def _report(self, verdicts: Verdicts, blank: Report, certificate: bool, ancestors: bool) -> Report:
        pattern, numbers = blank.pattern, self.names.numbers
        claims = [verdicts.claim(claim.kind, numbers(claim.nodes)) for claim in pattern.claims()]
        gaps = [
            claim for pair in verdicts.left_out(pattern) if (claim := verdicts.claim("gap", pair)).verdict != "assumed"
        ]
        lacking = [verdicts.claim(claim.kind, numbers(claim.nodes)) for claim in self._missed(pattern)]
        report = replace(
            blank,
            claims=(*claims, *gaps),
            gaps={"assumed": pattern.count_gaps() - len(gaps)},
            missed=tuple(replace(claim, verdict=None) for claim in lacking),
            complete=not lacking,
            fit=self._fit(verdicts),
        )
        report = replace(report, status="unsound" if report.faults or report.refuted else "sound")
        if ancestors:
            forced = verdicts.ancestors(self._exact.masks("directed"))
            report = replace(report, ancestors=tuple(sorted(forced, key=lambda claim: claim.nodes)))
        return replace(report, certificate=certify(report, self.knowledge, verdicts)) if certificate else report

    def _missed(self, pattern: Pattern) -> list[Claim]:
        """No gap is forced, and a triple counts only where the pattern has it unshielded."""
        lacking = [claim for claim in pattern.lacks(self._exact) if claim.kind != "gap"]
        unshielded = pattern.settled_triples() if lacking else {}
        return [claim for claim in lacking if len(claim.nodes) == 2 or claim.nodes in unshielded]

    def _explanation(self, verdicts: Verdicts, blank: Explanation, brief: bool) -> Explanation:
        kind, nodes = blank.kind, self.names.numbers(blank.nodes)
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


def _undecided(blank: Report) -> Report:
    return replace(
        blank,
        status="unsound" if blank.faults else "undecided",
        claims=tuple(replace(claim, verdict="undecided") for claim in blank.pattern.claims()),
        gaps={"undecided": blank.pattern.count_gaps()},
        timed_out=True,
    )
