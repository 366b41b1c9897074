"""The engine for claims on data."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from numbers import Real
from typing import Any, TypeVar

from rcpc_logic.fitting import doubts
from rcpc_logic.fitting.adjusting import EffectWitnesses
from rcpc_logic.fitting.certificate import certify
from rcpc_logic.fitting.conditions import DagSearch, known_clauses
from rcpc_logic.fitting.constrained import Constrained
from rcpc_logic.fitting.exhaustive import Exhaustive
from rcpc_logic.fitting.filling import filled
from rcpc_logic.fitting.listing import plausible_dags
from rcpc_logic.fitting.local import Local
from rcpc_logic.fitting.marks import Marks, allowing_confounding
from rcpc_logic.fitting.plausible import Plausible
from rcpc_logic.fitting.verdicts import FitVerdicts
from rcpc_logic.judging.engine import Engine, Subject
from rcpc_logic.judging.question import Question
from rcpc_logic.model.claims import Arrows, Claim, ClaimKey
from rcpc_logic.model.classes import MAGS
from rcpc_logic.model.constants import MAX_EXHAUSTIVE
from rcpc_logic.model.equivalence import cpdag
from rcpc_logic.model.errors import InputError, LimitError, shown
from rcpc_logic.model.fit import Fit, FurtherCost
from rcpc_logic.model.graphs import adjacent, arrows_of, find_cycles
from rcpc_logic.model.knowledge import Constraint
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Conflict, Explanation, Inconsistent, Report
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.scores.base import Score
from rcpc_logic.stats.scores.choice import Table, scores_for
from rcpc_logic.stats.scores.multinomial import MultinomialModel

MAX_COUNTED = 1_000_000
"""DAGs are counted one by one, and so many take about a minute."""
_SMALL = f"up to {MAX_EXHAUSTIVE} columns, fewer if they are categorical, and over twice as many rows"
Answer = TypeVar("Answer")


class PlausibleDags(Engine):
    other_gaps = "assumed"

    def __init__(self, question: Question, sample: Sample, impossible: Report | None = None) -> None:
        """`impossible` is the solver's report, if no DAG agrees with what the knowledge says beyond arrows."""
        if (margin := question.margin) is not None and not (isinstance(margin, Real) and 0 <= margin < math.inf):
            raise InputError(f"found the margin {shown(margin)}, expected a number, 0 or more")
        self.question, self.sample, self.names = question, sample, sample.names
        self.hidden_causes, self.data = question.graphs is MAGS, sample.reading
        self.known = allowing_confounding(question) if self.hidden_causes else question.known
        self.clauses = [] if self.hidden_causes else known_clauses(question.known_claims, sample.size)
        self._impossible = impossible
        self._verdicts: FitVerdicts | None = None
        self._exact = Pattern(sample.variables)
        self._witnesses: EffectWitnesses | None = None
        self._fitted: Fit | None = None
        self._judged: dict[ClaimKey, Claim] = {}
        self._gaps: dict[Pattern, list[Claim]] = {}

    @cached_property
    def table(self) -> Table | None:
        return None if self.sample.columns is None else Table(self.sample)

    @cached_property
    def scores(self) -> list[Score]:
        scores = scores_for(self.sample, self.table, self.known, self.question.margin)
        if isinstance(model := scores[0].model, MultinomialModel) and model.holes.any():
            model = filled(scores[0], model, self.table.regimes if self.table else None)
            return [replace(score, model=model) for score in scores]
        return scores

    @cached_property
    def searches(self) -> list[DagSearch]:
        """One for each score."""
        if conflicts := self._conflicts():
            raise Inconsistent(conflicts)
        if self._small():
            return list(map(self._exhaustive, self.scores))
        if self.clauses:
            raise LimitError(
                f'knowledge: the search cannot honour that "{self.clauses[0].constraint}" unless it can weigh every '
                f"DAG: {_SMALL}. Choose some with --column, or give the knowledge as arrows, tiers, gaps and exogenous "
                "variables"
            )
        main = Local(self.scores[0], self.known)
        return [main, *(Local(score, self.known, main.best) for score in self.scores[1:])]

    def assumptions(self) -> list[str]:
        rows = "of different groups are independent" if self.sample.groups is not None else "are independent"
        words = [
            "frugal: the true DAG is plausible, which is to fit the data nearly as well as the best for its size",
            f"the rows {rows}" + (", or show their dependence as a series or as copies" if self.sample.columns else ""),
        ]
        if self.sample.intervened is not None:
            words.append("setting a variable cuts it off from its causes, and changes nothing else directly")
        if self.data and (self.data.get("missing_cells") or self.data.get("rows_dropped")):
            words.append("cells are missing by chance, and not because of what they would have held")
        return words

    def settle(self, subject: Subject) -> None:
        if subject.certificate and self.hidden_causes:
            raise InputError(
                "on data, --hidden-causes proves nothing, so there is no certificate; leave one of them out"
            )

        def findings(verdicts: FitVerdicts) -> tuple[Fit, dict[ClaimKey, Claim], list[Claim]]:
            claims = [*subject.claims, *(self._exact.claims() if subject.patterns else ())]
            claims += (claim for pattern in subject.patterns for claim in pattern.claims())
            self._gaps = {pattern: verdicts.gaps(pattern) for pattern in subject.patterns}
            wanted = {claim.key: claim for claim in claims}
            judged = {key: self._claim(verdicts, claim) for key, claim in wanted.items()}
            ancestors = verdicts.ancestors() if subject.ancestors else ()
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
        return [*pattern.claims(), *self._gaps[pattern]]

    def judged(self, claim: Claim) -> Claim:
        """A gap comes with its verdict, which depends on the other gaps of its pattern."""
        return claim if claim.verdict else self._judged[claim.key]

    def missed(self, pattern: Pattern, lacking: Sequence[Claim]) -> list[Claim]:
        """No gap is forced, and a triple counts only where the pattern has it unshielded."""
        lacking = [claim for claim in lacking if claim.kind != "gap"]
        unshielded = pattern.settled_triples() if lacking else {}
        counted = (claim for claim in lacking if len(claim.nodes) == 2 or claim.nodes in unshielded)
        return [replace(self.judged(claim), verdict=None) for claim in counted]

    def certificate(self, report: Report) -> dict[str, Any] | None:
        if report.timed_out:
            return None
        certificate = certify(report, self.question.knowledge, self._verdicts, self._gaps)
        return certificate | {"conflict": self._impossible.certificate} if self._impossible else certificate

    def explain(self, blank: Explanation, brief: bool) -> Explanation:
        return self.settled(lambda verdicts: self._explanation(verdicts, blank, brief))

    def example(self, holding: Sequence[Claim], failing: Sequence[Claim]) -> Arrows | None:
        found = self.settled(lambda verdicts: self._effects(verdicts).example(holding, failing))
        return None if found is None else self.names.arrows(found)

    def dags(self, classes: bool) -> Iterator[Arrows]:
        if self.hidden_causes:
            raise InputError(
                "on data, MAGs are neither listed nor counted; leave out --hidden-causes for the plausible DAGs"
            )
        if self._conflicts():
            return
        if not self._small():
            raise LimitError(
                f"plausible DAGs are listed only where every DAG can be weighed: {_SMALL}. Choose some with --column, "
                "or ask `verify` for the best DAG"
            )
        seen = set()
        for score, search in zip(self.scores, self.searches, strict=True):
            wider = search.unconstrained if isinstance(search, Constrained) else search
            assert isinstance(wider, Exhaustive)
            for dag in plausible_dags(wider, score.margin + (search.cost - wider.cost)):
                if not all(clause.met_by(dag) for clause in self.clauses):
                    continue
                if (graph := cpdag(dag, score.model.regimes) if classes else dag) not in seen:
                    seen.add(graph)
                    yield self.names.arrows(graph)

    def count(self, classes: bool) -> int:
        count = 0
        for count, _ in enumerate(self.dags(classes), 1):
            if count > MAX_COUNTED:
                raise LimitError(f"there are over {MAX_COUNTED:,}, the limit for counting on data; lower --margin")
        return count

    def settled(self, question: Callable[[FitVerdicts], Answer]) -> Answer:
        """The answer. If a better DAG turns up on the way, what was said is void, and it is asked again."""
        while True:
            if self._verdicts is None or self._outdated(self._verdicts):
                costs = [
                    Plausible(*pair, self.known, self.clauses) for pair in zip(self.scores, self.searches, strict=True)
                ]
                verdicts = (Marks if self.hidden_causes else FitVerdicts)(costs, self.sample, self.question)
                self._exact, self._verdicts, self._fitted = verdicts.pattern(), verdicts, None
                continue
            answer = question(self._verdicts)
            if not self._outdated(self._verdicts):
                return answer

    @staticmethod
    def _outdated(verdicts: FitVerdicts) -> bool:
        return any(cost.best is not cost.search.best for cost in verdicts.costs)

    def _effects(self, verdicts: FitVerdicts) -> EffectWitnesses:
        if self._witnesses is None or self._witnesses.verdicts is not verdicts:
            self._witnesses = EffectWitnesses(verdicts)
        return self._witnesses

    def _claim(self, verdicts: FitVerdicts, claim: Claim) -> Claim:
        if claim.kind != "adjustment":
            return verdicts.claim(claim.kind, claim.arguments(self.names))
        if self.hidden_causes:
            raise InputError("on data, a set to adjust for cannot be judged with --hidden-causes")
        return self._effects(verdicts).claim(claim)

    def _exhaustive(self, score: Score) -> DagSearch:
        search_under = partial(Exhaustive, partial(score.family_costs, vertices=range(score.size)))
        return Constrained(search_under, self.known, self.clauses) if self.clauses else search_under(self.known)

    def _small(self) -> bool:
        size = self.sample.size
        return size <= MAX_EXHAUSTIVE and all(score.model.has_every_set(range(size)) for score in self.scores)

    def _conflicts(self) -> list[Conflict]:
        if self._impossible:
            return list(self._impossible.conflicts)
        required, forbidden = self.question.known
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
                verdicts.main.margin,
                verdicts.proven,
                verdicts.score.costing,
                verdicts.arrows(verdicts.best),
                round(verdicts.main.search.cost, 4),
                tuple(trusted),
                doubts.doubts(verdicts, self.table, [mark.nodes for mark in trusted], self.hidden_causes),
                further_costs=tuple(FurtherCost(score.costing, score.margin) for score in self.scores[1:]),
            )
        return self._fitted

    def _explanation(self, verdicts: FitVerdicts, blank: Explanation, brief: bool) -> Explanation:
        kind, nodes = blank.kind, blank.claim.arguments(self.names)
        claim = self._claim(verdicts, blank.claim)
        if kind == "adjustment":
            verdict, fit = claim.verdict or "undecided", self._fit(verdicts)
            return replace(blank, verdict=verdict, witness=claim.witness, example=claim.example, fit=fit)
        failing = verdicts.objection(kind, nodes) or verdicts.failing(kind, nodes)
        holding = verdicts.holding(kind, nodes, None if brief else math.inf)
        witness, example = (None if f.excess is None else verdicts.arrows(f.dag) for f in (failing, holding))
        if claim.verdict == "unsupported" or (claim.verdict == "supported" and failing.plausible):
            witness = claim.witness  # with hidden causes, the DAGs do not have the last word
        orientations: list[Arrows] = []
        if kind == "edge" and holding.plausible:
            each_way = [verdicts.holding("arrow", arrow) for arrow in (nodes, nodes[::-1])]
            if all(found.plausible for found in each_way):
                orientations = [verdicts.arrows(found.dag) for found in each_way]
        apart = kind in ("arrow", "edge", "gap") and not adjacent(verdicts.best, *nodes)
        return replace(
            blank,
            claim=replace(claim, witness=None, example=None, margin=failing.excess),
            verdict=claim.verdict or "undecided",
            facts=doubts.separation(self.sample, verdicts.best, *nodes) if apart else (),
            witness=witness,
            example=example,
            orientations=tuple(orientations),
            fit=replace(self._fit(verdicts), example_excess=holding.excess if holding.under is verdicts.main else None),
        )
