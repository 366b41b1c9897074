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
from rcpc_logic.render.sizes import BOX_HEIGHT, LETTER_WIDTH, MARK_SIZE, PADDING, box_width, text_width

MAX_EDGES = 5000

_HEAD_SPACING = 11.0  # a box grows until its heads are so far apart
_PORT_SPACING = 18.0
_SAMPLE_LENGTH = 44.0
_LEGEND_ROW = _TITLE_ROW = 30.0
_BETWEEN_FIGURES = 24.0
_LEGEND_WIDTH = 420.0  # under a narrower graph, the legend wraps at this
_BADGE_PLACE = 0.33  # edges that cross do so half way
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


class Box(NamedTuple):
    text: str
    centre: Point
    width: float
    role: str


class Sample(NamedTuple):
    """An entry of the legend, whose label starts at `label`."""

    stroke: Stroke
    label: Point


@dataclass
class Scene:
    strokes: list[Stroke]
    boxes: list[Box]
    sample_lines: list[Sample]
    sample_boxes: list[Box]
    width: float
    height: float
    titles: list[tuple[str, Point]]


def scene_for(result: Drawable, only: Collection[str] | None) -> Scene:
    figures = panels_of(result) if isinstance(result, Explanation) else [figure_of(result)]
    return scene_of(*(figure if only is None else figure.restricted(only) for figure in figures))


def scene_of(*figures: Figure, legend: bool = True) -> Scene:
    """Several figures have the same variables. They stand side by side, with each variable in the same place."""
    layout, widths = _layout(figures)
    scene = Scene([], [], [], [], 0, 0, [])
    top = _TITLE_ROW if any(figure.title for figure in figures) else 0
    for figure in figures:
        room = max(layout.width, text_width(figure.title) + PADDING)
        if figure.title:
            scene.titles.append((figure.title, (scene.width + room / 2, top * 2 / 3)))
        placed = _moved(layout, scene.width + (room - layout.width) / 2, top)
        routes = _routes(placed, widths)
        scene.strokes += [
            _edge(line, routes[line.nodes]) if len(line.nodes) == 2 else _triple(line, routes, placed, widths)
            for line in figure.lines
        ]
        scene.boxes += [
            Box(name, at, widths[name], figure.roles.get(name, "plain")) for name, at in placed.centres.items()
        ]
        rightmost = max((x for stroke in scene.strokes for segment in stroke.curve for x, _ in segment), default=0)
        scene.width = max(scene.width + room, rightmost) + (_BETWEEN_FIGURES if figure is not figures[-1] else 0)
    scene.height = layout.height + top
    if legend:
        styles, roles = zip(*(figure.legend() for figure in figures), strict=True)
        _add_legend(scene, list(dict.fromkeys(chain(*styles))), list(dict.fromkeys(chain(*roles))))
    return scene


def _layout(figures: Sequence[Figure]) -> tuple[Layout, dict[str, float]]:
    """The places and widths of the boxes. Of two figures that disagree on an edge, the first has it point down."""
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
    widths = {name: max(box_width(name), (arriving[name] + 1) * _HEAD_SPACING) for name in figures[0].names}
    return layered(widths, directed, undirected), widths


def _moved(layout: Layout, across: float, down: float) -> Layout:
    centres = {name: (x + across, y + down) for name, (x, y) in layout.centres.items()}
    routes = {edge: [(x + across, y + down) for x, y in route] for edge, route in layout.routes.items()}
    return Layout(centres, routes, layout.width, layout.height)


def _routes(layout: Layout, widths: Mapping[str, float]) -> dict[tuple[str, ...], list[Point]]:
    """Each route, with its ends moved to a port of their own on the top or bottom of the box."""
    sides: dict[tuple[str, float], list[tuple[float, str]]] = {}
    for (name, other), (centre, towards, *_) in layout.routes.items():
        sides.setdefault((name, math.copysign(BOX_HEIGHT / 2, towards[1] - centre[1])), []).append((towards[0], other))
    ports = {}
    for (name, drop), side in sides.items():
        x, y = layout.centres[name]
        step = min(_PORT_SPACING, (widths[name] - MARK_SIZE) / len(side))
        for at, (_, other) in enumerate(sorted(side)):
            ports[name, other] = x + (at - (len(side) - 1) / 2) * step, y + drop
    routes: dict[tuple[str, ...], list[Point]] = {}
    for (name, other), port in ports.items():
        rise = math.copysign(BOX_HEIGHT / 2, ports[other, name][1] - port[1])
        slots = [(x, y + side * rise) for x, y in layout.routes[name, other][1:-1] for side in (-1, 1)]
        routes[name, other] = [port, *slots, ports[other, name]]
    return routes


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
    if line.half:
        middle = len(curve) // 2
        curve = [_after(curve[middle], 0.5), *curve[middle + 1 :]]
    badge = _after(curve[-1], _BADGE_PLACE)[0] if STYLES[line.style].badge else None
    if line.half and line.marks[1] == "tail":
        curve.append(_between(points[-1], route[-1]))
    return Stroke(line, curve, heads, circles, badge=badge)


def _triple(
    line: Line, routes: Mapping[tuple[str, ...], list[Point]], layout: Layout, widths: Mapping[str, float]
) -> Stroke:
    """An arc that joins the triple's two edges beside its middle."""
    a, b, c = line.nodes
    start, end = (_after(_between(*routes[b, other][:2]), _ARC_PLACE)[0] for other in (a, c))
    x, y = layout.centres[b]
    if (start[1] > y) == (end[1] > y):
        bend = math.copysign(MARK_SIZE, start[1] - y)
        controls = (start[0], start[1] + bend), (end[0], end[1] + bend)
    else:  # round the right of the box; a curve gets three quarters of the way to its control points
        reach = max(start[0], end[0], x) + widths[b] * 2 / 3 + PADDING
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


def _add_legend(scene: Scene, styles: Sequence[str], roles: Sequence[str]) -> None:
    room, x = max(scene.width, _LEGEND_WIDTH), math.inf

    def place(width: float) -> Point:
        nonlocal x
        if x + width > room:
            x, scene.height = PADDING, scene.height + _LEGEND_ROW
        x += width + PADDING
        scene.width = max(scene.width, x)
        return x - width - PADDING, scene.height - _LEGEND_ROW * 2 / 3

    for name in styles:
        style = STYLES[name]
        left, y = place(_SAMPLE_LENGTH + LETTER_WIDTH + text_width(style.label))
        right = left + _SAMPLE_LENGTH
        badge = ((left + right) / 2, y) if style.badge else None
        stroke = Stroke(Line((), ("tail", "tail"), name, style.label), [_between((left, y), (right, y))], badge=badge)
        scene.sample_lines.append(Sample(stroke, (right + LETTER_WIDTH, y)))
    for name in roles:
        width = text_width(ROLES[name].label) + PADDING
        left, y = place(width)
        scene.sample_boxes.append(Box(ROLES[name].label, (left + width / 2, y), width, name))
