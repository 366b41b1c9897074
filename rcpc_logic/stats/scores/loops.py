"""The compiled loops of the scores."""

from __future__ import annotations

import math

import numpy as np

from rcpc_logic.model.compiled import in_place, inner
from rcpc_logic.oracles.arrays import Floats, Ints
from rcpc_logic.stats.gaussian import NEGLIGIBLE

LEAST_VARIANCE = 1e-12
"""A floor under the share of variance that parents leave, which rounding could make negative."""
_GRID = 2.0**-24  # sums of its multiples are exact, so equivalent DAGs tie whatever the rounding of the machine


def with_diagonals(matrix: Floats, count: int) -> Floats:
    """Below the matrix, its first diagonals as rows. Those hold each variable's own block, and are quick to update."""
    result = np.zeros((len(matrix) + count, len(matrix)))
    result[: len(matrix)] = matrix
    for offset in range(count):
        result[len(matrix) + offset, : len(matrix) - offset] = matrix.diagonal(offset)
    return result


@inner
def regress(matrix: Floats, columns: Ints, start: int, end: int, work: Floats) -> None:
    """Regress all columns of a matrix `with_diagonals` on `columns[start:end]`, after the earlier ones.

    `work` has the diagonals that are left, and then a row of the Cholesky factor for each of `columns`. Among those,
    what is left is minus their precision, as with the sweep operator. It tells what dropping one would lose.
    """
    width, bands = matrix.shape[1], len(matrix) - matrix.shape[1]
    for d in range(bands if start == 0 else 0):
        band, source = work[d], matrix[width + d]
        for j in range(width):
            band[j] = source[j]
    for done in range(start, end):
        column = columns[done]
        row, source = work[bands + done], matrix[column]
        for j in range(width):
            row[j] = source[j]
        for earlier in range(done):
            row[columns[earlier]] = 0
        for earlier in range(0, done, 2):  # two at a time, which halves the writing; an odd one's partner has slope 0
            one, two = work[bands + earlier], work[bands + min(earlier + 1, done - 1)]
            slope, one[column] = one[column], 0
            other_slope, two[column] = two[column], 0
            for j in range(width):
                row[j] -= slope * one[j] + other_slope * two[j]
        scale, row[column] = 1 / math.sqrt(max(work[0, column], LEAST_VARIANCE)), 1
        for j in range(width):
            row[j] *= scale
        for d in range(bands):
            band, shifted = work[d], row[d:]
            if column >= d:
                band[column - d] = 0
            for j in range(len(shifted)):
                band[j] -= row[j] * shifted[j]


@inner
def variances(starts: Ints, left: Floats, block: Floats, out: Floats) -> None:
    """What `regress` left of each variable. For one with several columns, it is that root of their determinant."""
    for vertex in range(len(starts) - 1):
        at, width = np.uint64(starts[vertex]), starts[vertex + 1] - starts[vertex]  # unsigned indexes are quicker
        variance = abs(left[0, at])
        if width == 2:
            variance = math.sqrt(abs(left[0, at] * left[0, at + np.uint64(1)] - left[1, at] * left[1, at]))
        elif width > 2:
            logs = 0.0
            for a in range(width):
                for b in range(a, width):
                    block[a, b] = left[b - a, starts[vertex] + a]
                    for c in range(a):
                        block[a, b] -= block[c, a] * block[c, b] / block[c, c]
                logs += math.log(max(abs(block[a, a]), LEAST_VARIANCE))
            variance = math.exp(logs / width)
        out[vertex] = variance if variance > LEAST_VARIANCE else LEAST_VARIANCE


@in_place
def variances_given(matrix: Floats, starts: Ints, columns: Ints, work: Floats, block: Floats, out: Floats) -> None:
    regress(matrix, columns, 0, len(columns), work)
    variances(starts, work, block, out)


@in_place
def cost_sets(
    model: tuple[Floats, Ints, Floats, float, float],
    vertices: Ints,
    bits: Ints,
    stack: Floats,
    carried: Ints,
    numbers: tuple[int, int],
    out: Floats,
) -> None:
    """Cost this range of the subsets of some `vertices`, each with its bit in `out`. Those with no bit are given.

    `model` has the correlations, each variable's first column and misfit alone, the rows, and a parameter's price.
    A set is an earlier set and its own lowest variable, which leaves only the lower variables to update. By that lowest
    variable, `stack` has what is left of them, and `carried` has the set's index and width.
    """
    matrix, firsts, alone, rows, price = model
    indexes, widths, starts, columns, top = carried[0], carried[1], carried[2], carried[3], len(bits)
    if numbers[0] == 0:
        count, out[0] = 0, 0.0
        for at in range(len(vertices)):
            for column in range(firsts[vertices[at]], firsts[vertices[at] + 1]):
                columns[count] = column
                for b in range(count + 1):
                    stack[top + 1, count, b] = stack[top, count, b] = matrix[column, columns[b]]
                count += 1
            starts[min(at, top) + 1] = starts[top + 1] = count
    for number in range(numbers[0], numbers[1]):
        low, rest = 0, number | 3 << top
        while not rest >> low & 1:
            low += 1
        above = low + 1
        while not rest >> above & 1:
            above += 1
        source, left, logs, width = stack[above], stack[low], 0.0, starts[low + 1] - starts[low]
        for column in range(starts[low + 1] - 1, starts[low] - 1, -1):
            pivot = source[column, column]
            logs += math.log(max(pivot, NEGLIGIBLE))
            for a in range(column):
                slope = source[column, a] / pivot if pivot > NEGLIGIBLE else 0.0
                for b in range(a + 1):
                    left[a, b] = source[a, b] - slope * source[column, b]
            source = left
        widths[low] = widths[above] + width
        if number:
            indexes[low] = indexes[above] | 1 << bits[low]
            cost = rows * (logs - alone[vertices[low]]) + price * width * widths[above]
            out[indexes[low]] = out[indexes[above]] + cost


@in_place
def family_costs(of_sets: Floats, at: int, vertices: Ints, prices: Floats, out: Floats) -> None:
    """For each set of the other `vertices`: what it costs with the one `at`, less what it costs alone, plus prices."""
    out[0], filled = 0, 1
    for other in range(len(vertices)):
        if other != at:
            price, upper = np.rint(prices[vertices[other]] / _GRID), out[filled:]
            for index in range(filled):
                upper[index] = out[index] + price
            filled *= 2
    bit = np.uint64(1 << at)
    for index in range(np.uint64(len(out))):
        without = index + (index & ~(bit - np.uint64(1)))
        out[index] = (out[index] + np.rint(of_sets[without + bit] / _GRID) - np.rint(of_sets[without] / _GRID)) * _GRID
