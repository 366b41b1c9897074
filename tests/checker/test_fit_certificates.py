"""Certificates about data: true ones pass, and forged ones do not."""

import copy
import json
from functools import cache

import pytest

import rcpc_logic as rl
from fitted import random_table


@cache
def made(size):
    data = rl.from_data(random_table(size, size + 2, 2000, 5))
    best = rl.verify(data, "exact").fit.best
    arrows = [*best[2:], best[1][::-1]]
    pattern = {"variables": data.variables, "directed": arrows}
    report = rl.verify(data, pattern, as_cpdag=True, certificate=True, ancestors=True)
    return data, json.loads(json.dumps(report.certificate))


def first(certificate, verdict):
    return next(claim for claim in certificate["claims"] if claim["verdict"] == verdict and "margin" in claim)


def forged(size, change, *, with_data=True):
    data, certificate = made(size)
    change(certificate := copy.deepcopy(certificate))
    return rl.check(certificate, data if with_data else None)


@pytest.mark.parametrize("size", [7, 22])
def test_a_true_one_says_what_is_taken_on_trust(size):
    data, certificate = made(size)
    alone, against = rl.check(certificate), rl.check(certificate, data)
    assert (alone.problem, against.problem, against.status) == (None, None, "unsound")
    assert any("every cost and margin" in line for line in alone.trusted)
    assert not any("every cost and margin" in line for line in against.trusted)
    assert (alone.proved, against.proved) == (False, size <= 20)
    assert any("not exhaustive" in line for line in against.trusted) == (size > 20)


def certify_all(certificate):
    certificate["exhaustive"] = True
    for claim in certificate["claims"] + certificate["forced"]:
        claim["verdict"] = claim["verdict"].replace("supported", "certified").replace("uncertified", "unsupported")


def search_locally(certificate):
    certificate["exhaustive"] = False
    for claim in certificate["claims"] + certificate["forced"]:
        claim["verdict"] = {"certified": "supported", "contradicted": "unsupported"}.get(
            claim["verdict"], claim["verdict"]
        )


SEEN_ALONE = {
    "relabelled": (7, lambda c: first(c, "unsupported").update(verdict="certified")),
    "refuted though it stands": (7, lambda c: first(c, "certified").update(verdict="unsupported")),
    "one supported as certified": (22, lambda c: first(c, "supported").update(verdict="certified")),
    "all supported as certified": (22, certify_all),
    "contradicted by a local search": (22, lambda c: first(c, "unsupported").update(verdict="contradicted")),
    "status": (7, lambda c: c.update(status="sound")),
    "inconsistent": (7, lambda c: c.update(status="inconsistent")),
    "a claim dropped": (7, lambda c: c["claims"].remove(first(c, "unsupported"))),
    "a witness in which it holds": (7, lambda c: first(c, "certified").update(witness={})),
    "a cyclic witness": (7, lambda c: first(c, "certified")["witness"].update(V00=["V01"], V01=["V00"])),
    "a wider margin": (7, lambda c: c["costs"][0].update(margin=1e6)),
    "knowledge that it breaks": (7, lambda c: c["knowledge"].update(forbidden=c["costs"][0]["best"][:1])),
    "not a number": (7, lambda c: first(c, "certified").update(margin=float("nan"))),
    "one cost only": (7, lambda c: c.update(costs=c["costs"][:1])),
    "a local search on a small table": (7, search_locally),
    "knowledge that no search honours": (7, lambda c: c["knowledge"].update(holds=["V00 ~> V01"])),
    "no best DAG": (7, lambda c: c["costs"][0].pop("best")),
}


@pytest.mark.parametrize("name", SEEN_ALONE)
def test_forgeries_that_need_no_data(name):
    assert not forged(*SEEN_ALONE[name], with_data=False)


def dearer_witness(certificate):
    """A true witness at its true cost, but not the cheapest."""
    claim = first(certificate, "certified")
    claim.update(witness={name: [] for name in certificate["variables"]}, margin=-certificate["costs"][0]["cost"])


def no_witness(certificate):
    claim = first(certificate, "certified")
    del claim["witness"], claim["margin"]


NEED_DATA = {
    "a larger margin": (7, lambda c: (claim := first(c, "certified")).update(margin=claim["margin"] + 0.1)),
    "a larger margin, wide": (22, lambda c: (claim := first(c, "supported")).update(margin=claim["margin"] + 0.1)),
    "a dearer witness": (7, dearer_witness),
    "no witness": (7, no_witness),
    "the cost": (22, lambda c: c["costs"][2].update(cost=c["costs"][2]["cost"] - 1)),
    "more rows": (7, lambda c: c["costs"][0]["costing"].update(rows=4000)),
    "no slack": (7, lambda c: c["costs"][1]["costing"].update(slack=0)),
    "no curves": (7, lambda c: c["costs"].__setitem__(2, c["costs"][0])),
    "another price": (7, lambda c: c["costs"][0]["costing"].update(edge_price=30)),
    "merely unsupported": (7, lambda c: first(c, "contradicted").update(verdict="unsupported")),
}


@pytest.mark.parametrize("name", NEED_DATA)
def test_forgeries_that_the_data_expose(name):
    assert forged(*NEED_DATA[name], with_data=False)
    assert not forged(*NEED_DATA[name])


def test_other_inputs_are_refused():
    data, certificate = made(7)
    assert not rl.check(certificate, rl.from_data(random_table(7, 9, 2000, 6)))
    assert not rl.check(certificate, rl.Graph(data.variables, []))
    assert not rl.check(certificate, data, knowledge=rl.Knowledge(forbidden=["V00 -> V01"]))
