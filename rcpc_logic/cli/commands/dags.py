"""`rcpc dags`."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from decimal import Decimal
from functools import partial
from itertools import islice

from rcpc_logic.cli.options import add_input, read_input, whole
from rcpc_logic.cli.output import Exit, complain
from rcpc_logic.cli.progress import clear_bar
from rcpc_logic.model.claims import arrow_text
from rcpc_logic.model.clock import checkpoint, limited
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.render import words

SUMMARY = "list or count the consistent DAGs"


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("--count", action="store_true", help="print only the number")
    parser.add_argument(
        "--classes", action="store_true", help="equivalence classes instead; in JSON an undirected edge is two arrows"
    )
    parser.add_argument("--limit", type=whole(0), metavar="N", help="stop after N")


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.exact import count_dags, dag_arrows

    oracle, terms = read_input(options)
    if options.count and options.limit is None:
        count = count_dags(oracle, **terms, classes=options.classes, time_limit=options.time_limit)
        clear_bar()
        print(Decimal(count))  # str() refuses integers of over 4,300 digits
        return Exit.DONE
    noun, count = "consistent class" if options.classes else "consistent DAG", 0
    line = json.dumps if options.json else partial(arrow_text, both_ways=" - ")
    on_terminal = sys.stdout.isatty()
    try:
        with limited(options.time_limit):
            for arrows in islice(dag_arrows(oracle, **terms, classes=options.classes), options.limit):
                checkpoint("listing", count)
                if on_terminal:
                    clear_bar()
                if not options.count:
                    sys.stdout.write(line(arrows) + "\n")
                count += 1
    except OutOfTime:
        complain(f"undecided: the time limit came after {words.counted(count, noun)}")
        return Exit.UNDECIDED
    if options.count:
        print(count)
    elif not count and not options.json and options.limit != 0:
        print(words.counted(0, noun))
    return Exit.DONE
