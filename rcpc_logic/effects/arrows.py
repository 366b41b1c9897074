"""What a report says of single arrows and variables. Nothing here searches for graphs."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rcpc_logic.effects.estimation import Estimate, UsableRows, estimate, widened
from rcpc_logic.effects.regression import NotEstimable
from rcpc_logic.effects.sets import on_causal_paths
from rcpc_logic.model.adjustment import AdjustmentSet
from rcpc_logic.model.bits import members, union
from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.contrasts import Contrast
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.graphs import closure, reverse, skeleton_of
from rcpc_logic.model.pattern import EDGE_KEYS, Pattern
from rcpc_logic.model.results import Report
from rcpc_logic.model.walks import Sides
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.stats.sample import Sample

_BINS = 12


def direct_effect(sample: Sample, fit: Fit, tail: str, head: str, curves: bool = True) -> Estimate | None:
    """With the head's other parents in the best DAG held fixed. None if the rows cannot give it."""
    with suppress(NotEstimable):
        return widened(estimate(sample, tail, head, _other_parents(fit.best, tail, head), curves=curves), sample, fit)
    return None


def with_direct_effects(report: Report, sample: Oracle) -> Report:
    """The report on data, with the size of each arrow that stands. At the time limit, the rest go without."""
    if (fit := report.fit) is None or not isinstance(sample, Sample):
        return report
    sizes = {}
    with suppress(OutOfTime):
        for claim in (claim for claim in fit.trusted if claim.kind == "arrow"):
            checkpoint()
            if found := direct_effect(sample, fit, claim.nodes[0], claim.nodes[1], curves=False):
                sizes[claim.key] = found.contrasts

    def sized(claims: Sequence[Claim]) -> tuple[Claim, ...]:
        return tuple(_sized(claim, sizes[claim.key]) if claim.key in sizes else claim for claim in claims)

    fit = replace(fit, trusted=sized(fit.trusted))
    return replace(report, claims=sized(report.claims), missed=sized(report.missed), fit=fit)


def _sized(claim: Claim, contrasts: tuple[Contrast, ...]) -> Claim:
    """The sign comes from the model that was fitted, perhaps to ranks. It stays only if the column's units agree."""
    agrees = claim.sign and all(end * claim.sign > 0 for end in contrasts[0].interval)
    return replace(claim, contrasts=contrasts, sign=claim.sign if agrees else None)


def evidence_points(sample: Sample, dag: Arrows, tail: str, head: str) -> list[tuple[float | str, float, float]]:
    """For each level or bin of the tail: its label or mean, the head's mean there with its other parents held at
    theirs, and the plain standard error. For a head of categories, the mean is the share of the first event."""
    if sample.columns is not None:
        with suppress(NotEstimable):
            rows = UsableRows(sample, tail, head, _other_parents(dag, tail, head))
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


class Influence(NamedTuple):
    cause: str
    direct: bool
    adjustment: list[str] | None
    """Valid whichever way the pattern's open edges point. Where it is None, `effect` may still find a set."""


def influences(forced: Pattern, variable: str) -> list[Influence]:
    """Each variable from which the pattern's arrows lead to this one. The pattern's gaps are taken as they are."""
    names, parents, outcome = forced.names, forced.masks("directed"), forced.names.number(variable)
    sure = Sides(parents, reverse(parents))
    undecided = [a & ~b for a, b in zip(skeleton_of(forced.masks(*EDGE_KEYS)), skeleton_of(parents), strict=True)]
    into = [a | b for a, b in zip(parents, undecided, strict=True)]
    possible = Sides(into, reverse(into), forced.graphs.possible_spouses(undecided))
    found = []
    for cause in members(closure(parents, 1 << outcome) ^ 1 << outcome):
        causal = on_causal_paths(sure, cause, outcome)
        proposed = (union(parents, causal) & ~causal & ~(1 << cause), parents[cause])
        valid = (z for z in proposed if not AdjustmentSet(forced.graphs, cause, outcome, z).flaw_among(possible))
        adjustment = next((list(names.of(given)) for given in valid), None)
        found.append(Influence(names[cause], bool(parents[outcome] >> cause & 1), adjustment))
    return found


def _other_parents(dag: Arrows, tail: str, head: str) -> list[str]:
    return [parent for parent, child in dag if child == head and parent != tail]
