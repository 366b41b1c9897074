"""The commands that ask a question of an INPUT."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from rcpc_logic import api
from rcpc_logic.cli.output import Exit, check_outputs, complain, show
from rcpc_logic.cli.progress import clear_bar
from rcpc_logic.formats.files import write_text
from rcpc_logic.formats.inputs import load
from rcpc_logic.model.claims import Arrows
from rcpc_logic.model.clock import checkpoint, limited
from rcpc_logic.model.errors import Inconsistent, InputError, OutOfTime
from rcpc_logic.model.names import joined
from rcpc_logic.model.results import Report
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.render import text, words

_EXITS = {
    "unsound": Exit.REFUTED,
    "inconsistent": Exit.INCONSISTENT,
    "undecided": Exit.UNDECIDED,
}


def verify(options: Namespace) -> Exit:
    check_outputs((options.certificate, options.report, options.out), (options.input, options.graph, options.knowledge))
    if options.out and Path(options.out).suffix.lower() != ".svg":
        raise InputError(
            f"{options.out}: verify --out writes a picture, so name it .svg; `discover --out` writes graphs"
        )
    oracle, given = _read(options, format_is_taken=options.graph)
    graph: object = options.algorithm or "rcpc"
    subject = f"{options.graph or graph} on {options.input}"
    if options.graph:
        from rcpc_logic.formats.graphs import read_graph

        graph = read_graph(options.graph, options.graph_format, oracle.variables)
    report = api.verify(
        oracle, graph, **given, **_search(options), as_cpdag=options.as_cpdag, certificate=bool(options.certificate)
    )
    if options.certificate and report.certificate is None:
        complain(f"{options.certificate} is not written: the time limit came before anything was proved")
    elif options.certificate:
        write_text(options.certificate, json.dumps(report.certificate, separators=(",", ":")) + "\n")
    if options.report:
        write_text(options.report, api.to_html(oracle, report, subject, **given))
    if options.out:
        from rcpc_logic.render.svg import to_svg

        write_text(options.out, to_svg(report))
    show(options, report.to_dict, lambda: text.report_text(report, subject))
    if options.require_complete and report.status != "inconsistent" and report.missed:
        return Exit.REFUTED
    if options.require_complete and report.status == "sound" and report.complete is None:
        return Exit.UNDECIDED
    return _EXITS.get(report.status, Exit.DONE)


def discover(options: Namespace) -> Exit:
    check_outputs([options.out], (options.input, options.knowledge))
    if options.out:
        from rcpc_logic.formats.graphs import format_to_write, write_graph

        format_to_write(options.out, options.graph_format)
    oracle, given = _read(options, format_is_taken=options.out)
    algorithm = options.algorithm or "rcpc"
    try:
        pattern = api.discover(oracle, algorithm, **given, **_search(options))
    except Inconsistent as error:
        conflicts = error.conflicts
        result = {"status": "inconsistent", "conflicts": [conflict.to_dict() for conflict in conflicts]}
        show(options, lambda: result, lambda: text.inconsistent_text(conflicts, oracle.size, oracle.data))
        return Exit.INCONSISTENT
    if options.out and (lost := write_graph(pattern, options.out, options.graph_format)):
        complain(lost)
    show(options, pattern.to_dict, lambda: text.pattern_text(pattern, algorithm))
    return Exit.UNDECIDED if pattern.undecided else Exit.DONE


def compare(options: Namespace) -> Exit:
    oracle, given = _read(options)
    results = api.compare(oracle, **given, **_search(options))

    def as_json() -> object:
        return {
            "algorithms": {
                name: {**result.to_dict(), "pattern": result.pattern.to_dict()}
                if isinstance(result, Report)
                else {"skipped": result}
                for name, result in results.items()
            }
        }

    show(options, as_json, lambda: text.comparison_text(results))
    reports = [result for result in results.values() if isinstance(result, Report)]
    if results["exact"] == api.NO_DAG:
        return Exit.INCONSISTENT
    return Exit.UNDECIDED if isinstance(results["exact"], str) or any(r.timed_out for r in reports) else Exit.DONE


def dags(options: Namespace) -> Exit:
    oracle, given = _read(options)
    if options.count and options.limit is None:
        count = api.count_dags(oracle, **given, classes=options.classes, time_limit=options.time_limit)
        clear_bar()
        print(Decimal(count))  # str() refuses integers of over 4,300 digits
        return Exit.DONE
    noun, count = "consistent class" if options.classes else "consistent DAG", 0
    line = json.dumps if options.json else _line
    on_terminal = sys.stdout.isatty()
    try:
        with limited(options.time_limit):
            for arrows in islice(api.dag_arrows(oracle, **given, classes=options.classes), options.limit):
                checkpoint("listing", count)
                if on_terminal:
                    clear_bar()
                if not options.count:
                    sys.stdout.write(line(arrows) + "\n")
                count += 1
    except OutOfTime:
        complain(f"undecided: the time limit came after {words.counted(count, noun)}")
        return Exit.UNDECIDED
    if options.count:
        print(count)
    elif not count and not options.json and options.limit != 0:
        print(words.counted(0, noun))
    return Exit.DONE


def _line(arrows: Arrows) -> str:
    both_ways = {arrow[::-1] for arrow in arrows}.intersection(arrows)
    edges = (
        joined(arrow, " - " if arrow in both_ways else " -> ")
        for arrow in arrows
        if arrow not in both_ways or arrow[0] < arrow[1]
    )
    return ", ".join(edges) or "(no arrows)"


def explain(options: Namespace) -> Exit:
    oracle, given = _read(options)
    result = api.explain(oracle, options.claim, **given, time_limit=options.time_limit)
    show(options, result.to_dict, lambda: text.explanation_text(result))
    # On data, a claim that differs from the skeleton is undecided, and its test is the whole answer.
    return Exit.DONE if result.facts and result.verdict == "undecided" else _EXITS.get(result.verdict, Exit.DONE)


def _read(options: Namespace, format_is_taken: object = False) -> tuple[Oracle, dict[str, Any]]:
    oracle = load(
        options.input, test=options.test, alpha=options.alpha, format=None if format_is_taken else options.graph_format
    )
    return oracle, {"knowledge": api.knowledge_of(options.knowledge, oracle.variables), "assume": options.assume}


def _search(options: Namespace) -> dict[str, Any]:
    return {"max_depth": options.max_depth, "start": options.start, "time_limit": options.time_limit}
