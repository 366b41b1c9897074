"""The prices and the default margin. `scripts/calibrate_fit.py --tuning` has the simulations that they were chosen on.

The margin lies a little under the price of an edge. A collider then counts only if the edge that would undo it, between
its parents, gains next to nothing.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import geometric_mean
from typing import Literal, NamedTuple

from rcpc_logic.model.fit import Costing

Shape = Literal["gaussian", "bent", "coarse"]

_SLACK: dict[Shape, float] = {"gaussian": 0.001, "bent": 0.005, "coarse": 0.01}
"""The share of a variable's variance that an edge may explain merely because the model is not quite right.

With enough rows that would pay any fixed price, so it is added to the price and the margin. Ranks bend a straight
relation between skewed columns, and a short scale blurs what it measures.
"""
_LEAST_PRICE, _PRICE_A_LOG_ROW, _MARGIN = 11.0, 1.7, 10.0
_TYPICAL_COLUMNS = 12  # the margin is less with fewer, which leave chance fewer ways to mislead
_ROWS_A_CELL = 50  # with fewer, the true table for a variable and three parents may be too large to pay for itself


class Prices(NamedTuple):
    costing: Costing
    margin: float


def linear_prices(rows: int, size: int, shape: Shape, categories: Sequence[str]) -> Prices:
    parameter, slack = 2.0, _SLACK[shape] * rows  # Akaike's price, twice what a parameter gains by chance
    costing = Costing("linear", rows, parameter, round(_plain_edge(rows) + slack - parameter, 1), 0, tuple(categories))
    return Prices(costing, round(_plain_margin(size) + slack, 1))


def multinomial_prices(rows: int, levels: Sequence[int], categories: Sequence[str]) -> Prices:
    """Part of a parameter's price is charged only if its cell occurs: real tables have many that cannot.

    With over half charged so, unrelated parents would pay for themselves by splitting a table into single rows.
    """
    parameter, cell, slack = 1.4, 0.8, _SLACK["gaussian"] * rows
    edge = round(_plain_edge(rows) + slack - parameter - cell, 1)
    costing = Costing("multinomial", rows, parameter, edge, cell, tuple(categories))
    sparseness = _ROWS_A_CELL * geometric_mean(levels) ** min(len(levels), 4) / rows
    return Prices(costing, round(_plain_margin(len(levels)) + slack + sparseness, 1))


def _plain_margin(size: int) -> float:
    return _MARGIN + 2 * math.log(min(size / _TYPICAL_COLUMNS, 1))


def _plain_edge(rows: int) -> float:
    """The price of an edge with one parameter."""
    return max(_LEAST_PRICE, _PRICE_A_LOG_ROW * math.log(rows))
