"""CPC and RCPC with one fault planted in each, as a user's own algorithms."""

import os
from contextlib import suppress
from itertools import combinations, permutations
from unittest import mock

import networkx as nx

import rcpc_logic as rl
from rcpc_logic.algorithms import revision

FOLDER = os.path.dirname(__file__)


def no_collider(graph, a, middle, c):
    """The fault: it takes an ambiguous triple for a non-collider."""
    return graph.triples().get((min(a, c), middle, max(a, c))) in ("noncollider", "ambiguous")


def trusting_r1(graph, a, b):
    return any(no_collider(graph, c, a, b) for c in graph.parents(a))


def trusting_r3(graph, a, b):
    return any(no_collider(graph, c, a, d) for c, d in permutations(graph.parents(b), 2))


def trusting_r4(graph, a, b):
    return any(no_collider(graph, c, a, b) for d in graph.parents(b) & graph.neighbours(a) for c in graph.parents(d))


def closed(oracle, *rules):
    return rl.skeleton(oracle).cpc_triples().close(rules).pattern()


def r1(oracle):
    return closed(oracle, *rl.MEEK_RULES, trusting_r1)


def r3(oracle):
    return closed(oracle, *rl.MEEK_RULES, trusting_r3)


def r4(oracle):
    return closed(oracle, *rl.MEEK_RULES, trusting_r4)


def r4_in_rcpc(oracle):
    return closed(oracle, *rl.RCPC_RULES, trusting_r4)


def majority(oracle):
    graph = rl.skeleton(oracle)
    for a, b, c in graph.triples():
        pools = [sorted(graph.neighbours(end)) for end in (a, c)]
        sets = {given for pool in pools for size in range(len(pool) + 1) for given in combinations(pool, size)}
        votes = [b in given for given in sets if oracle.independent(a, c, given)]
        if votes.count(True) != votes.count(False):
            graph.mark(a, b, c, collider=votes.count(True) < votes.count(False))
    return graph.close(rl.MEEK_RULES).pattern()


def keeps_non_markov(oracle):
    original = revision.non_markov
    with mock.patch.object(revision, "non_markov", lambda *arguments: ~original(*arguments)):
        return rl.rcpc(oracle)


def crashes(oracle):
    print("a stray line on standard output")
    if len(oracle.variables) > 3:
        raise ZeroDivisionError("planted")
    return rl.cpc(oracle)


def just_rcpc(oracle):
    return rl.rcpc(oracle)


def gives_a_matrix(oracle):
    return [[0] * len(oracle.variables)] * len(oracle.variables)


def needs_selection(oracle):
    a, b, *_ = oracle.variables
    graph = nx.Graph(hidden_causes=True)
    graph.add_edge(a, b, marks={a: "-", b: "o"})
    return graph


def names_a_stranger(oracle):
    return rl.Pattern(oracle.variables, directed=((oracle.variables[0], "Z"),))


def never_ends(oracle):
    """One call of compiled code, during which no other thread of the process runs."""
    sum(range(10**15))


def by_name(oracle):
    """Draws every edge from the earlier name to the later, so no oracle may stand for its relabellings."""
    pattern = rl.cpc(oracle)
    arrows = [sorted(pair) for pair in pattern.directed + pattern.undirected]
    return rl.Pattern.from_dict({"variables": oracle.variables, "directed": arrows})


def dies_once(oracle):
    """CPC, but the first process to meet a dense oracle is killed."""
    pattern = rl.cpc(oracle)
    if len(pattern.undirected) > 3:
        with suppress(FileExistsError), open(os.environ["DEATH_CERTIFICATE"], "x"):
            os._exit(1)
    return pattern
