"""What a report says of single arrows and variables. Nothing here searches for graphs."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rcpc_logic.effects.estimation import UsableRows, estimate, widened
from rcpc_logic.effects.regression import NotEstimable
from rcpc_logic.effects.sets import on_causal_paths
from rcpc_logic.model.adjustment import AdjustmentSet
from rcpc_logic.model.bits import members, union
from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.contrasts import Contrast
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.graphs import closure, minus, reverse, skeleton_of
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Report
from rcpc_logic.model.walks import Sides
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.stats.sample import Sample

_BINS = 12
_REGRESSIONS, _ROWS_REGRESSED = 200, 2_000_000  # for total effects, and again for plots: under a second each

Mean = tuple[float | str, float, float]
"""A value or a level of the cause, the mean there, and its standard error."""


class Evidence(NamedTuple):
    """How an edge's head goes with its other end, with the `held` variables fixed."""

    means: Sequence[Mean]
    held: Sequence[str]
    contrasts: Sequence[Contrast]


class Cause(NamedTuple):
    """A variable that acts on another. On data, `total` is its whole effect."""

    name: str
    direct: bool
    adjustment: list[str] | None
    """Valid whichever way the pattern's open edges point. Where it is None, `effect` may still find a set."""
    total: Sequence[Contrast] = ()


def direct_effect(sample: Sample, fit: Fit, tail: str, head: str) -> tuple[Contrast, ...]:
    """With the head's other parents in the best DAG held fixed. Empty if the rows cannot give it."""
    return _contrasts(sample, fit, tail, head, other_parents(fit.best, tail, head))


def _contrasts(
    sample: Sample, fit: Fit, cause: str, outcome: str, given: Sequence[str], between: int = 0
) -> tuple[Contrast, ...]:
    with suppress(NotEstimable):
        return widened(estimate(sample, cause, outcome, given, between=between, curves=False), sample, fit).contrasts
    return ()


def with_direct_effects(report: Report, sample: Oracle) -> Report:
    """The report on data, with the size of each arrow that stands. At the time limit, the rest go without."""
    if (fit := report.fit) is None or not isinstance(sample, Sample):
        return report
    sizes = {}
    with suppress(OutOfTime):
        for claim in (claim for claim in fit.trusted if claim.kind == "arrow"):
            checkpoint()
            sizes[claim.key] = direct_effect(sample, fit, *claim.nodes)

    def sized(claims: Sequence[Claim]) -> tuple[Claim, ...]:
        return tuple(_sized(claim, sizes[claim.key]) if sizes.get(claim.key) else claim for claim in claims)

    fit = replace(fit, trusted=sized(fit.trusted))
    return replace(report, claims=sized(report.claims), missed=sized(report.missed), fit=fit)


def _sized(claim: Claim, contrasts: tuple[Contrast, ...]) -> Claim:
    """The sign comes from the model that was fitted, perhaps to ranks. It stays only if the column's units agree."""
    agrees = claim.sign and all(end * claim.sign > 0 for end in contrasts[0].interval)
    return replace(claim, contrasts=contrasts, sign=claim.sign if agrees else None)


def evidence_for(sample: Oracle, fit: Fit) -> dict[tuple[str, ...], Evidence]:
    """For the arrows and arrowheads that stand, largest margin first."""
    assert isinstance(sample, Sample)
    evidence = {}
    for claim in [claim for claim in fit.trusted if claim.kind != "tail"][: _budget(sample)]:
        checkpoint()
        means, held = evidence_points(sample, fit.best, *claim.nodes), other_parents(fit.best, *claim.nodes)
        evidence[claim.nodes] = Evidence(means, held, claim.contrasts or direct_effect(sample, fit, *claim.nodes))
    return evidence


def evidence_points(sample: Sample, dag: Arrows, tail: str, head: str) -> list[Mean]:
    """For each level or bin of the tail: its label or mean, the head's mean there with its other parents held at
    theirs, and the plain standard error. For a head of categories, the mean is the share of the first event."""
    if sample.columns is not None:
        with suppress(NotEstimable):
            rows = UsableRows(sample, tail, head, other_parents(dag, tail, head))
            by_level = rows.cause.kind == "categorical"
            edges = np.quantile(rows.x, np.arange(1, _BINS) / _BINS)
            bins = rows.x if by_level or rows.cause.levels <= _BINS else np.searchsorted(edges, rows.x)
            inside = bins[:, None] == np.unique(bins)
            fit = rows.fit(inside[:, 1:] * 1.0)
            means = np.append(0, fit.coefficients[:, 0])
            means += rows.outcomes[:, 0].mean() - inside.mean(axis=0) @ means
            return [
                (
                    rows.cause.labels[int(rows.x[at][0])] if by_level else float(rows.x[at].mean()),
                    float(mean),
                    float(np.linalg.norm(fit.residuals[at, 0]) / at.sum()),
                )
                for at, mean in zip(inside.T, means, strict=True)
            ]
    return []


def causes_of(forced: Pattern, oracle: Oracle, fit: Fit | None) -> dict[str, list[Cause]]:
    """For each variable. Total effects go to direct causes first."""
    causes = {name: influences(forced, name) for name in forced.variables}
    if fit is None or not isinstance(oracle, Sample):
        return causes
    names = oracle.names
    best = forced.graphs.sides(names.graph(fit.best))
    wanted = [(name, at, cause) for name, found in causes.items() for at, cause in enumerate(found)]
    for name, at, cause in sorted(wanted, key=lambda entry: not entry[2].direct)[: _budget(oracle)]:
        checkpoint()
        if cause.adjustment is not None:
            between = on_causal_paths(best, *names.numbers((cause.name, name)))
            total = _contrasts(oracle, fit, cause.name, name, cause.adjustment, between)
            causes[name][at] = cause._replace(total=total)
    return causes


def influences(forced: Pattern, variable: str) -> list[Cause]:
    """Each variable from which the pattern's arrows lead to this one. The pattern's gaps are taken as they are."""
    names, parents, outcome = forced.names, forced.masks("directed"), forced.names.number(variable)
    sure = Sides(parents, reverse(parents))
    undecided = minus(forced.neighbours, skeleton_of(parents))
    into = [a | b for a, b in zip(parents, undecided, strict=True)]
    possible = Sides(into, reverse(into), forced.graphs.possible_spouses(undecided))
    found = []
    for cause in members(closure(parents, 1 << outcome) ^ 1 << outcome):
        causal = on_causal_paths(sure, cause, outcome)
        proposed = (union(parents, causal) & ~causal & ~(1 << cause), parents[cause])
        valid = (z for z in proposed if not AdjustmentSet(forced.graphs, cause, outcome, z).flaw_among(possible))
        adjustment = next((list(names.of(given)) for given in valid), None)
        found.append(Cause(names[cause], bool(parents[outcome] >> cause & 1), adjustment))
    return found


def _budget(sample: Sample) -> int:
    return min(_REGRESSIONS, max(_REGRESSIONS // 20, _ROWS_REGRESSED // sample.rows))


def other_parents(dag: Arrows, tail: str, head: str) -> list[str]:
    return [parent for parent, child in dag if child == head and parent != tail]
