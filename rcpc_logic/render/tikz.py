r"""Pictures as TikZ. The file compiles alone, and a document that loads TikZ can `\input` it as it is."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Iterator

from rcpc_logic.model.names import printable
from rcpc_logic.render.figure import ROLES, STYLES, Drawable, Style
from rcpc_logic.render.layout import Point
from rcpc_logic.render.scene import Box, Scene, Stroke, scene_for
from rcpc_logic.render.sizes import BADGE_SIZE, DOT_RADIUS, FONT_SIZE, MARK_SIZE, wrapped

_POINTS_A_PIXEL = 0.75
_LARGEST = 14_000  # points: a PDF's page may be 14,400 across, and TeX's lengths 16,383
_BADGES = {"\N{MULTIPLICATION SIGN}": r"$\times$", "\N{HORIZONTAL ELLIPSIS}": r"$\cdot\cdot$"}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0308\u030a\u030c\u0327", "`'^~=u\"rvc", strict=True))
_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi chi "
    "psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_NAMES.split(), strict=True))
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "ø": "o", "Ø": "O", "œ": "oe", "Œ": "OE"}

_OPENING = r"""% Compile this file alone, or \input it into a document that has \usepackage{tikz}.
\ifdefined\tikzpicture \def\rcpcend{}\else
  \documentclass{article}
  \usepackage[paperwidth=WIDTHpt, paperheight=HEIGHTpt, margin=0pt]{geometry}
  \usepackage{tikz}
  \pagestyle{empty}\setlength\parindent{0pt}
  \def\rcpcend{\end{document}}
  \begin{document}
\fi
% pdfLaTeX lacks most of Unicode, so there such a letter shows as its number.
\ifdefined\Umathcode \def\rcpcletter#1#2{#1}\else \def\rcpcletter#1#2{\scalebox{.4}[1]{[#2]}}\fi"""


def to_tikz(result: Drawable, only: Collection[str] | None = None) -> str:
    """The same picture as `to_svg` gives, for LaTeX."""
    return "".join(f"{line}\n" for line in _Writer(scene_for(result, only)))


def tex_text(text: str) -> str:
    """Text that TeX prints in a typewriter font, and never obeys."""
    return "".join(map(_tex_letter, unicodedata.normalize("NFC", printable(text))))


def _tex_letter(letter: str) -> str:
    if letter == " ":
        return r"\ "
    if letter.isascii():  # some language package or other gives nearly every sign a meaning
        return letter if letter.isalnum() or letter in "().+/" else rf"\symbol{{{ord(letter)}}}"
    if letter in _GREEK:
        return rf"$\{_GREEK[letter]}$"
    if letter in _LETTERS:
        return rf"\{_LETTERS[letter]}{{}}"
    base, accent = (decomposed := unicodedata.normalize("NFD", letter))[0], decomposed[1:]
    if base.isascii() and base.isalpha() and accent in _ACCENTS:
        return rf"\{_ACCENTS[accent]}{{{base}}}"
    return rf"\rcpcletter{{{letter}}}{{{ord(letter):04X}}}"


class _Writer:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.scale = min(_POINTS_A_PIXEL, _LARGEST / max(scene.width, scene.height, 1))

    def __iter__(self) -> Iterator[str]:
        scene = self.scene
        width, height = (f"{length * self.scale + 1:.0f}" for length in (scene.width, scene.height))
        yield _OPENING.replace("WIDTH", width).replace("HEIGHT", height)
        yield r"\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0pt,"
        yield from (f"  {style}," for style in self._styles())
        yield r"  font=\ttfamily\normalsize]"
        yield rf"\useasboundingbox (0,0) rectangle {self._at((scene.width, scene.height))};"
        for stroke in scene.strokes:
            yield from self._stroke(stroke)
        yield from map(self._box, (*scene.boxes, *scene.sample_boxes))
        for stroke, at in scene.sample_lines:
            yield from self._stroke(stroke)
            yield rf"\node[anchor=west] at {self._at(at)} {{\strut {stroke.line.title}}};"
        yield from (rf"\node at {self._at(at)} {{\strut {tex_text(title)}}};" for title, at in scene.titles)
        yield r"\end{tikzpicture}%"
        yield r"\rcpcend"

    def _styles(self) -> Iterator[str]:
        """Named, so that a figure's look can be changed in one place."""
        strokes = *self.scene.strokes, *(sample.stroke for sample in self.scene.sample_lines)
        used = {stroke.line.style for stroke in strokes}
        yield from (f"{name}/.style={{{self._pen(style)}}}" for name, style in STYLES.items() if name in used)
        for name in sorted({box.role for box in self.scene.boxes}):
            look = f"{self._pen(ROLES[name].outline)}, fill={_colour(ROLES[name].fill)}, text=black"
            yield f"{name}/.style={{{look}, rounded corners={self._length(6)}}}"
        yield f"tip/.style={{solid, line width={self._length(1.3)}}}"
        yield f"every node/.style={{scale={self.scale * FONT_SIZE / 10:.3f}}}"  # from LaTeX's usual 10 points

    def _stroke(self, stroke: Stroke) -> Iterator[str]:
        name, at = stroke.line.style, self._at
        parts = (f" .. controls {at(first)} and {at(second)} .. {at(end)}" for _, first, second, end in stroke.curve)
        yield rf"\draw[{name}] {at(stroke.curve[0][0])}{''.join(parts)};"
        hollow, solid = rf"\draw[{name}, tip, fill=white]", rf"\draw[{name}, tip, fill={_colour(STYLES[name].colour)}]"
        for head in stroke.heads:
            yield f"{hollow if STYLES[name].lacking else solid} {' -- '.join(map(at, head))} -- cycle;"
        yield from (f"{hollow} {at(centre)} circle ({self._length(MARK_SIZE / 2)});" for centre in stroke.circles)
        yield from (f"{solid} {at(centre)} circle ({self._length(DOT_RADIUS)});" for centre in stroke.dots)
        if stroke.badge:
            sign = _BADGES.get(STYLES[name].badge, STYLES[name].badge)
            yield f"{solid} {self._rectangle(stroke.badge, (BADGE_SIZE, BADGE_SIZE), sign, 'text=white')};"
        if stroke.label:
            look = f"fill=white, text={_colour(STYLES[name].colour)}, scale=.85"
            yield rf"\node[{look}] at {at(stroke.label)} {{{tex_text(stroke.line.label)}}};"

    def _box(self, box: Box) -> str:
        text = r"\\".join(rf"\strut {tex_text(line)}" for line in wrapped(box.text))
        return rf"\path[{box.role}] {self._rectangle(box.centre, box.size, text, 'align=center')};"

    def _rectangle(self, centre: Point, size: Point, text: str, look: str) -> str:
        (x, y), across, down = centre, size[0] / 2, size[1] / 2
        return (
            f"{self._at((x - across, y - down))} rectangle node[{look}] {{{text}}} {self._at((x + across, y + down))}"
        )

    def _pen(self, style: Style) -> str:
        steps = [f"{'off' if at % 2 else 'on'} {self._length(length)}" for at, length in enumerate(style.dashes)]
        dashes = f", dash pattern={' '.join(steps)}" if steps else ""
        return f"draw={_colour(style.colour)}, line width={self._length(style.thickness)}{dashes}"

    def _length(self, pixels: float) -> str:
        return f"{pixels * self.scale:.2f}pt"

    def _at(self, point: Point) -> str:
        return f"({point[0] * self.scale:.1f},{point[1] * self.scale:.1f})"


def _colour(code: str) -> str:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"
