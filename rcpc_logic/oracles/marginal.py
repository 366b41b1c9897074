"""A model with some of its variables hidden."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from rcpc_logic.model.bits import others, union
from rcpc_logic.model.errors import located
from rcpc_logic.model.graphs import Dag, ancestors, closure, from_arrows, minus, moralised, pairs_of, skeleton_of
from rcpc_logic.model.names import listed
from rcpc_logic.oracles.arrays import Answers, Bools, Ints, pack, transposed, unpack
from rcpc_logic.oracles.base import ALWAYS_TABULATED, Oracle, Query
from rcpc_logic.oracles.residues import Residues

_FEW_HIDDEN = 3  # each doubles the whole model's table, which up to here is quicker than asking for a part


class Marginal(Oracle):
    """What `model`, which has a DAG, says of the variables that are not `hidden`."""

    def __init__(self, model: Any, hidden: Iterable[str]) -> None:
        with located("hidden"):
            self._unseen = model.names.mask(listed(hidden))
            self.hidden = model.names.of(self._unseen)
            super().__init__([name for name in model.variables if name not in self.hidden])
        self.model = model
        self.semigraphoid, self.compositional = model.semigraphoid, model.compositional
        self.faithful, self.has_signatures = model.faithful, model.has_signatures
        self._in_model = np.array(model.names.numbers(self.names.sorted), np.intp)

    def __repr__(self) -> str:
        return f"<{repr(self.model)[1:-1]}; hidden: {', '.join(self.hidden)}>"

    def ask(self, x: Ints, y: Ints, given: Ints) -> Answers:
        return self.model.ask(self._in_model[x], self._in_model[y], self._in_model[given])

    def fill(self, answers: Answers) -> None:
        if len(self.hidden) > _FEW_HIDDEN or self.model.size > ALWAYS_TABULATED:
            super().fill(answers)
            return
        sets = (np.arange(1 << self.size)[:, None] >> np.arange(self.size) & 1) @ (1 << self._in_model)
        answers[:] = self.model.answers[np.ix_(self._in_model, sets, self._in_model)]

    def suspects(self, questions: Sequence[Query]) -> list[int]:
        place = self._in_model.tolist()
        bits = [1 << vertex for vertex in place]
        return self._observed(self.model.suspects([(place[x], union(bits, given)) for x, given in questions]))

    def depends(self, x: Ints, y: Ints, given: Ints) -> Bools:
        return self.model.depends(self._in_model[x], self._in_model[y], self._in_model[given])

    def signatures(self, pools: Ints) -> Residues:
        return self.model.signatures(self._in_model[pools])

    def sample(self, rows: int, seed: int | None = None) -> Any:
        return self.model.sample(rows, seed)[list(self.variables)]

    def covariance(self, x: str | None = None, y: str | None = None, given: Iterable[str] = ()) -> Any:
        found = self.model.covariance(x, y, given)
        return found.loc[list(self.variables), list(self.variables)] if x is None else found

    @property
    def dag(self) -> Any:
        """The whole model's, with the hidden variables."""
        return self.model.dag

    @cached_property
    def collider_connected(self) -> list[int]:
        moral = moralised(self.model.graph)
        through_hidden = [closure(moral, 1 << vertex, self._unseen) for vertex in self._in_model.tolist()]
        joined = self._observed([union(moral, reached) for reached in through_hidden])
        return [mask & ~(1 << vertex) for vertex, mask in enumerate(joined)]

    @cached_property
    def mag(self) -> Dag:
        """The model's own MAG: two variables are adjacent when their observed ancestors leave them d-connected."""
        whole = ancestors(self.model.graph, self.model.order)
        above = self._observed([whole[vertex] for vertex in self._in_model.tolist()])
        names, place = self.names, self.model.names
        pairs = pairs_of(self.collider_connected)
        sets = [place.mask(names.of((above[x] | above[y]) & others(self.size, x, y))) for x, y in pairs]
        ends = [self._in_model[list(pair)].tolist() for pair in pairs]
        connected = self.model.d_connects([(x, y, given) for (x, y), given in zip(ends, sets, strict=True)])
        neighbours = skeleton_of(from_arrows(self.size, (p for p, kept in zip(pairs, connected, strict=True) if kept)))
        below = transposed(above, self.size)
        return tuple(minus(neighbours, below))

    def _observed(self, masks: list[int]) -> list[int]:
        """Sets of the model's vertices as sets of ours."""
        return pack(unpack(masks, self.model.size)[:, self._in_model])
