"""A large graph in overlapping parts, so that each variable is seen with its edges in one of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rcpc_logic.render.figure import Figure, Line

SIZE = 14  # variables; more cannot be read on a phone
LARGEST = 20  # a hub's other edges are counted beside it, and listed in the panel


def close_ups(figure: Figure, findings: Iterable[Sequence[str]]) -> Iterator[Figure]:
    """Those of the `findings` come first. Every line of the figure is in one at least."""
    lines: dict[str, list[Line]] = defaultdict(list)
    neighbours: dict[str, dict[str, None]] = {name: {} for name in figure.names}
    for line in figure.lines:
        lines[line.nodes[0]].append(line)
        if len(line.nodes) == 2:
            a, b = line.nodes
            neighbours[a][b] = neighbours[b][a] = None
    unseen = set(figure.names)  # not yet drawn with all their edges
    parts: dict[str, list[set[str]]] = defaultdict(list)

    def around(seed: Sequence[str]) -> Figure:
        names = list(seed[:LARGEST])
        for name in names:
            new = [other for other in neighbours[name] if other not in names and not unseen.isdisjoint((name, other))]
            names += new[: max(0, (LARGEST if name == seed[0] else SIZE) - len(names))]
        kept = set(names)
        left_out = {name: count for name in names if (count := len(neighbours[name].keys() - kept))}
        unseen.difference_update(kept.difference(left_out))
        for name in names:
            parts[name].append(kept)
        drawn = [line for name in names for line in lines[name] if kept.issuperset(line.nodes)]
        return replace(figure, names=tuple(names), lines=drawn, left_out=left_out)

    def missing(places: Iterable[Sequence[str]]) -> Iterator[Sequence[str]]:
        return (place for place in places if not any(part.issuperset(place[:LARGEST]) for part in parts[place[0]]))

    yield from map(around, missing(place for place in findings if place))
    by_degree = sorted(figure.names, key=lambda name: -len(neighbours[name]))
    yield from (around([name]) for name in by_degree if name in unseen)
    yield from map(around, missing(line.nodes for line in figure.lines))
