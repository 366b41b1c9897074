"""How often the interval of `effect` covers the true effect, on linear Gaussian simulations.

python scripts/effect_coverage.py --variables 7 --rows 500 --tables 30
"""

import argparse
import statistics
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd

import rcpc_logic as rl
from rcpc_logic.api.judges import judge_for
from rcpc_logic.effects.answer import effects_of
from rcpc_logic.effects.estimation import estimate


def simulate(rng, size, rows, degree):
    """A table, its DAG and its total effects. Weights go down to 0.1, so some edges are too faint to find."""
    names = [f"v{number}" for number in rng.permutation(size)]
    weights = rng.uniform(0.1, 0.9, (size, size)) * rng.choice([-1, 1], (size, size))
    weights = np.triu(weights * (rng.random((size, size)) < degree / (size - 1)), 1)
    total = np.linalg.inv(np.eye(size) - weights)
    frame = pd.DataFrame(rng.normal(size=(rows, size)) * rng.uniform(0.7, 1.4, size) @ total, columns=names)
    dag = nx.from_pandas_adjacency(pd.DataFrame(weights != 0, names, names), create_using=nx.DiGraph)
    return frame, dag, pd.DataFrame(total, names, names)


def interval_given(dag, sample, cause, outcome):
    """With the DAG taken as true, and its set of least variance."""
    causal = nx.descendants(dag, cause) & (nx.ancestors(dag, outcome) | {outcome})
    if outcome not in causal:
        return 0, 0
    given = {parent for name in causal for parent in dag.pred[name]} - causal - {cause}
    return estimate(sample, cause, outcome, sorted(given)).contrasts[0].interval


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"variables": 7, "rows": 500, "tables": 30, "degree": 2.5, "pairs": 12, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = parser.parse_args()
    rng, covered, widths = np.random.default_rng(options.seed), [], []
    for _ in range(options.tables):
        frame, dag, total = simulate(rng, options.variables, options.rows, options.degree)
        judge = judge_for(sample := rl.from_data(frame))  # one judge, so that each table is searched once
        pairs = [(x, y) for x, y in permutations(dag, 2) if nx.has_path(dag, x, y) or nx.has_path(dag, y, x)]
        for at in rng.permutation(len(pairs))[: options.pairs]:
            cause, outcome = pairs[at]
            result, truth = effects_of(judge, cause, outcome, None, None, False), total.loc[cause, outcome]
            best = nx.DiGraph(list(judge.engine.fit.best))
            best.add_nodes_from(dag)
            intervals = result.interval, interval_given(best, sample, cause, outcome)
            covered.append(
                [acts := nx.has_path(dag, cause, outcome), *(a - 1e-9 <= truth <= b + 1e-9 for a, b in intervals)]
            )
            if acts and result.causes == "always" and result.adjustment is not None:
                known = np.ptp(interval_given(dag, sample, cause, outcome))
                widths.append([np.ptp(interval) / known for interval in intervals])
    table = np.array(covered)
    for label, part in (("related pairs", table), ("of which the cause acts", table[table[:, 0]])):
        print(f"{label}: {len(part)}; covered {part[:, 1].mean():.1%}, by the best DAG alone {part[:, 2].mean():.1%}")
    for label, ratios in zip(("effect", "the best DAG alone"), zip(*widths, strict=True), strict=False):
        middle, most = statistics.median(ratios), max(ratios)
        print(f"settled pairs: {len(ratios)}; width over the true DAG's, {label}: median {middle:.2f}, most {most:.2f}")


if __name__ == "__main__":
    main()
