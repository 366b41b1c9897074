"""The twin with hidden causes: list every MAG, and ask networkx about it with a hidden parent for each A <-> B.

A MAG is a set of arrows, in which two opposite ones are a bidirected edge.
"""

from functools import cache
from itertools import combinations, product

import networkx as nx

import twin


def directed(mag):
    return {arrow for arrow in mag if arrow[::-1] not in mag}


def with_hidden_parents(variables, mag):
    causes = [(frozenset(pair), end) for pair in mag - directed(mag) for end in pair]
    return twin.digraph(variables, [*directed(mag), *causes])


@cache
def separations(variables, mag):
    graph = with_hidden_parents(variables, mag)
    apart = (s for s in twin.statements(variables) if frozenset(s[:2]) not in twin.skeleton(mag))
    return frozenset(s for s in apart if nx.is_d_separator(graph, s[0], s[1], set(s[2])))


def is_mag(variables, mag):
    graph = twin.digraph(variables, directed(mag))
    if not nx.is_directed_acyclic_graph(graph) or any(nx.has_path(graph, *pair) for pair in mag - directed(mag)):
        return False
    separated = {frozenset(statement[:2]) for statement in separations(variables, mag)}
    return separated | twin.skeleton(mag) == set(map(frozenset, combinations(variables, 2)))


@cache
def mags_on(variables, pairs):
    options = [((), ((x, y),), ((y, x),), ((x, y), (y, x))) for x, y in pairs]
    graphs = (frozenset(sum(choice, ())) for choice in product(*options))
    return [graph for graph in graphs if is_mag(variables, graph)]


class MagTwin(twin.Twin):
    def accepts(self, arrows):
        arrows = frozenset(map(tuple, arrows))
        return is_mag(self.variables, arrows) and self._fits(arrows)

    def _fits(self, mag):
        separated = separations(self.variables, mag)
        return (
            self.required <= directed(mag)
            and self.forbidden.isdisjoint(directed(mag))
            and self.gaps.isdisjoint(mag)
            and self._explains(mag, separated)
        )

    def dags(self):
        pairs = tuple(pair for pair in combinations(self.variables, 2) if pair not in self.gaps)
        return list(filter(self._fits, mags_on(self.variables, pairs)))


def marks(mags):
    """The arrowheads and the tails that all of them have."""
    return set(frozenset.intersection(*mags)), set.intersection(*map(directed, mags))
