"""`rcpc plan`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

import rcpc_logic as rl
from rcpc_logic.cli.commands.dags import read_input_or_graph
from rcpc_logic.cli.options import TERMS, add_input, keywords
from rcpc_logic.cli.output import Exit, show, show_inconsistent
from rcpc_logic.render.plan_text import plan_text


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)


def run(options: Namespace) -> Exit:

    source = read_input_or_graph(options)
    try:
        result = rl.plan(source, **keywords(options, *TERMS, "time_limit"))
    except rl.Inconsistent as error:
        return show_inconsistent(options, error, source)
    show(options, result.to_dict, lambda: plan_text(result))
    return Exit.DONE
