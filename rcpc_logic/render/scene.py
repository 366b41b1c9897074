"""Where each thing in a figure goes. Lengths are in pixels, with y downwards."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.results import Explanation
from rcpc_logic.render.figure import ROLES, STYLES, Drawable, Figure, Line, Mark, figure_of
from rcpc_logic.render.layout import Layout, Point, layered
from rcpc_logic.render.panels import panels_of
from rcpc_logic.render.sizes import BOX_HEIGHT, LETTER_WIDTH, MARK_SIZE, PADDING, box_size, text_width

MAX_EDGES = 5000

_HEAD_SPACING = 11.0  # a box grows until its heads are so far apart
_PORT_SPACING = 18.0
_SAMPLE_LENGTH = 44.0
_LEGEND_ROW = _TITLE_ROW = 30.0
_BETWEEN_FIGURES = 24.0
_LEGEND_WIDTH = 420.0  # under a narrower graph, the legend wraps at this
_BADGE_PLACE = 0.33  # edges that cross do so half way
_LABEL_PLACE = (0.5, 0.8)  # without a badge, and beyond one
_ARC_PLACE = 0.3  # how far along its two edges a triple's arc ends

Bezier = tuple[Point, Point, Point, Point]


class Stroke(NamedTuple):
    """A line in place. A head is a triangle; a circle and a dot are their centres."""

    line: Line
    curve: Sequence[Bezier]
    heads: Sequence[tuple[Point, Point, Point]] = ()
    circles: Sequence[Point] = ()
    dots: Sequence[Point] = ()
    badge: Point | None = None
    label: Point | None = None


class Box(NamedTuple):
    text: str
    centre: Point
    size: Point
    role: str
    left_out: int = 0


class LegendEntry(NamedTuple):
    """An entry of the legend, whose label starts at `label`."""

    stroke: Stroke
    label: Point


@dataclass
class Scene:
    strokes: list[Stroke]
    boxes: list[Box]
    sample_lines: list[LegendEntry]
    sample_boxes: list[Box]
    width: float
    height: float
    titles: list[tuple[str, Point]]


def scene_for(result: Drawable, only: Collection[str] | None) -> Scene:
    figures = panels_of(result) if isinstance(result, Explanation) else [figure_of(result)]
    return scene_of(*(figure if only is None else figure.restricted(only) for figure in figures))


def scene_of(*figures: Figure, legend: bool = True) -> Scene:
    """Several figures have the same variables. They stand side by side, with each variable in the same place."""
    layout = _layout(figures)
    scene = Scene([], [], [], [], 0, 0, [])
    top = _TITLE_ROW if any(figure.title for figure in figures) else 0
    for figure in figures:
        room = max(layout.width, text_width(figure.title) + PADDING)
        if figure.title:
            scene.titles.append((figure.title, (scene.width + room / 2, top * 2 / 3)))
        placed = Layout().include(layout, scene.width + (room - layout.width) / 2, top)
        routes = _routes(placed)
        scene.strokes += [
            _edge(line, routes[line.nodes]) if len(line.nodes) == 2 else _triple(line, routes, placed)
            for line in figure.lines
        ]
        roles, left_out = figure.roles, figure.left_out
        scene.boxes += [
            Box(name, placed.centres[name], placed.sizes[name], roles.get(name, "plain"), left_out.get(name, 0))
            for name in figure.names
        ]
        rightmost = max((x for stroke in scene.strokes for segment in stroke.curve for x, _ in segment), default=0)
        scene.width = max(scene.width + room, rightmost) + (_BETWEEN_FIGURES if figure is not figures[-1] else 0)
    scene.height = layout.height + top
    if legend:
        samples, kinds = zip(*(figure.legend() for figure in figures), strict=True)
        _add_legend(scene, list(dict.fromkeys(chain(*samples))), list(dict.fromkeys(chain(*kinds))))
    return scene


def _layout(figures: Sequence[Figure]) -> Layout:
    """The places and sizes of the boxes. Of two figures that disagree on an edge, the first has it point down."""
    heads: set[tuple[str, str]] = set()
    pairs: set[tuple[str, str]] = set()
    arriving: Counter[str] = Counter()
    for figure in figures:
        edges = [line for line in figure.lines if len(line.nodes) == 2]
        own = {(line.nodes[1 - end], line.nodes[end]) for line in edges for end in (0, 1) if line.marks[end] == "head"}
        heads |= {arrow for arrow in own if arrow[::-1] not in heads}
        pairs |= {(min(line.nodes), max(line.nodes)) for line in edges}
        arriving |= Counter(head for _, head in own)
    if len(pairs) > MAX_EDGES:
        raise LimitError(f"a picture may have {MAX_EDGES:,} edges, not {len(pairs):,}. Use --report, or write DOT")
    directed = sorted(arrow for arrow in heads if arrow[::-1] not in heads)
    undirected = sorted(pair for pair in pairs if (pair in heads) == (pair[::-1] in heads))
    sizes = {name: box_size(name) for name in figures[0].names}
    for name, count in arriving.items():
        sizes[name] = max(sizes[name][0], (count + 1) * _HEAD_SPACING), sizes[name][1]
    return layered(sizes, directed, undirected)


def _routes(layout: Layout) -> dict[tuple[str, ...], list[Point]]:
    """Each route, with its ends moved to a port of their own on the top or bottom of the box."""
    sides: dict[tuple[str, float], list[tuple[float, str]]] = {}
    for (name, other), (centre, towards, *_) in layout.routes.items():
        drop = math.copysign(layout.sizes[name][1] / 2, towards[1] - centre[1])
        sides.setdefault((name, drop), []).append((towards[0], other))
    ports = {}
    for (name, drop), side in sides.items():
        x, y = layout.centres[name]
        step = min(_PORT_SPACING, (layout.sizes[name][0] - MARK_SIZE) / len(side))
        for at, (_, other) in enumerate(sorted(side)):
            ports[name, other] = x + (at - (len(side) - 1) / 2) * step, y + drop
    return {edge: [ports[edge], *route[1:-1], ports[edge[::-1]]] for edge, route in layout.routes.items()}


def _edge(line: Line, route: Sequence[Point]) -> Stroke:
    points = list(route)
    heads, circles = [], []
    # Both halves of an edge are cut from one curve, so each leaves room for a mark at both ends.
    ends: list[tuple[int, int, Mark]] = [(-1, -2, line.marks[1]), (0, 1, line.marks[0])]
    for end, inner, mark in ends:
        x, y = route[end]
        back = math.copysign(MARK_SIZE, route[inner][1] - y)
        if mark != "tail" or line.half:
            points[end] = x, y + back
        if mark == "head":
            heads.append(((x, y), (x - MARK_SIZE / 2, y + back), (x + MARK_SIZE / 2, y + back)))
        elif mark == "circle":
            circles.append((x, y + back / 2))
    curve = [_between(start, end) for start, end in pairwise(points)]
    middle = len(curve) // 2
    has_badge = bool(STYLES[line.style].badge)
    label = _after(curve[middle], _LABEL_PLACE[has_badge])[0] if line.label else None
    if line.half:
        curve = [_after(curve[middle], 0.5), *curve[middle + 1 :]]
    badge = _after(curve[-1], _BADGE_PLACE)[0] if has_badge else None
    if line.half and line.marks[1] == "tail":
        curve.append(_between(points[-1], route[-1]))
    return Stroke(line, curve, heads, circles, badge=badge, label=label)


def _triple(line: Line, routes: Mapping[tuple[str, ...], list[Point]], layout: Layout) -> Stroke:
    """An arc that joins the triple's two edges beside its middle."""
    a, b, c = line.nodes
    start, end = (_after(_between(*routes[b, other][:2]), _ARC_PLACE)[0] for other in (a, c))
    x, y = layout.centres[b]
    if (start[1] > y) == (end[1] > y):
        bend = math.copysign(MARK_SIZE, start[1] - y)
        controls = (start[0], start[1] + bend), (end[0], end[1] + bend)
    else:  # round the right of the box; a curve gets three quarters of the way to its control points
        reach = max(start[0], end[0], x) + layout.sizes[b][0] * 2 / 3 + PADDING
        controls = (reach, start[1]), (reach, end[1])
    return Stroke(line, [(start, *controls, end)], dots=(start, end))


