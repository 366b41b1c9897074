"""The Python functions. The command is a thin layer over them."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from rcpc_logic.algorithms import procedures
from rcpc_logic.formats.files import PathLike, parse_json, read_text
from rcpc_logic.model.claims import Arrows, Claim, Kind
from rcpc_logic.model.clock import checkpoint, limited
from rcpc_logic.model.errors import Inconsistent, InputError, OutOfTime, not_among
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Explanation, Report
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.own import as_oracle

if TYPE_CHECKING:
    import networkx

    from rcpc_logic.checker.check import Check
    from rcpc_logic.logic.listing import Space

ALGORITHMS = (*procedures.PROCEDURES, "exact")
DEFAULT = "adjacency-faithful"
NO_DAG = "no DAG is consistent with the facts"
_SECONDS_FOR_REASONS = 15
_WORK_FOR_A_REASON = 20_000  # DAGs proposed, times their variables
_DEGREE_WORTH_RUNNING_RCPC = 15

KnowledgeLike = Knowledge | Mapping[str, Any] | PathLike | None


def discover(
    oracle: object,
    algorithm: str = "rcpc",
    *,
    knowledge: KnowledgeLike = None,
    max_depth: int | None = None,
    start: str | None = None,
    assume: str = DEFAULT,
    time_limit: float | None = None,
) -> Pattern:
    """The pattern that the named algorithm gives. `max_depth` and `start` apply to all but "exact"."""
    if algorithm not in ALGORITHMS:
        raise not_among("algorithm", algorithm, ALGORITHMS)
    if algorithm == "exact":
        return exact(oracle, knowledge=knowledge, assume=assume, time_limit=time_limit)
    with limited(time_limit):
        return procedures.run(algorithm, *_inputs(oracle, knowledge), max_depth, start)[0]


def sgs(oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None) -> Pattern:
    """Spirtes, Glymour and Scheines's algorithm, which tests every subset."""
    return discover(oracle, "sgs", knowledge=knowledge, max_depth=max_depth)


def pc(
    oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
) -> Pattern:
    """PC-stable. `start` is "complete" or "verma-pearl"."""
    return discover(oracle, "pc", knowledge=knowledge, max_depth=max_depth, start=start)


def pc_1991(
    oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
) -> Pattern:
    """PC as first published, which conditions only on variables that lie on a path between the pair."""
    return discover(oracle, "pc-1991", knowledge=knowledge, max_depth=max_depth, start=start)


def cpc(
    oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
) -> Pattern:
    """Conservative PC, which marks a triple ambiguous when its separating sets disagree."""
    return discover(oracle, "cpc", knowledge=knowledge, max_depth=max_depth, start=start)


def rcpc(
    oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
) -> Pattern:
    """CPC, and then the two rules that settle some of its ambiguous triples."""
    return discover(oracle, "rcpc", knowledge=knowledge, max_depth=max_depth, start=start)


def exact(
    oracle: object, *, knowledge: KnowledgeLike = None, assume: str = DEFAULT, time_limit: float | None = None
) -> Pattern:
    """All that holds in every consistent DAG. Raises Inconsistent, with the conflicts, if there is none."""
    from rcpc_logic.logic import verifier

    return verifier.exact(*_inputs(oracle, knowledge), assume, time_limit)


