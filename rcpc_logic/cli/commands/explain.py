"""`rcpc explain`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from rcpc_logic.cli.options import add_input, read_input
from rcpc_logic.cli.output import Exit, exit_for, show
from rcpc_logic.model.claims import notation
from rcpc_logic.render import text

SUMMARY = "show the facts that force a claim, or DAGs that disagree on it"


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("claim", help=notation())


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.verdicts import explain

    oracle, terms = read_input(options)
    result = explain(oracle, options.claim, **terms, time_limit=options.time_limit)
    show(options, result.to_dict, lambda: text.explanation_text(result))
    # On data, a claim that differs from the skeleton is undecided, and its test is the whole answer.
    return Exit.DONE if result.facts and result.verdict == "undecided" else exit_for(result.verdict)
