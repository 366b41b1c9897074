"""PC and RCPC on data beside andrey and PyBNesian: whole calls, from the table in memory to the graph.

    OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 python scripts/benchmark_data.py --peers PYTHON --pybnesian PYTHON

`--peers` has andrey-core; `--pybnesian` has pybnesian, pyarrow 17 and pandas 2. The libraries take turns, and each
one's least CPU time counts. Our skeleton with the named test must be andrey's, which tests as we do. PyBNesian uses
Student's t, and counts empty cells in its degrees of freedom, so it may stop sooner.
"""

import argparse
import contextlib
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import models

GAUSSIAN = [(size, degree) for size in (20, 100, 700) for degree in (2, 4)]
NETWORKS = ("alarm", "win95pts", "hepar2", "andes")
MIXED = [(30, 4), (30, 8), (40, 8)]
PARTS = ("gaussian", "discrete", "mixed", "missing")
MISSING_SHARE = 0.15


class Bench:
    def __init__(self, options, stack):
        self.options, self.folder = options, Path(stack.enter_context(tempfile.TemporaryDirectory()))
        script, pipes = (
            Path(__file__).with_name("peer_timing.py"),
            {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE},
        )
        pythons = {"rcpc": sys.executable, "andrey": options.peers, "pybnesian": options.pybnesian}
        self.workers = {
            library: stack.enter_context(subprocess.Popen([python, script], text=True, **pipes))
            for library, python in pythons.items()
        }

    def job(self, library, table, test=None, algorithm="pc", categorical=()):
        path = self.folder / f"{id(table)}.npy"
        np.save(path, table)
        return {"library": library, "path": str(path), "test": test, "algorithm": algorithm, "categorical": categorical}

    def times(self, *jobs):
        """Milliseconds for each job, and its skeleton."""
        turns = [[self._run(job) for job in jobs] for _ in range(self.options.turns)]
        least = [1000 * min(result["seconds"] for result in results) for results in zip(*turns, strict=True)]
        return least, [set(map(tuple, result["skeleton"])) for result in turns[0]]

    def _run(self, job):
        worker = self.workers[job["library"]]
        print(json.dumps(job), file=worker.stdin, flush=True)
        return json.loads(worker.stdout.readline())

    def gaussian(self, size, degree, rows):
        seed = self.options.seed
        return models.gaussian_sample(*models.random_dag(size, degree, random.Random(seed)), rows, seed)


def show(*cells):
    print("| " + " | ".join(f"{cell:,.1f}" if isinstance(cell, float) else cell for cell in cells) + " |", flush=True)


def heading(*titles):
    print()
    show(*titles)
    print("|---" * len(titles) + "|")


def beside(ours, theirs):
    return f"{ours:,.1f} (**{theirs / ours:.1f}**)"


def against_peers(bench, label, table, test):
    (andrey, plain, conservative, pc, default, rcpc), skeletons = bench.times(
        bench.job("andrey", table, test),
        bench.job("pybnesian", table, test),
        bench.job("pybnesian", table, test, "cpc"),
        bench.job("rcpc", table, test),
        bench.job("rcpc", table),
        bench.job("rcpc", table, test, "rcpc"),
    )
    if skeletons[0] != skeletons[3]:
        raise SystemExit(f"{label}: our skeleton and andrey's differ on {sorted(skeletons[0] ^ skeletons[3])}")
    fastest = min(andrey, plain)
    show(label, andrey, plain, beside(pc, fastest), beside(default, fastest), conservative, beside(rcpc, conservative))


def mixed(bench, size, degree):
    """Every second column is cut into 2 to 5 categories, so that no set separates exactly and the search goes deep."""
    continuous = bench.gaussian(size, degree, 30_000)
    table, categorical = continuous.copy(), list(range(0, size, 2))
    for column in categorical:
        cuts = np.quantile(table[:, column], np.linspace(0, 1, 3 + column // 2 % 4)[1:-1])
        table[:, column] = np.digitize(table[:, column], cuts)
    (andrey, ours, uncut), _ = bench.times(
        bench.job("andrey", table, "mixed", categorical=categorical),
        bench.job("rcpc", table, categorical=categorical),
        bench.job("rcpc", continuous),
    )
    show(f"{size} columns, degree {degree}", andrey, beside(ours, andrey), uncut, ours / uncut)


def missing(bench, label, table):
    holes = np.where(np.random.default_rng(bench.options.seed).random(table.shape) < MISSING_SHARE, np.nan, table)
    (full, with_holes), _ = bench.times(bench.job("rcpc", table), bench.job("rcpc", holes))
    show(label, full, with_holes, with_holes / full)


def main(bench, options):
    def network(name):
        _, sample = models.discrete_sample(models.network_text(name, options.networks), 10_000, options.seed)
        return sample[:, sample.any(axis=0)]

    print("Milliseconds, and in brackets how many times faster ours is than the fastest peer.")
    if {"gaussian", "discrete"} & set(options.only):
        heading("Data", "andrey", "PyBNesian", "`pc`", "`pc`, default test", "PyBNesian, conservative", "`rcpc`")
    for size, degree in GAUSSIAN if "gaussian" in options.only else ():
        label = f"Gaussian, {size} variables, degree {degree}"
        against_peers(bench, label, bench.gaussian(size, degree, 2000), "fisher-z")
    for name in NETWORKS if "discrete" in options.only else ():
        against_peers(bench, name.upper(), network(name), "chi2")
    if "mixed" in options.only:
        heading("Mixed, 30,000 rows", "andrey", "`pc`", "`pc` before the cuts", "Times that")
        for size, degree in MIXED:
            mixed(bench, size, degree)
    if "missing" in options.only:
        heading("50 columns", "`pc`", f"With {MISSING_SHARE:.0%} missing", "Times as long")
        for degree, rows in ((2, 2000), (4, 2000), (4, 20_000)):
            missing(bench, f"Gaussian, degree {degree}, {rows:,} rows", bench.gaussian(50, degree, rows))
        table = bench.gaussian(50, 2, 2000)
        missing(bench, "Log-normal, 2,000 rows", np.exp(table / table.std(axis=0)))
        missing(bench, "Ratings, 2,000 rows", np.rint(table / table.std(axis=0)).clip(-2, 2))
        missing(bench, "Half two-valued, 2,000 rows", np.where(np.arange(50) % 2, table, table > 0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--pybnesian", default=sys.executable)
    parser.add_argument("--networks", type=Path, help="a folder with alarm.bif.gz and the others (default: pgmpy's)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    chosen = parser.parse_args()
    with contextlib.ExitStack() as resources:
        main(Bench(chosen, resources), chosen)
