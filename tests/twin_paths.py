"""Open and cancelled paths by their definitions, word for word, and small models to try them on."""

import random
from itertools import combinations

import networkx as nx

import rcpc_logic as rl
import twin
from worlds import random_dag


def book_paths(dag, x, y, given):
    def passes(a, b, c):
        if dag.has_edge(a, b) and dag.has_edge(c, b):
            return bool({b, *nx.descendants(dag, b)} & set(given))
        return b not in given

    paths = map(tuple, nx.all_simple_paths(dag.to_undirected(), x, y))
    return [path for path in paths if all(map(passes, path, path[1:], path[2:]))]


def book_parts(model, path, given):
    parts = (path[i : j + 1] for i, j in combinations(range(len(path)), 2))
    return {p for p in parts if not {p[0], p[-1]} & set(given) and model.independent(p[0], p[-1], given)}


def book_breaches(dag, unfaithful):
    """Ramsey, Zhang and Spirtes 2006; Zhang and Spirtes 2008."""
    skeleton = dag.to_undirected()
    for x, y, given in unfaithful:
        if skeleton.has_edge(x, y):
            yield "adjacency-faithfulness", (x, y)
        for middle in nx.common_neighbors(skeleton, x, y):
            if (dag.has_edge(x, middle) and dag.has_edge(y, middle)) == (middle in given):
                yield f"{'triangle' if skeleton.has_edge(x, y) else 'orientation'}-faithfulness", (x, middle, y)


def random_model(seed):
    """Small weights and coarse tables cancel often."""
    rng = random.Random(seed)
    variables = list("ABCDEF"[: rng.randint(3, 6 if seed % 3 else 5)])
    arrows = sorted(random_dag(rng, variables, 0.55))
    if seed % 3 == 1:
        noise = {name: rng.choice([1, 1, 2]) for name in variables}
        return rl.Linear(variables, {arrow: rng.choice([-1, 1]) for arrow in arrows}, noise)
    if seed % 3 == 2:
        return rl.Graph(variables, arrows, [s for s in twin.statements(variables) if rng.random() < 0.15])
    parents = {name: [tail for tail, head in arrows if head == name] for name in variables}
    rows = [["1/4", "3/4"], ["3/4", "1/4"], ["1/2", "1/2"]]
    tables = {name: {"parents": of, "rows": rng.choices(rows, k=2 ** len(of))} for name, of in parents.items()}
    return rl.Discrete(variables, tables)
