"""Measure on how many small tables `rl.realise` finds a distribution. docs/findings-algorithms.md has the results.

A table of a census or a file is tried under one naming of its variables, and counts once for each distinct naming.
"""

import argparse
import math
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import rcpc_logic as rl
from rcpc_logic.experiments.generate.recipes import population
from rcpc_logic.experiments.structures import all_structures, oracle_of, relabelled
from rcpc_logic.model.classes import DAGS


def unfaithful(size: int, axioms: str) -> list[str]:
    """The consistent tables that are no DAG's own."""
    faithful = {min(relabelled(size, structure)) for structure in all_structures(size, "graph", DAGS)}
    return [one for one in all_structures(size, axioms, DAGS) if min(relabelled(size, one)) not in faithful]


def as_in_hunts(size: int) -> Iterator[rl.Oracle]:
    """Random DAGs in which some paths cancel, closed under the semigraphoid axiom."""
    rng, recipes = Random(0), population("semigraphoid", ["paths"], size, size, 0)
    while True:
        if (oracle := recipes.draw(rng.randrange).build()) is not None:
            yield oracle


def measure(title: str, copies: list[tuple[rl.Oracle, int]], family: str, effort: int) -> None:
    seconds, found, impossible, levels, outcomes = [], 0, 0, Counter(), []
    for oracle, count in copies:
        start = time.process_time()
        result = rl.realise(oracle, family, effort=effort)
        seconds += [time.process_time() - start] * count
        found += count * result.realised
        impossible += count * (result.reason is not None)
        if isinstance(result.model, rl.Discrete):
            levels[max(result.model.states)] += count
            outcomes += [math.prod(result.model.states)] * count
    total = len(seconds)
    print(f"{title}, {family}: {found:,} of {total:,} ({found / total:.1%}), from {len(copies):,} tried")
    print(f"  none can exist: {impossible:,}; none was found: {total - found - impossible:,}")
    print(f"  CPU seconds: median {statistics.median(seconds):.3f}, most {max(seconds):.2f}")
    if outcomes:
        print(f"  outcomes: median {statistics.median(outcomes):,.0f}, most {max(outcomes):,}")
        print(f"  tables by the most levels of a variable: {dict(sorted(levels.items()))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variables", type=int, default=4)
    parser.add_argument("--axioms", choices=("semigraphoid", "gaussoid"), default="gaussoid")
    parser.add_argument("--models", type=Path, help="instead, the tables in this file, one a line, as for a census")
    parser.add_argument("--hunted", type=int, help="instead, so many of the abstract oracles that a hunt draws")
    parser.add_argument("--family", choices=("linear", "discrete"), default="linear")
    parser.add_argument("--sample", type=int, help="try only so many, drawn at random")
    parser.add_argument("--effort", type=int, default=10)
    options = parser.parse_args()
    size = options.variables
    if options.hunted:
        copies = [(oracle, 1) for oracle in islice(as_in_hunts(size), options.hunted)]
        measure(f"A hunt's semigraphoids on {size}", copies, options.family, options.effort)
        return
    if options.models:
        title = options.models.name
        tables = sorted({min(relabelled(size, line)) for line in options.models.read_text().split()})
    else:
        title, tables = f"Unfaithful consistent {options.axioms}s on {size}", unfaithful(size, options.axioms)
    tables = Random(0).sample(tables, min(len(tables), options.sample or len(tables)))
    copies = [(oracle_of(size, table), len(relabelled(size, table))) for table in tables]
    measure(title, copies, options.family, options.effort)


if __name__ == "__main__":
    main()
