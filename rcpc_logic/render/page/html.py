"""Puts the page together from its template, styles, scripts, picture and contents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from importlib.resources import files
from string import Template

from rcpc_logic.cancellation.results import Unfaithfulness
from rcpc_logic.model.names import printable
from rcpc_logic.model.results import Report
from rcpc_logic.render import words
from rcpc_logic.render.data_words import data_lines
from rcpc_logic.render.figure import ROLES, STYLES, Figure, figure_of
from rcpc_logic.render.page.contents import Contents
from rcpc_logic.render.page.outline import Explanations, outline
from rcpc_logic.render.page.reasons import Reasons, Rivals

# A larger picture is a tangle, so such a graph is seen in close-ups only.
MAX_PICTURED_VARIABLES = 200
_MAX_PICTURED_LINES = 800
_SCRIPTS = ("elements.js", "closeup.js", "picture.js", "panel.js", "main.js")


def page(
    report: Report,
    subject: str,
    explanations: Explanations,
    model: Unfaithfulness | None,
    command: Sequence[str] | None,
) -> str:
    """`explanations` has some claims' reasons, and `model` the cancellations worth showing."""
    figure, picture = _pictured(figure_of(report))
    variables = [*report.pattern.variables, *(model.hidden if model else ())]
    reasons = Rivals(report, report.fit) if report.fit else Reasons(report)
    contents = Contents(variables, outline(reasons, explanations, model), command)
    status, colon, rest = _text(words.headline(report)).partition(":")
    checked = f"Checked: {subject}, {words.counted(len(report.pattern.variables), 'variable')}."
    return Template(_source("report.html")).substitute(
        title=_text(f"{report.status}: {subject}"),
        status=report.status,
        question=f"Which {report.graphs.mark_noun}s can I trust, and why?",
        headline=f"<strong>{status}{colon}</strong>{rest}",
        subject=_text(" ".join([checked, *data_lines(report.data)[:1]])),
        picture=picture,
        styles="\n".join([_source("report.css"), *_style_rules()]),
        scripts="\n".join(map(_source, _SCRIPTS)),
        contents=contents.to_json(figure, reasons.meanings),
    )


def _pictured(figure: Figure) -> tuple[Figure, str]:
    """The whole graph's SVG, and the figure with its variables in the order of their boxes."""
    if len(figure.names) > MAX_PICTURED_VARIABLES or len(figure.lines) > _MAX_PICTURED_LINES:
        return figure, ""
    from rcpc_logic.render.scene import scene_of
    from rcpc_logic.render.svg import scene_svg

    scene = scene_of(figure, legend=False)
    return replace(figure, names=tuple(box.text for box in scene.boxes)), scene_svg(scene)


def _style_rules() -> Iterator[str]:
    for name, style in (STYLES | {"conflict": ROLES["conflict"].outline}).items():
        dashes = " ".join(map(str, style.dashes)) or "none"
        yield f".{name} {{ --ink: {style.colour}; --dashes: {dashes}; --thickness: {style.thickness}; }}"


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _text(text: str) -> str:
    return escape(printable(text))
