"""`rcpc plan`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from rcpc_logic.cli.commands.dags import read_input_or_graph
from rcpc_logic.cli.options import add_input
from rcpc_logic.cli.output import Exit, show, show_inconsistent
from rcpc_logic.model.classes import class_for
from rcpc_logic.model.results import Inconsistent
from rcpc_logic.render.plan_text import plan_text

SUMMARY = "say which experiments would settle the open directions"


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.planning import plan

    source, terms = read_input_or_graph(options)
    try:
        result = plan(source, **terms, time_limit=options.time_limit)
    except Inconsistent as error:
        return show_inconsistent(options, error, source, class_for(options.hidden_causes))
    show(options, result.to_dict, lambda: plan_text(result))
    return Exit.DONE
