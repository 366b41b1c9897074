"""Missing categories, by stochastic structural EM: fit a DAG, draw the missing cells from it, and repeat."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rcpc_logic.fitting.arranging import first_order, pair_costs
from rcpc_logic.fitting.orders import Orders
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.constants import FILLING_ROUNDS, FILLING_SWEEPS
from rcpc_logic.model.graphs import Dag, reverse
from rcpc_logic.model.knowledge import KnownArrows
from rcpc_logic.oracles.arrays import Bools, Floats, Ints
from rcpc_logic.stats.experiments import Regimes
from rcpc_logic.stats.scores.base import Score
from rcpc_logic.stats.scores.multinomial import MultinomialModel


def filled(score: Score, model: MultinomialModel, regimes: Regimes | None) -> MultinomialModel:
    """The knowledge plays no part here, or the cells drawn would seem to bear it out."""
    rng = np.random.default_rng(0)
    nothing = KnownArrows([0] * score.size, [0] * score.size)
    left_alone = regimes.left_alone if regimes else []
    by_value = np.lexsort([*left_alone, *np.where(model.holes, -1, model.codes)])  # so the rows' order plays no part
    in_order = regimes and regimes._replace(left_alone=[rows[by_value] for rows in left_alone])
    codes, holes = model.codes[:, by_value], model.holes[:, by_value]
    dag: Dag = (0,) * score.size
    order: list[int] = []
    for line, absent in zip(codes, holes, strict=True):
        seen = line[~absent]
        line[absent] = seen[(rng.random(absent.sum()) * len(seen)).astype(np.intp)]
    for done in range(FILLING_ROUNDS):
        checkpoint("missing cells", done, FILLING_ROUNDS)
        current = replace(score, model=MultinomialModel(codes, holes, model.costing).with_regimes(in_order))
        orders = Orders(current, nothing)
        orders.descend_from(order or first_order(pair_costs(current), nothing), dag)
        orders.rebase()
        dag, order = orders.base, orders.order
        for _ in range(FILLING_SWEEPS):
            _redraw(codes, model.levels, holes, dag, in_order, rng)
    return MultinomialModel(codes[:, np.argsort(by_value)], model.holes, model.costing).with_regimes(regimes)


def _redraw(
    codes: Ints, levels: Ints, holes: Bools, dag: Dag, regimes: Regimes | None, rng: np.random.Generator
) -> None:
    """One sweep of Gibbs sampling, with each table of probabilities estimated from the cells as they stand."""
    families = [[*members(parents), vertex] for vertex, parents in enumerate(dag)]
    tables = [_probabilities(codes[family], levels[family]) for family in families]
    experiments = {}
    for vertex, regime in enumerate(regimes.of_vertex if regimes else ()):
        if regimes and regime:  # where it was set, it follows no parent
            alone, family = regimes.left_alone[regime - 1], families[vertex]
            tables[vertex] = _probabilities(codes[family][:, alone], levels[family])
            experiments[vertex] = alone, _probabilities(codes[[vertex]][:, ~alone], levels[[vertex]])
    for vertex, children in enumerate(reverse(dag)):
        rows, each_level = np.flatnonzero(holes[vertex]), np.arange(levels[vertex])[:, None]
        weights = np.ones((levels[vertex], len(rows)))
        for owner in (vertex, *members(children)):
            cells = tuple(each_level if v == vertex else codes[v, rows] for v in families[owner])
            chances = tables[owner][cells]
            if owner in experiments:
                alone, when_set = experiments[owner]
                chances = np.where(alone[rows], chances, when_set[cells[-1]])
            weights *= chances
            weights /= weights.sum(axis=0)
        codes[vertex, rows] = (rng.random(len(rows)) > weights.cumsum(axis=0)[:-1]).sum(axis=0)


def _probabilities(codes: Ints, levels: Ints) -> Floats:
    """Of the last variable given the others, with one more row spread over its levels, so that none is impossible."""
    counts = np.bincount(np.ravel_multi_index(tuple(codes), levels), minlength=levels.prod()).reshape(levels)
    return (counts + 1 / levels[-1]) / (counts.sum(axis=-1, keepdims=True) + 1)
