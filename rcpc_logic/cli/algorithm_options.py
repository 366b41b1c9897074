"""The options that name an algorithm, and those of the commands that attack one."""

from __future__ import annotations

from argparse import ArgumentParser

from rcpc_logic.cli.options import add_assumption, whole

ALGORITHMS = ("sgs", "pc", "pc-1991", "cpc", "rcpc", "rcpc-plus", "exact")
EXPERIMENT_OPTIONS = ("assume", "hidden_causes", "beside", "triples", "jobs", "scheduler")
ALGORITHM_HELP = f"{', '.join(ALGORITHMS)}, or module:function"


def algorithm_name(text: str) -> str:
    return text if ":" in text else text.lower()


def add_experiment_options(parser: ArgumentParser, default_property: str) -> None:
    add_assumption(parser)
    properties = "sound, complete, same, refines, or module:function of an oracle and a report"
    parser.add_argument(
        "--property", type=algorithm_name, metavar="NAME", help=f"{properties} (default: {default_property})"
    )
    parser.add_argument(
        "--beside", type=algorithm_name, metavar="NAME", help="the algorithm to compare with, for same and refines"
    )
    parser.add_argument("--triples", action="store_true", help="count a missed triple as incomplete too")
    parser.add_argument("--jobs", type=whole(1), metavar="N", help="processes (default: all cores)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster")
