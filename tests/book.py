"""The algorithms as their papers word them: slow, and sharing no code with the package."""

from itertools import combinations, permutations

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


class Rcpc:
    """Lee and Kocaoglu's RCPC, in the reading of docs/algorithms.md, on facts that have a consistent DAG."""

    def __init__(self, variables, facts):
        edges, self.triples = by_the_book("cpc", variables, facts, None, False)
        self.facts, self.graph = facts, twin.digraph(variables, edges).to_undirected()
        self.arrows = {(end, b) for a, b, c in self.triples["colliders"] for end in (a, c)}
        while self.r5() or self.r6():
            pass

    def r5(self):
        for a, b, c in sorted(self.triples["ambiguous"]):
            sets = [
                given
                for pool in pools("cpc", self.graph, a, c)
                for size in range(len(pool) + 1)
                for given in combinations(sorted(pool), size)
                if self.facts[a, c, given] and not self.open_walk(a, c, given)
            ]
            if self.collides(a, b, c) or all(b not in given for given in sets):
                self.triples["colliders"].add((a, b, c))
                self.arrows |= {(a, b), (c, b)}
            elif self.passes(a, b, c) or all(b in given for given in sets):
                self.triples["noncolliders"].add((a, b, c))
            else:
                continue
            self.triples["ambiguous"].remove((a, b, c))
            return True
        return False

    def r6(self):
        for a, b in self.graph.to_directed().edges:
            if not {(a, b), (b, a)} & self.arrows and (self.meek(a, b) or self.forces_a_cycle(b, a)):
                self.arrows.add((a, b))
                return True
        return False

    def meek(self, a, b):
        arrows, around = self.arrows, list(self.graph[a])
        pairs = list(permutations(around, 2))
        return (
            any((c, a) in arrows and self.noncollider(c, a, b) for c in around)
            or any({(a, c), (c, b)} <= arrows for c in around)
            or any({(c, b), (d, b)} <= arrows and self.noncollider(c, a, d) for c, d in pairs)
            or any({(c, d), (d, b)} <= arrows and self.noncollider(c, a, b) for c, d in pairs)
        )

    def forces_a_cycle(self, tail, head):
        def goes_on(a, b, c):
            return (b, c) in self.arrows or (self.noncollider(a, b, c) and (c, b) not in self.arrows)

        return tail in self.reached([(tail, head)], goes_on)

    def open_walk(self, x, y, given):
        def goes_on(a, b, c):
            return self.collides(a, b, c) if b in given else self.passes(a, b, c)

        return y in self.reached([(x, other) for other in self.graph[x]], goes_on)

    def reached(self, steps, goes_on):
        for a, b in steps:
            steps += [(b, c) for c in self.graph[b] if goes_on(a, b, c) and (b, c) not in steps]
        return {b for _, b in steps}

    def noncollider(self, a, b, c):
        return (min(a, c), b, max(a, c)) in self.triples["noncolliders"]

    def collides(self, a, b, c):
        return {(a, b), (c, b)} <= self.arrows

    def passes(self, a, b, c):
        return self.noncollider(a, b, c) or (b, a) in self.arrows or (b, c) in self.arrows
