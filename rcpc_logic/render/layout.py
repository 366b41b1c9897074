"""A layered layout (Sugiyama, Tagawa and Toda 1981): causes above effects, with few crossings.

An edge that spans several layers gets a slot of its own in each, so it never runs through a label. A report lays out
hundreds of small pictures, so this is plain Python: a library's set-up would cost more than the work.
"""

from __future__ import annotations

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from rcpc_logic.model.graphs import from_arrows, sort_vertices

Point = tuple[float, float]
Edge = tuple[str, str]
Slots = Mapping[Hashable, list[Hashable]]

_BETWEEN_LAYERS = 56.0
_GAP = 24.0  # between two boxes of a layer
_SLOT = 2.0  # the width of an edge that passes through a layer
_MARGIN = 44.0  # between two parts
_SWEEPS = 12  # more seldom remove a crossing
_FLATTEST = 1 / 20  # a wide part gets more room between its layers, or its edges would run side by side
_ASPECT = 16 / 9  # parts are set in rows so as to fill about a slide


@dataclass
class Layout:
    centres: dict[str, Point] = field(default_factory=dict)
    routes: dict[Edge, list[Point]] = field(default_factory=dict)
    """From the centre of the first end, through the top and the bottom of each slot, to the centre of the second."""
    sizes: dict[str, Point] = field(default_factory=dict)
    """The boxes of a layer are all as tall as the tallest."""
    width: float = 0.0
    height: float = 0.0

    def include(self, part: Layout, across: float, down: float) -> Layout:
        self.centres |= {name: (x + across, y + down) for name, (x, y) in part.centres.items()}
        self.routes |= {edge: [(x + across, y + down) for x, y in route] for edge, route in part.routes.items()}
        self.sizes |= part.sizes
        self.width, self.height = max(self.width, across + part.width), max(self.height, down + part.height)
        return self


def layered(sizes: Mapping[str, Point], directed: Sequence[Edge], undirected: Sequence[Edge]) -> Layout:
    """Connected parts are laid out one by one, and set side by side in rows."""
    neighbours = neighbours_of(sorted([*directed, *undirected]))
    rank = _ranks(sorted(sizes), directed, undirected)
    parts = []
    for names in sorted(_parts(sorted(sizes), neighbours), key=len, reverse=True):
        children = {name: [other for other in neighbours[name] if rank[other] > rank[name]] for name in names}
        parts.append(_place(children, _depths(sorted(names, key=rank.__getitem__), children), sizes))
    row_width = math.sqrt(_ASPECT * sum(part.width * part.height for part in parts))
    layout, left, top = Layout(), 0.0, 0.0
    for part in parts:
        if left and left + part.width > max(row_width, layout.width):
            left, top = 0.0, layout.height
        layout.include(part, left, top)
        left += part.width
    return layout


def neighbours_of(edges: Iterable[Sequence[str]]) -> dict[str, list[str]]:
    neighbours = defaultdict(list)
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    return neighbours


def _parts(names: Sequence[str], neighbours: Mapping[str, list[str]]) -> Iterator[list[str]]:
    """The connected parts, each in the order of a depth-first search."""
    seen = set()
    for start in names:
        part, pending = [], [start]
        while pending:
            if (name := pending.pop()) not in seen:
                seen.add(name)
                part.append(name)
                pending += neighbours[name][::-1]
        if part:
            yield part


def _ranks(names: Sequence[str], directed: Sequence[Edge], undirected: Sequence[Edge]) -> dict[str, int]:
    """An order that follows the arrows wherever they make no cycle, and otherwise runs along the undirected edges."""
    found = [name for part in _parts(names, neighbours_of(sorted(undirected))) for name in part]
    number = {name: at for at, name in enumerate(found)}
    order, _ = sort_vertices(from_arrows(len(found), ((number[tail], number[head]) for tail, head in directed)))
    return {found[vertex]: at for at, vertex in enumerate(order)}


def _depths(order: Sequence[str], children: Mapping[str, list[str]]) -> dict[str, int]:
    """Longest paths from the top; then a vertex with more edges below than above sinks towards them."""
    depth, parents = dict.fromkeys(order, 0), dict.fromkeys(order, 0)
    for name in order:
        for child in children[name]:
            depth[child] = max(depth[child], depth[name] + 1)
            parents[child] += 1
    for name in reversed(order):
        if len(children[name]) >= max(1, parents[name]):
            depth[name] = min(depth[child] for child in children[name]) - 1
    top = min(depth.values())
    return {name: level - top for name, level in depth.items()}


