"""The prices and the default margin. `scripts/calibrate_fit.py --tuning` has the simulations that they were chosen on.

The margin lies a little under the price of an edge. A collider then counts only if the edge that would undo it, between
its parents, gains next to nothing.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import geometric_mean
from typing import Literal, NamedTuple

from rcpc_logic.model.constants import (
    CELL_PRICE,
    LEAST_EDGE_PRICE,
    PARAMETER_PRICE,
    PRICE_A_LOG_ROW,
    ROWS_A_CELL,
    TABLE_PARAMETER_PRICE,
    TYPICAL_COLUMNS,
)
from rcpc_logic.model.fit import Costing

Shape = Literal["gaussian", "bent", "coarse"]

_SLACK: dict[Shape, float] = {"gaussian": 0.001, "bent": 0.005, "coarse": 0.01}
"""The share of a variable's variance that an edge may explain merely because the model is not quite right.

With enough rows that would pay any fixed price, so it is added to the price and the margin. Ranks bend a straight
relation between skewed columns, and a short scale blurs what it measures.
"""
_MARGIN = 10.0


class Prices(NamedTuple):
    costing: Costing
    margin: float


def linear_prices(rows: int, size: int, shape: Shape, categories: Sequence[str]) -> Prices:
    parameter, slack = PARAMETER_PRICE, _SLACK[shape] * rows
    costing = Costing("linear", rows, parameter, round(_plain_edge(rows) + slack - parameter, 1), 0, tuple(categories))
    return Prices(costing, round(_plain_margin(size) + slack, 1))


def multinomial_prices(rows: int, levels: Sequence[int], categories: Sequence[str]) -> Prices:
    parameter, cell, slack = TABLE_PARAMETER_PRICE, CELL_PRICE, _SLACK["gaussian"] * rows
    edge = round(_plain_edge(rows) + slack - parameter - cell, 1)
    costing = Costing("multinomial", rows, parameter, edge, cell, tuple(categories))
    sparseness = ROWS_A_CELL * geometric_mean(levels) ** min(len(levels), 4) / rows
    return Prices(costing, round(_plain_margin(len(levels)) + slack + sparseness, 1))


def _plain_margin(size: int) -> float:
    return _MARGIN + 2 * math.log(min(size / TYPICAL_COLUMNS, 1))


def _plain_edge(rows: int) -> float:
    """The price of an edge with one parameter."""
    return max(LEAST_EDGE_PRICE, PRICE_A_LOG_ROW * math.log(rows))
