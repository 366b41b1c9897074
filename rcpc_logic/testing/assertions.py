"""Assertions whose failure prints a case file that replays it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Unpack

import tomli_w

from rcpc_logic.api.inputs import read_inputs
from rcpc_logic.api.judges import Terms
from rcpc_logic.api.verdicts import verify
from rcpc_logic.experiments.findings import missed, missed_lines, options_text, unsound_lines
from rcpc_logic.formats.case import case_text
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.results import Report
from rcpc_logic.render import words

_LINES_SHOWN = 10


def assert_sound(oracle: object, pattern: object, **terms: Unpack[Terms]) -> None:
    """Fail unless every claim of the pattern holds in every consistent DAG."""
    __tracebackhide__ = True
    report = verify(oracle, pattern, **terms)
    if report.status != "sound":
        raise AssertionError(_failure(oracle, report, unsound_lines(report), terms))


def assert_complete(oracle: object, pattern: object, *, triples: bool = False, **terms: Unpack[Terms]) -> None:
    """Fail if the pattern lacks a forced arrow or, with `triples`, a forced triple."""
    __tracebackhide__ = True
    report = verify(oracle, pattern, **terms)
    if report.status == "inconsistent" or missed(report, triples):
        raise AssertionError(_failure(oracle, report, missed_lines(report, triples), terms))


def _failure(oracle: object, report: Report, lines: Sequence[str], terms: Terms) -> str:
    source, knowledge = read_inputs(oracle, terms.get("knowledge"))
    findings = "\n  ".join([words.headline(report), *lines[:_LINES_SHOWN], *map(str, report.conflicts)])
    if source.data is not None:
        return findings
    files = {"graph.json": json.dumps(report.pattern.to_dict())}
    command = "rcpc verify case.toml --graph graph.json" + options_text(terms.get("assume"), report.hidden_causes)
    if knowledge:
        command += " --knowledge knowledge.toml"
        files["knowledge.toml"] = tomli_w.dumps(knowledge.to_dict())
    try:
        files["case.toml"] = case_text(source)
    except LimitError:
        return f"{findings}\n\nThe oracle is too large to print as a case file."
    listings = (f"# {name}\n{text}" for name, text in files.items())
    return "\n\n".join([findings, f"Replay it with `{command}` and these files.", *listings])
