"""The encoding against brute forces that share no code with it."""

import random
from functools import cache
from itertools import combinations, permutations, product
from operator import itemgetter

import networkx as nx
import pytest

import rcpc_logic as rl
import twin
from rcpc_logic.algorithms import rules
from rcpc_logic.algorithms.vocabulary import Vocabulary
from rcpc_logic.proving.obligations import Obligations
from rcpc_logic.proving.prover import Prover
from rcpc_logic.proving.unknown import UnknownGraph
from rcpc_logic.proving.world import World
from rcpc_logic.testing import census_oracles


def subsets(items):
    return [frozenset(chosen) for size in range(len(items) + 1) for chosen in combinations(items, size)]


def test_d_connection_is_that_of_networkx_on_every_dag_of_5_variables():
    """Every DAG has an order, so up to names these are all."""
    world = World(5, True, "semigraphoid")
    for present in subsets(list(world.edges)):
        assert world.solve([atom if pair in present else -atom for pair, atom in world.edges.items()])
        separated = twin.separations(tuple("ABCDE"), frozenset(map(world.names.at, present)))
        found = {
            (*world.names.at((x, y)), world.names.of(given))
            for (x, y, given), literal in world.connections.items()
            if not world.holds(literal)
        }
        assert found == separated


class State:
    """A pattern in which a rule may be tried: CPC's triples, their arrows, and some known ones."""

    def __init__(self, oracle, independences, edges, triples, arrows):
        self.variables, self.independences = oracle.variables, independences
        self.edges, self.triples, self.arrows = edges, triples, arrows
        self.undirected = [pair for pair in edges if pair not in arrows and pair[::-1] not in arrows]
        self.possible, self.holding = set(), cache(self.holding)

    def holding(self, word):
        """The tuples of names of which the word is true."""
        if word in ("independent", "dependent"):
            wanted = word == "independent"
            statements = (s for s in twin.statements(self.variables) if (s in self.independences) == wanted)
            return {(*ends, *given) for x, y, given in statements for ends in ((x, y), (y, x))}
        if word == "leads":
            graph = twin.digraph(self.variables, self.arrows)
            return {(a, b) for a in graph for b in nx.descendants(graph, a)}
        others = {"arrow": self.arrows, "edge": self.edges, "gap": set(permutations(self.variables, 2)) - self.edges}
        return others.get(word, {triple for triple, kind in self.triples.items() if word in (kind, "unshielded")})

    def fires(self, conditions, a, b):
        picks = [(a, b, c, d) for c in self.variables for d in self.variables]
        for word, letters in conditions:
            holding, names = self.holding(word.removeprefix("no ")), itemgetter(*map("abcd".index, letters))
            picks = [picked for picked in picks if (names(picked) in holding) != word.startswith("no ")]
            if not picks:
                return False
        return True


@cache
def states():
    """Those of every semigraphoid of up to 4 variables with any true knowledge, by variables and then by edges."""
    found = []
    for oracle in (oracle for size in (2, 3, 4) for oracle in census_oracles(size, "semigraphoid", labelled=False)):
        facts = twin.Twin.of(oracle)
        dags = facts.dags()
        edges = dags[0] | {(b, a) for a, b in dags[0]}
        triples = {}
        for a, b, c in permutations(oracle.variables, 3):
            if {(a, b), (b, c)} <= edges and (a, c) not in edges:
                sets = [given for x, y, given in facts.independent if {x, y} == {a, c}]
                near = [given for given in sets if any(all((end, v) in edges for v in given) for end in (a, c))]
                kinds = {"noncollider" if b in given else "collider" for given in near}
                triples[a, b, c] = kinds.pop() if len(kinds) == 1 else "ambiguous"
        drawn = {(a, b) for (a, b, _), kind in triples.items() if kind == "collider"}
        by_arrows = {}
        for dag in dags:
            for known in subsets(dag - drawn):
                if known not in by_arrows:
                    by_arrows[known] = State(oracle, facts.independent, edges, triples, known | drawn)
                by_arrows[known].possible |= dag
        found += by_arrows.values()
    return sorted(found, key=lambda state: (len(state.variables), len(state.edges)))


