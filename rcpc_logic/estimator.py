"""A scikit-learn style estimator, with pgmpy's attribute names."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from importlib.util import find_spec
from typing import Any, Self

from rcpc_logic.algorithms.procedures import PROCEDURES, Runs
from rcpc_logic.api.discovery import discover, with_unused_knowledge
from rcpc_logic.api.inputs import KnowledgeLike
from rcpc_logic.api.judges import Terms, question_of
from rcpc_logic.api.verdicts import verify
from rcpc_logic.formats.inputs import load
from rcpc_logic.formats.tables.frames import from_data
from rcpc_logic.formats.tables.options import FileKeywords
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.model.graphs import gaps_of
from rcpc_logic.model.results import Report


@dataclass(eq=False)
class CausalDiscovery:
    """`fit` takes a table, or the path of one. It sets `pattern_` and `causal_graph_`, where two opposite arcs
    are an undirected edge.

    `adjacency_matrix_` is a pandas frame, row to column. `separating_sets_` maps each frozenset of two non-adjacent
    names to the set that separated them. It is empty for `algorithm="exact"`, which runs no search for such sets.
    `time_limit` holds for `fit` and for `verify`, each on its own.
    """

    algorithm: str = "rcpc"
    test: str | None = None
    alpha: float = 0.01
    max_depth: int | None = None
    knowledge: KnowledgeLike = None
    _: KW_ONLY
    assume: str | None = None
    margin: float | None = None
    hidden_causes: bool = False
    time_limit: float | None = None
    columns: Sequence[str] | None = None
    ignore: Sequence[str] | None = None
    categorical: Sequence[str] | None = None
    continuous: Sequence[str] | None = None
    missing: Sequence[object] | Mapping[str, object] | None = None
    merge: Mapping[str, Sequence[str]] | None = None
    group: str | None = None
    intervened: str | None = None
    skip_rows: Sequence[int] | None = None
    sample_size: int | None = None
    sheet: str | None = None
    decimal: str | None = None
    complete_rows: bool = False

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> Self:
        for name, value in parameters.items():
            if name not in self.get_params():
                raise not_among("parameter", name, self.get_params())
            setattr(self, name, value)
        return self

    def fit(self, X: Any, y: object = None) -> Self:
        import networkx
        import numpy as np

        from rcpc_logic.logic.assumptions.by_name import assumption_of

        if self.assume is not None:
            assumption_of(self.assume)
        keywords = {name: getattr(self, name) for name in ("test", "alpha", *FileKeywords.__annotations__)}
        is_file = isinstance(X, str | os.PathLike)
        self.oracle_ = load(X, **keywords) if is_file else from_data(X, **keywords)
        self.separating_sets_: dict[frozenset[str], tuple[str, ...]] = {}
        with limited(self.time_limit):
            if self.algorithm in PROCEDURES:
                self._run_procedure()
            else:
                terms = self._terms() if self.algorithm == "exact" else Terms(knowledge=self.knowledge)
                self.pattern_ = discover(self.oracle_, self.algorithm, max_depth=self.max_depth, **terms)
        # As in scikit-learn, these two describe X as it was given, and there are no names unless it has them as text.
        X = dict.fromkeys(self.oracle_.variables) if is_file else X
        names = list(X if isinstance(X, Mapping) else getattr(X, "column_names", getattr(X, "columns", ())))
        self.n_features_in_ = len(names) or np.shape(X)[1]
        if names and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        self.causal_graph_ = self.pattern_.to_networkx()
        self.adjacency_matrix_ = networkx.to_pandas_adjacency(self.causal_graph_, dtype=int)
        return self

    def verify(self) -> Report:
        """Which of the fitted arrows the data bear out."""
        if not hasattr(self, "pattern_"):
            raise _not_fitted()
        return verify(self.oracle_, self.pattern_, time_limit=self.time_limit, **self._terms())

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        inputs = InputTags(allow_nan=True, categorical=True, string=True)
        return Tags(estimator_type=None, target_tags=TargetTags(required=False), input_tags=inputs)

    def _terms(self) -> Terms:
        return Terms(knowledge=self.knowledge, assume=self.assume, margin=self.margin, hidden_causes=self.hidden_causes)

    def _run_procedure(self) -> None:
        question, procedure = question_of(self.oracle_, knowledge=self.knowledge), PROCEDURES[self.algorithm]
        graph = Runs(self.oracle_, question.knowledge, self.max_depth, None).graph(procedure.search, procedure.phases)
        self.pattern_, skeleton = with_unused_knowledge(graph.pattern(), question), graph.skeleton
        names, gaps = self.oracle_.names, gaps_of(skeleton.neighbours)
        for gap, given in zip(gaps, skeleton.recorded_sets(gaps), strict=True):
            if given is not None:
                self.separating_sets_[frozenset(names.at(gap))] = names.of(given)


def _not_fitted() -> Exception:
    """scikit-learn's own error where that is installed. Either way it is a ValueError."""
    message = "this CausalDiscovery is not fitted yet; call `fit` before `verify`"
    if find_spec("sklearn") is None:
        return InputError(message)
    from sklearn.exceptions import NotFittedError

    return NotFittedError(message)
