"""Times one library on one table, in that library's own environment. benchmark_data.py calls it.

Prints JSON: the best time of some repeats after a warm-up, and the skeleton.
"""

import json
import sys
import time

import numpy as np

ALPHA = 0.01


def rcpc(data, discrete, algorithm):
    import rcpc_logic as rl

    names = [str(column).zfill(5) for column in range(data.shape[1])]

    def run():
        return rl.discover(rl.from_data(data, "chi2" if discrete else "fisher-z", ALPHA, variables=names), algorithm)

    return run, lambda pattern: pattern.directed + pattern.undirected + pattern.bidirected


def andrey(data, discrete, algorithm):
    import andrey

    def run():
        return andrey.pc(data, alpha=ALPHA, indep_test="gsq" if discrete else "fisherz")

    return run, lambda result: np.argwhere(result.structure.to_numpy())


def pybnesian(data, discrete, algorithm):
    import pandas
    import pybnesian

    frame = pandas.DataFrame(data).rename(columns=str)
    frame = frame.astype(str).astype("category") if discrete else frame
    options = {"use_sepsets": True} if algorithm == "pc" else {"ambiguous_threshold": 0}

    def run():
        test = pybnesian.ChiSquare(frame) if discrete else pybnesian.LinearCorrelation(frame)
        return pybnesian.PC().estimate(test, alpha=ALPHA, **options)

    return run, lambda graph: graph.arcs() + graph.edges()


def causal_learn(data, discrete, algorithm):
    from causallearn.search.ConstraintBased.PC import pc

    def run():
        return pc(data, ALPHA, "chisq" if discrete else "fisherz", stable=True, show_progress=False)

    return run, lambda result: np.argwhere(result.G.graph)


if __name__ == "__main__":
    library, algorithm, path, repeats = sys.argv[1:]
    table = np.load(path)
    call, edges_of = globals()[library](table, table.dtype.kind == "i", algorithm)
    times = []
    while len(times) <= int(repeats) and (len(times) < 2 or sum(times[1:]) < 3):
        began = time.process_time()
        outcome = call()
        times.append(time.process_time() - began)
    skeleton = sorted({tuple(sorted(map(int, edge))) for edge in edges_of(outcome)})
    print(json.dumps({"seconds": min(times[1:] or times), "skeleton": skeleton}))
