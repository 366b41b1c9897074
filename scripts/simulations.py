"""Tables drawn from known DAGs, for calibrating the verdicts on data."""

import random
import re
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

import models

HIDDEN_SHARE = 1 / 7
MISSING_SHARE = 0.15
OUTLYING_SHARE = 0.003


class Setting(NamedTuple):
    """`shape` is a number of variables with a mean degree, or the name of a standard network."""

    kind: str
    shape: tuple[int, float] | str
    rows: int
    seed: int
    weakest: float = 0.1
    experiments: str | None = None
    """How a third of the variables are set, each in its own block of the second half of the rows: a key of `DOSES`."""


class Table(NamedTuple):
    """`arrows` are those of the whole DAG, which may have variables that `frame` lacks."""

    frame: pd.DataFrame
    arrows: list[tuple[str, str]]


NOISES = {
    "exponential": lambda rng, rows: rng.exponential(size=rows) - 1,
    "heavy-tailed": lambda rng, rows: rng.standard_t(3, rows) / 3**0.5,
}
CURVES = (np.tanh, lambda x: x + 0.5 * np.sin(2 * x), lambda x: np.logaddexp(0, 2 * x) / 2, lambda x: x)
DOSES = {
    "randomised": lambda rng, rows: rng.standard_normal(rows),
    "shifted": lambda rng, rows: 2 + 0.5 * rng.standard_normal(rows),
    "fixed": lambda rng, rows: np.full(rows, -1.5),
}
"""In standard deviations from the mean. A category is drawn evenly if randomised, and is otherwise always the first."""


def simulate(setting: Setting) -> Table:
    kind, rows, rng = setting.kind, setting.rows, np.random.default_rng(setting.seed)
    if isinstance(setting.shape, str):
        return _standard_network(setting)
    names, arrows = models.random_dag(*setting.shape, random.Random(setting.seed))
    parents = {name: [tail for tail, head in arrows if head == name] for name in names}
    order = [name for name in names if not parents[name]] + list(dict.fromkeys(head for _, head in arrows))
    share = 1 if kind.startswith("categorical") else 0.5 if kind == "mixed" else 0
    levels = {name: int(rng.integers(2, 5)) for name in names if rng.random() < share}
    columns, blocks = {}, {}
    if setting.experiments:
        targets = random.Random(setting.seed).sample(sorted(names), len(names) // 3)
        blocks = dict(zip(targets, np.array_split(np.arange(rows // 2, rows), len(targets)), strict=True))

    def left_alone(name):
        if share == 1:
            return _from_random_table([columns[p] for p in parents[name]], levels[name], rows, rng)
        effects = np.zeros((levels.get(name, 1), rows))
        for parent, line in product(parents[name], effects):
            weight = rng.uniform(setting.weakest, 1) * rng.choice([-1, 1])
            if parent in levels:
                line += weight * _standard(rng.permutation(levels[parent])[columns[parent]])
            elif kind == "non-linear":
                line += weight * _standard(CURVES[rng.integers(len(CURVES))](_standard(columns[parent])))
            else:
                line += weight * (_standard(columns[parent]) if kind in ("mixed", "ratings") else columns[parent])
        if name in levels:
            return (effects + rng.gumbel(size=effects.shape)).argmax(axis=0)
        values = effects[0] + (NOISES[kind](rng, rows) if kind in NOISES else rng.standard_normal(rows))
        return _rated(values, rng) if kind == "ratings" else values

    did = np.full(rows, "", object)
    for name in order:
        values = columns[name] = left_alone(name)
        if (block := blocks.get(name)) is not None:
            did[block] = name
            if name in levels:
                values[block] = rng.integers(
                    levels[name] if setting.experiments == "randomised" else 1, size=len(block)
                )
            else:
                values[block] = values.mean() + values.std() * DOSES[setting.experiments](rng, len(block))
    frame = _as_recorded(pd.DataFrame({name: columns[name] for name in names}), kind, levels, parents, rng)
    return Table(frame.copy().assign(did=did) if blocks else frame, arrows)


def _as_recorded(frame, kind, levels, parents, rng):
    if kind == "log-normal":
        frame = np.exp(frame / frame.std())
    if kind == "outliers":
        frame += (rng.random(frame.shape) < OUTLYING_SHARE) * rng.normal(0, 20, frame.shape) * frame.std().to_numpy()
    if kind == "rounded":
        frame = frame.apply(lambda column: _rated(column.to_numpy(), rng))
    if kind.endswith("missing"):
        frame = frame.mask(rng.random(frame.shape) < MISSING_SHARE)
    if kind == "hidden":
        common_causes = [name for name in frame if sum(name in of for of in parents.values()) > 1]
        frame = frame.drop(columns=rng.permutation(common_causes)[: round(len(parents) * HIDDEN_SHARE)])
    return frame.astype(dict.fromkeys(levels, "category"))


def _standard(values):
    return (values - values.mean()) / (values.std() or 1)


def _rated(values, rng):
    return 1 + np.digitize(_standard(values), np.array([-1.3, -0.45, 0.45, 1.3]) + rng.uniform(-0.3, 0.3, 4))


def _from_random_table(parents, levels, rows, rng):
    """Each state of the parents has its own probabilities, uniform over all that are possible."""
    state = np.unique(np.array([np.zeros(rows, int), *parents]), axis=1, return_inverse=True)[1]
    bounds = rng.dirichlet(np.ones(levels), state.max() + 1).cumsum(axis=1)[state]
    return (rng.random((rows, 1)) > bounds[:, :-1]).sum(axis=1)


def _standard_network(setting):
    """As whole-number codes, so that the product has to see for itself that they are categories."""
    bif = models.network_text(setting.shape, None)
    names, codes = models.discrete_sample(bif, setting.rows, setting.seed)
    families = re.findall(r"probability \( (\S+) \| (.*?) \)", bif)
    arrows = [(parent, name) for name, listed in families for parent in listed.split(", ")]
    return Table(pd.DataFrame(codes, columns=names), arrows)
