"""Partial facts beside a brute force over every semigraphoid and every gaussoid on four variables."""

import random
from functools import cache

import numpy as np
import pytest

import rcpc_logic as rl
import twin
import twin_mags
from worlds import random_pattern

NAMES = tuple("ABCD")
BIT = {statement: 1 << place for place, statement in enumerate(twin.statements(NAMES))}
HIDES_AN_ARROW = rl.Facts(NAMES, ["A _||_ B | D", "B _||_ D | C"], ["B _||_ D | A, C"], unlisted="unknown")
IMPOSSIBLE = rl.Facts(NAMES, ["C _||_ D | A", "B _||_ C | A, D"], ["C _||_ D | A, B"], unlisted="unknown")


def mask(statements):
    return sum(map(BIT.__getitem__, set(statements)))


@cache
def tables(axioms):
    """Each is a mask of its independences. They grow a statement at a time, and those that break a rule are dropped."""
    rules = []
    for ij, ik_j, ik, ij_k, jk in twin.squares(NAMES):
        rules += [([ij, ik_j], [ik]), ([ij, ik_j], [ij_k])]
        rules += [([ij, ik], [ij_k]), ([ij_k, ik_j], [ij]), ([ij, ij_k], [ik, jk])] * (axioms == "gaussoid")
    found = np.zeros(1, np.int64)
    for bit in BIT.values():
        found = np.concatenate([found, found | bit])
        for premises, conclusions in ((mask(a), mask(b)) for a, b in rules if bit <= mask(a + b) < 2 * bit):
            found = found[(found & premises != premises) | (found & conclusions != 0)]
    return found


def brute_force(independent, dependent, axioms, assume, hidden_causes):
    fitting = tables(axioms)
    fitting = fitting[(fitting & mask(independent) == mask(independent)) & (fitting & mask(dependent) == 0)]
    pairs = tuple(dict.fromkeys(statement[:2] for statement in BIT))
    for graph in twin_mags.mags_on(NAMES, pairs) if hidden_causes else twin.all_dags(NAMES):
        separated = mask((twin_mags if hidden_causes else twin).separations(NAMES, graph))
        if (fitting & (separated | barred(graph, assume)) == separated).any():
            yield graph


@cache
def barred(graph, assume):
    """The independences that the assumption does not allow with this graph."""
    gaps = [s for s in BIT if frozenset(s[:2]) in twin.skeleton(graph)] * ("adjacency-faithful" in assume)
    triples = [
        s for s in BIT if "orientation-faithful" in assume and not twin.is_orientation_faithful(NAMES, graph, [s])
    ]
    return mask(gaps + triples)


def test_the_brute_force_has_the_published_numbers_of_tables():
    assert (len(tables("semigraphoid")), len(tables("gaussoid"))) == (26_424, 679)


@pytest.mark.parametrize("axioms", ["semigraphoid", "gaussoid"])
@pytest.mark.parametrize(
    ("assume", "hidden_causes", "cases"),
    [
        (("adjacency-faithful",), False, 20),
        (("adjacency-faithful",), True, 4),
        (("markov",), False, 8),
        (("orientation-faithful",), False, 8),
    ],
)
def test_the_consistent_graphs_are_those_of_some_table(axioms, assume, hidden_causes, cases, seed=0):
    rng, options = random.Random(seed), {"assume": assume, "hidden_causes": hidden_causes}
    changed = 0
    for _ in range(cases):
        split = rng.randint(1, 3)
        chosen = rng.sample(sorted(BIT), split)
        # An axiom matters mostly to dependences of the pairs that are also listed as independent.
        rest = [s for s in BIT if s not in chosen]
        chosen += [s for s in rest if rng.random() < (0.4 if any(s[:2] == t[:2] for t in chosen[:split]) else 0.05)]
        facts = rl.Facts(NAMES, chosen[:split], chosen[split:], unlisted="unknown")
        expected = list(brute_force(chosen[:split], chosen[split:], axioms, assume, hidden_causes))
        assert rl.count_dags(facts, axioms=axioms, **options) == len(expected)
        if rl.count_dags(facts, axioms="none", **options) != len(expected):
            changed += 1
            assert sorted(map(sorted, expected)) == sorted(map(sorted, rl.dag_arrows(facts, axioms=axioms, **options)))
            report = rl.verify(facts, random_pattern(rng, NAMES), axioms=axioms, certificate=True, **options)
            assert rl.check(report.certificate, facts).problem is None
    assert changed


