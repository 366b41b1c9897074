"""Checks of the assumptions against the data. Each names variables, and says what to do next."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

import numpy as np

from rcpc_logic.fitting.verdicts import FitVerdicts
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.equivalence import cpdag
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.facts import Fact, Statement, named
from rcpc_logic.model.fit import Doubt
from rcpc_logic.model.graphs import Dag, arrows_of, closure, descendants, has_head, skeleton_of, sort_vertices
from rcpc_logic.model.knowledge import Constraint, KnownArrows
from rcpc_logic.model.names import joined, quote
from rcpc_logic.oracles.arrays import Floats, unpack
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.scores.linear import LinearScore

_FALSE_ALARMS = 0.001  # the chance that a check of all variables fires where the model is right
_CURVED = 0.05  # the share of a variable's leftover variance that curves must explain, to matter
_NEIGHBOURS_TRIED = 8  # their sets of up to three are under 100 tests
_CONSTRAINTS_NAMED = 4


def doubts(verdicts: FitVerdicts) -> tuple[Doubt, ...]:
    return (
        *_costly_knowledge(verdicts),
        *_unexplained(verdicts),
        *_nonlinear(verdicts),
        *_separable(verdicts),
    )


def separation(sample: Sample, dag: Dag, x: int, y: int) -> tuple[Fact, ...]:
    """The test of two variables that the DAG does not join, given a set that separates them there."""
    later = y if closure(dag, 1 << y) >> x & 1 else x
    statement = x, y, dag[later]
    return tuple(named(sample.names, statement, p > sample.alpha, p) for p in p_values(sample, [statement]))


def p_values(sample: Sample, statements: list[Statement]) -> list[float]:
    """None at all, if the rows are too few for some of the tests."""
    with suppress(InputError):
        return sample.p_each(statements).tolist() if statements else []
    return []


def _costly_knowledge(verdicts: FitVerdicts) -> Iterator[Doubt]:
    required, forbidden = verdicts.known
    if not any(required) and not any(forbidden):
        return
    free = verdicts.search.under(KnownArrows([0] * len(required), [0] * len(required)))
    if -free.excess <= verdicts.margin:
        return
    either_way, at = cpdag(free.dag), verdicts.names.at
    broken = [Constraint("required", at(arrow)) for arrow in arrows_of(required) if not has_head(either_way, *arrow)]
    in_the_way = [arrow for arrow in arrows_of(free.dag) if has_head(forbidden, *arrow)]
    fixed = [(x, y) for x, y in in_the_way if not has_head(either_way, y, x) or has_head(forbidden, y, x)]
    broken += [Constraint("forbidden", at(arrow)) for arrow in fixed or ([] if broken else in_the_way)]
    broken = broken or [
        Constraint("required", at(arrow)) for arrow in arrows_of(required) if not has_head(free.dag, *arrow)
    ]
    listed = "; ".join(map(str, broken[:_CONSTRAINTS_NAMED])) + ("; ..." if broken[_CONSTRAINTS_NAMED:] else "")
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

    best, size = verdicts.best, len(verdicts.best)
    below = descendants(best, sort_vertices(best)[0])
    related = [0] * size
    for root in (vertex for vertex in range(size) if not best[vertex]):
        for vertex in members(below[root]):
            related[vertex] |= below[root]
    strongest: dict[frozenset[int], tuple[float, Statement]] = {}
    for vertex in range(size):
        checkpoint("checks", vertex, size)
        for given, exempt in {0: related[vertex], best[vertex]: below[vertex] | best[vertex]}.items():
            statistic, freedom = verdicts.score.evidence(vertex, given)
            others = np.flatnonzero(~unpack([exempt], size)[0] & (statistic > freedom + 10))  # spares most p-values
            for other, p in zip(others.tolist(), chdtrc(freedom[others], statistic[others]).tolist(), strict=True):
                if p < _FALSE_ALARMS / size**2:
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
    """Add the squares, cubes and products of a variable's ordered parents to its regression."""
    from scipy.special import fdtrc

    score, names = verdicts.score, verdicts.names
    if not isinstance(score, LinearScore) or score.table is None:
        return
    for vertex, parents in enumerate(verdicts.best):
        checkpoint("checks", vertex, score.size)
        if not score.signed >> vertex & 1 or not (ordered := members(parents & score.signed)):
            continue
        family = score.table[score.columns([vertex, *ordered, *members(parents & ~score.signed)])]
        if np.isnan(family).any():
            family = family[:, ~np.isnan(family).any(axis=0)]
        inputs = family[1 : 1 + len(ordered)]
        squares = inputs * inputs
        curves = [*squares, *(squares * inputs), *(a * b for a, b in combinations(inputs[:_NEIGHBOURS_TRIED], 2))]
        if (freedom := family.shape[1] - len(family) - len(curves)) <= len(curves):
            continue
        covariance = np.cov(np.vstack([family, *curves]))
        share = 1 - _leftover(covariance) / _leftover(covariance[: len(family), : len(family)])
        statistic = share / max(1 - share, 1e-12) * freedom / len(curves)
        if share > _CURVED and fdtrc(len(curves), freedom, statistic) < _FALSE_ALARMS / score.size:
            yield Doubt(
                "nonlinear",
                names.at([vertex, *ordered]),
                f"{quote(names[vertex])} is not linear in {joined(names.at(ordered))}: curves explain {share:.0%} of "
                "what a line leaves",
                "Plot them, and doubt the arrows nearby; cutting the columns into categories allows any shape.",
            )


def _leftover(covariance: Floats) -> float:
    """The variance of the first variable, given the others."""
    slopes = np.linalg.lstsq(covariance[1:, 1:], covariance[0, 1:])[0]
    return max(float(covariance[0, 0] - slopes @ covariance[0, 1:]), 1e-12)


def separated_edges(verdicts: FitVerdicts) -> list[tuple[float, Statement]]:
    """A DAG that stands in for hidden causes needs extra edges, and some set of neighbours separates their ends."""
    sample, neighbours = verdicts.sample, skeleton_of(verdicts.best)
    statements = {
        (min(x, y), max(x, y), mask_of(given)): None
        for x, y in arrows_of(verdicts.best)
        if verdicts.score.edge_costs(y, verdicts.best[y])[x] < -verdicts.margin
        and not has_head(verdicts.known.required, x, y)
        for end, other in ((x, y), (y, x))
        for length in range(4)
        for given in combinations(members(neighbours[end] ^ 1 << other)[:_NEIGHBOURS_TRIED], length)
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
