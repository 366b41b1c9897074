"""Random and standard models, and samples from them, for the benchmarks and experiments."""

import graphlib
import gzip
import importlib.util
import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np

import rcpc_logic as rl
from rcpc_logic.formats.graphs.bif import Family, parse_network
from rcpc_logic.model.bits import mask_of


def random_dag(size: int, degree: float, rng: random.Random) -> tuple[list[str], list[tuple[str, str]]]:
    """The names, and size * degree / 2 arrows, sorted so that every arrow into a variable precedes those out of it."""
    names = [f"X{number}" for number in range(size)]
    order = rng.sample(names, size)
    pairs: set[tuple[int, ...]] = set()
    while len(pairs) < min(round(size * degree / 2), size * (size - 1) // 2):
        pairs.add(tuple(sorted(rng.sample(range(size), 2), reverse=True)))
    return names, [(order[tail], order[head]) for head, tail in sorted(pairs)]


def planted_weights(size: int, degree: float, rng: random.Random) -> tuple[list[str], dict[tuple[str, str], int]]:
    """A linear model with a cancelling 4-cycle for about every 50 variables, half of them twin colliders."""
    names, arrows = random_dag(size, degree, rng)
    weights = {arrow: rng.choice([-1, 1]) * rng.randint(2, 900) for arrow in arrows}
    heads = {head for _, head in arrows}
    roots = rng.sample([name for name in names if name not in heads], 4 * (size // 50))
    for at in range(0, len(roots), 4):
        a, b, c, d = roots[at : at + 4]
        s, t, u = (rng.randint(2, 30) for _ in range(3))
        if at % 8:
            weights |= {(a, b): s * u, (b, d): t, (a, c): s, (c, d): -t * u}
        else:
            weights |= {(a, c): s, (b, c): t, (a, d): t * u, (b, d): -s * u}
    return names, weights


def cancelled_edge_model(size: int, degree: float, rng: random.Random) -> rl.Linear:
    """A linear model to which no DAG is adjacency-faithful. Its weights are small, so that paths often cancel."""
    while True:
        names, arrows = random_dag(size, degree, rng)
        model = rl.Linear(names, {arrow: rng.choice([-2, -1, 1, 2]) for arrow in arrows})
        if not rl.count_dags(model):
            return model


def hidden_causes_among(arrows: list[tuple[str, str]], count: int, rng: random.Random) -> list[str]:
    """So many of the variables that have two children or more."""
    children = Counter(tail for tail, _ in arrows)
    return rng.sample([name for name, number in children.items() if number > 1], count)


def gaussian_sample(
    names: list[str], arrows: list[tuple[str, str]], rows: int, seed: int, signed: bool = True
) -> np.ndarray:
    """Weights between 0.5 and 1, and standard normal noise."""
    rng = np.random.default_rng(seed)
    columns = {name: rng.standard_normal(rows) for name in names}
    parents: dict[str, list[str]] = {name: [] for name in names}
    for tail, head in arrows:
        parents[head].append(tail)
    for name in graphlib.TopologicalSorter(parents).static_order():
        for parent in parents[name]:
            columns[name] += rng.uniform(0.5, 1) * (rng.choice([-1, 1]) if signed else 1) * columns[parent]
    return np.column_stack(list(columns.values()))


def network_text(name: str, folder: Path | None) -> str:
    """A standard network's BIF text, from `folder` or else from an installed pgmpy."""
    if folder is None:
        spec = importlib.util.find_spec("pgmpy")
        if spec is None or spec.origin is None:
            raise SystemExit("install pgmpy, or give --networks FOLDER with alarm.bif.gz and the others")
        folder = Path(spec.origin).parent / "utils" / "example_models"
    return gzip.decompress((folder / f"{name}.bif.gz").read_bytes()).decode()


def discrete_sample(bif: str, rows: int, seed: int) -> tuple[list[str], np.ndarray]:
    """Rows drawn from a BIF network's own tables, as codes from 0."""
    rng = np.random.default_rng(seed)
    states, families = parse_network(bif)
    columns: dict[str, np.ndarray] = {}
    for name in graphlib.TopologicalSorter({name: family.parents for name, family in families.items()}).static_order():
        bounds = _table(name, families[name], states).cumsum(axis=-1)
        bounds = bounds[tuple(columns[parent] for parent in families[name].parents)]
        columns[name] = (rng.random((rows, 1)) * bounds[..., -1:] > bounds).sum(axis=1)
    return list(states), np.column_stack([columns[name] for name in states])


def _table(name: str, family: Family, states: dict[str, list[str]]) -> np.ndarray:
    """The probabilities, with an axis for each parent and then one for the variable."""
    parent_sizes = [len(states[parent]) for parent in family.parents]
    if "table" in family.rows:  # which lists the variable's own states slowest
        return np.moveaxis(np.array(family.rows["table"], float).reshape(-1, *parent_sizes), 0, -1)
    table = np.zeros([*parent_sizes, len(states[name])])
    for at in np.ndindex(*parent_sizes):
        given = tuple(states[parent][state] for parent, state in zip(family.parents, at, strict=True))
        table[at] = np.array(family.rows.get(given) or family.rows["default"], float)
    return table


def listed_facts(oracle, order: int) -> tuple[list, list]:
    """The statements of up to this order that hold, and those that fail."""
    size, names = oracle.size, oracle.names
    statements = [
        (x, y, mask_of(given))
        for x, y in combinations(range(size), 2)
        for length in range(order + 1)
        for given in combinations([v for v in range(size) if v not in (x, y)], length)
    ]
    holding, failing = [], []
    for (x, y, given), holds in zip(statements, oracle.ask_each(statements), strict=True):
        (holding if holds else failing).append((names[x], names[y], names.of(given)))
    return holding, failing
