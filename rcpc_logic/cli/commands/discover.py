"""`rcpc discover`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

import rcpc_logic as rl
from rcpc_logic.cli.algorithm_options import ALGORITHM_HELP, algorithm_name
from rcpc_logic.cli.options import TERMS, add_input, add_search_options, keywords, read_input
from rcpc_logic.cli.output import (
    Exit,
    check_outputs,
    complain,
    show,
    show_inconsistent,
)
from rcpc_logic.render import text


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_search_options(parser)
    parser.add_argument(
        "--algorithm", type=algorithm_name, default="rcpc", metavar="NAME", help=f"{ALGORITHM_HELP} (default: rcpc)"
    )
    parser.add_argument(
        "--out", metavar="FILE", help="also write it: .json, .txt (Tetrad), .dagitty, .dot, .svg, .tex, or a matrix"
    )


def run(options: Namespace) -> Exit:

    check_outputs([options.out], (options.input, options.knowledge))
    if options.out:
        from rcpc_logic.formats.graphs.files import format_to_write

        format_to_write(options.out, options.graph_format)
    oracle = read_input(options, format_is_taken=bool(options.out))
    try:
        pattern = rl.discover(
            oracle, options.algorithm, **keywords(options, *TERMS, "max_depth", "start", "time_limit")
        )
    except rl.Inconsistent as error:
        return show_inconsistent(options, error, oracle)
    if options.out and (lost := rl.write_graph(pattern, options.out, options.graph_format)):
        complain(lost)
    show(options, pattern.to_dict, lambda: text.pattern_text(pattern, options.algorithm))
    return Exit.UNDECIDED if pattern.undecided else Exit.DONE
