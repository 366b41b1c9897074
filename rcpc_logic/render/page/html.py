"""Puts the page together from its template, styles, scripts, picture and contents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import chain
from string import Template

from rcpc_logic.cancellation.results import Unfaithfulness
from rcpc_logic.model.names import printable
from rcpc_logic.model.results import Report
from rcpc_logic.render import words
from rcpc_logic.render.data_words import data_lines
from rcpc_logic.render.figure import ROLES, STYLES, figure_of
from rcpc_logic.render.page.closeups import LARGEST, close_ups
from rcpc_logic.render.page.contents import Contents
from rcpc_logic.render.page.outline import outline
from rcpc_logic.render.page.reasons import Explanations, Reasons, Rivals

# A larger picture is a tangle, so such a graph is seen in close-ups only.
MAX_PICTURED_VARIABLES = 200
_MAX_PICTURED_LINES = 800
_SCRIPTS = ("elements.js", "figures.js", "picture.js", "panel.js", "main.js")


def page(
    report: Report,
    subject: str,
    explanations: Explanations,
    model: Unfaithfulness | None,
    command: Sequence[str] | None,
) -> str:
    """`explanations` has some claims' reasons, and `model` the cancellations worth showing."""
    figure = figure_of(report)
    variables = [*report.pattern.variables, *(model.hidden if model else ())]
    reasons = Rivals(report, report.fit) if report.fit else Reasons(report)
    groups = outline(reasons, figure, explanations, model)
    contents = Contents(variables, groups, command)
    whole = len(figure.names) <= MAX_PICTURED_VARIABLES and len(figure.lines) <= _MAX_PICTURED_LINES
    findings = (list(dict.fromkeys(chain(*item.paths))) for group in groups if group.findings for item in group.items)
    parts = list(close_ups(figure, findings)) if len(figure.names) > LARGEST else []
    data = contents.to_json(figure, whole, parts, {})
    status, colon, rest = _text(words.headline(report)).partition(":")
    checked = f"Checked: {subject}, {words.counted(len(report.pattern.variables), 'variable')}."
    return Template(_source("report.html")).substitute(
        title=_text(f"{report.status}: {subject}"),
        status=report.status,
        question=f"Which {report.graphs.mark_noun}s can I trust, and why?",
        headline=f"<strong>{status}{colon}</strong>{rest}",
        subject=_text(" ".join([checked, *data_lines(report.data)[:1]])),
        styles="\n".join([_source("report.css"), *_style_rules()]),
        scripts="\n".join(map(_source, _SCRIPTS)),
        contents=data,
        drawings="".join(f"<template>{svg}</template>" for svg in contents.drawings),
    )


def _style_rules() -> Iterator[str]:
    for name, style in (STYLES | {"conflict": ROLES["conflict"].outline}).items():
        yield f".{name} {{ --ink: {style.colour}; }}"


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _text(text: str) -> str:
    return escape(printable(text))
