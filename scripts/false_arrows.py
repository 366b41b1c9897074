"""On how many tables the verdicts draw a false arrow, where rows depend on one another or an effect is a U.

python scripts/false_arrows.py [--tables 100] [--seed 1000]
"""

import argparse

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import rcpc_logic as rl
from measuring import print_heading, print_row

COLUMNS = 6


def unrelated(draw):
    return lambda rng: (pd.DataFrame(draw(rng)).add_prefix("V"), set())


def clusters(rng):
    return np.repeat(rng.standard_normal((25, COLUMNS)), 40, axis=0) + rng.standard_normal((1000, COLUMNS))


def shuffled_groups(rng):
    frame = pd.DataFrame(clusters(rng)).add_prefix("V").assign(subject=np.arange(1000) // 40)
    return frame.sample(frac=1, random_state=rng), set()


def u_shape(rng):
    temp, *noise = rng.standard_normal((3, rng.choice([500, 5000])))
    frame = pd.DataFrame({"temp": temp, "energy": temp**2 + noise[0], "ice": np.logaddexp(0, 3 * temp) + noise[1]})
    return frame, {("temp", "energy"), ("temp", "ice")}


KINDS = {
    "Random walks": unrelated(lambda rng: rng.standard_normal((500, COLUMNS)).cumsum(axis=0)),
    "Series with autocorrelation 0.9": unrelated(
        lambda rng: lfilter([1], [1, -0.9], rng.standard_normal((1000, COLUMNS)), axis=0)
    ),
    "Rows of categories, each copied 20 times": unrelated(
        lambda rng: np.repeat(rng.choice(list("xyz"), (100, COLUMNS)), 20, axis=0)
    ),
    "Rows of numbers, each copied 20 times, shuffled": unrelated(
        lambda rng: rng.permutation(np.repeat(rng.standard_normal((100, COLUMNS)), 20, axis=0))
    ),
    "25 clusters of 40 rows": unrelated(clusters),
    "The same, shuffled, with `--group`": shuffled_groups,
    "A U-shaped effect beside a bent one": u_shape,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    print_heading("Data", "Tables with a false arrow")
    for label, make in KINDS.items():
        misled = 0
        for seed in range(options.seed, options.seed + options.tables):
            frame, true = make(np.random.default_rng(seed))
            data = rl.from_data(frame, group="subject" if "subject" in frame else None)
            misled += not true.issuperset(rl.exact(data).directed)
        print_row(label, f"{misled} of {options.tables}")
