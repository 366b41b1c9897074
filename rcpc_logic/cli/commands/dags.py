"""`rcpc dags`."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import rcpc_logic as rl
from rcpc_logic.cli.options import TERMS, add_input, keywords, read_input, whole
from rcpc_logic.cli.output import Exit, complain
from rcpc_logic.cli.progress import clear_bar
from rcpc_logic.formats.files import read_text
from rcpc_logic.model.claims import arrow_text
from rcpc_logic.model.clock import checkpoint, limited
from rcpc_logic.model.errors import OutOfTime, located
from rcpc_logic.render.words import counted

if TYPE_CHECKING:
    from rcpc_logic.judging.judge import Judge


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("--count", action="store_true", help="print only the number")
    parser.add_argument(
        "--classes", action="store_true", help="equivalence classes instead; in JSON an undirected edge is two arrows"
    )
    parser.add_argument("--limit", type=whole(0), metavar="N", help="stop after N")


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.exact import lister_for

    judge = lister_for(read_input_or_graph(options), **keywords(options, *TERMS))
    with limited(options.time_limit):
        if not options.count or options.limit is not None:
            return _list(options, judge)
        count = judge.count(options.classes)
    _state_proviso(judge)
    print(Decimal(count))  # str() refuses integers of over 4,300 digits
    return Exit.DONE


def _list(options: Namespace, judge: Judge) -> Exit:
    noun, count = "consistent " + ("class" if options.classes else judge.graphs.noun), 0
    line = json.dumps if options.json else partial(arrow_text, both_ways=judge.graphs.both_ways)
    on_terminal = sys.stdout.isatty()
    try:
        found = judge.dags(options.classes)
        _state_proviso(judge)
        for arrows in islice(found, options.limit):
            checkpoint("listing", count)
            if on_terminal:
                clear_bar()
            if not options.count:
                sys.stdout.write(line(arrows) + "\n")
            count += 1
    except OutOfTime:
        complain(f"undecided: the time limit came after {counted(count, noun)}")
        return Exit.UNDECIDED
    if options.count:
        print(count)
    elif not count and not options.json and options.limit != 0:
        print(counted(0, noun))
    return Exit.DONE


def _state_proviso(judge: Judge) -> None:
    """On standard error, since programs read the other line by line."""
    clear_bar()
    if proviso := judge.proviso():
        complain(f"provided that {proviso}:")


def read_input_or_graph(options: Namespace) -> rl.Oracle | rl.Pattern:
    """A graph with something left open is to be extended. A DAG is an oracle."""
    if not options.input.lower().endswith(".toml"):
        from rcpc_logic.formats.graphs.files import format_of, parse_open_graph

        with located(options.input):
            text = read_text(options.input)
            format = options.graph_format or format_of(text, options.input)
            if format and (graph := parse_open_graph(text, format)):
                return graph
    return read_input(options)
