"""Results from an engine's findings: the status, what was missed, what a time limit leaves, and the assumptions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rcpc_logic.judging.engine import Engine, Subject
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.clock import overtime, unlimited
from rcpc_logic.model.errors import InputError, OutOfTime
from rcpc_logic.model.kinds import KINDS
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Explanation, Inconsistent, Report, Status


class Judge:
    """Answers everything about one question. The caller sets the time limit, with `clock.limited`."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.question = engine, engine.question
        self.oracle, self.graphs = self.question.oracle, self.question.graphs
        self.dags, self.count, self.proviso = engine.dags, engine.count, engine.proviso
        self.is_consistent = engine.is_consistent

    def certifies(self, pattern: Pattern) -> bool:
        """True only if its report would say "sound", and quicker than that report. May raise OutOfTime."""
        return self.engine.certifies(pattern.over(self.graphs))

    def assumptions(self) -> tuple[str, ...]:
        words = [self.graphs.words, *self.engine.assumptions()]
        if knowledge := self.question.knowledge:
            words.append(f"knowledge: {knowledge.summary}")
        return tuple(words)

    def exact(self) -> Pattern:
        """All that is forced; at the time limit, what is settled so far. May raise Inconsistent or OutOfTime."""
        cut_short: tuple[str, ...] = ()
        try:
            self.engine.settle(Subject())
        except OutOfTime:
            cut_short = ("the time limit came first: what is drawn is forced, and more may be",)
        with overtime():
            pattern = self.engine.forced()
        if pattern is None:
            raise OutOfTime("the time limit was reached")
        return replace(
            pattern,
            assumptions=self.assumptions(),
            proviso=self.proviso(),
            notes=(*pattern.notes, *self.oracle.notes, *self.engine.notes, *cut_short),
            data=self.engine.data,
            undecided=bool(cut_short),
        )

    def reports(
        self,
        patterns: Sequence[Pattern],
        *,
        claims: Sequence[Claim] = (),
        certificate: bool = False,
        ancestors: bool = False,
    ) -> list[Report]:
        """A report on each pattern, with any further `claims`. At the time limit, what is left is undecided."""
        engine, patterns = self.engine, [pattern.over(self.graphs) for pattern in patterns]
        self._check(claims)
        self._check([claim for pattern in patterns if pattern.possible for claim in pattern.claims()])
        if certificate and claims and self.oracle.data is not None:
            raise InputError("on data, a certificate covers only the claims of the graph; leave it or the others out")
        if certificate and (own := [claim for claim in claims if claim.kind not in KINDS]):
            raise InputError(f'the checker does not know claims such as "{own[0]}", so there is no certificate for it')
        blank = Report(Pattern(self.oracle.variables), "undecided", (), data=self.engine.data)
        try:
            engine.settle(Subject(patterns, claims, ancestors, certificate))
        except Inconsistent as error:
            blank = replace(blank, status="inconsistent", conflicts=error.conflicts, notes=error.notes)
        except OutOfTime:
            blank = replace(blank, timed_out=True)
        blank = replace(
            blank,
            assumptions=self.assumptions(),
            proviso=self.proviso(),
            notes=(*self.oracle.notes, *engine.notes, *blank.notes),
            ancestors=engine.ancestors if ancestors else None,
            fit=engine.fit,
        )
        try:
            with unlimited() if blank.status == "inconsistent" else overtime():
                forced = engine.forced()
                reports = [self._report(blank, pattern, claims, forced) for pattern in patterns]
        except OutOfTime:
            return [self._report(replace(blank, timed_out=True), pattern, claims, None) for pattern in patterns]
        with unlimited():
            return [replace(r, certificate=engine.certificate(r)) for r in reports] if certificate else reports

    def explain(self, claim: Claim, *, brief: bool = False) -> Explanation:
        """At the time limit, undecided. `brief` bounds the work, for a caller that explains many claims."""
        self._check([claim])
        oracle = self.oracle
        result = Explanation(
            claim, "undecided", oracle.variables, (), notes=oracle.notes, data=self.engine.data, graphs=self.graphs
        )
        try:
            result = self.engine.explain(result, brief)
        except Inconsistent as error:
            with unlimited():
                notes, tests = (*result.notes, *error.notes), self.engine.deciding_tests(claim)
            result = replace(result, verdict="inconsistent", conflicts=error.conflicts, notes=notes, facts=tests)
        except OutOfTime:
            pass
        return replace(result, assumptions=self.assumptions(), proviso=self.proviso())

    def _check(self, claims: Sequence[Claim]) -> None:
        for claim in claims:
            claim.arguments(self.oracle.names)  # refuses an unknown name
            if claim.kind.startswith("conditional ") and self.oracle.data is not None:
                raise InputError(f'on data, a triple whose ends may be adjacent is not judged; leave out "{claim}"')
            if claim.kind in self.graphs.refused_kinds:
                raise InputError(
                    f'"{claim}" is a claim about hidden causes; give --hidden-causes, or ask about an arrow'
                )

    def _report(self, blank: Report, pattern: Pattern, further: Sequence[Claim], forced: Pattern | None) -> Report:
        engine, notes = self.engine, tuple(dict.fromkeys((*blank.notes, *pattern.notes)))
        report = replace(blank, pattern=pattern, faults=pattern.faults, notes=notes)
        if report.status == "inconsistent":
            return replace(report, unexplained=engine.unexplained(pattern))
        if forced is None:
            undecided = tuple(Claim(c.kind, c.nodes, "undecided", sets=c.sets) for c in (*pattern.claims(), *further))
            status: Status = "unsound" if report.faults else "undecided"
            return replace(report, status=status, claims=undecided, gaps={"undecided": pattern.count_gaps()})
        judged = map(engine.judged, engine.claims_of(pattern))
        listed = [claim for claim in judged if claim.kind != "gap" or claim.verdict != engine.other_gaps]
        other_gaps = pattern.count_gaps() - sum(claim.kind == "gap" for claim in listed)
        claims = (*listed, *map(engine.judged, further))
        found = {claim.verdict for claim in claims}
        status = "undecided" if "undecided" in found else "sound"
        missed = tuple(engine.missed(pattern, pattern.lacks(forced)))
        return replace(
            report,
            status="unsound" if report.faults or found & {"unsupported", "contradicted"} else status,
            claims=claims,
            gaps={engine.other_gaps: other_gaps},
            missed=missed,
            complete=False if missed else None if report.timed_out else True,
        )
