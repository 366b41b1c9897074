"""The table of counts of every set of categorical variables, as a compiled loop."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rcpc_logic.model.compiled import in_place
from rcpc_logic.oracles.arrays import Floats, Ints

Unsigned = NDArray[np.uint32]
"""An index that cannot be negative needs no test for that."""


@in_place
def sum_over_cells(
    sets: tuple[int, int],
    codes: Unsigned,
    levels: Unsigned,
    repeats: Unsigned,
    left_out: tuple[Ints, Unsigned, Unsigned],
    terms: Floats,
    work: tuple[Unsigned, Unsigned, Unsigned, Unsigned],
    sums: Floats,
) -> None:
    """For each mask in the range `sets`, add up the `terms` of its table's counts, into `sums[0]`.

    Each further line of `sums` is for the table less some rows. `left_out` has where each line's entries start, and
    each entry's row and repeats. Only the cells of those rows change, so all regimes together cost about one pass more.

    `work` has, for the latest set of each size, each row's cell and the number of cells; then two tallies of zeros. A
    set splits the cells of the set without its lowest variable, so the ranges must come in order, from 1.
    """
    (starts, rows, times), (cells, spans, places, counts) = left_out, work
    for mask in range(sets[0], sets[1]):
        lowest, size = 0, 0
        for bit in range(len(levels) - 1, -1, -1):
            if mask >> bit & 1:
                lowest, size = bit, size + 1
        coarse, fine, line, width, occupied = cells[size - 1], cells[size], codes[lowest], levels[lowest], 0
        for row in range(len(repeats)):
            key = coarse[row] * width + line[row]
            fine[row] = key
            counts[key] += repeats[row]
        total, span = 0.0, np.intp(spans[size - 1] * width)
        for cell in range(span):
            total += terms[counts[cell]]
            places[cell] = occupied
            occupied += counts[cell] > 0
        sums[0, mask] = total
        for part in range(1, len(starts)):
            change = 0.0
            own_rows, own_times = rows[starts[part - 1] : starts[part]], times[starts[part - 1] : starts[part]]
            for entry in range(len(own_rows)):
                key = fine[own_rows[entry]]
                count = counts[key]
                counts[key] = count - own_times[entry]
                change += terms[count - own_times[entry]] - terms[count]
            for entry in range(len(own_rows)):
                counts[fine[own_rows[entry]]] += own_times[entry]
            sums[part, mask] = total + change
        for cell in range(span):
            counts[cell] = 0
        spans[size] = occupied
        for row in range(len(repeats) if lowest else 0):  # so that the cells never outnumber the rows
            fine[row] = places[fine[row]]
