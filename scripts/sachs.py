"""Sachs and others' (2005) 11 proteins, with their nine conditions, against the accepted graph.

    python scripts/sachs.py sachs.2005.continuous.txt sachs.2005.ground.truth.graph.txt

The files are those of cmu-phil/example-causal-datasets. GIES needs andrey-core.
"""

import sys

import numpy as np
import pandas as pd

import rcpc_logic as rl
from calibrate_experiments import gies
from measuring import print_heading, print_row

CONDITIONS = {
    "cd3cd28": (853, ""),
    "icam2": (902, ""),
    "aktinhib": (911, "akt"),
    "g0076": (723, "pkc"),
    "psitect": (810, "pip2"),
    "u0126": (799, "mek"),
    "ly": (848, "pip3"),
    "pma": (913, "pkc"),
    "b2camp": (707, "pka"),
}
"""In the order of the file: each one's rows, and the protein that its reagent is taken to set."""
WINDOW = 200


def shifts(logs):
    """At each row, how far the means of the next rows are from those of the rows before."""
    means = logs.rolling(WINDOW).mean()
    return (means.shift(1 - WINDOW) - means.shift(1)).pow(2).sum(axis=1)


def main(table, graph):
    raw, truth = pd.read_csv(table, sep="\t"), set(rl.read_graph(graph).directed)
    sizes, targets = zip(*CONDITIONS.values(), strict=True)
    shift = shifts(np.log(raw))
    peaks = [int(shift[start - WINDOW : start + WINDOW].idxmax() - start) for start in np.cumsum(sizes)[:-1]]
    print(f"Rows from each block's start to the largest shift in means near it: {peaks}\n")
    print_heading("Values", "Method", "Rows count as", "Right", "Backwards", "Not adjacent", "Arrows")
    for label, frame in (("as given", raw), ("logarithms", np.log(raw))):
        named = frame.assign(did=np.repeat(targets, sizes))
        unknown = frame.assign(condition=np.repeat(list(CONDITIONS), sizes))
        fits = {
            "No conditions": rl.verify(frame, "exact").fit,
            "--intervened": rl.verify(rl.from_data(named, intervened="did"), "exact").fit,
            "Exogenous column": rl.verify(unknown, "exact", knowledge={"exogenous": ["condition"]}).fit,
        }
        found = {name: (fit.costing.rows, {claim.nodes for claim in fit.trusted}) for name, fit in fits.items()}
        for method, (rows, drawn) in (found | {"GIES": (len(frame), gies(named))}).items():
            arrows = {arrow for arrow in drawn if "condition" not in arrow}
            right, backwards = arrows & truth, {arrow for arrow in arrows if arrow[::-1] in truth}
            listed = ", ".join(map(" -> ".join, sorted(arrows))) if method != "GIES" else ""
            print_row(label, method, rows, len(right), len(backwards), len(arrows - right - backwards), listed)


if __name__ == "__main__":
    main(*sys.argv[1:])