def _place(children: Mapping[str, list[str]], depth: Mapping[str, int], sizes: Mapping[str, Point]) -> Layout:
    layers: list[list[Hashable]] = [[] for _ in range(max(depth.values()) + 1)]
    above: dict[Hashable, list[Hashable]] = {}
    below: dict[Hashable, list[Hashable]] = {}
    chains: dict[Edge, list[Hashable]] = {}
    heights = [0.0] * len(layers)
    for name, lower_ends in children.items():
        layers[depth[name]].append(name)
        heights[depth[name]] = max(heights[depth[name]], sizes[name][1])
        for child in lower_ends:
            between = range(depth[name] + 1, depth[child])
            chain = chains[name, child] = [name, *((name, child, level) for level in between), child]
            for level, slot in zip(between, chain[1:], strict=False):
                layers[level].append(slot)
            for upper, lower in pairwise(chain):
                below.setdefault(upper, []).append(lower)
                above.setdefault(lower, []).append(upper)
    widths = {slot: sizes[slot][0] if isinstance(slot, str) else _SLOT for layer in layers for slot in layer}
    pulls = {slot: above.get(slot, []) + below.get(slot, []) or [slot] for slot in widths}
    for chain in chains.values():  # the slots of one edge want the same place, so that it runs straight
        pulls.update(dict.fromkeys(chain[1:-1], chain))
    x = _across(_untangled(layers, above, below), pulls, widths)
    width = max(x[slot] + widths[slot] / 2 for slot in x) + _MARGIN / 2
    step = max(_BETWEEN_LAYERS, width * _FLATTEST)
    tops = list(accumulate((height + step for height in heights), initial=_MARGIN / 2))
    layout = Layout(width=width, height=tops[-1] - step + _MARGIN / 2)
    for name, level in depth.items():
        layout.centres[name] = x[name], tops[level] + heights[level] / 2
        layout.sizes[name] = widths[name], heights[level]
    for (name, child), chain in chains.items():
        slots = enumerate(chain[1:-1], depth[name] + 1)
        passed = [(x[slot], tops[level] + drop) for level, slot in slots for drop in (0, heights[level])]
        layout.routes[name, child] = [layout.centres[name], *passed, layout.centres[child]]
        layout.routes[child, name] = layout.routes[name, child][::-1]
    return layout


def _untangled(layers: list[list[Hashable]], above: Slots, below: Slots) -> list[list[Hashable]]:
    """Sort each layer by the mean place of its neighbours, down and up in turn, and keep the best."""
    place = {slot: (at + 0.5) / len(layer) for layer in layers for at, slot in enumerate(layer)}
    best, fewest = layers, None
    for sweep in range(_SWEEPS):
        towards = below if sweep % 2 else above
        for layer in layers[::-1] if sweep % 2 else layers:
            pull = {slot: _mean(place, towards.get(slot, [slot])) for slot in layer}
            layer.sort(key=pull.__getitem__)
            place.update((slot, (at + 0.5) / len(layer)) for at, slot in enumerate(layer))
        crossings = sum(
            _inversions([p for s in layer for p in sorted(place[o] for o in below.get(s, []))]) for layer in layers
        )
        if fewest is None or crossings < fewest:
            best, fewest = [list(layer) for layer in layers], crossings
        if not fewest:
            break
    return best


def _inversions(values: Sequence[float]) -> int:
    seen: list[float] = []
    total = 0
    for value in values:
        at = bisect(seen, value)
        total += len(seen) - at
        seen.insert(at, value)
    return total


def _across(layers: list[list[Hashable]], pulls: Slots, widths: Mapping[Hashable, float]) -> dict[Hashable, float]:
    """Each slot's x: as near to those that pull it as it can be, in the order of its layer and without overlap."""
    offset: dict[Hashable, float] = {}
    for layer in layers:
        steps = ((widths[left] + widths[right]) / 2 + _GAP for left, right in pairwise(layer))
        offset.update(zip(layer, accumulate(steps, initial=0.0), strict=True))
    x = {slot: offset[slot] - offset[layer[-1]] / 2 for layer in layers for slot in layer}
    for sweep in range(min(2 * _SWEEPS, len(layers) + 1)):
        for layer in layers if sweep % 2 else layers[::-1]:
            shifts = _isotonic([_mean(x, pulls[slot]) - offset[slot] for slot in layer])
            for slot, shift in zip(layer, shifts, strict=True):
                x[slot] = shift + offset[slot]
    left = min(x[slot] - widths[slot] / 2 for slot in x) - _MARGIN / 2
    return {slot: at - left for slot, at in x.items()}


def _mean(places: Mapping[Hashable, float], slots: Sequence[Hashable]) -> float:
    return sum(map(places.__getitem__, slots)) / len(slots)


def _isotonic(values: Sequence[float]) -> list[float]:
    """The nearest sequence that never falls, by pooling adjacent violators."""
    pools: list[tuple[float, int]] = []
    for value in values:
        total, count = value, 1
        while pools and pools[-1][0] * count > total * pools[-1][1]:
            earlier, more = pools.pop()
            total, count = total + earlier, count + more
        pools.append((total, count))
    return [total / count for total, count in pools for _ in range(count)]