BUILT_IN = {
    "R1": [("arrow", "ca"), ("noncollider", "cab")],
    "R2": [("arrow", "ac"), ("arrow", "cb")],
    "R3": [("arrow", "cb"), ("arrow", "db"), ("noncollider", "cad")],
    "R4": [("arrow", "cd"), ("arrow", "db"), ("edge", "ad"), ("noncollider", "cab")],
    "R6": [("leads", "cb"), ("noncollider", "cab")],
    "collider": [("unshielded", "abc"), ("independent", "ac"), ("dependent", "acb")],
}
OTHER_WORDS = {
    "arrow": ["edge", "leads", "no arrow"],
    "noncollider": ["unshielded", "collider", "no collider"],
    "edge": ["gap", "arrow"],
    "leads": ["arrow"],
    "unshielded": ["collider", "no noncollider"],
    "independent": ["dependent"],
    "dependent": ["independent"],
}


def mutations():
    for name, conditions in BUILT_IN.items():
        yield pytest.param(conditions, id=name)
        for at, (word, letters) in enumerate(conditions):
            changes = [[], [(word, letters[1] + letters[0] + letters[2:])]]
            for change in changes + [[(other, letters)] for other in OTHER_WORDS[word]]:
                yield pytest.param([*conditions[:at], *change, *conditions[at + 1 :]], id=f"{name}-{at}-{change}")


def as_rule(conditions):
    def holds(graph, word, names):
        if word.startswith("no "):
            return graph.no(holds(graph, word[3:], names))
        return getattr(graph, word)(*names[:2], names[2:]) if "dependent" in word else getattr(graph, word)(*names)

    def all_hold(graph, *picked):
        return graph.every(conditions, lambda it: holds(graph, it[0], [picked["abcd".index(v)] for v in it[1]]))

    return lambda graph, a, b: graph.some(product(graph.variables, repeat=2), lambda cd: all_hold(graph, a, b, *cd))


@cache
def states_after_r1_and_r2():
    return [
        state
        for state in states()
        if not any(state.fires(BUILT_IN[name], *pair) for name in ("R1", "R2") for pair in state.undirected)
    ]


def smallest_failure(rule_list, completeness=False, faithful=False, family="semigraphoid"):
    for size in 2, 3, 4:
        prover = Prover(World(size, faithful, family), rule_list)
        prover.settle(completeness)
        if prover.failure:
            return size, sum(map(int.bit_count, prover.failure.oracle.graph))
    return None


