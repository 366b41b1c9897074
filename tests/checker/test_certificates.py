"""The checker, against edited certificates and beside an outside proof checker."""

import copy
import json
import random
import subprocess
import sys
from collections import Counter
from itertools import combinations

import pytest

import rcpc_logic as rl
import twin
from places import ROOT, case, path_of
from worlds import random_pattern, random_world

VERDICTS = ("certified", "unsupported", "contradicted")


def literal(rng, certificate):
    return rng.choice([-1, 1]) * rng.randint(1, len(certificate["atoms"]))


def drop_fact(rng, c):
    gone = rng.randrange(len(c["facts"]))
    del c["facts"][gone]
    c["lemmas"] = [lemma for lemma in c["lemmas"] if lemma.get("fact") != gone or rng.random() < 0.5]
    for lemma in c["lemmas"]:
        if lemma.get("fact", -1) > gone:
            lemma["fact"] -= 1


def flip_fact(rng, c):
    rng.choice(c["facts"])["independent"] ^= True


def change_given(rng, c):
    fact = rng.choice(c["facts"])
    fact["given"] = sorted({*fact["given"]} ^ {rng.choice(c["variables"])})


def shorten_lemma(rng, c):
    kind = rng.choice(sorted({lemma["kind"] for lemma in c["lemmas"]}))
    clause = rng.choice([lemma for lemma in c["lemmas"] if lemma["kind"] == kind])["clause"]
    del clause[rng.randrange(len(clause))]


def reverse_claim(rng, c):
    claim = rng.choice(c["missed"] + c["claims"])
    if claim["kind"] == "arrow" and claim["nodes"] in c["pattern"]["directed"]:
        c["pattern"]["directed"][c["pattern"]["directed"].index(claim["nodes"])] = claim["nodes"][::-1]
    claim["nodes"] = claim["nodes"][::-1]


def change_verdict(rng, c):
    claim = rng.choice(c["claims"])
    claim.update(
        verdict=rng.choice(VERDICTS), witness=rng.randrange(len(c["dags"])), example=rng.randrange(len(c["dags"]))
    )
    c["status"] = "sound" if all(claim["verdict"] == "certified" for claim in c["claims"]) else "unsound"


def swap_witness(rng, c):
    c["dags"][rng.randrange(len(c["dags"]))] = sorted(map(list, rng.choice(twin.all_dags(tuple(c["variables"])))))


def claim_an_arrow(rng, c):
    """Returns the atom of an arrow of the consistent DAG, now said to be forced."""
    c["missed"].append({"kind": "arrow", "nodes": (arrow := rng.choice(c["dags"][0]))})
    return c["atoms"].index(["arrow", *arrow]) + 1


def forge_unit(rng, c):
    c["proof"].append([claim_an_arrow(rng, c)])


def forge_by_rat(rng, c):
    """With the order lemmas alone, "not y -> x", "x before y" and "x -> y" are each RAT, and none follows."""
    c.update(
        status="undecided", missed=[], proof=[], lemmas=[lemma for lemma in c["lemmas"] if lemma["kind"] == "order"]
    )
    c["claims"] = [{**claim, "verdict": "undecided"} for claim in c["claims"]]
    atom = claim_an_arrow(rng, c)
    _, x, y = c["atoms"][atom - 1]
    order = (c["atoms"].index(["before", *sorted((x, y))]) + 1) * (1 if x < y else -1)
    c["proof"] = [[-number] for number, meaning in enumerate(c["atoms"], 1) if meaning == ["arrow", y, x]] + [
        [order],
        [atom],
    ]


def forge_lemma(rng, c):
    atom, fact = claim_an_arrow(rng, c), rng.randrange(len(c["facts"]))
    kind = rng.choice(["cut", "parents", "edge", "walk", "gap", "required", "given", "cycle", "order"])
    nodes = rng.sample([c["facts"][fact]["x"], c["facts"][fact]["y"]], 2)
    extra = [literal(rng, c) for _ in range(rng.randrange(2))]
    c["lemmas"].append({"kind": kind, "clause": [atom, *extra], "fact": fact, "nodes": nodes})


def forge_steps(rng, c):
    c["proof"] += [[literal(rng, c) for _ in range(rng.randrange(3))] for _ in range(2)]
    claim_an_arrow(rng, c)


def change_atom(rng, c):
    atom = rng.choice(c["atoms"])
    atom[1:] = rng.choice([atom[:0:-1], rng.sample(c["variables"], 2)])


def drop_knowledge(rng, c):
    c["knowledge"] = {"required": [], "forbidden": [], "tiers": []}
    c["assumptions"] = c["assumptions"][:3]


def weaken_assumption(rng, c):
    c["assume"] = "adjacency-faithful"
    c["assumptions"][2] = rl.verify(rl.Graph(["A"])).assumptions[2]


def call_inconsistent(rng, c):
    c.update(status="inconsistent", claims=[], missed=[], dags=[])


def break_shape(rng, c):
    holder = c
    while (
        isinstance(
            child := holder[key := rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))],
            dict | list,
        )
        and child
        and rng.random() < 0.75
    ):
        holder = child
    holder[key] = rng.choice([None, True, -1, 0, 10**30, 1.5, "", "AB", "rest", [], [[]], {}, {"a": 1}])


CHANGES = [
    *(drop_fact, flip_fact, change_given, shorten_lemma, reverse_claim, change_verdict, swap_witness, forge_unit),
    *(
        forge_by_rat,
        forge_lemma,
        forge_steps,
        change_atom,
        drop_knowledge,
        weaken_assumption,
        call_inconsistent,
        break_shape,
    ),
]


