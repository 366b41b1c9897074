"""The prices of edges, and the default margin. `model/constants.py` has the reason for each number."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import geometric_mean

import numpy as np

from rcpc_logic.model import constants
from rcpc_logic.model.fit import Costing
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import Bools, Floats, unpack
from rcpc_logic.stats.scores.base import Model, Score


def linear_costing(rows: int, categories: Sequence[str] = (), normal_scores: Sequence[str] = ()) -> Costing:
    parameter = constants.PARAMETER_PRICE
    edge = round(_plain_edge(rows) - parameter, 1)
    return Costing("linear", rows, parameter, edge, 0, tuple(categories), tuple(normal_scores))


def multinomial_costing(rows: int, categories: Sequence[str]) -> Costing:
    parameter, cell = constants.TABLE_PARAMETER_PRICE, constants.CELL_PRICE
    edge = round(_plain_edge(rows) - parameter - cell, 1)
    return Costing("multinomial", rows, parameter, edge, cell, tuple(categories))


def _plain_edge(rows: int) -> float:
    """The price of an edge with one parameter."""
    return max(constants.LEAST_EDGE_PRICE, constants.PRICE_A_LOG_ROW * math.log(rows))


def default_margin(rows: int, columns: int, levels: Sequence[int] = ()) -> float:
    """`levels` are those of the columns, if the model is multinomial."""
    margin = constants.MARGIN + constants.MARGIN_FOR_FEW_ROWS / math.sqrt(rows)
    margin += 2 * math.log(min(columns / constants.TYPICAL_COLUMNS, 1))
    if levels:
        margin += constants.ROWS_A_CELL * geometric_mean(levels) ** min(len(levels), 4) / rows
    return round(margin, 1)


def plain_score(model: Model, margin: float, inflation: Floats) -> Score:
    """An edge whose evidence is inflated by some factor pays that factor more, in all."""
    costing = model.costing
    parameters = (costing.parameter_price + costing.cell_price) * np.outer(model.widths, model.widths)
    return Score(model, costing, margin, inflation, inflation * (costing.edge_price + parameters) - parameters)


def with_slack(score: Score, known: KnownArrows, short_scales: Bools, names: Sequence[str]) -> Score:
    """The slack guards directions, so an edge whose direction the knowledge fixes has none."""
    fixed = unpack(list(map(int.__or__, *known)), score.size)
    factors = np.where(short_scales | short_scales[:, None], constants.SHORT_SCALE_FACTOR, 1)
    costing = replace(
        score.costing,
        slack=round(constants.SLACK * score.costing.rows, 3),
        short_scales=tuple(name for name, short in zip(names, short_scales, strict=True) if short),
    )
    slack = np.where(fixed | fixed.T, 0, factors * costing.slack)
    return replace(score, costing=costing, edge_prices=score.edge_prices + slack)
