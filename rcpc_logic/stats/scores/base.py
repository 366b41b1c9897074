"""A DAG's cost is a sum over its families: each variable with its parents.

A `Model` says how badly a family fits, and charges for its parameters. A `Score` adds a price for each edge, so several
scores can share one model. The searches ask a score only about families. A variable with no parents costs nothing.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import MIN_ROWS
from rcpc_logic.model.fit import Costing
from rcpc_logic.model.memo import remembering
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.experiments import Regimes
from rcpc_logic.stats.scores import loops

_CACHED_CELLS = 1 << 23  # 64 MB


class Model:
    """A subclass counts the parameters, and gives the misfit: -2 log likelihood, less that of the empty DAG.

    All families are fitted to the same rows. That gives a fast path: each set of variables has a cost, that of a
    complete DAG on it, and a family costs what its whole set does, less what its parents do. With experiments, each
    regime has a model of its own rows, and a family's cost comes from the model `of` its child.
    """

    widths: Ints
    """An edge between two variables alone has the product of their widths as parameters."""
    window: int
    """How many variables can be searched exhaustively in some milliseconds."""

    def __init__(self, size: int, costing: Costing) -> None:
        self.size, self.costing = size, costing
        self.costs_given = remembering(self._costs_given, _CACHED_CELLS // size)
        self.set_costs = remembering(self._costs_of_sets, 2)
        self.regimes: tuple[int, ...] = (0,) * size
        self._of_regime: list[Model] = []

    def of(self, child: int) -> Model:
        """The model of the rows in which this variable was left alone."""
        return self._of_regime[regime - 1] if (regime := self.regimes[child]) else self

    def with_regimes(self, regimes: Regimes | None) -> Self:
        """Too few rows say nothing of a variable's causes. They are worth 0, so that no parent gains anything."""
        if regimes is not None:
            self.regimes = regimes.of_vertex
            for rows in regimes.left_alone:
                checkpoint("costs")
                enough = rows.sum() >= MIN_ROWS
                costing = replace(self.costing, rows=self.costing.rows * float(rows.mean()) if enough else 0)
                self._of_regime.append(self.on_rows(rows if enough else np.ones_like(rows), costing))
        return self

    def on_rows(self, rows: Bools, costing: Costing) -> Model:
        raise NotImplementedError

    def misfits_given(self, given: Ints) -> Floats:
        """The misfit of each variable when `given`, less that variable, are its parents."""
        raise NotImplementedError

    def parameters_given(self, given: Ints) -> Floats:
        """Likewise, the number of parameters that its parents bring."""
        raise NotImplementedError

    def has_every_set(self, vertices: Sequence[int]) -> bool:
        """Whether there are rows enough for `set_costs` in each child's model, and it would take only seconds."""
        return all(model._has_every_set(vertices) for model in {self, *map(self.of, vertices)})

    def _has_every_set(self, vertices: Sequence[int]) -> bool:
        raise NotImplementedError

    def slope_sign(self, tail: int, head: int, given: int) -> int | None:
        """The sign of a partial correlation, where the two variables have an order."""
        return None

    def joint_candidates(self, vertex: int, parents: int) -> Sequence[int]:
        """Variables that do not pay as one more parent, but might as one of several. The likeliest come first."""
        return ()

    def added_costs(self, vertex: int, parents: int) -> Floats:
        """How much more `vertex` costs with each other variable among these parents than without it."""
        return self.costs_given(parents | 1 << vertex) - self.costs_given(parents)

    def evidence(self, vertex: int, given: int) -> tuple[Floats, Floats]:
        """The likelihood-ratio statistic between `vertex` and each variable outside `given`, and its freedom."""
        without, within = np.array(members(given), np.intp), np.array(members(given | 1 << vertex))
        freedom = self.parameters_given(within) - self.parameters_given(without)
        return self.costing.parameter_price * freedom - self.added_costs(vertex, given), freedom

    def strength(self, x: int, y: int, given: int, *, discounted: bool = True) -> float:
        """The size of a partial correlation, or of the one that would fit as well as two sets of features do.

        What chance gains on average is `discounted`. Otherwise it is left in for one parameter, so that for two plain
        columns this is just the size of their correlation.
        """
        statistic, freedom = (float(values[y]) for values in self.evidence(x, given))
        return self._as_correlation(statistic, freedom, discounted)

    def _as_correlation(self, statistic: float, freedom: float, discounted: bool) -> float:
        gain = max(0, statistic - freedom + (0 if discounted else 1))
        return math.sqrt(-math.expm1(-gain / self.costing.rows))

    def _costs_given(self, mask: int) -> Floats:
        if not mask:
            return np.zeros(self.size)
        given = np.array(members(mask))
        return self.misfits_given(given) + self.costing.parameter_price * self.parameters_given(given)

    def _costs_of_sets(self, vertices: Sequence[int], given: int) -> Floats:
        """The cost of `given` with each subset of `vertices`, up to a constant. The first is the lowest bit."""
        raise NotImplementedError


@dataclass(frozen=True)
class Score:
    """One cost of DAGs. A DAG is plausible under it if it costs at most `margin` more than the best.

    Both matrices are by pairs of variables. `inflation` says by how much the model's count of rows overstates a pair's
    evidence. `edge_prices` allow for that, and for any slack.
    """

    model: Model
    costing: Costing
    margin: float
    inflation: Floats
    edge_prices: Floats

    @property
    def size(self) -> int:
        return self.model.size

    def family_cost(self, vertex: int, parents: int) -> float:
        prices = self.edge_prices[vertex].item
        return float(self.model.of(vertex).costs_given(parents).item(vertex) + sum(map(prices, members(parents))))

    def edge_costs(self, vertex: int, parents: int) -> Floats:
        """How much more `vertex` costs with each other variable among these parents than without it."""
        return self.model.of(vertex).added_costs(vertex, parents) + self.edge_prices[vertex]

    def family_costs(self, vertex: int, vertices: Sequence[int], given: int = 0) -> Floats:
        """Up to a constant, what the vertex costs when its parents are `given` and each set of the other `vertices`."""
        of_sets, costs = self.model.of(vertex).set_costs(tuple(vertices), given), np.empty(1 << len(vertices) - 1)
        loops.family_costs(of_sets, vertices.index(vertex), np.array(vertices), self.edge_prices[vertex], costs)
        return costs
