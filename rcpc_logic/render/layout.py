"""A layered layout (Sugiyama, Tagawa and Toda 1981): causes above effects, with few crossings.

An edge that spans several layers gets a slot of its own in each, so it never runs through a label.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

import networkx
import numpy as np
from scipy.optimize import isotonic_regression

Point = tuple[float, float]
Edge = tuple[str, str]

_LAYER_HEIGHT = 78.0
_GAP = 22.0  # between two boxes of a layer
_SLOT = 2.0  # the width of an edge that passes through a layer
_MARGIN = 36.0  # between two parts
_SWEEPS = 12  # more seldom remove a crossing
_FLATTEST = 1 / 16  # a wide part gets taller layers, or its edges would run side by side
_ROW_WIDTH = 1100.0  # about that of a laptop's window


@dataclass
class Layout:
    centres: dict[str, Point] = field(default_factory=dict)
    routes: dict[Edge, list[Point]] = field(default_factory=dict)
    """From the centre of the first end to that of the second."""
    width: float = 0.0
    height: float = 0.0


def layered(widths: Mapping[str, float], directed: Sequence[Edge], undirected: Sequence[Edge]) -> Layout:
    """Connected parts are laid out one by one, and set side by side in rows."""
    downward = _acyclic(sorted(widths), directed, undirected)
    parts = sorted(networkx.weakly_connected_components(downward), key=lambda part: (-len(part), min(part)))
    layout = Layout()
    left = top = _MARGIN / 2
    for part in parts:
        points, chains, width, height = _place(downward, sorted(part), widths)
        if left > _MARGIN and left + width > max(_ROW_WIDTH, layout.width):
            left, top = _MARGIN / 2, layout.height
        moved = {slot: (x + left, y + top) for slot, (x, y) in points.items()}
        layout.centres.update((name, moved[name]) for name in sorted(part))
        for (upper, lower), chain in chains.items():
            layout.routes[upper, lower] = [moved[slot] for slot in chain]
            layout.routes[lower, upper] = layout.routes[upper, lower][::-1]
        left += width + _MARGIN
        layout.width, layout.height = (
            max(layout.width, left - _MARGIN / 2),
            max(layout.height, top + height + _MARGIN / 2),
        )
    return layout


def _acyclic(names: Sequence[str], directed: Sequence[Edge], undirected: Sequence[Edge]) -> networkx.DiGraph:
    """Every edge pointed down some order that follows the arrows wherever they make no cycle."""
    arrows = networkx.DiGraph(directed)
    arrows.add_nodes_from(names)
    loose = networkx.Graph(undirected)
    found = {name: at for at, name in enumerate(networkx.dfs_preorder_nodes(loose))}
    cycles = networkx.condensation(arrows)
    groups = {group: sorted(members) for group, members in cycles.nodes(data="members")}
    in_order = networkx.lexicographical_topological_sort(
        cycles, key=lambda g: (found.get(groups[g][0], -1), groups[g][0])
    )
    place = {name: at for at, name in enumerate(name for group in in_order for name in groups[group])}
    downward = networkx.DiGraph()
    downward.add_nodes_from(names)
    downward.add_edges_from(sorted(edge, key=place.__getitem__) for edge in sorted([*directed, *undirected]))
    return downward


def _place(
    graph: networkx.DiGraph, names: Sequence[str], widths: Mapping[str, float]
) -> tuple[dict[Hashable, Point], dict[Edge, list[Hashable]], float, float]:
    depth = _depths(graph, names)
    layers: list[list[Hashable]] = [[] for _ in range(max(depth.values()) + 1)]
    above: dict[Hashable, list[Hashable]] = {}
    below: dict[Hashable, list[Hashable]] = {}
    chains: dict[Edge, list[Hashable]] = {}
    for name in networkx.dfs_preorder_nodes(graph.to_undirected(as_view=True), names[0], sort_neighbors=sorted):
        layers[depth[name]].append(name)
        for child in graph.successors(name):
            between = range(depth[name] + 1, depth[child])
            chain = chains[name, child] = [name, *((name, child, level) for level in between), child]
            for level, slot in zip(between, chain[1:], strict=False):
                layers[level].append(slot)
            for upper, lower in pairwise(chain):
                below.setdefault(upper, []).append(lower)
                above.setdefault(lower, []).append(upper)
    layers = _untangled(layers, above, below)
    size = {slot: widths[slot] if isinstance(slot, str) else _SLOT for layer in layers for slot in layer}
    x = dict.fromkeys(size, 0.0)
    pulls = {slot: above.get(slot, []) + below.get(slot, []) or [slot] for slot in size}
    for chain in chains.values():  # the slots of one edge want the same place, so that it runs straight
        pulls.update(dict.fromkeys(chain[1:-1], chain))
    for sweep in range(2 * _SWEEPS):
        for layer in layers if sweep % 2 else layers[::-1]:
            wanted = [fmean(x[other] for other in pulls[slot]) for slot in layer]
            x.update(zip(layer, _spaced(wanted, [size[slot] for slot in layer]), strict=True))
    left = min(x[slot] - size[slot] / 2 for slot in x)
    width = max(x[slot] + size[slot] / 2 for slot in x) - left
    step = max(_LAYER_HEIGHT, width * _FLATTEST)
    points = {slot: (x[slot] - left, level * step + _GAP) for level, layer in enumerate(layers) for slot in layer}
    return points, chains, width, (len(layers) - 1) * step + 2 * _GAP


def _depths(graph: networkx.DiGraph, names: Sequence[str]) -> dict[str, int]:
    """Longest paths from the top; then a vertex with more edges below than above sinks towards them."""
    order = list(networkx.lexicographical_topological_sort(graph.subgraph(names)))
    depth: dict[str, int] = {}
    for name in order:
        depth[name] = max((depth[parent] + 1 for parent in graph.predecessors(name)), default=0)
    for name in reversed(order):
        if graph.out_degree(name) >= max(1, graph.in_degree(name)):
            depth[name] = min(depth[child] for child in graph.successors(name)) - 1
    top = min(depth.values())
    return {name: level - top for name, level in depth.items()}


def _untangled(
    layers: list[list[Hashable]], above: Mapping[Hashable, list[Hashable]], below: Mapping[Hashable, list[Hashable]]
) -> list[list[Hashable]]:
    """Sort each layer by the mean place of its neighbours, down and up in turn, and keep the best."""
    place = {slot: (at + 0.5) / len(layer) for layer in layers for at, slot in enumerate(layer)}
    best, fewest = layers, None
    for sweep in range(_SWEEPS):
        towards = below if sweep % 2 else above
        for layer in layers[::-1] if sweep % 2 else layers:
            pull = {slot: fmean(place[other] for other in towards.get(slot, [slot])) for slot in layer}
            layer.sort(key=pull.__getitem__)
            place.update((slot, (at + 0.5) / len(layer)) for at, slot in enumerate(layer))
        crossings = sum(
            _inversions([p for s in layer for p in sorted(place[o] for o in below.get(s, []))]) for layer in layers
        )
        if fewest is None or crossings < fewest:
            best, fewest = [list(layer) for layer in layers], crossings
    return best


def _inversions(values: Sequence[float]) -> int:
    seen: list[float] = []
    total = 0
    for value in values:
        at = bisect(seen, value)
        total += len(seen) - at
        seen.insert(at, value)
    return total


def _spaced(wanted: Sequence[float], sizes: Sequence[float]) -> list[float]:
    """The places nearest to `wanted` that keep the order and do not overlap."""
    offsets = np.cumsum([0.0, *((left + right) / 2 + _GAP for left, right in pairwise(sizes))])
    return (isotonic_regression(wanted - offsets).x + offsets).tolist()
