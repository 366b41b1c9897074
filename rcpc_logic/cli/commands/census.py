"""`rcpc census`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from rcpc_logic.cli.algorithm_options import add_worker_options
from rcpc_logic.cli.options import whole
from rcpc_logic.cli.output import Exit, check_outputs, complain, show
from rcpc_logic.model.names import printable
from rcpc_logic.render.text import table_text
from rcpc_logic.render.words import counted

SUMMARY = "judge algorithms on every consistent oracle of one size"


def add_arguments(parser: ArgumentParser) -> None:
    add_worker_options(parser)
    parser.add_argument("--variables", type=whole(1), metavar="N")
    models = parser.add_mutually_exclusive_group(required=True)
    models.add_argument("--family", choices=("semigraphoid", "gaussoid"))
    models.add_argument(
        "--models", metavar="FILE", help="a list instead: one model a line, 0 where an independence holds"
    )
    parser.add_argument(
        "--algorithm", action="append", metavar="NAME", help="built-in or module:function; may repeat (default: all)"
    )
    parser.add_argument(
        "--checkpoint", metavar="FILE", help="where progress is kept until the end (default: in the user's cache)"
    )


def run(options: Namespace) -> Exit:
    from rcpc_logic.experiments.census import census

    check_outputs([options.checkpoint], [options.models])
    settings = {key: getattr(options, key) for key in ("models", "triples", "jobs", "scheduler")}
    try:
        result = census(
            options.variables,
            options.family,
            algorithms=options.algorithm,
            checkpoint_file=options.checkpoint or _cache(),
            **settings,
        ).to_dict()
    except KeyboardInterrupt:
        complain("run the same command again to go on from here")
        raise
    show(options, lambda: result, lambda: _census_text(result))
    # With no --algorithm it is a survey, and PC's known unsoundness is no failure.
    failed = any(row["unsound"] or row["errors"] for row in result["algorithms"].values())
    return Exit.REFUTED if failed and options.algorithm else Exit.DONE


def _cache() -> Path | None:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "rcpc-logic")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def _census_text(result: dict[str, Any]) -> str:
    rows = [["algorithm", "unsound", "with a false arrow", "incomplete", "errors", "forced arrows found"]]
    cases: dict[str, list[str]] = {}
    for name, row in result["algorithms"].items():
        counts = (f"{row[key]:,}" for key in ("unsound", "unsound_arrow", "incomplete", "errors"))
        rows.append([name, *counts, f"{row['share_found']:.1%}"])
        for case in row["smallest"].values():
            title, _, body = case.split("\n", 2)
            cases.setdefault(body, []).append(title.partition(" = ")[2].strip('"'))
    left_out = f" {result['inconsistent']:,} more have no consistent DAG." * bool(result["inconsistent"])
    consistent = counted(result["faithful"] + result["unfaithful"], "consistent oracle")
    head = (
        f"{consistent} on {result['variables']} variables: "
        f"{result['faithful']:,} faithful, {result['unfaithful']:,} unfaithful.{left_out}"
    )
    smallest = (
        f"# The smallest on which {printable(', '.join(titles))}\n{body.rstrip()}" for body, titles in cases.items()
    )
    return "\n\n".join([head, table_text(rows), *smallest])
