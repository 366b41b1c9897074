"""`rcpc convert`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from rcpc_logic.cli.options import FORMATS
from rcpc_logic.cli.output import (
    Exit,
    check_outputs,
    complain,
    show,
)
from rcpc_logic.formats.files import read_text
from rcpc_logic.model.errors import located


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "--out", metavar="FILE", required=True, help=".json, .txt (Tetrad), .dagitty, .dot, .svg, .tex, or a matrix"
    )
    parser.add_argument("--graph-format", metavar="NAME", help=f"of FILE if it is a matrix, else of --out: {FORMATS}")
    parser.add_argument("--out-format", metavar="NAME", help="of --out, when both files are matrices")


def run(options: Namespace) -> Exit:
    from rcpc_logic.formats.graphs.files import format_of, parse_graph, write_graph

    check_outputs([options.out], [options.file])
    with located(options.file):
        content = read_text(options.file)
        announced = format_of(content, options.file)
        pattern = parse_graph(content, announced or options.graph_format)
    out_format = options.out_format or (options.graph_format if announced not in (None, options.graph_format) else None)
    if lost := write_graph(pattern, options.out, out_format):
        complain(lost)
    for fault in pattern.faults:
        complain(f"the graph has a {fault}")
    if options.json:
        show(options, pattern.to_dict, str)
    return Exit.DONE
