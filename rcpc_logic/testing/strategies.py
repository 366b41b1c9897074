"""Hypothesis strategies. Every oracle drawn has its own DAG as `dag`.

With `hidden_causes` that DAG has up to three more variables, which the oracle names in `hidden`.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rcpc_logic.experiments.generate.recipes import Pick, check_sizes, draw_dag, population
from rcpc_logic.experiments.generate.specification import Cancelled
from rcpc_logic.experiments.setting import CLASSES
from rcpc_logic.model.classes import GraphClass, class_for
from rcpc_logic.model.facts import named
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.arrays import UNKNOWN
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.facts import Facts
from rcpc_logic.oracles.graph import Graph

if TYPE_CHECKING:
    from collections.abc import Callable

    import networkx
    from hypothesis.strategies import SearchStrategy

_SEEDS = 1 << 20
_CHANCE_KEPT = 0.999  # of a variable or an arrow: parts are left out to shrink a failure, and hardly ever before


def dags(*, min_variables: int = 1, max_variables: int = 7) -> SearchStrategy[networkx.DiGraph]:
    """DAGs on the variables A, B, C and so on. They shrink to fewer variables and arrows."""
    check_sizes(min_variables, max_variables)
    return _from_choices(lambda pick: Pattern(*_dag(pick, min_variables, max_variables)).to_networkx())


def faithful_oracles(
    *,
    family: str | Sequence[str] = "semigraphoid",
    min_variables: int = 1,
    max_variables: int = 7,
    hidden_causes: bool = False,
) -> SearchStrategy[Oracle]:
    """The d-separations of a DAG: bare by default, or as a "linear" or "discrete" distribution that has no others."""
    return _oracles(family, ["nothing"], min_variables, max_variables, class_for(hidden_causes))


def unfaithful_oracles(
    *,
    family: str | Sequence[str] | None = None,
    min_variables: int = 3,
    max_variables: int = 7,
    cancel_edges: bool = False,
    hidden_causes: bool = False,
) -> SearchStrategy[Oracle]:
    """Oracles that are Markov and adjacency-faithful to their DAG, and have an independence that it lacks.

    `family` is "linear", "discrete" or "semigraphoid", or several; all by default. The first two are real
    distributions. With `cancel_edges`, about half are not even adjacency-faithful.
    """
    cancelled: list[Cancelled] = ["paths", "edges"] if cancel_edges else ["paths"]
    return _oracles(family, cancelled, min_variables, max_variables, class_for(hidden_causes))


def partial_facts(*, min_variables: int = 2, max_variables: int = 6) -> SearchStrategy[Oracle]:
    """Some of a DAG's facts, with the rest unknown: those up to some order, thinned at random."""
    check_sizes(min_variables, max_variables)

    def build(pick: Pick) -> Oracle:
        graph = Graph(*_dag(pick, min_variables, max_variables))
        order, kept = pick(max(1, graph.size - 1)), np.random.default_rng(pick(1 << 16))
        share = 1 - pick(4) / 4
        listed: tuple[list[Any], list[Any]] = ([], [])
        for x, given, y in np.argwhere(graph.answers != UNKNOWN).tolist():
            if x < y and given.bit_count() <= order and kept.random() < share:
                listed[graph.answers[x, given, y]].append(named(graph.names, (x, y, given), True)[:3])
        facts = Facts(graph.variables, independent=listed[1], dependent=listed[0], unlisted="unknown")
        facts.graph = graph.graph
        return facts

    return _from_choices(build)


def _oracles(
    family: str | Sequence[str] | None, cancelled: Sequence[Cancelled], fewest: int, most: int, graphs: GraphClass
) -> SearchStrategy[Oracle]:
    """Hypothesis calls a failing test about ten times for each number that it shrinks, and once for each boolean. So
    a whole recipe comes from its kind, its size and one seed, and shrinks by a boolean for each variable and arrow."""
    from hypothesis import strategies

    wanted = population(family, cancelled, fewest, most, CLASSES[graphs].most_hidden)

    @strategies.composite
    def oracles(draw: strategies.DrawFn) -> Any:
        outline = wanted.kind_and_size(lambda count: draw(strategies.integers(0, count - 1)))
        recipe = wanted.draw_of(*outline, random.Random(draw(strategies.integers(0, _SEEDS - 1))).randrange)
        source = draw(strategies.data()).conjecture_data  # `strategies.booleans` has no way to favour True
        recipe = recipe.without([part for part in recipe.parts if not source.draw_boolean(_CHANCE_KEPT)])
        return recipe.build() if wanted.admits(recipe) else None

    return oracles().filter(lambda oracle: oracle is not None)


def _dag(pick: Pick, min_variables: int, max_variables: int) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
    return draw_dag(pick, min_variables + pick(max_variables - min_variables + 1))


def _from_choices(build: Callable[[Pick], Any]) -> SearchStrategy[Any]:
    from hypothesis import strategies

    @strategies.composite
    def choices(draw: strategies.DrawFn) -> Any:
        return build(lambda count: draw(strategies.integers(0, count - 1)))

    return choices()
