"""Whether experiments changed variables that they were not said to set.

If they did not, a variable depends on its parents in the same way in all the experiments that leave it alone. So what
its parents leave of it has the same mean in each.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import FALSE_ALARMS, OFF_TARGET_SHARE
from rcpc_logic.model.graphs import Dag
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.experiments import experiments_of
from rcpc_logic.stats.sample import Sample
from rcpc_logic.stats.scores.base import Model
from rcpc_logic.stats.scores.features import standardised
from rcpc_logic.stats.scores.linear import LinearModel
from rcpc_logic.stats.table import Column

_NOTHING_LEFT = 1e-6  # a sum of squares


def off_target_shares(sample: Sample, model: Model, dag: Dag) -> dict[int, float]:
    """Where it is clear and matters: how much of what its parents leave of a variable the experiments explain."""
    if sample.intervened is None or sample.columns is None:
        return {}
    from scipy.special import chdtrc

    experiments, shares = experiments_of(sample.intervened), {}
    for vertex, parents in enumerate(dag):
        checkpoint("checks", vertex, len(dag))
        family = [vertex, *members(parents)]
        columns = [sample.columns[name] for name in sample.names.at(family)]
        rows = ~sample.intervened[vertex] & ~np.logical_or.reduce([column.missing for column in columns])
        freedom = np.count_nonzero(np.bincount(experiments[rows])) - 1
        if freedom < 1 or not (worth := min(int(rows.sum()), model.of(vertex).costing.rows)):
            continue
        left = _less_cubics(model, family, rows) if isinstance(model, LinearModel) else _less_table(columns, rows)
        if (total := float((left * left).sum())) > _NOTHING_LEFT:
            share = 1 - float((_less_means(left, experiments[rows]) ** 2).sum()) / total
            if share - freedom / worth > OFF_TARGET_SHARE and chdtrc(freedom, worth * share) < FALSE_ALARMS:
                shares[vertex] = share
    return shares


def _less_cubics(model: LinearModel, family: list[int], rows: Bools) -> Floats:
    """A parent may be set to a value at which a straight line no longer holds."""
    assert model.features is not None
    lines = standardised(model.features[model.columns(family)].compress(rows, 1))
    outcome, inputs = np.split(lines, [model.widths[family[0]]])
    numbers = inputs[np.repeat(model.ordered[family[1:]], model.widths[family[1:]])]
    basis = np.vstack([np.ones(lines.shape[1]), inputs, numbers * numbers, numbers * numbers * numbers])
    return outcome - np.linalg.lstsq(basis @ basis.T, basis @ outcome.T, 1e-12)[0].T @ basis


def _less_table(family: Sequence[Column], rows: Bools) -> Floats:
    """A continuous column is among categories only if it is unrelated to them."""
    child, states = family[0], np.zeros(np.count_nonzero(rows), np.intp)
    for parent in family[1:]:
        states = np.unique(states * parent.levels + parent.codes[rows], return_inverse=True)[1]
    levels = np.arange(0 if child.kind == "continuous" else child.levels)
    return _less_means(np.equal.outer(levels, child.codes[rows]), states)


def _less_means(lines: Floats | Bools, groups: Ints) -> Floats:
    sizes = np.bincount(groups).clip(1)
    return np.array([line - (np.bincount(groups, line) / sizes)[groups] for line in lines])
