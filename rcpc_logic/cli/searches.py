"""The commands that attack an algorithm."""

from __future__ import annotations

import os
from argparse import Namespace
from pathlib import Path
from typing import Any

from rcpc_logic import testing
from rcpc_logic.cli.output import Exit, check_outputs, complain, show
from rcpc_logic.formats.case import case_text
from rcpc_logic.formats.files import write_text
from rcpc_logic.model.names import printable
from rcpc_logic.render.text import table_text
from rcpc_logic.render.words import counted
from rcpc_logic.testing.search import Hunt


def hunt(options: Namespace) -> Exit:
    check_outputs([options.out])
    settings = ("family", "examples", "max_variables", "seed", "triples", "jobs", "scheduler", "time_limit")
    result = testing.hunt(options.algorithm, options.property, **{key: getattr(options, key) for key in settings})
    show(options, result.to_dict, lambda: _hunt_text(result, options.max_variables))
    if result.oracle is None:
        return Exit.UNDECIDED if result.timed_out else Exit.DONE
    if options.out:
        write_text(options.out, case_text(result.oracle))
    return Exit.REFUTED


def _hunt_text(result: Hunt, max_variables: int) -> str:
    tried = f"{counted(result.examples, 'oracle')} (seed {result.seed})"
    if result.oracle is None:
        stopped = " The time limit came first." * result.timed_out
        return (
            f"No counterexample: {result.algorithm} was {result.property} on {tried} of up to {max_variables} "
            f"variables.{stopped}\nThat is evidence, not proof; `rcpc census` covers every oracle of a small size."
        )
    lines = [
        f"COUNTEREXAMPLE: {result.oracle.title}. Found after {tried}, and shrunk to {result.oracle.size} variables.",
        *(f"  - {line}" for line in result.details),
        "A real distribution has these facts."
        if result.real
        else "It is abstract: a distribution with it may not exist.",
    ]
    return "\n".join(map(printable, lines)) + f"\n\n{case_text(result.oracle).rstrip()}"


def census(options: Namespace) -> Exit:
    check_outputs([options.checkpoint], [options.models])
    settings = {key: getattr(options, key) for key in ("models", "triples", "jobs", "scheduler")}
    try:
        result = testing.census(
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
