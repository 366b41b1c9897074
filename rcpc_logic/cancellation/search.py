"""Finding the statements that hold although the DAG d-connects their ends."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, chain, combinations, compress, islice
from math import comb

import numpy as np

from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.model.graphs import closure, components, skeleton_of
from rcpc_logic.oracles.arrays import Bools, Ints, batches, row_sets, unpack
from rcpc_logic.oracles.graph import Graph, Structural
from rcpc_logic.oracles.reach import reach

ALL_SETS_UP_TO = 14  # variables, which have 372,736 statements: a second or so
_SETS_A_VARIABLE = 1 << (ALL_SETS_UP_TO - 1)  # a hub gets no more sets than a variable of such a model
_CELLS_AT_ONCE = 1 << 22  # of the matrix of who is d-connected to whom; each is a byte


def _d_connected(model: Structural, x: Ints, given: Ints) -> Bools:
    """[i, y] is whether an open path joins x[i] and y given given[i]."""
    everything = (1 << len(x)) - 1
    free = [everything ^ rows for rows in row_sets(model.size, given)]
    matrix = unpack(reach(model.graph, model.order, row_sets(model.size, x[:, None]), free), len(x)).T
    matrix[np.arange(len(x)), x] = False
    return matrix


class UnfaithfulStatements:
    """Tries every set where the model, or a connected part of it, is small. Elsewhere it tries what CPC would.

    Only `observed` vertices are tested or given, and only those `among` them tested.
    """

    def __init__(self, model: Structural, observed: int, among: int) -> None:
        self.model, self.observed, self.among = model, observed, among
        skeleton = skeleton_of(model.graph)
        neighbours = [self._beside(skeleton, vertex) for vertex in range(model.size)]
        self.pools = dict.fromkeys(members(among), observed)
        """Where each vertex's conditioning sets come from."""
        self.near = [mask | union(neighbours, mask) for mask in neighbours]
        """What is up to two edges from it."""
        self.partners = [among] * model.size
        """What it is tested against, given a set that is not empty."""
        self.in_small_parts = self.in_large_parts = 0
        if observed.bit_count() > ALL_SETS_UP_TO:
            for part in components(neighbours, observed):
                if small := part.bit_count() <= ALL_SETS_UP_TO:
                    self.in_small_parts |= part
                else:
                    self.in_large_parts |= part
                for vertex in members(part & among):
                    self.pools[vertex] = part if small else neighbours[vertex]
                    self.partners[vertex] &= part if small else self.near[vertex]
        self.pools = {vertex: pool & ~(1 << vertex) for vertex, pool in self.pools.items()}
        self.deepest = {vertex: _deepest(pool.bit_count()) for vertex, pool in self.pools.items()}

    def _beside(self, skeleton: list[int], vertex: int) -> int:
        """The observed vertices that are adjacent to it, or joined to it through hidden ones."""
        return union(skeleton, closure(skeleton, 1 << vertex, ~self.observed)) & self.observed & ~(1 << vertex)

    def tried(self) -> str | None:
        """Which statements are tried, in words. None if no unfaithful one can be left out."""
        if isinstance(self.model, Graph) or not (self.in_small_parts or self.in_large_parts):
            return None
        kinds = ["every pair given nothing"]
        if self.in_small_parts:
            kinds.append(f"every statement within a connected part of up to {ALL_SETS_UP_TO} variables")
        if self.in_large_parts:
            kinds.append(
                "every pair up to two edges apart, given subsets of either one's neighbours, "
                "up to the first size at which it cancels"
            )
        if cut := [depth for vertex, depth in self.deepest.items() if depth < self.pools[vertex].bit_count()]:
            kinds[-1] += f" (at the largest hub, subsets of up to {min(cut)})"
        return "; ".join(kinds)

    def __iter__(self) -> Iterator[Statement]:
        """Smallest sets first and, of one size, near pairs first: the others often follow from them."""
        if isinstance(self.model, Graph):
            yield from self._listed(self.model)
            return
        everyone, partners, near = (
            unpack(masks, self.model.size) for masks in ([self.among], self.partners, self.near)
        )
        for size in range(max(self.deepest.values()) + 1):
            wanted = partners.copy() if size else everyone
            for x, y, given in chain(self._of_size(size, wanted & near), self._of_size(size, wanted & ~near)):
                yield x, y, given
                if self.in_large_parts >> x & 1:  # most larger sets would only add unrelated variables
                    partners[x, y] = partners[y, x] = False

    def _of_size(self, size: int, wanted: Bools) -> Iterator[Statement]:
        count = self.model.size
        pools = unpack([self.pools.get(vertex, 0) for vertex in range(count)], count)
        deep_enough = np.array([self.deepest.get(vertex, -1) >= size for vertex in range(count)])
        askers = np.flatnonzero(deep_enough & wanted.any(axis=1)).tolist()
        questions = ((x, *given) for x in askers for given in combinations(members(self.pools[x]), size))
        while len(batch := np.array(list(islice(questions, _CELLS_AT_ONCE // count)), np.intp)):
            checkpoint(f"sets of {size}")
            rows, y = np.nonzero(_d_connected(self.model, batch[:, 0], batch[:, 1:]) & wanted[batch[:, 0]])
            x, given = batch[rows, 0], batch[rows, 1:]
            # A statement that both of its ends would ask is left to the first.
            new = (x < y) | ~deep_enough[y] | ~pools[y[:, None], given].all(axis=1)
            x, y, given = x[new], y[new], given[new]
            for part in batches(len(x)):
                for at in part.start + np.flatnonzero(self.model.cancels(x[part], y[part], given[part])):
                    yield ordered((int(x[at]), int(y[at]), mask_of(given[at].tolist())))

    def _listed(self, model: Graph) -> Iterator[Statement]:
        """A graph names its extra independences, so nothing needs searching."""
        extra = [s for s in model.extra if self.among >> s[0] & self.among >> s[1] & 1 and not s[2] & ~self.observed]
        extra.sort(key=lambda s: (s[2].bit_count(), not self.near[s[0]] >> s[1] & 1, s[0], members(s[2]), s[1]))
        return compress(extra, model.d_connects(extra))


def _deepest(pool: int) -> int:
    """The largest size up to which all subsets of so many vertices can be tried; at least 1."""
    totals = accumulate(comb(pool, size) for size in range(min(pool, ALL_SETS_UP_TO) + 1))
    return max(sum(total <= _SETS_A_VARIABLE for total in totals) - 1, min(pool, 1))
