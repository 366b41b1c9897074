"""The effects that a page shows: what acts on each variable and, on data, how much, with the means to plot."""

from __future__ import annotations

from contextlib import suppress

from rcpc_logic.effects.arrows import direct_effect, evidence_points, influences
from rcpc_logic.effects.estimation import estimate, widened
from rcpc_logic.effects.regression import NotEstimable
from rcpc_logic.effects.sets import on_causal_paths
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.graphs import from_arrows
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.render.page.materials import Cause, Evidence
from rcpc_logic.stats.sample import Sample

_REGRESSIONS, _ROWS_REGRESSED = 200, 2_000_000  # for total effects, and again for plots: under a second each


def causes_of(forced: Pattern, oracle: Oracle, fit: Fit | None) -> dict[str, list[Cause]]:
    """For each variable. Total effects go to direct causes first."""
    causes = {name: [Cause(*found) for found in influences(forced, name)] for name in forced.variables}
    if fit is None or not isinstance(oracle, Sample):
        return causes
    names = oracle.names
    best = forced.graphs.sides(from_arrows(len(names), map(names.arrow, fit.best)))
    wanted = [(name, at, cause) for name, found in causes.items() for at, cause in enumerate(found)]
    for name, at, cause in sorted(wanted, key=lambda entry: not entry[2].direct)[: _budget(oracle)]:
        checkpoint()
        if cause.adjustment is not None:
            with suppress(NotEstimable):
                between = on_causal_paths(best, *names.numbers((cause.name, name)))
                total = estimate(oracle, cause.name, name, cause.adjustment, between=between, curves=False)
                causes[name][at] = cause._replace(total=widened(total, oracle, fit).contrasts)
    return causes


def evidence_for(oracle: Oracle, fit: Fit) -> dict[tuple[str, ...], Evidence]:
    """For the arrows and arrowheads that stand, largest margin first."""
    assert isinstance(oracle, Sample)
    evidence = {}
    for claim in [claim for claim in fit.trusted if claim.kind != "tail"][: _budget(oracle)]:
        checkpoint()
        tail, head = claim.nodes
        found = None if claim.contrasts else direct_effect(oracle, fit, tail, head, curves=False)
        held = [parent for parent, child in fit.best if child == head and parent != tail]
        means = evidence_points(oracle, fit.best, tail, head)
        evidence[claim.nodes] = Evidence(means, held, found.contrasts if found else claim.contrasts)
    return evidence


def _budget(sample: Sample) -> int:
    return min(_REGRESSIONS, max(_REGRESSIONS // 20, _ROWS_REGRESSED // sample.rows))
