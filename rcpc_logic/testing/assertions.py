"""Assertions whose failure prints a case file that replays it. A pattern may be any graph, or an algorithm."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NoReturn, Unpack

import tomli_w

from rcpc_logic.api.discovery import runner_of
from rcpc_logic.api.judges import Terms, judge_of, question_of
from rcpc_logic.api.user_algorithms import AlgorithmError, read_result
from rcpc_logic.experiments.findings import compared
from rcpc_logic.experiments.properties import Property
from rcpc_logic.experiments.setting import Setting
from rcpc_logic.formats.case import case_text
from rcpc_logic.judging.question import Question
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Inconsistent
from rcpc_logic.render import words

_LINES_SHOWN = 10


def assert_sound(oracle: object, pattern: object, **terms: Unpack[Terms]) -> None:
    """Fail unless every claim of the pattern holds in every consistent DAG."""
    __tracebackhide__ = True
    _assert_verdict(Property("sound"), question_of(oracle, **terms), pattern)


def assert_complete(oracle: object, pattern: object, *, triples: bool = False, **terms: Unpack[Terms]) -> None:
    """Fail if the pattern lacks a forced arrow or, with `triples`, a forced triple."""
    __tracebackhide__ = True
    _assert_verdict(Property("complete", triples=triples), question_of(oracle, **terms), pattern)


def assert_same(oracle: object, pattern: object, beside: object, **terms: Unpack[Terms]) -> None:
    """Fail unless the two patterns make the same claims."""
    __tracebackhide__ = True
    _assert_comparison(question_of(oracle, **terms), pattern, beside, both_ways=True)


def assert_refines(oracle: object, pattern: object, beside: object, **terms: Unpack[Terms]) -> None:
    """Fail unless the first pattern makes every claim that the second makes."""
    __tracebackhide__ = True
    _assert_comparison(question_of(oracle, **terms), pattern, beside, both_ways=False)


def _assert_verdict(asked: Property, question: Question, subject: object) -> None:
    __tracebackhide__ = True
    pattern = _pattern_of(question, subject)
    question = question.admitting(pattern)
    [report] = judge_of(question).reports([pattern])
    finding = asked.of_report("the pattern", report)
    if finding or report.status == "inconsistent" or (asked.test == "sound" and report.status != "sound"):
        details = finding.details[:_LINES_SHOWN] if finding else map(str, report.conflicts)
        _fail(question, [words.headline(report), *details], report.pattern)


def _assert_comparison(question: Question, first: object, second: object, both_ways: bool) -> None:
    __tracebackhide__ = True
    pattern, other = _pattern_of(question, first), _pattern_of(question, second)
    if finding := compared(question, "the first pattern", pattern, "the second", other, both_ways):
        _fail(question, [finding.title, *finding.details[:_LINES_SHOWN]], pattern)


def _pattern_of(question: Question, subject: object) -> Pattern:
    """An algorithm that raises, or a result that cannot be read, fails the test with the oracle on which it did."""
    __tracebackhide__ = True
    try:
        if isinstance(subject, str) or callable(subject):
            return runner_of(question, None, None)(subject)
        return read_result("the algorithm", subject, question.oracle)
    except (AlgorithmError, Inconsistent) as error:
        why, cause = str(error), error.__cause__
    return _fail(question, [why], None, cause)


def _fail(
    question: Question, lines: Sequence[str], pattern: Pattern | None, cause: BaseException | None = None
) -> NoReturn:
    """The one place that raises. Hypothesis takes each place for another bug, and would shrink each in turn."""
    __tracebackhide__ = True
    raise AssertionError(_message(question, lines, pattern)) from cause


def _message(question: Question, lines: Sequence[str], pattern: Pattern | None) -> str:
    source, findings = question.oracle, "\n  ".join(lines)
    if source.data is not None:
        return findings
    files = {} if pattern is None else {"graph.json": json.dumps(pattern.to_dict())}
    subject = "--graph graph.json" if files else "--algorithm NAME"
    command = f"rcpc verify case.toml {subject}{Setting(question.assume, question.graphs).options}"
    if question.knowledge:
        command += " --knowledge knowledge.toml"
        files["knowledge.toml"] = tomli_w.dumps(question.knowledge.to_dict())
    try:
        files["case.toml"] = case_text(source)
    except LimitError:
        return f"{findings}\n\nThe oracle is too large to print as a case file."
    listings = (f"# {name}\n{text}" for name, text in files.items())
    return "\n\n".join([findings, f"Replay it with `{command}` and these files.", *listings])
