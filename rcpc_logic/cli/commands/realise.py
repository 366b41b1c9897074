"""`rcpc realise`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

import rcpc_logic as rl
from rcpc_logic.cli.options import FORMATS, amount, keywords, whole
from rcpc_logic.cli.output import (
    Exit,
    check_outputs,
    check_suffix,
    show,
)
from rcpc_logic.formats.files import write_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a case file that answers every statement, or a DAG file")
    parser.add_argument("--family", choices=("linear", "discrete"), help="(default: linear if found, else discrete)")
    parser.add_argument("--out", metavar="FILE", help="write the model as a case file (.toml), and do not print it")
    parser.add_argument("--effort", type=whole(1), default=10, metavar="N", help="how long to search (default: 10)")
    parser.add_argument("--seed", type=whole(0), default=0, metavar="N", help="another seed gives another model")
    parser.add_argument("--time-limit", type=amount, metavar="SECONDS", help="then give up, and exit 4")
    parser.add_argument("--graph-format", metavar="NAME", help=f"of INPUT: {FORMATS}")


def run(options: Namespace) -> Exit:

    check_outputs([options.out], [options.input])
    check_suffix("--out", options.out, [".toml"])
    oracle = rl.load(options.input, format=options.graph_format)
    result = rl.realise(oracle, **keywords(options, "family", "effort", "seed", "time_limit"))
    text = str(result)
    if (case := result.case) and options.out:
        write_text(options.out, case)
        text += f"\nIt is in {options.out}."
    elif case:
        text += f"\n\n{case.rstrip()}"
    show(options, result.to_dict, lambda: text)
    return Exit.DONE if result.realised else Exit.REFUTED if result.reason else Exit.UNDECIDED
