"""`rcpc explain`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rcpc_logic.cli.options import add_input, read_input
from rcpc_logic.cli.output import Exit, check_outputs, check_suffix, complain, exit_for, show
from rcpc_logic.formats.files import write_text
from rcpc_logic.model.claims import notation
from rcpc_logic.render import text
from rcpc_logic.render.pictures import PICTURES, picture_text

SUMMARY = "show the facts that force a claim, or DAGs that disagree on it"


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("claim", help=notation())
    parser.add_argument("--out", metavar="FILE", help="draw the claim beside its witness, as .svg or .tex")


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.verdicts import explain

    check_outputs([options.out], [options.input, options.knowledge])
    check_suffix("--out", options.out, [f".{name}" for name in PICTURES])
    oracle, terms = read_input(options)
    result = explain(oracle, options.claim, **terms, time_limit=options.time_limit)
    if options.out and result.verdict in ("inconsistent", "undecided"):
        complain(f"{options.out} is not written, since the answer is {result.verdict}")
    elif options.out:
        write_text(options.out, picture_text(result, Path(options.out).suffix[1:].lower() or "svg"))
    show(options, result.to_dict, lambda: text.explanation_text(result))
    # On data, a claim that differs from the skeleton is undecided, and its test is the whole answer.
    return Exit.DONE if result.facts and result.verdict == "undecided" else exit_for(result.verdict)
