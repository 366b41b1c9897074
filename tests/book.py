"""The algorithms as their papers word them: slow, and sharing no code with the package."""

from itertools import combinations

import networkx as nx

import twin


def pools(name, graph, x, y):
    if name == "sgs":
        return [set(graph) - {x, y}]
    if name == "pc-1991":
        on_paths = {vertex for path in nx.all_simple_paths(graph, x, y) for vertex in path}
        return [({*graph[x], *graph[y]} & on_paths) - {x, y}]
    return [set(graph[x]) - {y}, set(graph[y]) - {x}]


def by_the_book(name, variables, facts, depth, verma_pearl):
    def separators(graph, x, y, size):
        sets = {given for pool in pools(name, graph, x, y) for given in combinations(sorted(pool), size)}
        return sorted(given for given in sets if facts[x, y, given])

    graph, recorded = nx.complete_graph(variables), {}
    for x, y in combinations(variables, 2):
        if verma_pearl and facts[x, y, (rest := tuple(v for v in variables if v not in (x, y)))]:
            graph.remove_edge(x, y)
            recorded[x, y] = rest
    sizes = range(len(variables) if depth is None else depth + 1)
    for size in sizes:
        frozen = graph.copy()
        for x, y in map(sorted, frozen.edges):
            if found := separators(frozen, x, y, size):
                graph.remove_edge(x, y)
                recorded[x, y] = found[0]
    triples = {"colliders": set(), "noncolliders": set(), "ambiguous": set()}
    for b in variables:
        for a, c in combinations(sorted(graph[b]), 2):
            if not graph.has_edge(a, c):
                sets = (
                    [recorded[a, c]] if name == "pc" else [s for size in sizes for s in separators(graph, a, c, size)]
                )
                votes = {b in given for given in sets}
                votes = {True} if True in votes and name != "cpc" else votes
                triples["colliders" if votes == {False} else "noncolliders" if votes == {True} else "ambiguous"].add(
                    (a, b, c)
                )
    return twin.skeleton(graph.edges), triples
