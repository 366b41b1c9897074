"""Checks of the assumptions against the data. One speaks only where it changes what the user should do next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np

from rcpc_logic.fitting.verdicts import FitVerdicts
from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import FALSE_ALARMS, NEIGHBOURS_TRIED, ROWS_WORTH_A_WARNING, UNEXPLAINED_CORRELATION
from rcpc_logic.model.equivalence import cpdag
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.facts import Fact, Statement, named
from rcpc_logic.model.fit import Doubt
from rcpc_logic.model.graphs import Dag, arrows_of, closure, descendants, has_head, leads_to, skeleton_of, sort_vertices
from rcpc_logic.model.knowledge import Constraint, KnownArrows
from rcpc_logic.model.names import joined, quote
from rcpc_logic.oracles.arrays import unpack
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.scores.choice import Table

_NAMED = 4  # constraints or variables, in one finding


def doubts(
    verdicts: FitVerdicts, table: Table | None, drawn: Sequence[tuple[str, ...]], hidden: bool
) -> tuple[Doubt, ...]:
    """`drawn` are the arrows or marks that the result gives. With `hidden` causes, separable edges are expected."""
    found = [*_costly_knowledge(verdicts), *_unexplained(verdicts)]
    arrows = [(arrow[0], arrow[1]) for arrow in dict.fromkeys(drawn)]
    found += _separable(verdicts) if arrows and not hidden and verdicts.sample.intervened is None else ()
    found = [replace(d, arrows=tuple(a for a in arrows if not set(a).isdisjoint(d.variables))) for d in found]
    return (
        *(_dependent_rows(table) if table else ()),
        *(doubt for doubt in found if doubt.arrows or doubt.kind != "separable"),
        *_nonlinear(verdicts),
        *_off_target(verdicts),
    )


def _dependent_rows(table: Table) -> Iterator[Doubt]:
    """Groups were the user's own statement, so they need no warning."""
    if table.typical_effect >= ROWS_WORTH_A_WARNING and table.sample.groups is None:
        names = table.names.at(np.flatnonzero(table.design_effects.diagonal() >= ROWS_WORTH_A_WARNING))
        yield Doubt(
            "rows",
            names,
            f"rows repeat or follow on from one another in {joined(names[:_NAMED])}{', ...' * (len(names) > _NAMED)}, "
            f"so the {table.sample.rows:,} count as {table.rows:,}",
            "For repeated measures give --group. For a series, use its changes from row to row. Drop mere copies.",
        )


def separation(sample: Sample, dag: Dag, x: int, y: int) -> tuple[Fact, ...]:
    """The test of two variables that the DAG does not join, given a set that separates them there."""
    later = y if leads_to(dag, y, x) else x
    statement = x, y, dag[later]
    return tuple(named(sample.names, statement, p > sample.alpha, p) for p in p_values(sample, [statement]))


def p_values(sample: Sample, statements: list[Statement]) -> list[float]:
    """None at all, if the rows are too few for some of the tests."""
    with suppress(InputError):
        return sample.p_each(statements).tolist() if statements else []
    return []


def _costly_knowledge(verdicts: FitVerdicts) -> Iterator[Doubt]:
    required, forbidden = verdicts.main.known
    if not any(required) and not any(forbidden) and not verdicts.main.clauses:
        return
    free = verdicts.main.search.under(KnownArrows([0] * len(required), [0] * len(required)))
    if -free.excess <= verdicts.main.margin:
        return
    either_way, at = cpdag(free.dag, verdicts.score.model.regimes), verdicts.names.at
    broken = [Constraint("required", at(arrow)) for arrow in arrows_of(required) if not has_head(either_way, *arrow)]
    in_the_way = [arrow for arrow in arrows_of(free.dag) if has_head(forbidden, *arrow)]
    fixed = [(x, y) for x, y in in_the_way if not has_head(either_way, y, x) or has_head(forbidden, y, x)]
    broken += [Constraint("forbidden", at(arrow)) for arrow in fixed or ([] if broken else in_the_way)]
    broken += dict.fromkeys(clause.constraint for clause in verdicts.main.clauses if not clause.met_by(free.dag))
    broken = broken or [
        Constraint("required", at(arrow)) for arrow in arrows_of(required) if not has_head(free.dag, *arrow)
    ]
    listed = "; ".join(map(str, broken[:_NAMED])) + ("; ..." if broken[_NAMED:] else "")
    yield Doubt(
        "knowledge",
        tuple(sorted({name for constraint in broken for name in constraint.nodes})),
        f"the best DAG without the knowledge costs {-free.excess:,.1f} less, and goes against: {listed}",
        "Check that knowledge, and compare a run without it.",
    )


