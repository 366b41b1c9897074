"""The conditioning sets of a search, made in batches.

A task is a pair and a pool of vertices. The subsets of a pool are numbered in colexicographic order, in
which the numbering does not depend on the pool's size, so one array operation serves tasks of every size.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from rcpc_logic.model.bits import members
from rcpc_logic.oracles.arrays import BATCH, Bools, Ints

_BEYOND_REACH = 1 << 40  # counts of sets stop here, so that their sums fit in 64 bits
_GROWTH = 4  # from one step to the next: few batches, and at most a few times the tests that were needed


@dataclass(frozen=True)
class Pools:
    """Task i draws sets for the pair numbered `pair[i]`, which is x[i] and y[i].

    Its pool is `size[i]` entries of `vertices` from `start[i]` on, passing over the one at `skip[i]`.
    """

    pair: Ints
    x: Ints
    y: Ints
    start: Ints
    size: Ints
    skip: Ints
    vertices: Ints

    @classmethod
    def of_masks(cls, x: Ints, y: Ints, masks: Sequence[int]) -> Pools:
        """One task a pair."""
        size = np.array([mask.bit_count() for mask in masks], np.intp)
        vertices = np.array([vertex for mask in masks for vertex in members(mask)], np.intp)
        return cls(np.arange(len(x)), x, y, np.cumsum(size) - size, size, size, vertices)

    @cached_property
    def largest(self) -> int:
        return int(self.size.max(initial=-1))

    def members(self, task: int) -> list[int]:
        start, size, skip = self.start.item(task), self.size.item(task), self.skip.item(task)
        pool: list[int] = self.vertices[start : start + size + 1].tolist()
        return pool[:skip] + pool[skip + 1 :]

    def counts(self, length: int, most: int | None = None) -> Ints:
        """How many sets of this length each task has; 0 for a task with over `most`, which is passed over."""
        counts = _binomials(self.largest + 1, length)[self.size]
        return counts if most is None else counts * (counts <= most)

    def batches(
        self, length: int, counts: Ints, first_step: int = BATCH, settled: Bools | None = None
    ) -> Iterator[tuple[Ints, Ints]]:
        """(tasks, sets), a row for each of the first `counts` sets of each task.

        Tasks advance together in growing steps, and one stops once the caller marks its pair `settled`.
        """
        tasks = np.flatnonzero(counts if settled is None else counts * ~settled[self.pair])
        if counts.sum() <= min(BATCH, first_step):
            if len(tasks):
                yield self._batch(tasks, counts[tasks], 0, length)
            return
        done, step = 0, BATCH if settled is None else max(1, first_step // max(1, len(tasks)))
        while len(tasks):
            taken = np.minimum(counts[tasks] - done, step)
            ends = np.cumsum(taken)
            cuts = np.searchsorted(ends, np.arange(BATCH, ends[-1], BATCH)).tolist()
            for low, high in zip([0, *cuts], [*cuts, len(tasks)], strict=True):
                part, each = tasks[low:high], taken[low:high]
                if settled is not None and low:
                    each = each * ~settled[self.pair[part]]
                if each.any():
                    yield self._batch(part, each, done, length)
            done, step = done + step, min(step * _GROWTH, BATCH)
            tasks = tasks[counts[tasks] > done]
            if settled is not None:
                tasks = tasks[~settled[self.pair[tasks]]]

    def _batch(self, tasks: Ints, counts: Ints, done: int, length: int) -> tuple[Ints, Ints]:
        """So many sets for each task, from the one numbered `done` on."""
        task = tasks.repeat(counts)
        rank = np.arange(done, done + len(task)) - (counts.cumsum() - counts).repeat(counts)
        sets = np.empty((length, len(task)), np.intp)
        start, skip = self.start[tasks].repeat(counts), self.skip[tasks].repeat(counts)
        for column in range(length, 0, -1):
            place = rank
            if column > 1:
                steps = _binomials(self.largest + 1, column)
                place = steps.searchsorted(rank, "right") - 1
                rank = rank - steps[place]
            sets[column - 1] = self.vertices[start + place + (place >= skip)]
        return task, sets.T


@lru_cache(maxsize=1024)
def _binomials(sizes: int, length: int) -> Ints:
    return np.array([min(math.comb(size, length), _BEYOND_REACH) for size in range(sizes)], np.intp)
