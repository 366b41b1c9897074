"""Puts the page together from its template, styles, scripts, picture and contents."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import chain
from string import Template

from rcpc_logic.model.names import printable
from rcpc_logic.model.results import Report
from rcpc_logic.render import words
from rcpc_logic.render.data_words import data_lines
from rcpc_logic.render.figure import ROLES, STYLES
from rcpc_logic.render.page.closeups import LARGEST, close_ups
from rcpc_logic.render.page.contents import Contents
from rcpc_logic.render.page.materials import Materials
from rcpc_logic.render.page.on_data import ReasonsOnData
from rcpc_logic.render.page.outline import outline
from rcpc_logic.render.page.reasons import Reasons
from rcpc_logic.render.page.variables import cause_blocks

# A larger picture is a tangle, so such a graph is seen in close-ups only.
MAX_PICTURED_VARIABLES = 200
_MAX_PICTURED_LINES = 800
_STATUS = re.compile("^[A-Z]+:")
_SCRIPTS = ("elements.js", "figures.js", "picture.js", "panel.js", "main.js")


def page(report: Report, subject: str, materials: Materials, command: Sequence[str] | None) -> str:
    reasons = ReasonsOnData(report, report.fit, materials) if report.fit else Reasons(report, materials)
    figure = reasons.figure()
    variables = [*report.pattern.variables, *(materials.model.hidden if materials.model else ())]
    groups = outline(reasons, figure)
    contents = Contents(variables, groups, command)
    whole = len(figure.names) <= MAX_PICTURED_VARIABLES and len(figure.lines) <= _MAX_PICTURED_LINES
    findings = (list(dict.fromkeys(chain(*item.paths))) for group in groups if group.findings for item in group.items)
    parts = list(close_ups(figure, findings)) if len(figure.names) > LARGEST else []
    views = {name: list(cause_blocks(name, causes)) for name, causes in materials.causes.items() if causes}
    data = contents.to_json(figure, whole, parts, views)
    question, answer, further = reasons.header()
    checked = words.checked(report, subject)
    knowledge = [f"It uses your {line}." for line in report.assumptions if line.startswith("knowledge:")]
    return Template(_source("report.html")).substitute(
        title=_text(f"{question} {subject}"),
        status="found" if report.fit else report.status,
        question=question,
        headline=_STATUS.sub(r"<strong>\g<0></strong>", _text(answer)),
        subject="<br>".join(map(_text, [*further, " ".join([checked, *data_lines(report.data)[:1], *knowledge])])),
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
