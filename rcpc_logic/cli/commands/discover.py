"""`rcpc discover`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from rcpc_logic.cli.algorithm_options import ALGORITHM_HELP, algorithm_name
from rcpc_logic.cli.options import add_input, add_search_options, read_input, search_options
from rcpc_logic.cli.output import Exit, check_outputs, complain, show, show_inconsistent
from rcpc_logic.model.results import Inconsistent
from rcpc_logic.render import text

SUMMARY = "run an algorithm and print its pattern"


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_search_options(parser)
    parser.add_argument("--algorithm", type=algorithm_name, metavar="NAME", help=f"{ALGORITHM_HELP} (default: rcpc)")
    parser.add_argument(
        "--out", metavar="FILE", help="also write it: .json, .txt (Tetrad), .dagitty, .dot, .svg, .tex, or a matrix"
    )


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.discovery import discover
    from rcpc_logic.api.judges import question_of

    check_outputs([options.out], (options.input, options.knowledge))
    if options.out:
        from rcpc_logic.formats.graphs.files import format_to_write, write_graph

        format_to_write(options.out, options.graph_format)
    oracle, terms = read_input(options, format_is_taken=bool(options.out))
    algorithm = options.algorithm or "rcpc"
    try:
        pattern = discover(oracle, algorithm, **terms, **search_options(options))
    except Inconsistent as error:
        return show_inconsistent(options, error, oracle, question_of(oracle, **terms).graphs)
    if options.out and (lost := write_graph(pattern, options.out, options.graph_format)):
        complain(lost)
    show(options, pattern.to_dict, lambda: text.pattern_text(pattern, algorithm))
    return Exit.UNDECIDED if pattern.undecided else Exit.DONE
