"""Assertions whose failure prints a case file that replays it."""

from __future__ import annotations

import json
from collections.abc import Sequence

from rcpc_logic.api.inputs import KnowledgeLike, knowledge_of
from rcpc_logic.api.verdicts import verify
from rcpc_logic.experiments.findings import missed, missed_lines, unsound_lines
from rcpc_logic.formats.case import case_text
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.results import Report
from rcpc_logic.oracles.own import as_oracle
from rcpc_logic.render import words

_LINES_SHOWN = 10


def assert_sound(
    oracle: object, pattern: object, *, knowledge: KnowledgeLike = None, assume: str | None = None
) -> None:
    """Fail unless every claim of the pattern holds in every consistent DAG."""
    __tracebackhide__ = True
    report = verify(oracle, pattern, knowledge=knowledge, assume=assume)
    if report.status != "sound":
        raise AssertionError(_failure(oracle, report, unsound_lines(report), knowledge, assume))


def assert_complete(
    oracle: object,
    pattern: object,
    *,
    triples: bool = False,
    knowledge: KnowledgeLike = None,
    assume: str | None = None,
) -> None:
    """Fail if the pattern lacks a forced arrow or, with `triples`, a forced triple."""
    __tracebackhide__ = True
    report = verify(oracle, pattern, knowledge=knowledge, assume=assume)
    if report.status == "inconsistent" or missed(report, triples):
        raise AssertionError(_failure(oracle, report, missed_lines(report, triples), knowledge, assume))


def _failure(oracle: object, report: Report, lines: Sequence[str], knowledge: KnowledgeLike, assume: str | None) -> str:
    source = as_oracle(oracle)
    parts = ["\n  ".join([words.headline(report), *lines[:_LINES_SHOWN], *map(str, report.conflicts)])]
    command = "rcpc verify case.toml --graph graph.json" + f" --assume {assume}" * (assume is not None)
    try:
        files = {"graph.json": json.dumps(report.pattern.to_dict())}
        if known := knowledge_of(knowledge, source.variables):
            command += " --knowledge knowledge.toml"
            files["knowledge.toml"] = "\n".join(
                f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in known.to_dict().items()
            )
        if source.data is None:
            files["case.toml"] = case_text(source)
            parts += [
                f"Replay it with `{command}` and these files.",
                *(f"# {name}\n{text}" for name, text in files.items()),
            ]
    except LimitError:
        parts.append("The oracle is too large to print as a case file.")
    return "\n\n".join(parts)