def _between(start: Point, end: Point) -> Bezier:
    """A curve that leaves and arrives upright."""
    middle = (start[1] + end[1]) / 2
    return start, (start[0], middle), (end[0], middle), end


def _after(curve: Bezier, t: float) -> Bezier:
    """The part of a curve from the parameter t on, by de Casteljau's construction."""
    points, ends = list(curve), [curve[-1]]
    while len(points) > 1:
        points = [(ax + (bx - ax) * t, ay + (by - ay) * t) for (ax, ay), (bx, by) in pairwise(points)]
        ends.append(points[-1])
    return ends[3], ends[2], ends[1], ends[0]


def sample_stroke(line: Line, left: float, y: float) -> Stroke:
    """A short level line with these marks and this style."""
    right, half = left + _SAMPLE_LENGTH, MARK_SIZE / 2
    ends = list(zip(line.marks, (left, right), (MARK_SIZE, -MARK_SIZE), strict=True))
    heads = [((x, y), (x + back, y - half), (x + back, y + half)) for mark, x, back in ends if mark == "head"]
    circles = [(x + back / 2, y) for mark, x, back in ends if mark == "circle"]
    badge = ((left + right) / 2, y) if STYLES[line.style].badge else None
    return Stroke(line, [_between((left, y), (right, y))], heads, circles, badge=badge)


def _add_legend(scene: Scene, samples: Sequence[Line], roles: Sequence[str]) -> None:
    room, x = max(scene.width, _LEGEND_WIDTH), math.inf

    def place(width: float) -> Point:
        nonlocal x
        if x + width > room:
            x, scene.height = PADDING, scene.height + _LEGEND_ROW
        x += width + PADDING
        scene.width = max(scene.width, x)
        return x - width - PADDING, scene.height - _LEGEND_ROW * 2 / 3

    for line in samples:
        left, y = place(_SAMPLE_LENGTH + LETTER_WIDTH + text_width(line.title))
        scene.sample_lines.append(LegendEntry(sample_stroke(line, left, y), (left + _SAMPLE_LENGTH + LETTER_WIDTH, y)))
    for name in roles:
        width = text_width(ROLES[name].label) + PADDING
        left, y = place(width)
        scene.sample_boxes.append(Box(ROLES[name].label, (left + width / 2, y), (width, BOX_HEIGHT), name))
