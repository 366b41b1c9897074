"""Spirtes and Glymour's 1991 experiment: a linear ALARM network, weights from 0.5 to 1, 2,000 rows.

    python scripts/alarm_1991.py [--trials 30] [--alpha 0.05] [--seed 1]

Their run left out the restriction to variables on paths, so `pc` is nearer to it than `pc-1991`. An orientation
error is a true edge whose marks differ from those in the true DAG's pattern.
"""

import argparse
from pathlib import Path

import numpy as np

import models
import rcpc_logic as rl


def marks(pattern):
    kinds = ("directed", "undirected", "bidirected")
    return {frozenset(pair): (kind, pair) for kind in kinds for pair in getattr(pattern, kind)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=30)
    parser.add_argument("--alpha", type=float, default=0.05)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    dag = rl.load(Path(__file__).parent.parent / "cases" / "alarm-cancelled.toml").dag
    names, arrows = list(dag), list(dag.edges)
    truth = marks(rl.exact(rl.Graph(names, arrows)))
    errors = {name: [] for name in ("pc", "pc-1991", "cpc", "rcpc", "rcpc-plus")}
    for trial in range(options.trials):
        sample = models.gaussian_sample(names, arrows, 2000, options.seed * 1000 + trial, signed=False)
        oracle = rl.from_data(sample, alpha=options.alpha, variables=names)
        for name, rows in errors.items():
            found = marks(rl.discover(oracle, name))
            misdirected = sum(found[edge] != truth[edge] for edge in found.keys() & truth.keys())
            rows.append((len(truth.keys() - found.keys()), len(found.keys() - truth.keys()), misdirected))
    print(f"Mean (range) over {options.trials} trials, of {len(truth)} edges, at alpha {options.alpha}.\n")
    print(
        "| | Omitted edges | False edges | Orientation errors |\n|---|---|---|---|"
        "\n| The 1991 paper | 3 | 0 to 2 | 5 to 7 |"
    )
    for name, rows in errors.items():
        print(
            f"| `{name}` | " + " | ".join(f"{c.mean():.1f} ({c.min()} to {c.max()})" for c in np.array(rows).T) + " |"
        )
