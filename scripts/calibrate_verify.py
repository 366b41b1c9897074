"""How well `verify --assume adjacency-faithful` tells a skeleton that lacks a true edge from one that does not.

    python scripts/calibrate_verify.py [--sets 200] [--seed 1]

Linear Gaussian data: 10 to 37 variables, mean degree 2 to 3, 1,000 to 5,000 rows, alpha 0.01.
"""

import argparse
import random
import time
from collections import Counter

import models
import rcpc_logic as rl


def simulate(size, degree, rows, rng):
    names, arrows = models.random_dag(size, degree, rng)
    sample = models.gaussian_sample(names, arrows, rows, rng.randrange(10**9))
    began = time.perf_counter()
    report = rl.verify(rl.from_data(sample, variables=names), "cpc", assume="adjacency-faithful")
    return set(arrows), report, time.perf_counter() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sets", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    generator, count, slowest = random.Random(options.seed), Counter(), 0.0
    for _ in range(options.sets):
        shape = generator.choice([10, 20, 30, 37]), generator.choice([2, 2.5, 3]), generator.choice([1000, 2000, 5000])
        truth, result, seconds = simulate(*shape, generator)
        pattern, slowest = result.pattern, max(slowest, seconds)
        edges = set(map(frozenset, pattern.directed + pattern.undirected + pattern.bidirected))
        whole = edges >= set(map(frozenset, truth))
        count[whole] += 1
        count[whole, "inconsistent"] += result.status == "inconsistent"
        forced = [claim.nodes for claim in result.missed_arrows]
        forced += [claim.nodes for claim in result.claims if (claim.kind, claim.verdict) == ("arrow", "certified")]
        for label, drawn in (("Forced", forced), ("CPC's", pattern.directed)):
            count[label] += len(drawn)
            count[label, "wrong"] += len(set(drawn) - truth)
    for whole, label in ((True, "has every true edge"), (False, "lacks a true edge")):
        print(f"The skeleton {label}: inconsistent on {count[whole, 'inconsistent']} of {count[whole]}.")
    for label in ("Forced", "CPC's"):
        print(f"{label} arrows: {count[label]:,}, of which {count[label, 'wrong'] / count[label]:.1%} are not true.")
    print(f"Slowest: {slowest:.2f} s.", flush=True)
    for degree in (1, 2, 3, 4):
        _, result, seconds = simulate(500, degree, 5000, generator)
        print(f"500 variables, degree {degree}: {result.status} in {seconds:.1f} s.", flush=True)
