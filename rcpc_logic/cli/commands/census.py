"""`rcpc census`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

import rcpc_logic as rl
from rcpc_logic.cli.algorithm_options import ALGORITHM_HELP, EXPERIMENT_OPTIONS, add_experiment_options, algorithm_name
from rcpc_logic.cli.options import keywords, whole
from rcpc_logic.cli.output import (
    Exit,
    check_outputs,
    complain,
    show,
)
from rcpc_logic.model.classes import GraphClass, class_for
from rcpc_logic.model.names import printable
from rcpc_logic.render.text import table_text
from rcpc_logic.render.words import counted

if TYPE_CHECKING:
    from rcpc_logic.experiments.census import Census
    from rcpc_logic.experiments.tallies import Failure


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment_options(parser, default_property="list the unsound and the incomplete")
    parser.add_argument("--variables", type=whole(1), metavar="N")
    models = parser.add_mutually_exclusive_group(required=True)
    models.add_argument(
        "--family", choices=("semigraphoid", "gaussoid", "graph"), help="graph: the faithful oracles alone"
    )
    models.add_argument(
        "--models", metavar="FILE", help="a list instead: one model a line, 0 where an independence holds"
    )
    parser.add_argument(
        "--algorithm",
        type=algorithm_name,
        action="append",
        metavar="NAME",
        help=f"{ALGORITHM_HELP}; may repeat (default: all but exact, or rcpc for a property of your own or --beside)",
    )
    parser.add_argument(
        "--ignores-names",
        action="store_true",
        help="renaming variables only renames your algorithm's result, so one labelling of each oracle is enough",
    )
    parser.add_argument("--out", metavar="FOLDER", help="write each failure of the property there as a case file")
    parser.add_argument(
        "--checkpoint", metavar="FILE", help="where progress is kept until the end (default: in the user's cache)"
    )


def run(options: Namespace) -> Exit:
    from rcpc_logic.experiments.census import census

    check_outputs([options.checkpoint], [options.models])
    settings = keywords(
        options, "variables", "family", "models", "property", "ignores_names", "out", *EXPERIMENT_OPTIONS
    )
    kept = options.checkpoint or _cache()
    try:
        result = census(algorithms=options.algorithm, checkpoint_file=kept, **settings)
    except KeyboardInterrupt:
        if kept:
            complain("run the same command again to go on from here")
        raise
    show(options, result.to_dict, lambda: _census_text(result, class_for(options.hidden_causes)))
    if options.property:
        return Exit.REFUTED if result.smallest else Exit.DONE
    # With no --algorithm it is a survey, and PC's known unsoundness is no failure.
    failed = any(fault != "incomplete" for _, fault in result.smallest)
    return Exit.REFUTED if failed and options.algorithm else Exit.DONE


def _cache() -> Path | None:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "rcpc-logic")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def _census_text(census: Census, graphs: GraphClass) -> str:
    result = census.to_dict()
    mark, graph = graphs.mark_noun, graphs.noun
    rows = [["algorithm", "unsound", f"with a false {mark}", "incomplete", "errors", f"forced {mark}s found"]]
    for name, row in result["algorithms"].items():
        counts = (f"{row[key]:,}" for key in ("unsound", "unsound_arrow", "incomplete", "errors"))
        rows.append([name, *counts, f"{row['share_found']:.1%}"])
    if census.property not in (None, "sound", "complete"):
        column = [f"failed {census.property}", *(f"{row['failed']:,}" for row in result["algorithms"].values())]
        rows = [[row[0], cell, *row[1:]] for row, cell in zip(rows, column, strict=True)]
    consistent = counted(result["faithful"] + result["unfaithful"], "consistent oracle")
    head = (
        f"{consistent} on {counted(census.variables, 'variable')}: "
        f"{result['faithful']:,} faithful, {result['unfaithful']:,} unfaithful."
    )
    if result["inconsistent"]:
        head += f" {result['inconsistent']:,} more have no consistent {graph}."
    return "\n\n".join([head, table_text(rows), *_smallest_texts(census)])


def _smallest_texts(census: Census) -> list[str]:
    """Each oracle once, under all that fails on it."""
    from rcpc_logic.experiments.structures import oracle_of

    failures: dict[str, list[Failure]] = {}
    for name in census.algorithms:
        for failure in census.smallest_of(name):
            failures.setdefault(failure.structure, []).append(failure)
    texts = []
    for structure, alike in failures.items():
        lines = []
        for failure in alike:
            lines += [f"The smallest on which {failure.summary}", *(f"  {line}" for line in failure.details[1:])]
        found = census.realisations[structure]
        if found.reason:
            lines.append(f"It is abstract: {found.reason}.")
        texts.append(_comments(lines) + rl.case_text(oracle_of(census.variables, structure)).rstrip())
        if found.case:
            texts.append(_comments([f"A {found.family} distribution with just those facts:"]) + found.case.rstrip())
    return texts


def _comments(lines: list[str]) -> str:
    return "".join(f"# {printable(line)}\n" for line in lines)
