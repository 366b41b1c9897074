"""`rcpc explain`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

import rcpc_logic as rl
from rcpc_logic.cli.options import TERMS, add_input, keywords, read_input
from rcpc_logic.cli.output import (
    PICTURE_SUFFIXES,
    Exit,
    check_outputs,
    check_suffix,
    complain,
    exit_for,
    show,
    write_picture,
)
from rcpc_logic.model.claims import notation
from rcpc_logic.render import text


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("claim", help=notation())
    parser.add_argument("--out", metavar="FILE", help="draw the claim beside its witness, as .svg or .tex")


def run(options: Namespace) -> Exit:

    check_outputs([options.out], [options.input, options.knowledge])
    check_suffix("--out", options.out, PICTURE_SUFFIXES)
    result = rl.explain(read_input(options), options.claim, **keywords(options, *TERMS, "time_limit"))
    if options.out and result.verdict in ("inconsistent", "undecided"):
        complain(f"{options.out} is not written, since the answer is {result.verdict}")
    elif options.out:
        write_picture(options.out, result)
    show(options, result.to_dict, lambda: text.explanation_text(result))
    # On data, a claim that differs from the skeleton is undecided, and its test is the whole answer.
    return Exit.DONE if result.facts and result.verdict == "undecided" else exit_for(result.verdict)