def verify(
    oracle: object,
    pattern: object = "rcpc",
    *,
    assume: str = DEFAULT,
    knowledge: KnowledgeLike = None,
    time_limit: float | None = None,
    as_cpdag: bool = False,
    certificate: bool = False,
    max_depth: int | None = None,
    start: str | None = None,
) -> Report:
    """A verdict on each claim of `pattern`, and what it missed.

    `pattern` is a Pattern, its dict, a networkx, pgmpy or causal-learn graph, or an algorithm's name.
    `as_cpdag` reads its unlisted triples as claims. With `certificate`, the report has one.
    """
    from rcpc_logic.logic import verifier

    source, known = _inputs(oracle, knowledge)
    began = time.monotonic()
    if isinstance(pattern, str):
        try:
            pattern = discover(
                source, pattern, knowledge=known, max_depth=max_depth, start=start, assume=assume, time_limit=time_limit
            )
        except Inconsistent:
            pattern = Pattern(source.variables)
        except OutOfTime:
            return verifier.out_of_time(source, known, assume)
    if not isinstance(pattern, Pattern):
        from rcpc_logic.formats.objects import as_pattern

        pattern = as_pattern(pattern, source.variables)
    patterns = [pattern.as_cpdag() if as_cpdag else pattern]
    return verifier.verify(source, patterns, known, assume, _left(time_limit, began), certificate)[0]


def compare(
    oracle: object,
    *,
    assume: str = DEFAULT,
    knowledge: KnowledgeLike = None,
    time_limit: float | None = None,
    max_depth: int | None = None,
    start: str | None = None,
) -> dict[str, Report | str]:
    """A report on each algorithm and on the exact pattern, or the reason why it could not run."""
    from rcpc_logic.logic import verifier

    source, known = _inputs(oracle, knowledge)
    procedures.check_options(max_depth, start)
    began = time.monotonic()
    patterns, skipped = {}, {}
    for name in reversed(ALGORITHMS):  # the cheapest first, in case time runs out
        try:
            left = _left(time_limit, began)
            patterns[name] = discover(
                source, name, knowledge=known, max_depth=max_depth, start=start, assume=assume, time_limit=left
            )
        except Inconsistent:
            skipped[name] = NO_DAG
        except (InputError, OutOfTime) as error:
            if name == "exact" and isinstance(error, InputError):
                raise
            skipped[name] = str(error)
    judged = list(patterns.values()) or [Pattern(source.variables)]
    reports = dict(
        zip(patterns, verifier.verify(source, judged, known, assume, _left(time_limit, began)), strict=False)
    )
    return {name: reports.get(name) or skipped[name] for name in ALGORITHMS}


def dag_arrows(
    oracle: object, *, knowledge: KnowledgeLike = None, assume: str = DEFAULT, classes: bool = False
) -> Iterator[Arrows]:
    """Like `dags`, but each is just its sorted arrows, which is several times faster."""
    from rcpc_logic.logic.equivalence import cpdag

    if (space := _space(oracle, knowledge, assume)) is None:
        return iter(())
    found = map(cpdag, space.classes(space.everything)) if classes else space.dags()
    return map(space.solver.evidence.oracle.names.arrows, found)


def dags(
    oracle: object, *, knowledge: KnowledgeLike = None, assume: str = DEFAULT, classes: bool = False
) -> Iterator[networkx.DiGraph]:
    """The consistent DAGs, one at a time. With `classes`, a CPDAG each: two opposite arcs are an undirected edge."""
    source = as_oracle(oracle)
    found = dag_arrows(source, knowledge=knowledge, assume=assume, classes=classes)
    return (Pattern(source.variables, arrows).to_networkx() for arrows in found)


def count_dags(
    oracle: object,
    *,
    knowledge: KnowledgeLike = None,
    assume: str = DEFAULT,
    classes: bool = False,
    time_limit: float | None = None,
) -> int:
    """How many DAGs, or equivalence classes, are consistent. Raises OutOfTime at the limit."""
    from rcpc_logic.logic.counting import count

    with limited(time_limit):
        space = _space(oracle, knowledge, assume)
        return 0 if space is None else count(space, classes)


