"""Pictures as SVG. Each group takes its colour from `color`, so that a page's styles can change it."""

from __future__ import annotations

import math
from collections.abc import Collection
from html import escape

from rcpc_logic.model.names import printable
from rcpc_logic.render.figure import ROLES, STYLES, Drawable, Line, Style
from rcpc_logic.render.layout import Point
from rcpc_logic.render.scene import Box, Scene, Stroke, scene_for
from rcpc_logic.render.sizes import BADGE_SIZE, DOT_RADIUS, FONT_SIZE, LINE_HEIGHT, MARK_SIZE, text_width, wrapped

_BASELINE = 0.35 * FONT_SIZE  # below the middle of a line of text
_SMALL_SIZE = 11
_SMALL = f' font-size="{_SMALL_SIZE}"'


def to_svg(result: Drawable, only: Collection[str] | None = None) -> str:
    """The picture of a pattern, a report, an explanation or cancelled paths. `only` picks variables."""
    return scene_svg(scene_for(result, only))


def scene_svg(scene: Scene) -> str:
    """The groups of the class "stroke" come in the order of the figure's lines, and those of "node" of its names."""
    width, height = math.ceil(scene.width), math.ceil(scene.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="{FONT_SIZE:g}" fill="#111111" '
        'text-anchor="middle" xml:space="preserve">',
        '<rect class="paper" width="100%" height="100%" fill="white"/>',
        *(_stroke(stroke, "stroke") for stroke in scene.strokes),
        *(_label(stroke.line, stroke.label) for stroke in scene.strokes if stroke.label),
        *(_box(box, "node") for box in scene.boxes),
        *(
            _stroke(stroke, "sample") + _text(stroke.line.title, at, ' text-anchor="start"')
            for stroke, at in scene.sample_lines
        ),
        *(_box(box, "sample") for box in scene.sample_boxes),
        *(_text(title, at, ' font-weight="bold"') for title, at in scene.titles),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _stroke(stroke: Stroke, kind: str) -> str:
    line, style = stroke.line, STYLES[stroke.line.style]
    curve = f"M{_point(stroke.curve[0][0])}" + "".join(f" C{' '.join(map(_point, part[1:]))}" for part in stroke.curve)
    hollow = 'class="hollow" fill="white" stroke="currentColor" stroke-width="1.3"'
    solid = 'fill="currentColor" stroke="currentColor" stroke-width="1.3"'
    head_look = hollow if style.lacking else solid
    shapes = [
        f"<title>{_escaped(line.title)}</title>",
        f'<path class="halo" d="{curve}" fill="none" stroke="transparent" stroke-width="12"/>',  # to click, and to mark
        f'<path class="line" d="{curve}" fill="none" stroke="currentColor" {_pen(style)}/>',
        *(f'<path d="M{" ".join(map(_point, head))} z" {head_look}/>' for head in stroke.heads),
        *(_circle(centre, MARK_SIZE / 2, hollow) for centre in stroke.circles),
        *(_circle(centre, DOT_RADIUS, solid) for centre in stroke.dots),
    ]
    if stroke.badge:  # square and filled, so that it is never taken for a circle mark
        look = ' class="badge" fill="white" font-weight="bold" letter-spacing="-1"'
        square = _rectangle(stroke.badge, (BADGE_SIZE, BADGE_SIZE), 'fill="currentColor"')
        shapes += [square, _text(style.badge, stroke.badge, look)]
    claim = f' data-claim="{_escaped(str(line.claim))}"' if line.claim else ""
    return f'<g class="{kind} {line.style}" color="{style.colour}"{claim}>{"".join(shapes)}</g>'


def _label(line: Line, at: Point) -> str:
    ground = _rectangle(
        at, (text_width(line.label) * _SMALL_SIZE / FONT_SIZE + 2, _SMALL_SIZE + 2), 'rx="3" fill="white"'
    )
    return (
        f'<g class="label {line.style}" fill="{STYLES[line.style].colour}">{ground}{_text(line.label, at, _SMALL)}</g>'
    )


def _box(box: Box, kind: str) -> str:
    (x, y), role, lines = box.centre, ROLES[box.role], wrapped(box.text)
    frame = _rectangle(
        box.centre, box.size, f'rx="6" fill="{role.fill}" stroke="{role.outline.colour}" {_pen(role.outline)}'
    )
    top = y - (len(lines) - 1) * LINE_HEIGHT / 2
    texts = [_text(line, (x, top + at * LINE_HEIGHT)) for at, line in enumerate(lines)]
    if box.left_out:
        look = f' class="more" text-anchor="start"{_SMALL}'
        texts.append(_text(f"+{box.left_out}", (x + box.size[0] / 2 + 2, y), look))
    classes = kind if box.role == "plain" else f"{kind} {box.role}"
    return f'<g class="{classes}">{frame}{"".join(texts)}</g>'


def _text(text: str, at: Point, look: str = "") -> str:
    return f'<text x="{at[0]:.1f}" y="{at[1] + _BASELINE:.1f}"{look}>{_escaped(text)}</text>'


def _rectangle(centre: Point, size: Point, look: str) -> str:
    (x, y), (width, height) = centre, size
    return f'<rect x="{x - width / 2:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}" height="{height:g}" {look}/>'


def _circle(centre: Point, radius: float, look: str) -> str:
    return f'<circle cx="{centre[0]:.1f}" cy="{centre[1]:.1f}" r="{radius:g}" {look}/>'


def _pen(style: Style) -> str:
    dashes = " ".join(f"{length:g}" for length in style.dashes)
    return f'stroke-width="{style.thickness:g}"' + (f' stroke-dasharray="{dashes}"' if dashes else "")


def _point(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


def _escaped(text: str) -> str:
    return escape(printable(text))
