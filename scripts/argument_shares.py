"""How many forced arrows get an argument in steps, and how long it is: python scripts/argument_shares.py [ORACLES]

The oracles are those that `rcpc hunt` draws on 4 to 6 variables. One in three has half of its facts forgotten.
"""

import sys
import time
from itertools import combinations
from random import Random
from statistics import median

import rcpc_logic as rl
from rcpc_logic.api.judges import judge_for
from rcpc_logic.experiments.generate.recipes import population

SETTINGS = [(name, False) for name in ("adjacency-faithful", "faithful", "frugal", "triangle-faithful", "p-minimal")]
CANCELLED = {"faithful": ("nothing",), "adjacency-faithful": ("paths",)}
SETTINGS.append(("adjacency-faithful", True))


def half_forgotten(oracle, rng):
    names, listed = oracle.variables, {True: [], False: []}
    for x, y in combinations(names, 2):
        rest = [name for name in names if name not in (x, y)]
        for given in (given for size in range(len(rest) + 1) for given in combinations(rest, size)):
            if rng.random() < 0.5:
                listed[oracle.independent(x, y, given)].append((x, y, given))
    return rl.Facts(names, listed[True], listed[False], unlisted="unknown")


def measure(assume, hidden_causes, oracles):
    rng, lengths, seconds = Random(1), [], []
    drawn = population(None, CANCELLED.get(assume, ("paths", "edges")), 4, 6, 2 * hidden_causes)
    for number in range(oracles):
        if (oracle := drawn.draw(rng.randrange).build()) is None:
            continue
        judge = judge_for(
            oracle if number % 3 else half_forgotten(oracle, rng), assume=assume, hidden_causes=hidden_causes
        )
        try:
            claims = [claim for claim in judge.exact().claims() if claim.kind in ("arrow", "arrowhead", "tail")]
        except rl.Inconsistent:
            continue
        for claim in claims:
            start = time.process_time()
            lengths.append(len(judge.explain(claim).argument))
            seconds.append(time.process_time() - start)
    argued = sorted(filter(None, lengths))
    print(
        f"{assume}{', hidden causes' * hidden_causes}: {len(argued)} of {len(lengths)} argued; steps: median "
        f"{median(argued):g}, 90% within {argued[len(argued) * 9 // 10]}, most {argued[-1]}; CPU seconds: median "
        f"{median(seconds):.2f}, most {max(seconds):.1f}",
        flush=True,
    )


if __name__ == "__main__":
    for setting in SETTINGS:
        measure(*setting, int(sys.argv[1]) if sys.argv[1:] else 100)
