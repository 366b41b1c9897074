"""Elimination, residues, signatures and bit matrices, each beside plain brute force."""

import math
import random
from collections import defaultdict
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import rcpc_logic as rl
from rcpc_logic.oracles.arrays import cells_of, transposed
from rcpc_logic.oracles.elimination import Factor, eliminate
from rcpc_logic.oracles.residues import PRIME, inverses, may_factorise, reduced, residue


@pytest.mark.parametrize(("height", "width"), [(1, 1), (7, 9), (8, 8), (65, 30), (3, 200)])
def test_bit_matrices(height, width):
    rng = random.Random(height)
    masks = [rng.getrandbits(width) for _ in range(height)]
    cells = [(row, column) for row in range(height) for column in range(width) if masks[row] >> column & 1]
    assert list(zip(*cells_of(masks, width), strict=True)) == cells
    assert transposed(masks, width) == [sum(1 << row for row, at in cells if at == column) for column in range(width)]


@pytest.mark.parametrize("shape", [(1, 1), (4, 4), (1, 17), (8, 37)])
def test_residues(shape):
    rng = np.random.default_rng(shape)
    values = rng.integers(0, PRIME, shape) * (rng.random(shape) < 0.8)
    assert (values * inverses(values) % PRIME == (values > 0)).all()
    assert not inverses(values)[values == 0].any()
    assert reduced(-values * values).ravel().tolist() == [-(value**2) % PRIME for value in values.ravel().tolist()]
    assert residue(Fraction(-3, 7)) * 7 % PRIME == PRIME - 3


@pytest.mark.parametrize("seed", range(20))
def test_elimination_is_the_sum_of_the_product(seed):
    rng = random.Random(seed)
    lengths = [rng.randint(1, 3) for _ in range(6)]
    scopes = [(axis, *rng.sample([a for a in range(6) if a != axis], rng.randint(0, 2))) for axis in range(6)]
    factors = [Factor(s, np.random.default_rng(seed).integers(0, PRIME, [lengths[a] for a in s])) for s in scopes]
    kept = rng.sample(range(6), rng.randint(1, 3))
    expected = np.zeros([lengths[axis] for axis in kept], object)
    for state in product(*map(range, lengths)):
        terms = (int(values[tuple(state[axis] for axis in axes)]) for axes, values in factors)
        expected[tuple(state[axis] for axis in kept)] += math.prod(terms)
    assert eliminate(factors, kept, reduced).tolist() == (expected % PRIME).tolist()


def determinant(matrix):
    minors = ([row[:at] + row[at + 1 :] for row in matrix[1:]] for at in range(len(matrix)))
    return sum((-1) ** at * matrix[0][at] * determinant(minor) for at, minor in enumerate(minors)) if matrix else 1


def test_linear_signatures_are_the_principal_minors():
    rng, names = random.Random(0), list("ABCDEFG")
    weights = {arrow: Fraction(rng.randint(-4, 4), 3) for arrow in combinations(names, 2)}
    oracle, pools = rl.Linear(names, weights, {"B": "2/7"}), [rng.sample(range(7), 5) for _ in range(3)]
    for pool, signatures in zip(pools, oracle.signatures(np.array(pools)).T, strict=True):
        for subset, signature in enumerate(signatures):
            chosen = [names[vertex] for at, vertex in enumerate(pool) if subset >> at & 1]
            assert signature == residue(
                Fraction(determinant([[oracle.covariance(x, y) for y in chosen] for x in chosen]))
            )


def sparse_model(rng, size):
    """Three states, and so many zeros that the possible joint states can be listed, with their weights."""
    names, tables, joint = [f"V{number:02}" for number in range(size)], {}, {(): 1}
    for vertex, name in enumerate(names):
        parents = rng.sample(range(max(0, vertex - 4), vertex), min(vertex, rng.randint(1, 2)))
        row = [0, 0, 3] if vertex % 3 else [0, 1, 2]
        rows = {state: rng.sample(row, 3) for state in product(range(3), repeat=len(parents))}
        tables[name] = {"parents": [names[v] for v in parents], "rows": [[f"{n}/3" for n in r] for r in rows.values()]}
        joint = {
            (*state, value): weight * thirds
            for state, weight in joint.items()
            for value, thirds in enumerate(rows[tuple(state[v] for v in parents)])
            if thirds
        }
    return rl.Discrete(names, tables), joint


def factorises(joint, x, y, given):
    strata = defaultdict(lambda: np.zeros((3, 3), object))
    for state, weight in joint.items():
        strata[tuple(state[v] for v in given)][state[x], state[y]] += weight
    return all((table * table.sum() == np.outer(table.sum(1), table.sum(0))).all() for table in strata.values())


@pytest.mark.parametrize(("seed", "size"), [(3, 15), (1, 20), (2, 22)])
def test_sparse_discrete_models_with_zeros(seed, size):
    rng = random.Random(seed)
    oracle, joint = sparse_model(rng, size)
    names, answers = oracle.variables, set()
    for _ in range(12):
        x, y, *rest = pool = rng.sample(range(start := rng.randrange(size - 6), start + 7), 5)
        neither, with_x, with_y, both = oracle.signatures(np.array([pool])).reshape(-1, 4).T
        for subset, suspected in enumerate(may_factorise(both, neither, with_x, with_y)):
            given = [vertex for at, vertex in enumerate(rest) if subset >> at & 1]
            answers.add(holds := factorises(joint, x, y, given))
            assert oracle.independent(names[x], names[y], [names[v] for v in given]) == holds
            assert suspected or not holds
        expected = [v for v in range(size) if v not in (x, y) and not factorises(joint, x, v, [y])]
        assert oracle.dependents([(x, 1 << y)]) == [sum(1 << v for v in expected)]
    assert answers == {False, True}


def test_a_discrete_model_that_is_too_dense_is_refused():
    """Each pair of causes has a child, and the children are given, so the causes are summed out together."""
    causes = [f"C{number}" for number in range(9)]
    tables = {name: {"rows": [["1/8"] * 8]} for name in causes}
    for a, b in combinations(causes, 2):
        tables[a + b] = {"parents": [a, b], "rows": [[f"{n}/65", f"{65 - n}/65"] for n in range(1, 65)]}
    with pytest.raises(rl.LimitError, match=r"\[graph\]"):
        rl.Discrete(list(tables), tables).independent("C0", "C1", list(tables)[9:])
