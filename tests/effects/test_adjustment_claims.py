"""The claim that a set is valid to adjust for, and its certificate, beside a brute force."""

import copy
import random
from itertools import permutations

import pytest

import rcpc_logic as rl
from twin_adjustment import sets_for, valid_sets
from worlds import WEAKER, random_world

CONFOUNDED = rl.Graph(list("IMXYZ"), ["I -> X", "Z -> X", "Z -> Y", "X -> M", "M -> Y"])


@pytest.mark.parametrize(("size", "hidden_causes", "worlds"), [(4, False, 15), (4, True, 10)])
def test_every_verdict_is_the_brute_forces_and_is_proved(size, hidden_causes, worlds):
    rng, seen = random.Random(size), set()
    for number in range(worlds):
        weaker = WEAKER[number % 4] if number % 5 == 4 and not hidden_causes else None
        world = random_world(rng, size, complete=bool(weaker), assume=weaker, hidden_causes=hidden_causes)
        if not (graphs := set(map(frozenset, world.twin.dags()))):
            continue
        pairs = rng.sample(list(permutations(world.variables, 2)), 4)
        claims = [rl.Claim("adjustment", pair, sets=(s,)) for pair in pairs for s in sets_for(world.variables, *pair)]
        report = rl.verify(world.oracle, "exact", claims=claims, certificate=True, **world.options)
        for claim in report.claims[-len(claims) :]:
            holding = {
                g for g in graphs if claim.sets[0] in valid_sets(world.variables, g, *claim.nodes, hidden_causes)
            }
            assert claim.verdict == ("certified" if holding == graphs else "unsupported" if holding else "contradicted")
            assert claim.witness is None or frozenset(claim.witness) in graphs - holding
            seen.add(claim.verdict)
        assert rl.check(report.certificate, world.oracle).problem is None
    assert seen == {"certified", "unsupported", "contradicted"}


@pytest.mark.parametrize("hidden_causes", [False, True])
def test_no_lemma_on_a_set_can_be_turned_round_or_emptied(hidden_causes):
    claims = ["X => Y | Z", "X => Y | {}", "X => Y | M, Z", "X => M | {}"]
    report = rl.verify(CONFOUNDED, "exact", claims=claims, certificate=True, hidden_causes=hidden_causes)
    assert [claim.verdict for claim in report.claims[-4:]] == ["certified", "contradicted", "contradicted", "certified"]
    proof = report.certificate
    lemmas = [at for at, lemma in enumerate(proof["lemmas"]) if lemma["kind"] == "adjustment" and lemma["clause"][1:]]
    assert lemmas
    for at in lemmas:
        atom, *edges = proof["lemmas"][at]["clause"]
        for clause in ([-atom, *edges], [atom]):
            forged = copy.deepcopy(proof)
            forged["lemmas"][at]["clause"] = clause
            assert rl.check(forged).problem.startswith(f"lemma {at}:")
    for change in ({"verdict": "certified"}, {"sets": [["Z"]]}, {"sets": []}):
        forged = copy.deepcopy(proof)
        forged["further"][1] |= change
        assert rl.check(forged).problem.startswith("further claim 1:")


def test_it_is_explained_like_any_other_claim():
    result = rl.explain(CONFOUNDED, "X => Y | Z")
    assert result.verdict == "certified"
    assert result.facts
    with pytest.raises(rl.InputError, match="holds the cause or the outcome"):
        rl.explain(CONFOUNDED, "X => Y | Y")
