"""An exact model for each counterexample to Theorems A.1 and A.2 that docs/paths.md lists."""

import rcpc_logic as rl
from places import case

COIN = {"rows": [["1/2", "1/2"]]}
LOW, HIGH = ["3/4", "1/4"], ["1/4", "3/4"]
PARITY = {"parents": ["U", "T"], "rows": [LOW, HIGH, HIGH, LOW]}
NOISY_COPY = {"parents": ["A"], "rows": [LOW, HIGH]}

# M has two bits. U sways the first, which A sees only through its parity with T; the second acts on A directly.
TWO_BITS = {"parents": ["U"], "rows": [["3/8", "3/8", "1/8", "1/8"], ["1/8", "1/8", "3/8", "3/8"]]}
TENTHS = [1 + 4 * (first ^ t) + 2 * second + t for first in (0, 1) for second in (0, 1) for t in (0, 1)]
MIXED = {"parents": ["M", "T"], "rows": [[f"{10 - n}/10", f"{n}/10"] for n in TENTHS]}
TREE = {"U": COIN, "M": TWO_BITS, "T": COIN, "A": MIXED, "S": NOISY_COPY}


def adjacency_faithful(model):
    return all(breach.assumption != "adjacency-faithfulness" for breach in rl.paths(model).breaks)


def test_uf_separated_sets_may_be_dependent():
    three = rl.Discrete(list("UTA"), {"U": COIN, "T": COIN, "A": PARITY})
    four = rl.realise(rl.Graph(list("UTAS"), ["U -> A", "T -> A", "A -> S"], ["U _||_ S"])).model
    copied = rl.Discrete(list("UTAS"), {"U": COIN, "T": COIN, "A": PARITY, "S": NOISY_COPY})
    tree = rl.Discrete(list("UMTAS"), TREE)
    linear = rl.Linear(list("UWAC"), {"U -> A": 1, "W -> A": 1, "A -> C": 1, "W -> C": -3})
    gap = case("uf-separation-gap")
    for model, statement in [
        (three, "U, T _||_ A"),
        (four, "U _||_ S, T"),
        (copied, "U _||_ T | S"),
        (tree, "U _||_ T | S"),
        (linear, "U _||_ C"),
        (gap, "U _||_ C"),
    ]:
        assert rl.paths(model, statement).theorem_a1_fails
    assert all(map(adjacency_faithful, (four, tree, gap)))


def test_no_reading_of_along_gives_independence():
    core = {"W -> A": 1, "M -> C": 1, "C -> T": 1}
    some = rl.Linear(list("UWAMCT"), {**core, "U -> A": 2, "A -> M": 1, "W -> C": -6})
    # The two paths from A to C cancel for the paths that leave U through A. The one through V can go on along only one.
    every = rl.Linear(list("UVWAMCT"), {**core, "A -> U": 1, "V -> U": 5, "V -> A": 2, "A -> M": 3, "W -> C": -18})
    single = rl.Discrete(list("VUMTAS"), {**TREE, "V": COIN, "U": {"parents": ["V"], "rows": [LOW, HIGH]}})
    for model, statement, all_along in [
        (some, "U _||_ T", False),
        (every, "U _||_ T", True),
        (single, "V _||_ T | S", True),
    ]:
        result = rl.paths(model, statement)
        assert [condition.all_along for condition in result.theorem_a2] == [all_along] and not result.independent
        assert adjacency_faithful(model)
    assert len(rl.paths(single, "V _||_ T | S").paths) == len(rl.paths(single, "U _||_ A | S").paths) == 1
