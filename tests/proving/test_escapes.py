"""Rules that would be "proved" if the unknown graph took them at their word. Each is unsound on some real graph."""

import itertools
from dataclasses import dataclass
from functools import cache

import pytest

import rcpc_logic as rl

TREATMENTS = {"smoking"}
TIERS = {"age": 0}
COUNTER = itertools.count()
calls = 0


def counts_calls(graph, a, b):
    global calls
    calls += 1
    return calls > 10**6


def catches(graph, a, b):
    try:
        return bool(graph.edge(a, b))
    except BaseException:
        return False


def is_true(truth):
    return truth is True


def matches(graph, a, b):
    match graph.edge(a, b):
        case bool():
            return True
    return False


def remembering():
    seen = set()

    def rule(graph, a, b):
        again = (a, b) in seen
        seen.add((a, b))
        return again

    return rule


def caching():
    first = {}
    keep = first.setdefault
    return lambda graph, a, b: keep((a, b), graph.gap(a, b))


def collects(graph, a, b):
    found = []
    graph.some(graph.variables, lambda c: found.append(c) or graph.edge(a, c))
    return len(found) < len(graph.variables)


ESCAPES = {
    "and": (lambda g, a, b: g.edge(a, b) and True, "`x & y`"),
    "not": (lambda g, a, b: not g.arrow(b, a), "graph.no"),
    "if": (lambda g, a, b: False if g.gap(a, b) else g.edge(a, b), "true or false"),
    "any": (lambda g, a, b: any(g.edge(a, c) for c in g.variables), "graph.some"),
    "tilde": (lambda g, a, b: ~g.edge(a, b), "graph.no"),
    "equals": (lambda g, a, b: g.edge(a, b) == g.edge(b, a), "compares"),
    "in a list": (lambda g, a, b: True in [g.edge(a, b)], "compares"),
    "in a set": (lambda g, a, b: True in {g.edge(a, b)}, "stores"),
    "as text": (lambda g, a, b: f"{g.edge(a, b)}" == "True", "prints"),
    "sum": (lambda g, a, b: sum(g.edge(a, c) for c in g.variables) > 0, "TypeError"),
    "in": (lambda g, a, b: b in g.neighbours(a), "unknown range"),
    "len": (lambda g, a, b: len(g.neighbours(a)) == 1, "unknown range"),
    "loop": (lambda g, a, b: [c for c in g.neighbours(a) if c == b] != [], "unknown range"),
    "subset": (lambda g, a, b: {b} <= g.neighbours(a), "compares an unknown range"),
    "equal sets": (lambda g, a, b: g.neighbours(a) == {b}, "compares an unknown range"),
    "set method": (lambda g, a, b: not {b}.isdisjoint(g.neighbours(a)), "unknown range"),
    "a range as the answer": (lambda g, a, b: g.neighbours(a), "a range where a truth"),
    "a generator as the answer": (lambda g, a, b: (g.gap(a, c) for c in g.variables), "a generator where a truth"),
    "a sentence as the answer": (lambda g, a, b: "always", "a str where a truth"),
    "no brackets": (lambda g, a, b: a != b & g.edge(a, b), "brackets"),
    "oracle": (lambda g, a, b: not g.oracle.independent(a, b), "graph.dependent"),
    "suppose": (lambda g, a, b: g.suppose(b, a).arrow(b, a), "ByContradiction"),
    "triples": (lambda g, a, b: not g.triples(), "graph.collider"),
    "orient": (lambda g, a, b: g.orient(a, b) is None, "graph.orient is not among"),
    "default": (lambda g, a, b: getattr(g, "oracle", None) is not None, "graph.oracle"),
    "is": (lambda g, a, b: g.edge(a, b) is True, "`is`"),
    "is in a helper": (lambda g, a, b: is_true(g.edge(a, b)), "`is`"),
    "is behind a cache": (lambda g, a, b: cache(lambda: is_true(g.edge(a, b)))(), "`is`"),
    "isinstance": (lambda g, a, b: isinstance(g, rl.PartialGraph), "type"),
    "match": (matches, "type"),
    "class": (lambda g, a, b: g.edge(a, b).__class__ == bool, "on a real graph"),  # noqa: E721
    "try": (catches, "`try`"),
    "global": (counts_calls, "outside itself"),
    "memory": (remembering(), "outside itself"),
    "a counter": (lambda g, a, b: next(COUNTER) > 1, "earlier calls"),
    "kept answer": (caching(), "earlier call"),
    "side effect": (collects, "outside itself"),
    "order of names": (lambda g, a, b: a < b, "order"),
    "order of variables": (lambda g, a, b: g.variables[0] == a, "order"),
    "a name": (lambda g, a, b: a == "smoking", "names"),
    "a set of names": (lambda g, a, b: a in TREATMENTS, "names"),
    "a table of names": (lambda g, a, b: TIERS.get(a, 1) < TIERS.get(b, 1), "names"),
    "a prefix": (lambda g, a, b: a.startswith("t0_"), "names"),
    "a long name": (lambda g, a, b: len(a) > 1, "names"),
}


@pytest.mark.parametrize("name", ESCAPES)
def test_it_is_refused_with_its_line(name):
    rule, words = ESCAPES[name]
    with pytest.raises(rl.InputError, match=r"cannot prove \S+: test_escapes.py, line \d+, `") as refused:
        rl.prove(rule=rule, variables=3)
    assert words in str(refused.value).split("`: ")[-1]


def test_a_test_of_a_supposed_graph_is_audited_too():
    with pytest.raises(rl.InputError, match="order"):
        rl.prove(rule=rl.ByContradiction(lambda g: g.arrow(max(g.variables), min(g.variables))), variables=3)


def test_a_callable_object_is_audited_too():
    @dataclass
    class Into:
        target: str

        def __call__(self, graph, a, b):
            return b == self.target

    with pytest.raises(rl.InputError, match="names"):
        rl.prove(rule=Into("outcome"), variables=3)


def test_plain_python_on_names_and_sets_is_allowed():
    def r3(graph, a, b):
        others = [c for c in graph.variables if c not in (a, b)]
        return graph.some(
            graph.parents(b) & set(others),
            lambda c: graph.some(graph.parents(b) - {c}, lambda d: c < d and graph.noncollider(c, a, d)),
        )

    proof = rl.prove(rule=["R1", "R2", r3], property="complete", assume="faithful", variables=5)
    assert (proof.proved, proof.every_size) == (True, ("R1", "R2"))


@pytest.mark.parametrize(
    "rule",
    [
        lambda g, a, b: len(g.variables) > 4,
        lambda g, a, b: g.some(g.subsets(g.variables), lambda given: len(given) > 4),
        lambda g, a, b: g.some(g.neighbours(a), lambda c: g.some(g.neighbours(a) - {c}, lambda d: g.some(
            g.neighbours(a) - {c, d}, lambda e: b not in (c, d, e)))),
    ],
)  # fmt: skip
def test_a_rule_that_fails_only_on_a_larger_graph_is_not_sound_at_every_size(rule):
    proof = rl.prove(rule=rule, variables=4)
    assert (proof.proved, proof.every_size) == (True, ())
    assert len(rl.prove(rule=rule, variables=5).counterexample.variables) == 5