def _unexplained(verdicts: FitVerdicts) -> Iterator[Doubt]:
    """A DAG makes each variable independent of its non-descendants given its parents, and outright of those with which
    it shares no ancestor."""
    from scipy.special import chdtrc

    best, size, model = verdicts.best, len(verdicts.best), verdicts.score.model
    below = descendants(best, sort_vertices(best)[0])
    related = [0] * size
    by_experimenter = union(below, mask_of(vertex for vertex in range(size) if model.regimes[vertex]))
    for effects in (by_experimenter, *(below[root] for root in range(size) if not best[root])):
        for vertex in members(effects):
            related[vertex] |= effects
    strongest: dict[frozenset[int], tuple[float, Statement]] = {}
    for vertex in range(size):
        checkpoint("checks", vertex, size)
        for given, exempt in {0: related[vertex], best[vertex]: below[vertex] | best[vertex]}.items():
            statistic, freedom = model.of(vertex).evidence(vertex, given)
            statistic = statistic / verdicts.score.inflation[vertex]
            others = np.flatnonzero(~unpack([exempt], size)[0] & (statistic > freedom + 10))  # spares most p-values
            for other, p in zip(others.tolist(), chdtrc(freedom[others], statistic[others]).tolist(), strict=True):
                if (
                    p < FALSE_ALARMS / size
                    and model.of(vertex).strength(vertex, other, given) > UNEXPLAINED_CORRELATION
                ):
                    found, pair = (p, (vertex, other, given)), frozenset((vertex, other))
                    strongest[pair] = min(found, strongest.get(pair, found))
    for p, statement in sorted(strongest.values()):
        fact = named(verdicts.names, statement, False, p)
        yield Doubt(
            "unexplained",
            (fact.x, fact.y),
            f"{fact}, which the best DAG does not explain",
            "Look for a hidden common cause, or for knowledge that forbids an edge.",
        )


def _nonlinear(verdicts: FitVerdicts) -> Iterator[Doubt]:
    """The curves cost has its say on every arrow, so a curve is news only where arrows are held back for it."""
    withheld = [arrow for arrow, reason in verdicts.reasons.items() if reason.kind == "nonlinear"]
    neighbours, names = skeleton_of(verdicts.best), verdicts.names
    for vertex, share in sorted(verdicts.curved.items(), key=lambda item: -round(item[1], 9)) if withheld else ():
        part, parents = closure(neighbours, 1 << vertex), names.of(verdicts.best[vertex])
        if arrows := tuple((names[a], names[b]) for a, b in withheld if part >> b & 1):
            yield Doubt(
                "nonlinear",
                (names[vertex], *parents),
                f"{quote(names[vertex])} is not linear in {joined(parents)}: curves explain {share:.0%} of what a line "
                "leaves",
                "Only the plainest colliders count here. Transform these columns, or cut them into categories, and "
                "more arrows may follow.",
                arrows,
            )


def _off_target(verdicts: FitVerdicts) -> Iterator[Doubt]:
    names = verdicts.names
    withheld = [arrow for arrow, reason in verdicts.reasons.items() if reason.kind == "off-target"]
    for vertex, share in sorted(verdicts.off_target.items(), key=lambda item: -round(item[1], 9)):
        yield Doubt(
            "off-target",
            (names[vertex],),
            f"{quote(names[vertex])} differs between experiments that did not set it: they explain {share:.0%} of what "
            "its parents leave",
            "No arrow at these is drawn from the data. Name all that each experiment set. If that is unknown, leave "
            "out --intervened, keep the conditions as a column, and list it as exogenous in the knowledge.",
            tuple((names[a], names[b]) for a, b in withheld if vertex in (a, b)),
        )


def separated_edges(verdicts: FitVerdicts) -> list[tuple[float, Statement]]:
    """A DAG that stands in for hidden causes needs extra edges, and some set of neighbours separates their ends."""
    sample, neighbours = verdicts.sample, skeleton_of(verdicts.best)
    statements = {
        (min(x, y), max(x, y), mask_of(given)): None
        for x, y in arrows_of(verdicts.best)
        if verdicts.score.edge_costs(y, verdicts.best[y])[x] < -verdicts.main.margin
        and not has_head(verdicts.main.known.required, x, y)
        for end, other in ((x, y), (y, x))
        for length in range(4)
        for given in combinations(members(neighbours[end] ^ 1 << other)[:NEIGHBOURS_TRIED], length)
    }
    clearest: dict[tuple[int, int], tuple[float, Statement]] = {}
    for statement, p in zip(statements, p_values(sample, list(statements)), strict=False):
        if p > clearest.get(statement[:2], (sample.alpha,))[0]:
            clearest[statement[:2]] = p, statement
    return sorted(clearest.values(), reverse=True)


def _separable(verdicts: FitVerdicts) -> Iterator[Doubt]:
    for p, statement in separated_edges(verdicts):
        fact = named(verdicts.names, statement, True, p)
        yield Doubt(
            "separable",
            (fact.x, fact.y),
            f"{fact}, although the best DAG needs their edge",
            "A hidden cause may be near, or effects cancel; --hidden-causes keeps what holds either way.",
        )
