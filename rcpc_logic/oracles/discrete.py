"""An exact discrete model: a table of probabilities for each variable.

X and Y are independent given S when P(x, y, s) P(s) = P(x, s) P(y, s) in every state. That is first tried in one
state and modulo a prime, for many statements at once. The few that pass are confirmed in whole numbers.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.errors import InputError, check_keys, located, shown
from rcpc_logic.model.graphs import closure, reverse
from rcpc_logic.model.names import listed, quote
from rcpc_logic.model.walks import Sides, bayes_ball
from rcpc_logic.oracles import sampling
from rcpc_logic.oracles.arrays import Bools, Ints
from rcpc_logic.oracles.elimination import Array, Factor, eliminate
from rcpc_logic.oracles.graph import Structural
from rcpc_logic.oracles.numbers import exact
from rcpc_logic.oracles.residues import PRIME, Residues, may_factorise, reduced

_SIGNED_AT_ONCE = 18  # variables: up to here, the signatures of all sets cost less than those of some batches
_SETS_AT_ONCE = 256  # more would leave little of the limit on cells to the model itself
_FEW_OUTCOMES = 1 << 10  # up to here, summing the whole joint table costs less than planning an elimination


class Discrete(Structural):
    """`tables[name]` has `parents`, and `rows`: one per parent state, the last parent changing fastest."""

    semigraphoid = has_signatures = True

    def __init__(
        self, variables: Iterable[str], tables: Mapping[str, Mapping[str, Any]], *, hidden: Iterable[str] = ()
    ) -> None:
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
        self.set_graph((parent, child) for child, parents in enumerate(self.parents) for parent in parents)
        self._children = reverse(self.graph)
        self._confirmed: dict[tuple[int, int, int], bool] = {}

    def sample(self, rows: int, seed: int | None = None) -> Any:
        """A pandas frame of so many cases. Each column is categorical, with its states numbered from 0."""
        return sampling.discrete_frame(self.names, self.order, self.parents, self.rows, rows, seed)

    def joint(self, vertices: Sequence[int]) -> Array:
        """Whole numbers in proportion to their distribution, with an axis for each. Only ancestors need summing."""
        if (whole := self._whole) is not None:
            rest = [vertex for vertex in range(self.size) if vertex not in vertices]
            return np.asarray(
                whole.transpose(*vertices, *rest).sum(axis=tuple(range(len(vertices), self.size))), object
            )
        factors = [self._counts[vertex] for vertex in members(closure(self.graph, mask_of(vertices)))]
        return eliminate(factors, vertices, np.asarray)

    def _read_parents(self, names: object) -> tuple[int, ...]:
        with located("parents"):
            parents = self.names.numbers(listed(names))
            if len(set(parents)) < len(parents):
                raise InputError(f"found {shown(names)}, expected each parent once")
        return parents

    def cancels(self, x: Ints, y: Ints, given: Ints) -> Bools:
        ends = np.column_stack([x, y])
        sets = (np.column_stack([given, ends[:, chosen]]) for chosen in ([0, 1], [], [0], [1]))
        holds = may_factorise(*map(self._signatures_of, sets))
        for at in np.flatnonzero(holds).tolist():
            holds[at] = self.factorises(int(x[at]), int(y[at]), mask_of(given[at].tolist()))
        return holds

    def signatures(self, pools: Ints) -> Residues:
        """The probability that each variable of the set is in its likely state, times a constant."""
        columns = []
        for pool in pools.tolist():
            flags = [Factor((("in set", v), v), np.where([[False], [True]], self._likely[v], 1)) for v in pool]
            factors = [self._residues[vertex] for vertex in members(closure(self.graph, mask_of(pool)))]
            columns.append(eliminate(factors + flags, [flag.axes[0] for flag in reversed(flags)], reduced).ravel())
        return np.column_stack(columns)

    def _signatures_of(self, sets: Ints) -> Residues:
        """Of each row."""
        if self.size <= _SIGNED_AT_ONCE:
            return self.all_signatures[(1 << sets).sum(axis=1)]
        inside = np.zeros((len(sets), self.size), bool)
        np.put_along_axis(inside, sets, True, axis=1)
        found = [np.zeros(0, np.int64)]
        for start in range(0, len(sets), _SETS_AT_ONCE):
            columns = enumerate(inside[start : start + _SETS_AT_ONCE].T)
            flags = [Factor(("set", v), np.where(chosen[:, None], self._likely[v], 1)) for v, chosen in columns]
            found.append(eliminate(self._residues + flags, ["set"], reduced))
        return np.concatenate(found)

    def factorises(self, x: int, y: int, given: int) -> bool:
        """Only the given variables that a walk from x or y meets can matter."""
        falls, rises = bayes_ball(Sides(self.graph, self._children), 1 << x | 1 << y, given)
        given &= union(self._children, falls) | union(self.graph, rises)
        if (x, y, given) not in self._confirmed:
            joint = self.joint([x, y, *members(given)])
            with_x, with_y = joint.sum(axis=1, keepdims=True), joint.sum(axis=0, keepdims=True)
            self._confirmed[x, y, given] = bool((joint * with_x.sum(axis=0, keepdims=True) == with_x * with_y).all())
        return self._confirmed[x, y, given]

    @cached_property
    def _whole(self) -> Array | None:
        """The joint table of all the variables, if it is small."""
        few = self.size <= _SIGNED_AT_ONCE and math.prod(self.states) <= _FEW_OUTCOMES
        return eliminate(self._counts, range(self.size), np.asarray) if few else None

    @cached_property
    def all_signatures(self) -> Residues:
        if self._whole is None:
            return super().all_signatures
        table = (self._whole % PRIME).astype(np.int64)
        for likely in reversed(self._likely):  # the last axis of states becomes the first: out of the set, or in it
            table = np.array([np.ones_like(likely), likely]) @ table.reshape(-1, len(likely)).T
        return reduced(table.reshape([2] * self.size).T.ravel())

    @cached_property
    def _counts(self) -> list[Factor]:
        """Each table, times a constant that makes it whole numbers."""
        factors = []
        for child, (parents, rows) in enumerate(zip(self.parents, self.rows, strict=True)):
            scale = math.lcm(*(p.denominator for row in rows for p in row))
            counts = np.array([[p.numerator * (scale // p.denominator) for p in row] for row in rows], object)
            factors.append(Factor((*parents, child), counts.reshape([self.states[v] for v in (*parents, child)])))
        return factors

    @cached_property
    def _residues(self) -> list[Factor]:
        return [Factor(axes, (counts % PRIME).astype(np.int64)) for axes, counts in self._counts]

    @cached_property
    def _likely(self) -> list[Residues]:
        """For each variable, 1 at its state in one joint state that is possible, and 0 at the others."""
        states = [0] * self.size
        for vertex in self.order:
            states[vertex] = int(self._counts[vertex].values[tuple(states[v] for v in self.parents[vertex])].argmax())
        return [np.eye(count, dtype=np.int64)[state] for count, state in zip(self.states, states, strict=True)]


def _read_rows(source: object) -> list[list[Fraction]]:
    rows: list[list[Fraction]] = []
    with located("rows"):
        given = listed(source)
    for number, cells in enumerate(given, 1):
        with located(f"row {number}"):
            rows.append(row := [exact(cell) for cell in listed(cells)])
            if len(row) != len(rows[0]):
                raise InputError(f"found {len(row)} probabilities, expected {len(rows[0])} as in row 1")
            scale = math.lcm(*(p.denominator for p in row))
            counts = [p.numerator * (scale // p.denominator) for p in row]  # whole numbers add ten times as fast
            if sum(counts) != scale:
                raise InputError(f'it sums to {sum(row)}, expected exactly 1 (write a third as "1/3")')
            if min(counts) < 0:
                raise InputError(f"found the probability {min(row)}, expected 0 or more")
    if not rows:
        raise InputError("found no rows, expected one per parent state")
    return rows