def explain(
    oracle: object,
    claim: str | Claim,
    *,
    knowledge: KnowledgeLike = None,
    assume: str = DEFAULT,
    time_limit: float | None = None,
) -> Explanation:
    """A minimal set of facts that forces the claim, or DAGs that disagree on it.

    A claim is "A -> B", "A - B" (an edge), "A -/- B" (a gap), "A -> B <- C", or "A - B - C" (a non-collider).
    """
    from rcpc_logic.logic.evidence import assumptions
    from rcpc_logic.logic.explainer import Explainer

    source, known = _inputs(oracle, knowledge)
    wanted = claim if isinstance(claim, Claim) else Claim.parse(claim)
    source.names.numbers(wanted.nodes)
    result = Explanation(wanted, "undecided", source.variables, assumptions(source, known, assume), data=source.data)
    with suppress(OutOfTime), limited(time_limit):
        explainer = Explainer(source, known, assume)
        result = explainer.explain(wanted)
        degree = max(map(int.bit_count, explainer.solver.evidence.pairs))
        if wanted.kind == "arrow" and result.verdict != "inconsistent" and degree <= _DEGREE_WORTH_RUNNING_RCPC:
            with suppress(InputError):  # it stops at an unknown statement
                result = replace(result, rule=rcpc(source, knowledge=known).rules.get(wanted.nodes))
    return result


def to_html(
    oracle: object, report: Report, subject: str = "a graph", *, knowledge: KnowledgeLike = None, assume: str = DEFAULT
) -> str:
    """The report as one self-contained page. Give the same oracle, knowledge and assumption as to `verify`.

    Reasons are worked out for the findings first, and then for other claims until its time is up.
    """
    from rcpc_logic.logic.explainer import Explainer
    from rcpc_logic.render import html

    claims = [claim for claim, verdict in html.shown_claims(report) if verdict not in ("unsupported", "undecided")]
    claims.sort(key=lambda claim: claim.kind != "arrow")
    reasons: dict[tuple[Kind, tuple[str, ...]], Explanation] = {}
    with suppress(OutOfTime), limited(0 if report.timed_out or not claims else _SECONDS_FOR_REASONS):
        checkpoint()
        explainer = Explainer(*_inputs(oracle, knowledge), assume)
        for claim in claims:
            checkpoint("reasons", len(reasons), len(claims))
            reasons[claim.kind, claim.nodes] = explainer.explain(claim, _WORK_FOR_A_REASON // explainer.oracle.size)
    return html.to_html(report, subject, reasons)


def check(
    certificate: Mapping[str, Any] | PathLike, against: object = None, *, knowledge: KnowledgeLike = None
) -> Check:
    """Check a certificate, or a file that has one. `against` is the oracle that its facts should come from."""
    from rcpc_logic.checker.check import Check, check

    try:
        content = parse_json(read_text(certificate)) if isinstance(certificate, str | os.PathLike) else certificate
    except InputError as error:
        return Check(False, f"reading: {error}")
    oracle = None if against is None else as_oracle(against)
    return check(content, oracle, None if knowledge is None else partial(knowledge_of, knowledge))


def _space(oracle: object, knowledge: KnowledgeLike, assume: str) -> Space | None:
    from rcpc_logic.logic.evidence import gather
    from rcpc_logic.logic.listing import Space
    from rcpc_logic.logic.solver import Solver

    solver = Solver(gather(*_inputs(oracle, knowledge), assume))
    return None if solver.dag is None else Space(solver, solver.dag)


def _inputs(oracle: object, knowledge: KnowledgeLike) -> tuple[Oracle, Knowledge | None]:
    source = as_oracle(oracle)
    return source, knowledge_of(knowledge, source.variables)


def knowledge_of(knowledge: KnowledgeLike, variables: Sequence[str]) -> Knowledge | None:
    if knowledge is None or isinstance(knowledge, Knowledge):
        return knowledge
    from rcpc_logic.formats.knowledge import as_knowledge

    return as_knowledge(knowledge, variables)


def _left(time_limit: float | None, began: float) -> float | None:
    if not isinstance(time_limit, int | float) or not time_limit > 0:
        return time_limit
    return max(0.0, time_limit - (time.monotonic() - began))
