"""A pattern or a verification as an SVG picture. Verdicts differ in line, head and badge, not in colour alone."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Collection, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from rcpc_logic.model.claims import Claim
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.names import joined, printable
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Report
from rcpc_logic.render.layout import Point, layered
from rcpc_logic.render.words import described

MAX_EDGES = 5000
_FONT, _HALF_HEIGHT, _HEAD = 13.0, 13.0, 9.0


class Style(NamedTuple):
    colour: str
    dashes: str = "none"
    badge: str = ""
    thickness: float = 1.6


STYLES = {
    "drawn": Style("#333333"),
    "certified": Style("#17703a"),
    "assumed": Style("#777777", thickness=1.0),
    "unsupported": Style("#b85c00", "7 4", "?", 2.0),
    "contradicted": Style("#c1121f", "none", "\N{MULTIPLICATION SIGN}", 3.2),
    "missed": Style("#1558c0", "2 4", "+", 2.2),
    "undecided": Style("#777777", "9 3 2 3", "\N{HORIZONTAL ELLIPSIS}"),
    "possible": Style("#999999", "1 5"),
    "ambiguous": Style("#8a2be2", "3 2", thickness=1.8),
}


class Line(NamedTuple):
    """An edge or a triple to draw. `heads` is 0, 1 (at the last node) or 2."""

    nodes: tuple[str, ...]
    heads: int
    style: str
    title: str
    claim: Claim | None = None


def to_svg(result: Pattern | Report, only: Collection[str] | None = None) -> str:
    """The picture of a pattern, or of a report with each claim styled by its verdict. `only` picks variables."""
    pattern = result.pattern if isinstance(result, Report) else result
    names = set(pattern.variables if only is None else only)
    lines = [line for line in _lines(result) if names.issuperset(line.nodes)]
    edges = [line for line in lines if len(line.nodes) == 2]
    if len(edges) > MAX_EDGES:
        raise LimitError(f"a picture may have {MAX_EDGES:,} edges, not {len(edges):,}. Use --report, or write DOT")
    widths = {name: _text_width(printable(name)) + 18 for name in names}
    directed, undirected = ([(e.nodes[0], e.nodes[1]) for e in edges if (e.heads == 1) == one] for one in (True, False))
    layout = layered(widths, directed, undirected)
    paths = _paths([*directed, *undirected], layout.routes, widths)
    marked = (
        {name for conflict in result.conflicts for name in conflict.variables} if isinstance(result, Report) else set()
    )
    shapes = [_edge(line, paths[line.nodes]) for line in edges]
    shapes += [_triple(line, paths) for line in lines if len(line.nodes) == 3]
    shapes += [_node(name, centre, widths[name], name in marked) for name, centre in layout.centres.items()]
    legend, legend_width = _legend(
        [name for name in STYLES if name != "drawn" and any(line.style == name for line in lines)],
        bool(marked & names),
        layout.height,
    )
    width, height = math.ceil(max(layout.width, legend_width)), math.ceil(layout.height + 30 * bool(legend))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="{_FONT:g}">\n'
        f'<rect width="100%" height="100%" fill="white"/>\n' + "\n".join([*shapes, *legend]) + "\n</svg>\n"
    )


def claim_key(claim: Claim) -> str:
    """The value of `data-claim`, by which a page can tell which claim was chosen."""
    return escape(printable(str(claim)))


def _lines(result: Pattern | Report) -> list[Line]:
    """One line for each pair or triple. A fault of the pattern shows rather than what it missed."""
    pattern = result.pattern if isinstance(result, Report) else result
    groups = [
        (pattern.directed, 1, "drawn", " -> "),
        (pattern.undirected, 0, "drawn", " - "),
        (pattern.bidirected, 2, "drawn", " <-> "),
        (pattern.possible, 0, "possible", " ? "),
        (pattern.ambiguous, 0, "ambiguous", " - "),
    ]
    lines = {
        min(nodes, nodes[::-1]): Line(nodes, heads, style, f"{joined(nodes, sign)}{f': {style}' * (style != 'drawn')}")
        for group, heads, style, sign in groups
        for nodes in group
    }
    if isinstance(result, Report):
        judged = [(claim, str(claim.verdict)) for claim in result.claims]
        judged += [(claim, "missed") for claim in result.missed if claim.kind in ("arrow", "edge")]
        for claim, style in sorted(
            judged,
            key=lambda pair: ("certified", "assumed", "missed", "undecided", "unsupported", "contradicted").index(
                pair[1]
            ),
        ):
            if claim.kind in ("arrow", "edge") or style not in ("certified", "assumed"):
                key = min(claim.nodes, claim.nodes[::-1])
                heads = 2 if key in pattern.bidirected else int(claim.kind == "arrow")
                lines[key] = Line(claim.nodes, heads, style, f"{described(claim)}: {style}", claim)
    return list(lines.values())


def _paths(
    edges: Sequence[tuple[str, str]], routes: dict[tuple[str, str], list[Point]], widths: dict[str, float]
) -> dict[tuple[str, ...], list[Point]]:
    """Each route, with its ends moved to a port of their own on the top or bottom of the box."""
    sides: dict[tuple[str, bool], list[tuple[float, str]]] = {}
    for edge in edges:
        for name, other in (edge, edge[::-1]):
            centre, towards = routes[name, other][:2]
            sides.setdefault((name, towards[1] > centre[1]), []).append((towards[0], other))
    ports = {}
    for (name, bottom), side in sides.items():
        step = min(18.0, (widths[name] - 8) / len(side))
        for at, (_, other) in enumerate(sorted(side)):
            x, y = routes[name, other][0]
            ports[name, other] = x + (at - (len(side) - 1) / 2) * step, y + (_HALF_HEIGHT if bottom else -_HALF_HEIGHT)
    paths: dict[tuple[str, ...], list[Point]] = {}
    for (name, other), port in ports.items():
        rise = math.copysign(_HALF_HEIGHT, ports[other, name][1] - port[1])
        slots = [(x, y + side * rise) for x, y in routes[name, other][1:-1] for side in (-1, 1)]
        paths[name, other] = [port, *slots, ports[other, name]]
    return paths


def _edge(line: Line, path: Sequence[Point]) -> str:
    style = STYLES[line.style]
    points, heads = list(path), []
    for end, inner in ((-1, -2), (0, 1))[: line.heads]:
        x, y = path[end]
        back = math.copysign(_HEAD, path[inner][1] - y)
        points[end] = x, y + back
        fill = "white" if line.style == "missed" else style.colour
        heads.append(
            f'<path d="M{x:.1f},{y:.1f} l-4.5,{back:g} h9 z" fill="{fill}" stroke="{style.colour}" stroke-width="1.3"/>'
        )
    curve = f"M{points[0][0]:.1f},{points[0][1]:.1f}" + "".join(
        f" C{ax:.1f},{(ay + by) / 2:.1f} {bx:.1f},{(ay + by) / 2:.1f} {bx:.1f},{by:.1f}"
        for (ax, ay), (bx, by) in pairwise(points)
    )
    middle = _along(points[-2], points[-1], 0.33)  # edges that cross do so half way
    return _group(
        line,
        f'<path d="{curve}" fill="none" stroke="transparent" stroke-width="12"/>'  # easier to click than the line
        f"{_stroke(curve, style)}{''.join(heads)}{_badge(middle, style)}",
    )


def _triple(line: Line, paths: dict[tuple[str, ...], list[Point]]) -> str:
    """An arc that joins the triple's two edges beside its middle."""
    a, b, c = line.nodes
    (ax, ay), (cx, cy) = (_along(paths[b, end][0], paths[b, end][1], 0.3) for end in (a, c))
    ports = paths[b, a][0], paths[b, c][0]
    if ports[0][1] == ports[1][1]:
        bend = math.copysign(9, ay - ports[0][1])
        controls = f"{ax:.1f},{ay + bend:.1f} {cx:.1f},{cy + bend:.1f}"
    else:
        reach = max(ax, cx, *(x for x, _ in ports)) + _text_width(printable(b)) * 0.67 + 26
        controls = f"{reach:.1f},{ay:.1f} {reach:.1f},{cy:.1f}"
    style = STYLES[line.style]
    dots = "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.4" fill="{style.colour}"/>' for x, y in ((ax, ay), (cx, cy))
    )
    return _group(line, _stroke(f"M{ax:.1f},{ay:.1f} C{controls} {cx:.1f},{cy:.1f}", style) + dots)


