"""`rcpc compare`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from rcpc_logic.cli.algorithm_options import algorithm_name
from rcpc_logic.cli.options import add_input, read_input, search_options
from rcpc_logic.cli.output import Exit, show
from rcpc_logic.model.results import Report
from rcpc_logic.render import text

SUMMARY = "put all the algorithms beside the exact pattern"


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument(
        "--algorithm",
        type=algorithm_name,
        action="append",
        default=[],
        metavar="MODULE:FUNCTION",
        help="one of your own too; may repeat",
    )


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.verdicts import NO_DAG, compare

    oracle, terms = read_input(options)
    results = compare(oracle, algorithms=options.algorithm, **terms, **search_options(options))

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
    if results["exact"] == NO_DAG:
        return Exit.INCONSISTENT
    return Exit.UNDECIDED if isinstance(results["exact"], str) or any(r.timed_out for r in reports) else Exit.DONE
