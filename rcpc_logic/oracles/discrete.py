"""An exact discrete model: a table of probabilities for each variable."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.bits import first, mask_of
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import InputError, LimitError, check_keys, located, shown
from rcpc_logic.model.names import listed, quote
from rcpc_logic.oracles import sampling
from rcpc_logic.oracles.arrays import Bools, Ints
from rcpc_logic.oracles.graph import Structural
from rcpc_logic.oracles.numbers import exact

MAX_STATES = 1 << 18
_MAX_AXES = 32
_CELLS_REMEMBERED = 1 << 23

Counts = NDArray[np.object_]


class Discrete(Structural):
    """`tables[name]` has `parents`, and `rows`: one per parent state, the last parent changing fastest."""

    semigraphoid = True

    def __init__(self, variables: Iterable[str], tables: Mapping[str, Mapping[str, Any]]) -> None:
        super().__init__(variables)
        if not isinstance(tables, Mapping):
            raise InputError(f"found {shown(tables)}, expected a table for each variable")
        self.names.numbers(tables)
        self.parents: list[tuple[int, ...]] = []
        self.rows: list[list[list[Fraction]]] = []
        for name in self.names.sorted:
            with located(quote(name)):
                if name not in tables:
                    raise InputError("found no table, expected one for every variable")
                check_keys(tables[name], ("parents", "rows"), ("rows",))
                self.parents.append(self._read_parents(tables[name].get("parents", ())))
                self.rows.append(_read_rows(tables[name]["rows"]))
        self.states = [len(rows[0]) for rows in self.rows]
        for name, parents, rows in zip(self.names.sorted, self.parents, self.rows, strict=True):
            if len(rows) != (expected := math.prod(self.states[parent] for parent in parents)):
                raise InputError(f"{quote(name)}: found {len(rows)} rows, expected {expected}, one per parent state")
        if math.prod(self.states) > MAX_STATES or self.size > _MAX_AXES:
            raise LimitError(
                f"an exact discrete model may have {MAX_STATES:,} joint states (18 binary variables), and this "
                "one has more. Give its structure as a [graph], or sample it and give the data"
            )
        self.set_graph((parent, child) for child, parents in enumerate(self.parents) for parent in parents)
        self._margins: dict[int, Counts] = {}
        self._cells = 0

    def sample(self, rows: int, seed: int | None = None) -> Any:
        """A pandas frame of so many cases. Each column is categorical, with its states numbered from 0."""
        return sampling.discrete_frame(self.names, self.order, self.parents, self.rows, rows, seed)

    def _read_parents(self, names: object) -> tuple[int, ...]:
        with located("parents"):
            parents = self.names.numbers(listed(names))
            if len(set(parents)) < len(parents):
                raise InputError(f"found {shown(names)}, expected each parent once")
        return parents

    def cancels(self, x: Ints, y: Ints, given: Ints) -> Bools:
        statements = zip(x.tolist(), y.tolist(), map(mask_of, given.tolist()), strict=True)
        return np.array([self._factorises(1 << a, 1 << b, rest) for a, b, rest in statements], bool)

    def _factorises(self, x: int, y: int, given: int) -> bool:
        """Whether P(x, y, s) P(s) = P(x, s) P(y, s) everywhere. The first cell nearly always says no."""
        both, neither, with_x, with_y = map(self._margin, (given | x | y, given, given | x, given | y))
        if both.item(0) * neither.item(0) != with_x.item(0) * with_y.item(0):
            return False
        return bool((both * neither == with_x * with_y).all())

    def _margin(self, kept: int) -> Counts:
        if kept not in self._margins:
            checkpoint()
            dropped = first(~kept)
            margin = self._joint if dropped == self.size else self._margin(kept | 1 << dropped)
            if dropped < self.size:
                margin = margin.sum(axis=dropped, keepdims=True)
            self._cells += margin.size
            if self._cells > _CELLS_REMEMBERED:
                self._margins, self._cells = {}, 0
            self._margins[kept] = margin
        return self._margins[kept]

    @cached_property
    def _joint(self) -> Counts:
        """The joint distribution times a constant that makes it whole numbers."""
        joint = np.ones([1] * self.size, object)
        for child, (parents, rows) in enumerate(zip(self.parents, self.rows, strict=True)):
            scale = math.lcm(*(p.denominator for row in rows for p in row))
            axes = [*parents, child]
            table = np.array([[int(p * scale) for p in row] for row in rows], object)
            table = table.reshape([self.states[axis] for axis in axes]).transpose(np.argsort(axes))
            joint = joint * table.reshape([self.states[v] if v in axes else 1 for v in range(self.size)])
        return joint


def _read_rows(source: object) -> list[list[Fraction]]:
    rows: list[list[Fraction]] = []
    with located("rows"):
        given = listed(source)
    for number, cells in enumerate(given, 1):
        with located(f"row {number}"):
            rows.append(row := [exact(cell) for cell in listed(cells)])
            if len(row) != len(rows[0]):
                raise InputError(f"found {len(row)} probabilities, expected {len(rows[0])} as in row 1")
            if sum(row) != 1:
                raise InputError(f'it sums to {sum(row)}, expected exactly 1 (write a third as "1/3")')
            if min(row) < 0:
                raise InputError(f"found the probability {min(row)}, expected 0 or more")
    if not rows:
        raise InputError("found no rows, expected one per parent state")
    return rows
