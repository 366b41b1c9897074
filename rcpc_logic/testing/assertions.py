"""Assertions whose failure prints a case file that replays it. A pattern may be any graph, or an algorithm."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Unpack

import tomli_w

from rcpc_logic.api.discovery import runner
from rcpc_logic.api.inputs import knowledge_of, read_inputs
from rcpc_logic.api.judges import Terms
from rcpc_logic.api.user_algorithms import AlgorithmError, read_result
from rcpc_logic.api.verdicts import verify
from rcpc_logic.experiments.findings import compared, options_text
from rcpc_logic.experiments.properties import Property
from rcpc_logic.formats.case import case_text
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Inconsistent
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.render import words

_LINES_SHOWN = 10


def assert_sound(oracle: object, pattern: object, **terms: Unpack[Terms]) -> None:
    """Fail unless every claim of the pattern holds in every consistent DAG."""
    __tracebackhide__ = True
    _assert_verdict(Property("sound", terms), oracle, pattern)


def assert_complete(oracle: object, pattern: object, *, triples: bool = False, **terms: Unpack[Terms]) -> None:
    """Fail if the pattern lacks a forced arrow or, with `triples`, a forced triple."""
    __tracebackhide__ = True
    _assert_verdict(Property("complete", terms, triples=triples), oracle, pattern)


def assert_same(oracle: object, pattern: object, beside: object, **terms: Unpack[Terms]) -> None:
    """Fail unless the two patterns make the same claims."""
    __tracebackhide__ = True
    _assert_comparison(oracle, pattern, beside, terms, both_ways=True)


def assert_refines(oracle: object, pattern: object, beside: object, **terms: Unpack[Terms]) -> None:
    """Fail unless the first pattern makes every claim that the second makes."""
    __tracebackhide__ = True
    _assert_comparison(oracle, pattern, beside, terms, both_ways=False)


def _assert_verdict(asked: Property, oracle: object, subject: object) -> None:
    __tracebackhide__ = True
    source, terms = _read(oracle, asked.terms)
    report = verify(source, _pattern_of(source, subject, terms), **terms)
    finding = asked.of_report("the pattern", report)
    if finding or report.status == "inconsistent" or (asked.test == "sound" and report.status != "sound"):
        details = finding.details[:_LINES_SHOWN] if finding else map(str, report.conflicts)
        terms["hidden_causes"] = report.hidden_causes
        raise AssertionError(_message(source, [words.headline(report), *details], terms, report.pattern))


def _assert_comparison(oracle: object, first: object, second: object, terms: Terms, both_ways: bool) -> None:
    __tracebackhide__ = True
    source, terms = _read(oracle, terms)
    pattern, other = _pattern_of(source, first, terms), _pattern_of(source, second, terms)
    if finding := compared("the first pattern", pattern, "the second", other, both_ways):
        raise AssertionError(_message(source, [finding.title, *finding.details[:_LINES_SHOWN]], terms, pattern))


def _read(oracle: object, terms: Terms) -> tuple[Oracle, Terms]:
    source, knowledge = read_inputs(oracle, terms.get("knowledge"))
    return source, {**terms, "knowledge": knowledge}


def _pattern_of(source: Oracle, subject: object, terms: Terms) -> Pattern:
    """An algorithm that raises, or a result that cannot be read, fails the test with the oracle on which it did."""
    __tracebackhide__ = True
    try:
        if isinstance(subject, str) or callable(subject):
            return runner(source, **terms)(subject)
        return read_result("the algorithm", subject, source)
    except (AlgorithmError, Inconsistent) as error:
        raise AssertionError(_message(source, [str(error)], terms)) from error.__cause__


def _message(source: Oracle, lines: Sequence[str], terms: Terms, pattern: Pattern | None = None) -> str:
    findings = "\n  ".join(lines)
    if source.data is not None:
        return findings
    files = {} if pattern is None else {"graph.json": json.dumps(pattern.to_dict())}
    command = "rcpc verify case.toml " + ("--graph graph.json" if files else "--algorithm NAME") + options_text(terms)
    if knowledge := knowledge_of(terms.get("knowledge"), source.variables):
        command += " --knowledge knowledge.toml"
        files["knowledge.toml"] = tomli_w.dumps(knowledge.to_dict())
    try:
        files["case.toml"] = case_text(source)
    except LimitError:
        return f"{findings}\n\nThe oracle is too large to print as a case file."
    listings = (f"# {name}\n{text}" for name, text in files.items())
    return "\n\n".join([findings, f"Replay it with `{command}` and these files.", *listings])
