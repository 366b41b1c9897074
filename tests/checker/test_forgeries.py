"""No edited certificate may be accepted unless what it says still follows, as the brute-force twins see it."""

import copy
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest

import rcpc_logic as rl
import twin
from rcpc_logic.logic.assumptions import frugal
from rcpc_logic.oracles import base
from samples import gaussian
from twin_mags import MagTwin
from worlds import WEAKER, random_dag, random_pattern, random_world

VERDICTS = ("certified", "unsupported", "contradicted")
OTHERS = (*WEAKER, "orientation-faithful")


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
    kinds = ["cut", "parents", "edge", "walk", "gap", "required", "given", "cycle", "order", "exit", "path"]
    kind = rng.choice([*kinds, "known", "unshielded", "fact", "markov", "semigraphoid"])
    nodes = rng.sample([c["facts"][fact]["x"], c["facts"][fact]["y"]], 2)
    extra = [literal(rng, c) for _ in range(rng.randrange(2))]
    c["lemmas"].append({"kind": kind, "clause": [atom, *extra], "fact": fact, "nodes": nodes})


def forge_steps(rng, c):
    c["proof"] += [[literal(rng, c) for _ in range(rng.randrange(3))] for _ in range(2)]
    claim_an_arrow(rng, c)


def change_atom(rng, c):
    atom = rng.choice(c["atoms"])
    if atom[0] == "edges":
        atom[3] += rng.choice([-1, 1])
    else:
        atom[1:3] = rng.choice([atom[2:0:-1], rng.sample(c["variables"], 2)])


def drop_knowledge(rng, c):
    c["knowledge"] = {"required": [], "forbidden": [], "tiers": []}


def change_assumption(rng, c):
    c["assume"] = rng.choice(["adjacency-faithful", "faithful", "markov", "orientation-faithful", *WEAKER])
    c["axioms"] = rng.choice(["none", "none", "semigraphoid"])


def change_lemma(rng, c):
    """Another literal, kind, rival or node in a lemma of a kind chosen at random, so that rare kinds come up."""
    kind = rng.choice(sorted({lemma["kind"] for lemma in c["lemmas"]}))
    lemma = rng.choice([lemma for lemma in c["lemmas"] if lemma["kind"] == kind])
    key = rng.choice([key for key in lemma if key != "fact"])
    if key in ("clause", "nodes"):
        lemma[key][rng.randrange(len(lemma[key]))] = literal(rng, c) if key == "clause" else rng.choice(c["variables"])
    else:
        lemma[key] = rng.choice(c["lemmas"])["kind"] if key == "kind" else rng.randrange(len(c["rivals"]))


def edit_graph(rng, c):
    """One arrow more or less, in a witness, a rival or the graph that gives the facts."""
    graph = rng.choice(c["dags"] + c["rivals"] + ([c["graph"]] if "graph" in c else []))
    arrow = rng.sample(c["variables"], 2)
    graph.remove(arrow) if arrow in graph else graph.append(arrow)


def claim_an_ancestor(rng, c):
    c["ancestors"].append({"kind": "ancestor", "nodes": rng.sample(c["variables"], 2)})


def change_premise(rng, c):
    key = rng.choice([key for key in ("table", "orders_within", "hidden_causes") if key in c])
    if key == "table":
        at = rng.randrange(len(c[key]))
        c[key] = c[key][:at] + rng.choice("01?") + c[key][at + 1 :]
    elif key == "orders_within":
        c[key] -= 1
    else:
        c[key] = c["pattern"]["hidden_causes"] = not c[key]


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
    *(drop_fact, flip_fact, change_given, shorten_lemma, change_lemma, reverse_claim, change_verdict, swap_witness),
    *(edit_graph, forge_unit, forge_by_rat, forge_lemma, forge_steps, claim_an_ancestor, change_atom, change_premise),
    *(drop_knowledge, change_assumption, call_inconsistent, break_shape),
]


def twin_of(c, facts):
    claims = {key: [rl.Claim.parse(text).key[:2] for text in c["knowledge"].get(key, ())] for key in ("holds", "fails")}
    kind = MagTwin if c["hidden_causes"] else twin.Twin
    return kind(c["variables"], facts, c["assume"], axioms=c["axioms"], **c["knowledge"] | claims)


def own_facts(c):
    if "table" not in c or c["assume"] not in WEAKER:
        return twin.facts_from(c["facts"])
    letters = zip(twin.statements(c["variables"]), c["table"], strict=True)
    return {statement: letter == "0" for statement, letter in letters if letter != "?"}


