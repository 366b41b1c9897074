"""How often the default test joins independent columns, in percent of pairs, for each kind of column.

    python scripts/false_edges.py --seed 1

Each cell gives the rate of PC's edges and, in brackets, that of the unconditional test alone, which is never lower.
"""

import argparse

import numpy as np

import rcpc_logic as rl

ROWS = (25, 100, 500, 5000)
COLUMNS = 12


def gaussian(rng, rows):
    return rng.standard_normal(rows)


def skewed(rng, rows):
    return rng.lognormal(0, rng.uniform(0.5, 2), rows)


def sparse_counts(rng, rows):
    """From about two cells that are not zero, to half of them."""
    mean = np.exp(rng.uniform(np.log(2 / rows), np.log(0.7)))
    return rng.poisson(mean * rng.gamma(2, 0.5, rows)).astype(float)


def ratings(rng, rows):
    return np.clip(np.rint(rng.normal(rng.uniform(2, 4.5), rng.uniform(0.7, 1.5), rows)), 1, 5)


def categories(rng, rows):
    levels = rng.integers(2, 9)
    return rng.choice(levels, rows, p=rng.dirichlet(np.ones(levels))).astype(float)


PLAIN = [gaussian, skewed, sparse_counts, ratings, categories]
KINDS = {
    "Gaussian": ([gaussian], 0),
    "Skewed": ([skewed], 0),
    "Sparse counts": ([sparse_counts], 0),
    "Ratings": ([ratings], 0),
    "Categories": ([categories], 0),
    "Mixed": (PLAIN, 0),
    "Gaussian and skewed, 15% missing": ([gaussian, skewed], 0.15),
    "Counts, ratings and categories, 15% missing": ([sparse_counts, ratings, categories], 0.15),
    "Mixed, 15% missing": (PLAIN, 0.15),
}


def false_edges(rng, makers, missing, rows, tables, alpha, test=None):
    """The share of pairs that PC joins, and the share that the unconditional test joins."""
    edges = rejections = 0
    for _ in range(tables):
        made = {f"V{at}": makers[at % len(makers)] for at in range(COLUMNS)}
        table = {name: np.where(rng.random(rows) < missing, np.nan, make(rng, rows)) for name, make in made.items()}
        oracle = rl.from_data(table, test, alpha, categorical=[name for name in made if made[name] is categories])
        pattern = rl.pc(oracle)
        edges += len(pattern.directed + pattern.undirected + pattern.bidirected)
        rejections += oracle.marginal_graph().sum() // 2
    return np.array([edges, rejections]) / (tables * COLUMNS * (COLUMNS - 1) / 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--alpha", type=float, default=0.01)
    parser.add_argument("--tables", type=int, default=200, help="for each cell")
    options = parser.parse_args()
    generator = np.random.default_rng(options.seed)
    print("| Columns | " + " | ".join(f"{rows:,} rows" for rows in ROWS) + " |\n" + "|---" * (len(ROWS) + 1) + "|")
    for kind, recipe in KINDS.items():
        rates = [100 * false_edges(generator, *recipe, rows, options.tables, options.alpha) for rows in ROWS]
        print(f"| {kind} | " + " | ".join(f"{pc:.2f} ({alone:.2f})" for pc, alone in rates) + " |", flush=True)
