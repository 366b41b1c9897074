"""A scikit-learn style estimator, with pgmpy's attribute names."""

from __future__ import annotations

import inspect
from typing import Any, Self

from rcpc_logic.algorithms.procedures import run
from rcpc_logic.api.inputs import KnowledgeLike, knowledge_of
from rcpc_logic.api.verdicts import verify
from rcpc_logic.formats.tables.frames import from_data
from rcpc_logic.model.errors import not_among
from rcpc_logic.model.graphs import gaps_of
from rcpc_logic.model.results import Report


class CausalDiscovery:
    """`fit` sets `pattern_` and `causal_graph_`, where two opposite arcs are an undirected edge.

    `adjacency_matrix_` is a pandas frame, row to column. `separating_sets_` maps each frozenset of two
    non-adjacent names to the set that separated them.
    """

    def __init__(
        self,
        algorithm: str = "rcpc",
        test: str | None = None,
        alpha: float = 0.01,
        max_depth: int | None = None,
        knowledge: KnowledgeLike = None,
    ) -> None:
        self.algorithm = algorithm
        self.test = test
        self.alpha = alpha
        self.max_depth = max_depth
        self.knowledge = knowledge

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **parameters: Any) -> Self:
        for name, value in parameters.items():
            if name not in self.get_params():
                raise not_among("parameter", name, self.get_params())
            setattr(self, name, value)
        return self

    def fit(self, X: Any, y: object = None) -> Self:
        import networkx

        self.oracle_ = from_data(X, self.test, self.alpha)
        knowledge = knowledge_of(self.knowledge, self.oracle_.variables)
        self.pattern_, skeleton = run(self.algorithm, self.oracle_, knowledge, self.max_depth)
        self.feature_names_in_ = list(self.oracle_.variables)
        self.n_features_in_ = self.oracle_.size
        self.causal_graph_ = self.pattern_.to_networkx()
        self.adjacency_matrix_ = networkx.to_pandas_adjacency(self.causal_graph_, dtype=int)
        names, gaps = self.oracle_.names, gaps_of(skeleton.neighbours)
        recorded = zip(gaps, skeleton.recorded_sets(gaps), strict=True)
        self.separating_sets_ = {
            frozenset(names.at(gap)): names.of(given) for gap, given in recorded if given is not None
        }
        return self

    def verify(self) -> Report:
        """Which of the fitted arrows follow from the tests."""
        return verify(self.oracle_, self.pattern_, knowledge=self.knowledge)

    def __repr__(self) -> str:
        return f"CausalDiscovery({', '.join(f'{name}={value!r}' for name, value in self.get_params().items())})"
