"""Theorems A.1 and A.2 of Lee and Kocaoglu 2024, with their sets, against a twin that tries every set."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, product

import pytest

import rcpc_logic as rl
from twin_paths import book_parts, book_paths, random_model

COIN = {"rows": [["1/2", "1/2"]]}
LOW, HIGH = ["3/4", "1/4"], ["1/4", "3/4"]
GAP = {"U -> A": 2, "W -> A": 1, "A -> M": 1, "M -> C": 1, "W -> C": -6, "C -> T": 1}
ALL_ALONG = {"V -> U": 5, "A -> U": 1, "V -> A": 2, "W -> A": 1, "A -> M": 3, "M -> C": 1, "W -> C": -18, "C -> T": 1}


def subsets(items):
    return [set(chosen) for size in range(len(items) + 1) for chosen in combinations(sorted(items), size)]


class Book:
    def __init__(self, model):
        self.model, self.dag, self.holds = model, model.dag, cache(model.independent)

    def independent(self, left, right, given):
        pairs = product(left, right)
        more = ((x, y, extra) for x, y in pairs for extra in subsets((left | right) - {x, y}))
        return all(self.holds(x, y, tuple(sorted(given | extra))) for x, y, extra in more)

    def paths(self, left, right, given):
        return [path for x, y in product(left, right) for path in book_paths(self.dag, x, y, given)]

    def first_condition(self, u, t, given):
        def within(part, path):
            return any(path[at : at + len(part)] in (part, part[::-1]) for at in range(len(path)))

        free, paths, found = set(self.model.variables) - u - t - given, self.paths(u, t, given), []
        for x in subsets(free)[1:]:
            for y in subsets(free - x)[1:]:
                cancelled = self.paths(x, y, given) if self.independent(x, y, given) else []
                if all(any(within(part, path) for part in cancelled) for path in paths):
                    found.append((x, y, all(any(within(part, path) for path in paths) for part in cancelled)))
        smallest = [one for one in found if sum(x <= one[0] and y <= one[1] for x, y, _ in found) == 1]
        return {(frozenset(map(frozenset, (x, y))), along) for x, y, along in smallest}

    def second_condition(self, u, t, given):
        sets = [x for x in subsets(set(self.model.variables) - u - t - given) if self.paths(x, u | t, given)]
        for end in u, t:
            found = [x for x in sets if self.independent(u, t, given | x) and self.independent(end, x, given)]
            yield from (tuple(sorted(x)) for x in found if not any(other < x for other in found))


def layered_table(seed):
    """Paths from U through A or B, and then C or D, to T. Some sets of those cancel."""
    rng = random.Random(seed)
    arrows = [f"{a} -> {b}" for a, b in ("UA", "UB", "AC", "BD", "CT", "DT") if rng.random() < 0.9]
    arrows += [f"{a} -> {b}" for a, b in ("AD", "BC", "WA", "WC", "AB") if rng.random() < 0.4]
    cancelled = ["A, B _||_ C, D", "A _||_ C, D", "A, B _||_ C", "A, D _||_ B, C", "B _||_ D", "U _||_ A, B"]
    return rl.Graph(list("UABCDTW"), arrows, rng.sample(cancelled, 2))


def test_the_twin_agrees_on_sets():
    seen, rng = Counter(), random.Random(0)
    models = [rl.Linear(list("UWAMCT"), GAP), *map(layered_table, range(25))]
    questions = [(model, {"U"}, {"T"}, set()) for model in models]
    for model in map(random_model, range(45)):
        for _ in range(6):
            first, second, *rest = rng.sample(model.variables, len(model.variables))
            sets = [{first}, {second}, set(), set()]
            for name in rest:
                rng.choices(sets, [1, 1, 1, 5])[0].add(name)
            questions.append((model, *sets[:3]))
    for model, u, t, given in questions:
        book, text = Book(model), f"{', '.join(u)} _||_ {', '.join(t)}" + (f" | {', '.join(given)}" if given else "")
        result, paths = rl.paths(model, text), book.paths(u, t, given)
        assert sorted(path.nodes for path in result.paths) == sorted(paths)
        assert result.independent == book.independent(u, t, given)
        assert result.uf_separated == all(book_parts(model, path, tuple(given)) for path in paths)
        first = [(frozenset(map(frozenset, (c.x, c.y))), c.all_along) for c in result.theorem_a2 if c.y]
        assert Counter(first) == Counter(book.first_condition(u, t, given) if paths else ())
        second = [c.x for c in result.theorem_a2 if not c.y]
        assert sorted(second) == sorted(book.second_condition(u, t, given) if paths else ())
        seen.update((c.all_along, len(c.x) > 1 or len(c.y) > 1) for c in result.theorem_a2)
    assert len(seen) == 6  # each condition and reading, with single variables and with sets


@pytest.mark.parametrize(("weights", "all_along", "covariance"), [(GAP, False, "2"), (ALL_ALONG, True, "30")])
def test_the_first_condition_holds_of_dependent_variables(rcpc, tmp_path, weights, all_along, covariance):
    """In the second model U <- V -> A -> M -> C -> T carries 5 * 2 * 3, and the other two paths 18 and -18."""
    model = rl.Linear(sorted({name for arrow in weights for name in arrow.split(" -> ")}), weights)
    (tmp_path / "model.toml").write_text(rl.case_text(model))
    answer = rcpc("paths", "model.toml", "U _||_ T", "--json").json
    assert [(c["condition"], c["x"], c["y"], c["all_along"]) for c in answer["theorem_a2"]] == [
        ("cancelled-paths", ["A"], ["C"], all_along)
    ]
    assert (answer["theorem_a1_fails"], answer["covariance"]) == (True, covariance)
    text = rcpc("paths", "model.toml", "U _||_ T").out
    assert "first condition applies: A _||_ C" in text
    assert "Theorem A.1 fails" in text


def test_the_first_condition_may_need_sets():
    """One path passes from A to H, and the other from B to E."""
    arrows = ["U -> A", "A -> H", "H -> T", "U -> B", "B -> E", "E -> T"]
    (condition,) = rl.paths(rl.Graph(list("UABHET"), arrows, ["A, B _||_ H, E"]), "U _||_ T").theorem_a2
    assert (condition.x, condition.y) == (("A", "B"), ("E", "H"))
    assert not rl.paths(rl.Graph(list("UABHET"), arrows, ["A _||_ H", "B _||_ E"]), "U _||_ T").theorem_a2


def test_the_second_condition_may_need_a_set():
    model = rl.Graph(list("UABT"), ["U -> A", "U -> B", "A -> T", "B -> T"], ["U _||_ A, B"])
    (condition,) = rl.paths(model, "U _||_ T").theorem_a2
    assert [fact.statement for fact in condition.facts] == ["U _||_ T | A, B", "U _||_ A, B"]


def test_theorem_a1_fails_for_the_two_causes_of_a_parity(rcpc, tmp_path):
    model = rl.Discrete(
        list("UTA"), {"U": COIN, "T": COIN, "A": {"parents": ["U", "T"], "rows": [LOW, HIGH, HIGH, LOW]}}
    )
    (tmp_path / "parity.toml").write_text(rl.case_text(model))
    text = rcpc("paths", "parity.toml", "T, U _||_ A", "--out", "parity.svg").out
    assert text.startswith("DEPENDENT: {T, U} and A are dependent.")
    assert "Theorem A.1 fails" in text
    assert "converse of Theorem A.1 holds" in rcpc("paths", "parity.toml", "U _||_ A | T").out


def test_a_mere_table_refutes_no_theorem(rcpc, tmp_path):
    (tmp_path / "table.toml").write_text(rl.case_text(rl.Graph(list("ABC"), ["A -> B", "A -> C"], ["A _||_ B"])))
    text = rcpc("paths", "table.toml", "B _||_ C").out
    assert "UF-separated: yes" in text
    assert "fails" not in text
    assert not rcpc("paths", "table.toml", "B _||_ C", "--json").json["theorem_a1_fails"]


def test_it_says_when_there_are_too_many_paths_to_try():
    names = [f"X{at:02}" for at in range(16)]
    result = rl.paths(rl.Graph(names, combinations(names, 2), ["X00 _||_ X15"]), "X00 _||_ X15", limit=1)
    assert not result.theorem_a2_exhaustive
