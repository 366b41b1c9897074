"""The options that several commands share."""

from __future__ import annotations

import math
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from typing import Any

import rcpc_logic as rl
from rcpc_logic.cli.table_options import add_table_options, table_options

ASSUMPTIONS = (
    *("adjacency-faithful", "faithful", "orientation-faithful", "triangle-faithful"),
    *("frugal", "p-minimal", "minimal", "markov"),
)
TERMS = ("knowledge", "assume", "axioms", "margin", "hidden_causes")
FORMATS = "json, tetrad, dagitty, dot, bif, or a matrix convention: causal-learn, pcalg, adjacency, pcalg-pag"
INPUT = "a case file (.toml), a data table, a covariance file, or a DAG in any graph format"


def add_input(parser: ArgumentParser) -> None:
    """INPUT, and all that says how to read and judge it."""
    parser.add_argument("input", metavar="INPUT", help=INPUT)
    common = parser.add_argument_group("common options")
    add_assumption(common)
    common.add_argument(
        "--axioms",
        choices=("semigraphoid", "gaussoid", "none"),
        type=str.lower,
        help="what partial facts obey besides (default: semigraphoid, as every distribution does)",
    )
    common.add_argument(
        "--margin", type=amount, metavar="NUMBER", help="on data, how much more than the best a plausible DAG may cost"
    )
    common.add_argument(
        "--knowledge", metavar="FILE", help="arrows, tiers and other claims that are known, in TOML or Tetrad's format"
    )
    add_time_limit(common)
    common.add_argument("--graph-format", metavar="NAME", help=f"of --graph or --out, or else of INPUT: {FORMATS}")
    add_table_options(parser)


def add_search_options(parser: ArgumentParser) -> None:
    """For the commands that run an algorithm."""
    parser.add_argument(
        "--max-depth", type=whole(0), metavar="N", help="the algorithm's largest conditioning set, never the verifier's"
    )
    parser.add_argument("--start", choices=("complete", "verma-pearl"), help="the graph that the algorithm thins")


def input_arguments(options: Namespace, without: Sequence[str] = ()) -> list[str]:
    """INPUT and the options of `add_input` that were given, as another command would take them."""
    add_input(parser := ArgumentParser(add_help=False))
    arguments: list[str] = []
    for action in parser._actions:
        if action.dest not in without and (value := getattr(options, action.dest)) != action.default:
            for each in value if isinstance(value, list) else [value]:
                flag, text = action.option_strings[:1], f"{each:.15g}" if isinstance(each, float) else str(each)
                arguments += (
                    flag if each is True else [f"{flag[0]}={text}"] if flag and text[:1] == "-" else [*flag, text]
                )
    return arguments


class _OneOrList(Action):
    """The value if the option is given once, and a list if it repeats."""

    def __call__(self, parser: ArgumentParser, options: Namespace, value: Any, flag: str | None = None) -> None:
        earlier = getattr(options, self.dest) or []
        values = list(dict.fromkeys([*([earlier] if isinstance(earlier, str) else earlier), value]))
        setattr(options, self.dest, values if len(values) > 1 else value)


def add_assumption(parser: Any) -> None:
    parser.add_argument(
        "--assume",
        action=_OneOrList,
        choices=ASSUMPTIONS,
        type=str.lower,
        metavar="NAME",
        help=f"{', '.join(ASSUMPTIONS)}. Repeat it for all of several (default: frugal on data, else the first)",
    )
    parser.add_argument("--hidden-causes", action="store_true", help="allow them, and judge marks over MAGs")


def add_time_limit(parser: Any) -> None:
    parser.add_argument("--time-limit", type=amount, metavar="SECONDS", help="then give what is settled, and exit 4")


def read_input(options: Namespace, format_is_taken: bool = False) -> rl.Oracle:
    """`format_is_taken` says that --graph-format speaks of another file."""
    return rl.load(options.input, format=None if format_is_taken else options.graph_format, **table_options(options))


def keywords(options: Namespace, *names: str) -> dict[str, Any]:
    """These options, for the Python function that has keywords of the same names."""
    return {name: getattr(options, name) for name in names}


def amount(text: str) -> float:
    if not 0 <= (value := float(text)) < math.inf:
        raise ArgumentTypeError(f"found {text}, expected 0 or more")
    return value


def whole(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not (text.isascii() and text.isdigit()) or int(text) < least:
            raise ArgumentTypeError(f"found {text!r}, expected a whole number, {least} or more")
        return int(text)

    return whole_number