@pytest.mark.parametrize("conditions", list(mutations()))
def test_a_mutated_rule_fails_just_where_a_brute_force_says(conditions, monkeypatch):
    monkeypatch.setattr("rcpc_logic.proving.prover.audit", lambda rule, size: None)  # half the time, and tested apart
    for earlier, tried_on in ([], states()), (["R1", "R2"], states_after_r1_and_r2()):
        failing = (
            (len(state.variables), len(state.edges) // 2)
            for state in tried_on
            for a, b in state.undirected
            if (b, a) in state.possible and state.fires(conditions, a, b)
        )
        expected = next(failing, None)
        assert smallest_failure([*earlier, as_rule(conditions)]) == expected
        if expected is None:
            break


@pytest.mark.parametrize(
    "assume, family",
    [("faithful", "semigraphoid"), ("adjacency-faithful", "semigraphoid"), ("adjacency-faithful", "gaussoid")],
)
def test_a_missed_arrow_is_found_just_where_a_brute_force_finds_one(assume, family):
    oracles = [o for size in (3, 4) for o in census_oracles(size, family, labelled=False, assume=assume)]
    dags = [twin.Twin.of(oracle, assume=assume).dags() for oracle in oracles]
    for names in [], ["R1"], ["R2", "R3"], ["R1", "R2"], ["R1", "R2", "R3"], ["R6"], list(rl.RCPC_RULES):
        sizes = [
            (oracle.size, len(its_dags[0]))
            for oracle, its_dags in zip(oracles, dags, strict=True)
            if frozenset.intersection(*its_dags)
            - set(rl.skeleton(oracle).cpc_triples().close(names).pattern().directed)
        ]
        assert smallest_failure(names, True, assume == "faithful", family) == min(sizes, default=None)


def one_end_only(graph, a, b, c):
    sets = graph.subsets(graph.neighbours(a))
    return graph.every(sets, lambda given: b not in given or graph.dependent(a, c, given)), graph.no(True)


def any_set_decides(graph, a, b, c):
    sets = graph.subsets(graph.neighbours(a))
    return graph.no(True), graph.some(sets, lambda given: b in given and graph.independent(a, c, given))


def sets_aside_too_much(graph, a, b, c):
    """R5, if a walk that is open given nothing counted against every set."""
    unseen = graph.no(graph.open_walk(a, c))
    separated = graph.some(
        graph.subsets(graph.variables), lambda given: b in given and graph.independent(a, c, given) & unseen
    )
    return graph.no(separated), graph.no(True)


@pytest.mark.parametrize(
    "name, test, found",
    [("cpc_test", one_end_only, 4), ("cpc_test", any_set_decides, 3), ("r5", sets_aside_too_much, 3)],
)
def test_a_wrong_test_of_triples_would_be_noticed(name, test, found, monkeypatch):
    monkeypatch.setattr(rules, name, test)

    def fails(size):
        obligations = Obligations(World(size, False, "semigraphoid"), ["R5"])
        return any(obligations.solve([goal]) for obligation in obligations.soundness() for goal in obligation.goals)

    assert (fails(found - 1), fails(found)) == (False, True)


@pytest.mark.parametrize("surely", [True, False])
def test_the_atom_of_a_walk_cannot_differ_from_its_definition(surely):
    world = World(4, False, "semigraphoid")
    obligations = Obligations(world, [])
    graph = UnknownGraph(world, obligations.marks)
    for x, y in combinations("ABCD", 2):
        for given in subsets(sorted(set("ABCD") - {x, y})):
            lazy, defined = graph.connects(x, y, given, surely), Vocabulary.connects(graph, x, y, given, surely)
            assert not obligations.solve([world.differ(lazy.literal, defined.literal)])
            assert obligations.solve([lazy.literal]) and obligations.solve([-lazy.literal])


def test_the_pattern_in_which_a_real_run_ends_is_among_the_solutions():
    """A premise that left out some real run could prove anything."""

    @rl.ByContradiction
    def cut_off(graph):
        """Sound, and too weak to leave nothing undirected."""
        return graph.some(
            permutations(graph.variables, 2), lambda xy: graph.dependent(*xy) & graph.no(graph.possible_walk(*xy))
        )

    rule_list = [*rl.RCPC_RULES, cut_off]
    world = World(4, False, "semigraphoid")
    obligations = Obligations(world, rule_list)
    finished, marks = obligations.reached(len(rule_list)), obligations.marks
    for oracle in census_oracles(4, "semigraphoid", labelled=False):
        dag = min(twin.Twin.of(oracle).dags(), key=sorted)
        order = list(nx.topological_sort(twin.digraph(oracle.variables, dag)))
        for known in [], sorted(dag)[:1]:
            graph = rl.skeleton(oracle, knowledge={"required": known}).cpc_triples().close(rule_list)
            words = [(graph.edge, world.edges), (graph.arrow, marks.arrows)]
            words += [(graph.collider, marks.colliders), (graph.noncollider, marks.noncolliders)]
            real = [
                (word(*(order[v] for v in key)), literal) for word, group in words for key, literal in group.items()
            ]
            for (x, y, given), literal in world.dependences.items():
                real.append(
                    (graph.dependent(order[x], order[y], [order[v] for v in range(4) if given >> v & 1]), literal)
                )
            assert obligations.solve([finished, *(literal if holds else -literal for holds, literal in real)])


def test_every_word_means_the_same_on_a_real_graph():
    world = World(5, False, "semigraphoid")
    prover, rng = Prover(world, []), random.Random(0)
    obligations = prover._obligations

    def said(graph):
        names = graph.variables
        ranges = graph.neighbours, graph.parents, graph.children, graph.undirected
        for a, b in product(names, repeat=2):
            yield from (word(a, b) for word in (graph.arrow, graph.edge, graph.gap, graph.leads))
            for among in (
                *(word(a) for word in (*ranges, graph.descendants, graph.possible_descendants)),
                set("AB") - ranges[0](a),
            ):
                yield graph.some(among, b.__eq__)
            yield graph.every(graph.subsets(graph.parents(a) | {b}), lambda given: len(given) < 3)
            for given in (), "C", ["B", "E"], graph.parents(a):
                words = graph.dependent, graph.independent, graph.open_walk, graph.possible_walk
                yield from (word(a, b, given) for word in words)
            for c in names:
                yield from (word(a, b, c) for word in (graph.collider, graph.noncollider, graph.unshielded))
            yield graph.walk(a, b, "A", graph.noncollider)

    formulas = list(said(UnknownGraph(world, obligations.marks)))
    for _ in range(15):
        assert obligations.solve(prover._random_pattern(rng))
        assert list(said(prover._real_graph())) == [world.holds(formula.literal) for formula in formulas]
