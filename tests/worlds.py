"""Hypothesis strategies for small problems, each with its brute-force twin."""

from dataclasses import dataclass
from itertools import combinations, permutations, product

import networkx as nx
from hypothesis import strategies as st

import rcpc_logic as rl
import twin
from twin_mags import MagTwin

WEAKER = ("frugal", "p-minimal", "minimal", "triangle-faithful")


@dataclass
class World:
    variables: tuple
    facts: dict
    assume: str
    knowledge: dict
    hidden_causes: bool = False

    @property
    def oracle(self):
        listed = [[statement for statement, holds in self.facts.items() if holds == wanted] for wanted in (True, False)]
        return rl.Facts(self.variables, *listed, unlisted="unknown")

    @property
    def options(self):
        claims = {key: [rl.Claim(*claim) for claim in self.knowledge.get(key, ())] for key in ("holds", "fails")}
        knowledge = rl.Knowledge(**self.knowledge | claims)
        return {"assume": self.assume, "knowledge": knowledge, "hidden_causes": self.hidden_causes}

    @property
    def twin(self):
        return self.twin_of(self.facts, **self.knowledge)

    def twin_of(self, facts, **knowledge):
        axioms = twin.default_axioms(self.variables, self.facts, self.assume)
        kind = MagTwin if self.hidden_causes else twin.Twin
        return kind(self.variables, facts, self.assume, axioms=axioms, **knowledge)


def random_dag(rng, variables, density):
    return frozenset(pair for pair in combinations(rng.sample(variables, len(variables)), 2) if rng.random() < density)


def random_world(rng, size, complete=False, with_knowledge=True, assume=None, hidden_causes=False):
    """A DAG's facts, with some made independent, flipped or forgotten, so that every status comes up."""
    variables = tuple("ABCDE"[:size])
    dag = random_dag(rng, variables, rng.choice([0.3, 0.5, 0.7]))
    separated = twin.separations(variables, dag)
    if hidden_causes and size > 2:
        whole = twin.digraph(variables, [*dag, *((cause, end) for cause in "LM" for end in rng.sample(variables, 2))])
        separated = {s for s in twin.statements(variables) if nx.is_d_separator(whole, s[0], s[1], set(s[2]))}
    gaps = {statement[:2] for statement in separated}
    extra, flipped = rng.choice([0, 0.15, 0.4]), rng.choice([0, 0, 0, 0.05])
    kept = 1 if complete else rng.choice([1, 1, 0.8, 0.4, 0.1])
    facts = {}
    for statement in twin.statements(variables):
        apart = statement[:2] in gaps or assume in (*WEAKER, "markov", "orientation-faithful")
        if rng.random() < kept:
            facts[statement] = (statement in separated or (apart and rng.random() < extra)) != (rng.random() < flipped)
    knowledge = {}
    if with_knowledge and size > 1 and rng.random() < 0.4:
        arrows = list(permutations(variables, 2))
        knowledge = {
            "required": rng.sample(sorted(dag) if dag and rng.random() < 0.8 else arrows, rng.randint(0, 1)),
            "forbidden": rng.sample(arrows, rng.randint(0, 2)),
            "tiers": [[name] for name in rng.sample(variables, rng.choice([0, 0, 2]))],
        }
    if with_knowledge and size > 1 and (with_knowledge == "claims" or rng.random() < 0.25):
        knowledge |= random_claims(rng, variables, dag, hidden_causes, assume)
    assume = assume or ("faithful" if not complete and rng.random() < 0.3 else "adjacency-faithful")
    return World(variables, facts, assume, knowledge, hidden_causes)


def random_claims(rng, variables, dag, hidden_causes, assume):
    """Mostly true of the DAG."""
    kinds = ["arrow", "edge", "gap", "ancestor", "ancestor", *["arrowhead", "tail", "bidirected"] * hidden_causes]
    triples = ["collider", "noncollider", "conditional collider", "conditional noncollider"] * (len(variables) > 2)
    claims = {"holds": [], "fails": [], "exogenous": rng.sample(variables, rng.choice([0, 0, 0, 1]))}
    for kind in rng.choices(kinds + triples, k=rng.randint(1, 3)):
        nodes = tuple(rng.sample(variables, 3 if kind in triples else 2))
        key = "holds" if twin.holds(kind, nodes, dag) != (rng.random() < 0.3) else "fails"
        if not (key == "fails" and kind in triples and assume in ("minimal", "triangle-faithful")):
            claims[key].append((kind, nodes))
    return claims


def random_pattern(rng, variables):
    pattern = {"variables": variables, "directed": [], "undirected": [], "possible": []}
    for x, y in combinations(variables, 2):
        key = rng.choice(["directed", "directed", "undirected", "possible", None, None])
        if key:
            pattern[key].append(rng.sample([x, y], 2))
    edges = twin.skeleton(pattern["directed"] + pattern["undirected"])
    for (a, c), b in product(pattern["possible"], variables):
        if twin.skeleton([(a, b), (b, c)]) <= edges and (key := rng.choice(["colliders", "noncolliders", None])):
            pattern.setdefault(key, []).append((a, b, c))
    return rl.Pattern.from_dict(pattern).as_cpdag()


@st.composite
def worlds(draw, max_variables=5, **options):
    size = draw(st.sampled_from([1, 2, 3, 3, 4, 4, 4, 4, 5, 5]).filter(lambda size: size <= max_variables))
    return random_world(draw(st.randoms(use_true_random=True)), size, **options)


class Own:
    def __init__(self, inner, **promises):
        self.variables, self.independent = inner.variables, inner.independent
        vars(self).update(promises)
