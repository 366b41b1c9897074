"""The evidence for an arrow as a small plot: the effect's mean at each level or bin of the cause."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from rcpc_logic.effects.arrows import Mean
from rcpc_logic.model.names import printable
from rcpc_logic.render.effect_text import number_text

_WIDTH, _HEIGHT = 380, 200
_LEFT, _RIGHT, _TOP, _BOTTOM = 76, 356, 26, 156  # of the area that holds the points
_Z = 1.96  # a 95% interval, in standard errors
_LETTER = 7  # pixels, at most
_LONGEST_TICK = 1e7  # more digits do not fit beside the axis


def plot_svg(means: Sequence[Mean], cause: str, effect: str) -> str:
    """Values are joined by a line, and levels are not, since they have no order."""
    by_level = isinstance(means[0][0], str)
    places = [at if isinstance(x, str) else x for at, (x, _, _) in enumerate(means)]
    span = (-0.5, len(means) - 0.5) if by_level else (min(places), max(places))
    low, high = min(mean - _Z * error for _, mean, error in means), max(mean + _Z * error for _, mean, error in means)
    xs = [_scaled(place, span, (_LEFT, _RIGHT)) for place in places]

    def y(value: float) -> float:
        return _scaled(value, (low, high), (_BOTTOM, _TOP))

    shapes = [f'<path class="axes" d="M{_LEFT - 10},{_TOP} V{_BOTTOM + 8} H{_RIGHT + 10}"/>']
    for x, (_, mean, error) in zip(xs, means, strict=True):
        shapes.append(f'<path d="M{x},{y(mean - _Z * error)} V{y(mean + _Z * error)}"/>')
        shapes.append(f'<circle cx="{x}" cy="{y(mean)}" r="3"/>')
    if not by_level:
        points = " ".join(f"{x},{y(mean)}" for x, (_, mean, _) in zip(xs, means, strict=True))
        shapes.append(f'<path class="trend" d="M{points}"/>')
    ticks = range(len(means)) if by_level else (0, -1)
    room = (_RIGHT - _LEFT) / len(ticks)
    shapes += [_text(_tick(means[at][0]), xs[at], _BOTTOM + 21, "middle", room) for at in ticks]
    shapes += [_text(_tick(value), _LEFT - 14, y(value) + 4, "end", _LEFT) for value in (low, high)]
    shapes += [_text(cause, _RIGHT + 10, _HEIGHT - 6, "end", _RIGHT), _text(effect, 2, 14, "start", _WIDTH)]
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img">{"".join(shapes)}</svg>'


def _scaled(value: float, span: tuple[float, float], pixels: tuple[float, float]) -> float:
    share = (value - span[0]) / (span[1] - span[0]) if span[1] > span[0] else 0.5
    return round(pixels[0] + share * (pixels[1] - pixels[0]), 1)


def _tick(value: float | str) -> str:
    return value if isinstance(value, str) else number_text(value, _LONGEST_TICK)


def _text(text: str, x: float, y: float, anchor: str, room: float) -> str:
    """What does not fit is cut short, and shows whole under the pointer."""
    text, most = printable(text), max(2, int(room // _LETTER))
    shown = text if len(text) <= most else f"{text[: most - 1]}…"
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}"><title>{escape(text)}</title>{escape(shown)}</text>'