def test_an_arrow_that_only_the_axiom_forces():
    assert rl.explain(HIDES_AN_ARROW, "A -> C", axioms="none").verdict == "unsupported"
    result = rl.explain(HIDES_AN_ARROW, "A -> C")
    assert (result.verdict, len(result.facts)) == ("certified", 3)
    assert result.axioms and all(text.startswith("by the semigraphoid axiom") for text in result.to_dict()["axioms"])


def test_facts_that_no_distribution_has():
    assert rl.verify(IMPOSSIBLE, "exact", axioms="none").status == "sound"
    (conflict,) = rl.verify(IMPOSSIBLE, "exact").conflicts
    assert conflict.axioms == (
        'by the semigraphoid axiom, "B _||_ C | A, D" and "C _||_ D | A" give "C _||_ D | A, B"',
    )


def test_a_complete_table_is_judged_as_typed_and_its_broken_axiom_is_named():
    report = rl.verify(rl.Facts(["A", "B", "C"], ["A _||_ B", "A _||_ C | B"], unlisted="dependent"), "exact")
    assert any(note.startswith("no distribution has these facts") and "semigraphoid" in note for note in report.notes)
    parity = rl.Facts(["A", "B", "C"], ["A _||_ B", "A _||_ C"], unlisted="dependent")
    assert not any("has these facts" in note for note in rl.verify(parity, "exact").notes)
    assert any("composition" in note for note in rl.verify(parity, "exact", axioms="gaussoid").notes)


def test_past_the_limit_the_first_line_says_what_was_checked(rcpc, tmp_path):
    names = [f"V{number}" for number in range(13)]
    facts = rl.Facts(names, ["V0 _||_ V1"], ["V0 _||_ V1 | V2"], unlisted="unknown")
    listed = 'independent = ["V0 _||_ V1"]\ndependent = ["V0 _||_ V1 | V2"]\nunlisted = "unknown"'
    (path := tmp_path / "wide.toml").write_text(f"variables = {names}\n[facts]\n{listed}")
    assert "checked against the listed facts only" in " ".join(
        rcpc("verify", path, "--algorithm", "exact").out.split()[:40]
    )
    with pytest.raises(rl.LimitError, match="at most 12"):
        rl.exact(facts, axioms="semigraphoid")


def test_axioms_are_refused_where_they_cannot_be_applied():
    with pytest.raises(rl.InputError, match="cannot be applied under 'frugal'"):
        rl.exact(HIDES_AN_ARROW, assume="frugal", axioms="semigraphoid")


def test_a_certificate_needs_its_axioms_and_its_witnesses_must_obey_them():
    arrow = {"variables": NAMES, "directed": [["A", "C"]]}
    proof = rl.verify(HIDES_AN_ARROW, arrow, certificate=True).certificate
    assert "unknown kind of lemma" in rl.check(proof | {"axioms": "none"}).problem
    for number, lemma in enumerate(proof["lemmas"]):
        for literal in lemma["clause"] if lemma["kind"] in ("semigraphoid", "markov", "fact") else ():
            flipped = lemma | {"clause": [-n if n == literal else n for n in lemma["clause"]]}
            forged = proof | {"lemmas": [*proof["lemmas"][:number], flipped]}
            assert rl.check(forged).problem.startswith(f"lemma {number}:")
    old = rl.verify(HIDES_AN_ARROW, arrow, certificate=True, axioms="none").certificate
    assert rl.check(old, HIDES_AN_ARROW).valid
    assert "the axioms derive" in rl.check(old | {"axioms": "semigraphoid"}, HIDES_AN_ARROW).problem
