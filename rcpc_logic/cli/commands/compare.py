"""`rcpc compare`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

import rcpc_logic as rl
from rcpc_logic.cli.algorithm_options import algorithm_name
from rcpc_logic.cli.options import TERMS, add_input, add_search_options, keywords, read_input
from rcpc_logic.cli.output import Exit, show
from rcpc_logic.model.results import Report
from rcpc_logic.render import comparisons


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_search_options(parser)
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--algorithm",
        type=algorithm_name,
        action="append",
        default=[],
        metavar="MODULE:FUNCTION",
        help="one of your own too; may repeat",
    )
    what.add_argument("--assumptions", action="store_true", help="show under which assumptions each arrow is certified")


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.verdicts import NO_DAG

    settings = keywords(options, *TERMS, "assumptions", "max_depth", "start", "time_limit")
    results = rl.compare(read_input(options), algorithms=options.algorithm, **settings)
    reports = [result for result in results.values() if isinstance(result, Report)]
    if options.assumptions:
        show(options, lambda: _assumptions_json(results), lambda: comparisons.assumptions_text(results))
        if not reports and NO_DAG in results.values():
            return Exit.INCONSISTENT
        return Exit.DONE if reports and not any(report.timed_out for report in reports) else Exit.UNDECIDED
    show(options, lambda: _algorithms_json(results), lambda: comparisons.algorithms_text(results))
    if results["exact"] == NO_DAG:
        return Exit.INCONSISTENT
    return Exit.UNDECIDED if isinstance(results["exact"], str) or any(r.timed_out for r in reports) else Exit.DONE


def _algorithms_json(results: Mapping[str, Report | str]) -> dict[str, Any]:
    def entry(result: Report | str) -> dict[str, Any]:
        return (
            {"skipped": result} if isinstance(result, str) else result.to_dict() | {"pattern": result.pattern.to_dict()}
        )

    return {"algorithms": {name: entry(result) for name, result in results.items()}}


def _assumptions_json(results: Mapping[str, Report | str]) -> dict[str, Any]:
    def entry(result: Report | str) -> dict[str, Any]:
        return {"skipped": result} if isinstance(result, str) else {"assumptions": list(result.assumptions)}

    rows = comparisons.verdicts_by_assumption(results)
    arrows = [claim.to_dict() | {"verdicts": verdicts} for claim, verdicts in rows.items()]
    return {"assumptions": {name: entry(result) for name, result in results.items()}, "arrows": arrows}
