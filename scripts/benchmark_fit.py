"""CPU time of the whole `verify` on 2,000 Gaussian rows, from the table in memory to the report. It needs flopsearch.

    OPENBLAS_NUM_THREADS=1 python scripts/benchmark_fit.py [--only bootstrap hub growth] [--tables 3]

Each figure is a mean over several tables, on which the things compared take turns. The time of the bootstrap's 100
runs is worked out from as many as fit in a second. Compiling is not counted.
"""

import argparse
import resource
import time
from itertools import product

import numpy as np
import pandas as pd

import rcpc_logic as rl
from calibrate_fit import BOOTSTRAP_RUNS
from measuring import UNITS_IN_A_MEGABYTE, duration, figure, print_heading, print_row
from simulations import Setting, simulate

ROWS, FIRST_SEED = 2000, 20_000


def random_table(columns, degree, seed):
    return simulate(Setting("gaussian", (columns, degree), ROWS, seed, weakest=0.5)).frame


def hub_table(effects, seed):
    rng = np.random.default_rng(seed)
    values = rng.standard_normal((ROWS, effects + 1))
    values[:, 1:] += values[:, :1] * rng.uniform(0.5, 1, effects) * rng.choice([-1, 1], effects)
    return pd.DataFrame(values).add_prefix("X")


def verify_seconds(frame):
    began = time.process_time()
    rl.verify(rl.from_data(frame))
    return time.process_time() - began


def bootstrap_seconds(frame):
    import flopsearch

    values, rng, began, runs = frame.to_numpy(), np.random.default_rng(0), time.process_time(), 0
    while runs < BOOTSTRAP_RUNS and time.process_time() - began < 1:
        flopsearch.flop(values[rng.integers(ROWS, size=ROWS)], 2.0, restarts=0)
        runs += 1
    return (time.process_time() - began) / runs * BOOTSTRAP_RUNS


def compared(pairs):
    """The two mean times, and the ratio of the second to the first."""
    first, second = np.mean(pairs, axis=0)
    return duration(first), duration(second), figure(second / first)


def bootstrap(seeds):
    print_heading("Columns", "Mean degree", "`verify`", "The bootstrap", "Times faster")
    for shape in product((12, 20, 50, 150), (2, 4)):
        frames = (random_table(*shape, seed) for seed in seeds)
        print_row(*shape, *compared([(verify_seconds(frame), bootstrap_seconds(frame)) for frame in frames]))


def hub(seeds):
    print_heading("Columns", "Mean degree 2", "One causes all the others", "Times as long")
    pairs = [(verify_seconds(random_table(101, 2, seed)), verify_seconds(hub_table(100, seed))) for seed in seeds]
    print_row(101, *compared(pairs))


def growth(seeds):
    print_heading("Mean degree", "100 columns", "1,000 columns", "Times as long", "Peak memory so far")
    for degree in (2, 4):
        pairs = [[verify_seconds(random_table(columns, degree, seed)) for columns in (100, 1000)] for seed in seeds]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / UNITS_IN_A_MEGABYTE
        print_row(degree, *compared(pairs), f"{peak:,.0f} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (bootstrap, hub, growth)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--tables", type=int, default=3)
    options = parser.parse_args()
    verify_seconds(random_table(25, 2, 0))
    for name in options.only:
        parts[name](range(FIRST_SEED, FIRST_SEED + options.tables))
