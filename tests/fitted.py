"""Small tables from known DAGs, and the cost of every DAG on them by plain regression and counting."""

import math
from collections import Counter
from functools import cache
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import norm, zscore

GARDEN = {("rain", "wet"): 1, ("sprinkler", "wet"): -1, ("wet", "slippery"): 1}


def linear_table(weights, rows, seed, names=()):
    rng, graph = np.random.default_rng(seed), nx.DiGraph(list(weights))
    graph.add_nodes_from(names)
    columns = {}
    for name in nx.topological_sort(graph):
        columns[name] = rng.standard_normal(rows) + sum(weights[p, name] * columns[p] for p in graph.pred[name])
    return pd.DataFrame(columns)


def random_weights(size, edges, seed, weakest=0.1):
    rng = np.random.default_rng(seed)
    names = [f"V{number:02}" for number in rng.permutation(size)]
    pairs = list(combinations(names, 2))
    chosen = [pairs[at] for at in rng.choice(len(pairs), edges, replace=False)]
    return {pair: rng.uniform(weakest, 1) * rng.choice([-1, 1]) for pair in chosen}, names


def joint_causes(seed):
    """A, B, C and D cause E, together far more than alone. The other 17 columns are unrelated."""
    rng = np.random.default_rng(seed)
    codes = rng.integers(3, size=(22, 1200))
    chances = rng.dirichlet([1, 1], size=(3, 3, 3, 3))[..., 0]
    codes[4] = rng.random(1200) < chances[tuple(codes[:4])]
    return pd.DataFrame(codes.T, columns=list("ABCDEFGHIJKLMNOPQRSTUV")).astype("category")


def random_table(size, edges, rows, seed, categories=0):
    """Its first `categories` columns are cut into two or three, and given as text."""
    weights, names = random_weights(size, edges, seed)
    frame = linear_table(weights, rows, seed, names)
    for at, name in enumerate(sorted(names)[:categories]):
        frame[name] = pd.qcut(frame[name], 2 + at % 2, labels=list("bca")[: 2 + at % 2]).astype(str)
    return frame


@cache
def every_dag(names):
    pairs = list(combinations(names, 2))
    found = []
    for ways in product((0, 1, -1), repeat=len(pairs)):
        arrows = [pair[::way] for pair, way in zip(pairs, ways, strict=True) if way]
        if nx.is_directed_acyclic_graph(nx.DiGraph(arrows)):
            found.append(frozenset(arrows))
    return found


def costs_of_every_dag(frame, costing, directed=()):
    """Counted from the empty DAG's. The `directed` pairs have no slack."""
    names = tuple(sorted(frame))
    family = cache(
        lambda *family: (_by_counting if costing.model == "multinomial" else _by_regression)(frame, costing, *family)
    )
    return {
        dag: sum(family(name, *sorted(a for a, b in dag if b == name)) - family(name) for name in names)
        + costing.slack * sum(set(arrow) not in directed for arrow in dag)
        for dag in every_dag(names)
    }


def _by_regression(frame, costing, child, *parents):
    """Further rows give each indicator, and each feature of a curve, its 0.1% of noise."""

    def features(name):
        shares = (frame[[name]].rank().to_numpy() - 0.5) / len(frame)
        if name in costing.categories:
            return pd.get_dummies(frame[name]).drop(columns=frame[name].mode()[0]).to_numpy(float)
        if costing.model == "curved":
            return np.hstack([shares, (shares - 0.5) ** 2])
        return norm.ppf(shares) if name in costing.normal_scores else frame[[name]].to_numpy()

    blocks = [features(name) for name in (child, *parents)]
    noisy = [name in costing.categories or costing.model == "curved" for name in (child, *parents)]
    noise = np.diag(np.repeat(noisy, [block.shape[1] for block in blocks]) * math.sqrt(len(frame) / 1000))
    outputs, inputs = np.hsplit(np.vstack([zscore(np.hstack(blocks)), noise]), [blocks[0].shape[1]])
    residuals = outputs - inputs @ np.linalg.lstsq(inputs, outputs)[0] if parents else outputs
    price = costing.parameter_price * outputs.shape[1] * inputs.shape[1] + costing.edge_price * len(parents)
    return len(frame) * np.linalg.slogdet(residuals.T @ residuals)[1] + price


def _by_counting(frame, costing, child, *parents):
    cells = Counter(map(tuple, frame[[child, *parents]].to_numpy()))
    states = Counter(map(tuple, frame[list(parents)].to_numpy()))
    misfit = -2 * sum(count * math.log(count / states[cell[1:]]) for cell, count in cells.items())
    parameters = (frame[child].nunique() - 1) * math.prod(frame[name].nunique() for name in parents)
    occurring = costing.cell_price * (len(cells) - len(states))
    return misfit + costing.parameter_price * parameters + occurring + costing.edge_price * len(parents)


def holds(claim, dag):
    a, b, c = claim.nodes[0], claim.nodes[1], claim.nodes[-1]
    joined = [(x, b) in dag or (b, x) in dag for x in (a, c)]
    collider = (a, b) in dag and (c, b) in dag
    if claim.kind == "ancestor":
        graph = nx.DiGraph(list(dag))
        return a in graph and b in nx.descendants(graph, a)
    return {
        "arrow": (a, b) in dag,
        "edge": joined[0],
        "gap": not joined[0],
        "collider": collider,
        "noncollider": all(joined) and not collider,
    }[claim.kind]