def follows(c):
    """Whether, by brute force, the certificate's own facts and knowledge give what it says."""
    judge = twin.Twin(c["variables"], twin.facts_from(c["facts"]), c["assume"], **c["knowledge"])
    dags = judge.dags()
    if c["status"] == "inconsistent" or not dags:
        return c["status"] == "inconsistent" and not dags
    said = [(claim, claim.get("verdict", "certified")) for claim in c["claims"] + c["missed"]]
    drawn = {frozenset(pair) for key in ("directed", "undirected", "possible") for pair in c["pattern"][key]}
    claims = [(claim.kind, claim.nodes) for claim in rl.Pattern.from_dict(c["pattern"]).claims()]
    claims += [("gap", pair) for pair in combinations(c["variables"], 2) if set(pair) not in drawn]
    return (
        all(verdict in ("undecided", twin.verdict(claim["kind"], claim["nodes"], dags)) for claim, verdict in said)
        and all(judge.accepts(dag) for dag in c["dags"])
        and (c["status"] != "sound" or all(twin.verdict(*claim, dags) == "certified" for claim in claims))
    )


def test_no_changed_certificate_is_accepted_unless_it_still_follows():
    rng, tried, refused = random.Random(0), Counter(), Counter()
    while tried.total() < 6000:
        world = random_world(rng, rng.choice([3, 4, 4]))
        pattern = rng.choice(["exact", random_pattern(rng, world.variables)])
        original = rl.verify(world.oracle, pattern, certificate=True, **world.options).certificate
        for change in CHANGES:
            changed = copy.deepcopy(original)
            try:
                change(rng, changed)
            except (IndexError, ValueError):  # there was nothing of that kind to change
                continue
            if changed != original:
                tried[change] += 1
                result = rl.check(changed)
                refused[change] += not result.valid
                assert follows(changed) if result.valid else ": " in result.problem, (change.__name__, changed)
    assert all(refused[change] for change in CHANGES)


@pytest.fixture
def proof(rcpc, tmp_path):
    rcpc("verify", path_of("twin-colliders"), "--certificate", "proof.json")
    return tmp_path / "proof.json"


def test_truncated_and_foreign_files_are_invalid(rcpc, proof):
    whole = proof.read_text()
    for text in [
        whole[: len(whole) // 2],
        "[]",
        '{"format": "other"}',
        whole.replace('"version":2', '"version":3'),
        "[" * 10**5,
    ]:
        proof.write_text(text)
        run = rcpc("check", proof)
        assert (run.code, run.out[:8], run.err) == (1, "INVALID:", "")


def test_the_first_bad_step_is_named(proof):
    certificate = json.loads(proof.read_text())
    for number in (9, 5):
        certificate["lemmas"][number]["clause"].pop()
    assert rl.check(certificate).problem.startswith("lemma 5: ")


def test_against_finds_facts_and_dags_that_are_not_the_inputs(rcpc, proof):
    assert "see --against" in " ".join(rcpc("check", proof, "--json").json["trusted"])
    assert "does not give it" in rcpc("check", proof, "--against", path_of("non-markov-disambiguation")).out
    assert "variables" in rcpc("check", proof, "--against", path_of("noisy-xor")).out
    chain = rl.Graph(list("ABC"), ["A -> B", "B -> C"])
    fewer_facts = rl.verify(rl.Facts(list("ABC"), ["A _||_ C | B"], unlisted="unknown"), chain.dag, certificate=True)
    assert rl.check(fewer_facts.certificate)
    assert rl.check(fewer_facts.certificate, chain).problem.startswith("DAG")
    assert rl.check(proof, knowledge={"required": ["A -> C"]}).problem.startswith("knowledge")


def test_against_checks_gaps_given_in_bulk():
    oracle = case("alarm-cancelled")
    certificate = rl.verify(oracle, certificate=True).certificate
    arrows = [*oracle.dag.edges]
    weights = {(a, b): oracle.weights[oracle.names.index[b]][oracle.names.index[a]] for a, b in arrows}
    other = rl.Linear(oracle.variables, weights | {("HISTORY", "PAP"): 1})
    assert rl.check(certificate, other).problem.startswith("gaps")


def test_a_version_1_certificate_still_checks():
    assert rl.check(ROOT / "tests" / "stored" / "certificate-1.json", case("meek-3-trap")).status == "unsound"


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("twin-colliders", "A -> C"),
        ("twin-colliders", "C - A - D"),
        ("alarm-cancelled", "HR -> CO"),
        ("noisy-xor", None),
    ],
)
def test_an_outside_checker_accepts_the_exported_proof(rcpc, tmp_path, name, claim):
    drup = pytest.importorskip("drup", reason="drup has a wheel only for CPython 3.11 on Linux")
    rcpc("verify", path_of(name), "--certificate", "proof.json")
    assert rcpc("export", "proof.json", *filter(None, [claim]), "--out", "claim").code == 0
    formula, steps = (
        [
            list(map(int, line.split()[:-1]))
            for line in (tmp_path / file).read_text().splitlines()
            if line[0] not in "cp"
        ]
        for file in ("claim.cnf", "claim.drup")
    )
    assert drup.check_proof(formula, steps).outcome == drup.Outcome.VALID
    if claim:  # without the denial of the claim, the lemmas have a model
        assert drup.check_proof(formula[:-1], steps).outcome == drup.Outcome.INVALID


def test_the_checker_loads_no_solver_and_no_algorithm(proof):
    program = (
        "import sys; from rcpc_logic.cli.main import main; code = main(sys.argv[1:]);"
        "print(code, [m for m in sys.modules "
        "if m.startswith(('pysat', 'pysolvers', 'rcpc_logic.logic', 'rcpc_logic.algo'))])"
    )
    command = [sys.executable, "-c", program, "check", proof, "--against", path_of("twin-colliders")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.endswith("0 []\n")
