"""CPC and RCPC with one fault planted in each, as a user's own algorithms."""

import os
from contextlib import suppress
from unittest import mock

import numpy as np

import rcpc_logic as rl
from rcpc_logic.algorithms import meek, procedures, revision, triples
from rcpc_logic.model.bits import subsets
from rcpc_logic.model.graphs import unshielded_triples

FOLDER = os.path.dirname(__file__)


def through_ambiguous(rule):
    """The rule takes every ambiguous triple for a non-collider."""
    original = meek.MEEK[rule]

    def trusting(graph, a, b):
        onward = dict(graph.onward)
        for x, middle, y in graph.ambiguous:
            onward[x, middle] = onward.get((x, middle), 0) | 1 << y
            onward[y, middle] = onward.get((y, middle), 0) | 1 << x
        with mock.patch.object(graph, "onward", onward):
            return original(graph, a, b)

    return mock.patch.dict(meek.MEEK, {rule: trusting})


def r1(oracle):
    with through_ambiguous("R1"):
        return rl.cpc(oracle)


def r3(oracle):
    with through_ambiguous("R3"):
        return rl.cpc(oracle)


def r4(oracle):
    with through_ambiguous("R4"):
        return rl.cpc(oracle)


def r4_in_rcpc(oracle):
    with through_ambiguous("R4"):
        return rl.rcpc(oracle)


def majority(oracle):
    def by_majority(graph, skeleton, max_depth):
        found = list(unshielded_triples(skeleton.neighbours))
        shares = []
        for a, b, c in found:
            sets = {given for end in (a, c) for given in subsets(skeleton.neighbours[end])}
            names = oracle.names
            shares.append(
                np.mean([given >> b & 1 for given in sets if oracle.independent(names[a], names[c], names.of(given))])
            )
        triples._mark(graph, found, np.array(shares) < 0.5, np.array(shares) > 0.5)

    with mock.patch.object(procedures, "by_all_sets", by_majority):
        return rl.cpc(oracle)


def keeps_non_markov(oracle):
    original = revision.non_markov
    with mock.patch.object(revision, "non_markov", lambda *arguments: ~original(*arguments)):
        return rl.rcpc(oracle)


def crashes(oracle):
    print("a stray line on standard output")
    if len(oracle.variables) > 3:
        raise ZeroDivisionError("planted")
    return rl.cpc(oracle)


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
