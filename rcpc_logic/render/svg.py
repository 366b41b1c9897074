"""Pictures as SVG. Each group takes its colour from `color`, so that a page's styles can change it."""

from __future__ import annotations

import math
from collections.abc import Collection
from html import escape

from rcpc_logic.model.names import printable
from rcpc_logic.render.figure import ROLES, STYLES, Drawable, Style
from rcpc_logic.render.layout import Point
from rcpc_logic.render.scene import Box, Scene, Stroke, scene_for
from rcpc_logic.render.sizes import BADGE_RADIUS, BOX_HEIGHT, DOT_RADIUS, FONT_SIZE, MARK_SIZE

_BASELINE = 0.35 * FONT_SIZE  # below the middle of a line of text


def to_svg(result: Drawable, only: Collection[str] | None = None) -> str:
    """The picture of a pattern, a report, an explanation or cancelled paths. `only` picks variables."""
    return scene_svg(scene_for(result, only))


def scene_svg(scene: Scene) -> str:
    """The groups of the class "stroke" come in the order of the figure's lines."""
    width, height = math.ceil(scene.width), math.ceil(scene.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="{FONT_SIZE:g}" fill="#111111">',
        '<rect class="paper" width="100%" height="100%" fill="white"/>',
        *(_stroke(stroke, "stroke") for stroke in scene.strokes),
        *(_box(box, "node") for box in scene.boxes),
        *(_stroke(stroke, "sample") + _text(stroke.line.title, at, "start") for stroke, at in scene.sample_lines),
        *(_box(box, "sample") for box in scene.sample_boxes),
        *(_text(title, at, look=' font-weight="bold"') for title, at in scene.titles),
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
    if stroke.badge:
        look = ' fill="currentColor" font-weight="bold" letter-spacing="-1"'
        shapes += [_circle(stroke.badge, BADGE_RADIUS, hollow), _text(style.badge, stroke.badge, look=look)]
    claim = f' data-claim="{_escaped(str(line.claim))}"' if line.claim else ""
    return f'<g class="{kind} {line.style}" color="{style.colour}"{claim}>{"".join(shapes)}</g>'


def _box(box: Box, kind: str) -> str:
    (x, y), role = box.centre, ROLES[box.role]
    frame = (
        f'<rect x="{x - box.width / 2:.1f}" y="{y - BOX_HEIGHT / 2:.1f}" width="{box.width:.1f}" '
        f'height="{BOX_HEIGHT:g}" rx="6" fill="{role.fill}" stroke="{role.outline.colour}" {_pen(role.outline)}/>'
    )
    classes = kind if box.role == "plain" else f"{kind} {box.role}"
    return f'<g class="{classes}">{frame}{_text(box.text, box.centre)}</g>'


def _text(text: str, at: Point, anchor: str = "middle", look: str = "") -> str:
    place = f'x="{at[0]:.1f}" y="{at[1] + _BASELINE:.1f}" text-anchor="{anchor}"'
    return f'<text {place} xml:space="preserve"{look}>{_escaped(text)}</text>'


def _circle(centre: Point, radius: float, look: str) -> str:
    return f'<circle cx="{centre[0]:.1f}" cy="{centre[1]:.1f}" r="{radius:g}" {look}/>'


def _pen(style: Style) -> str:
    dashes = " ".join(f"{length:g}" for length in style.dashes) or "none"
    return f'stroke-width="{style.thickness:g}" stroke-dasharray="{dashes}"'


def _point(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


def _escaped(text: str) -> str:
    return escape(printable(text))