def follows(c, graphs):
    """Whether, if these are the consistent graphs, the certificate says only what is so."""
    if c["status"] == "inconsistent" or not graphs:
        return c["status"] == "inconsistent" and not graphs
    said = [(claim, claim["verdict"]) for claim in c["claims"] if claim["verdict"] != "assumed"]
    said += [(claim, "certified") for claim in c["missed"] + c["ancestors"]]
    pattern = rl.Pattern.from_dict(c["pattern"])
    drawn = twin.skeleton([*pattern.to_networkx().edges, *pattern.possible])
    claims = [(claim.kind, claim.nodes) for claim in pattern.claims()]
    claims += [("gap", pair) for pair in combinations(c["variables"], 2) if set(pair) not in drawn]
    return (
        all(verdict in ("undecided", twin.verdict(claim["kind"], claim["nodes"], graphs)) for claim, verdict in said)
        and all(frozenset(map(tuple, graph)) in graphs for graph in c["dags"])
        and (c["status"] != "sound" or all(twin.verdict(*claim, graphs) == "certified" for claim in claims))
    )


def forgeries(rng, original):
    for change in CHANGES:
        changed = copy.deepcopy(original)
        try:
            change(rng, changed)
        except (IndexError, ValueError):  # there was nothing of that kind to change
            continue
        if changed != original:
            yield change, changed


def certificate_of(rng, oracle, **options):
    pattern = rng.choice(["exact", random_pattern(rng, oracle.variables)])
    if oracle.data and pattern != "exact":  # triples whose ends may be adjacent are for exact facts
        pattern = replace(pattern, colliders=(), noncolliders=()).as_cpdag()
    return rl.verify(oracle, pattern, certificate=True, ancestors=True, **options).certificate


@pytest.mark.parametrize(
    ("options", "rounds"),
    [({}, 120), ({"hidden_causes": True}, 30), *(({"assume": assume}, 20) for assume in OTHERS)],
    ids=["plain", "hidden", *OTHERS],
)
def test_on_listed_facts(options, rounds, monkeypatch):
    rng, refused = random.Random(0), Counter()
    for round_ in range(rounds):
        monkeypatch.setattr(frugal, "_BY_LEMMAS_ALONE", 6 * (round_ % 2))
        world = random_world(rng, rng.choice([3, 4, 4]), **options)
        for change, c in forgeries(rng, certificate_of(rng, world.oracle, **world.options)):
            result = rl.check(c)
            refused[change] += not result.valid
            assert follows(c, twin_of(c, own_facts(c)).dags()) if result.valid else ": " in result.problem, (change, c)
    assert sum(map(bool, refused.values())) >= len(CHANGES) - (3 if options else 0)


@pytest.mark.parametrize("kind", ["linear", "hidden linear", "hidden graph"])
def test_on_large_distributions(kind, monkeypatch):
    """Small ones take the large ones' path, and their facts are the oracle's."""
    monkeypatch.setattr(base, "ALWAYS_TABULATED", 1)
    rng, refused = random.Random(1), 0
    hidden = ["L"] if "hidden" in kind else []
    for _ in range(20):
        names = [*"ABCD", *hidden]
        weights = {arrow: rng.choice([-2, -1, 1, 2]) for arrow in sorted(random_dag(rng, names, 0.5))}
        oracle = (
            rl.Graph(names, list(weights), hidden=hidden)
            if "graph" in kind
            else rl.Linear(names, weights, hidden=hidden)
        )
        facts = twin.facts_of(oracle)
        for change, c in forgeries(rng, certificate_of(rng, oracle)):
            valid = rl.check(c, oracle).valid
            refused += not valid
            assert not valid or follows(c, twin_of(c, facts).dags()), (change, c)
    assert refused > 200


def test_on_data():
    rng, refused = random.Random(2), 0
    for seed in range(20):
        oracle = rl.from_data(gaussian(seed, 300, sorted(random_dag(rng, list("ABCD"), 0.55)), "ABCD"))
        original = certificate_of(rng, oracle, assume="adjacency-faithful")
        for change, c in forgeries(rng, original):
            if not rl.check(c, oracle).valid:
                refused += 1
                continue
            edges = twin.skeleton(original["skeleton"])
            dags = [dag for dag in twin_of(c, own_facts(c)).dags() if twin.skeleton(dag) == edges]
            assert follows(c, dags), (change, c)
            assert all(claim["verdict"] != "certified" for claim in c["claims"] if claim["kind"] in ("edge", "gap"))
    assert refused > 200
