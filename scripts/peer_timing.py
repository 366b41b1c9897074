"""Times one library, in that library's own environment. benchmark_data.py starts it, and takes turns between them.

Each line of input is a job in JSON. Each line of output has the least CPU time of some calls, and the skeleton.
"""

import contextlib
import json
import sys
import time

import numpy as np

ALPHA = 0.01
SECONDS_A_TURN = 0.15


def rcpc(data, test, categorical, algorithm):
    import rcpc_logic as rl

    names = [str(column).zfill(5) for column in range(data.shape[1])]
    declared = [names[column] for column in categorical]

    def run():
        return rl.discover(rl.from_data(data, test, ALPHA, variables=names, categorical=declared), algorithm)

    return run, lambda pattern: pattern.directed + pattern.undirected + pattern.bidirected


def andrey(data, test, categorical, algorithm):
    import andrey

    name = {"fisher-z": "fisherz", "chi2": "chisq", "mixed": "degen_gauss"}[test]

    def run():
        return andrey.pc(data, alpha=ALPHA, indep_test=name, categorical=categorical or None)

    return run, lambda result: np.argwhere(result.structure.to_numpy())


def pybnesian(data, test, categorical, algorithm):
    import pandas
    import pybnesian

    frame = pandas.DataFrame(data).rename(columns=str)
    frame = frame.astype(str).astype("category") if test == "chi2" else frame
    options = {"use_sepsets": True} if algorithm == "pc" else {"ambiguous_threshold": 0}

    def run():
        oracle = pybnesian.ChiSquare(frame) if test == "chi2" else pybnesian.LinearCorrelation(frame)
        return pybnesian.PC().estimate(oracle, alpha=ALPHA, **options)

    return run, lambda graph: graph.arcs() + graph.edges()


def best_of_a_turn(library, path, **job):
    call, edges_of = {"rcpc": rcpc, "andrey": andrey, "pybnesian": pybnesian}[library](np.load(path), **job)
    times = []
    while sum(times) < SECONDS_A_TURN:
        began = time.process_time()
        outcome = call()
        times.append(time.process_time() - began)
    return {"seconds": min(times), "skeleton": [sorted(map(int, edge)) for edge in edges_of(outcome)]}


if __name__ == "__main__":
    for line in sys.stdin:
        with contextlib.redirect_stdout(sys.stderr):
            result = best_of_a_turn(**json.loads(line))
        print(json.dumps(result), flush=True)