def _along(start: Point, end: Point, t: float) -> Point:
    """A point on the curve that `_edge` draws between these two."""
    across, down = t * t * (3 - 2 * t), 1.5 * t * (1 - t) + t**3
    return start[0] + (end[0] - start[0]) * across, start[1] + (end[1] - start[1]) * down


def _group(line: Line, shapes: str) -> str:
    key = f' data-claim="{claim_key(line.claim)}"' if line.claim else ""
    return f'<g class="{line.style}"{key}><title>{escape(printable(line.title))}</title>{shapes}</g>'


def _stroke(curve: str, style: Style) -> str:
    return (
        f'<path class="line" d="{curve}" fill="none" stroke="{style.colour}" '
        f'stroke-width="{style.thickness:g}" stroke-dasharray="{style.dashes}"/>'
    )


def _badge(centre: Point, style: Style) -> str:
    x, y = centre
    circle = f'<circle cx="{x:.1f}" cy="{y:.1f}" r="7.5" fill="white" stroke="{style.colour}"/>'
    look = f'text-anchor="middle" font-weight="bold" fill="{style.colour}"'
    text = f'<text x="{x:.1f}" y="{y + 4.3:.1f}" {look}>{style.badge}</text>'
    return circle + text if style.badge else ""


def _node(name: str, centre: Point, width: float, marked: bool) -> str:
    x, y = centre
    look = 'fill="#ffe9e9" stroke="#c1121f" stroke-width="2.5"' if marked else 'fill="#f4f5f7" stroke="#555555"'
    return (
        f'<g class="node"><rect x="{x - width / 2:.1f}" y="{y - _HALF_HEIGHT:.1f}" width="{width:.1f}" '
        f'height="{2 * _HALF_HEIGHT:g}" rx="6" {look}/>'
        f'<text x="{x:.1f}" y="{y + 4.5:.1f}" text-anchor="middle" fill="#111111">{escape(printable(name))}</text></g>'
    )


def _legend(styles: Sequence[str], conflicts: bool, top: float) -> tuple[list[str], float]:
    shapes, x, y = [], 18.0, top + 10
    for name in styles:
        label = "ambiguous triple" if name == "ambiguous" else name
        shapes.append(_stroke(f"M{x:g},{y:g} h44", STYLES[name]) + _badge((x + 22, y), STYLES[name]))
        shapes.append(f'<text x="{x + 50:g}" y="{y + 4.5:g}" fill="#111111">{label}</text>')
        x += 70 + _text_width(label)
    if conflicts:
        width = _text_width("in a conflict") + 18
        shapes.append(_node("in a conflict", (x + width / 2, y), width, True).replace(' class="node"', ""))
        x += width + 18
    return shapes, x


def _text_width(text: str) -> float:
    """In a monospaced font, where an East Asian character takes two cells."""
    return 0.62 * _FONT * sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in text)
