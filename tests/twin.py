"""The slow, obvious twin of the solver: list every DAG, and ask networkx about each. It shares no code with it."""

from functools import cache
from itertools import combinations, product

import networkx as nx


def statements(variables):
    for x, y in combinations(sorted(variables), 2):
        rest = [v for v in sorted(variables) if v not in (x, y)]
        for size in range(len(rest) + 1):
            for given in combinations(rest, size):
                yield x, y, given


def digraph(variables, arrows):
    graph = nx.DiGraph()
    graph.add_nodes_from(variables)
    graph.add_edges_from(map(tuple, arrows))
    return graph


@cache
def all_dags(variables):
    options = [(None, (x, y), (y, x)) for x, y in combinations(variables, 2)]
    graphs = (frozenset(filter(None, choice)) for choice in product(*options))
    return [arrows for arrows in graphs if nx.is_directed_acyclic_graph(digraph(variables, arrows))]


def skeleton(arrows):
    return frozenset(map(frozenset, arrows))


def equivalence_class(arrows):
    """What equivalent DAGs share (Verma and Pearl): the skeleton and the unshielded colliders."""
    edges = skeleton(arrows)
    pairs = combinations(sorted(arrows), 2)
    return edges, frozenset((a, b, c) for (a, b), (c, d) in pairs if b == d and frozenset((a, c)) not in edges)


_separations = {}


@cache
def _key(arrows):
    return equivalence_class(arrows)


def separations(variables, arrows):
    key = variables, _key(frozenset(arrows))
    if key not in _separations:
        graph, edges = digraph(variables, arrows), skeleton(arrows)
        apart = (s for s in statements(variables) if frozenset(s[:2]) not in edges)
        _separations[key] = frozenset(s for s in apart if nx.is_d_separator(graph, s[0], s[1], set(s[2])))
    return _separations[key]


def facts_of(oracle):
    answers = {statement: oracle.independent(*statement) for statement in statements(oracle.variables)}
    return {statement: holds for statement, holds in answers.items() if holds is not None}


def facts_from(listed):
    """From facts as the JSON has them."""
    return [((*sorted((f["x"], f["y"])), tuple(sorted(f["given"]))), f["independent"]) for f in listed]


class Twin:
    def __init__(self, variables, facts, assume="adjacency-faithful", required=(), forbidden=(), tiers=()):
        facts = facts.items() if isinstance(facts, dict) else facts
        self.variables = tuple(sorted(variables))
        self.independent = {statement for statement, holds in facts if holds}
        self.dependent = {statement for statement, holds in facts if not holds}
        self.assume, self.faithful = assume, assume == "faithful"
        self.required = set(map(tuple, required))
        self.forbidden = set(map(tuple, forbidden))
        self.forbidden |= {(late, early) for a, b in combinations(tiers, 2) for early in a for late in b}
        separated = self.independent if assume in ("adjacency-faithful", "faithful") else ()
        self.gaps = {arrow for x, y, _ in separated for arrow in ((x, y), (y, x))}

    @classmethod
    def of(cls, oracle, **options):
        return cls(oracle.variables, facts_of(oracle), **options)

    def accepts(self, arrows):
        arrows = frozenset(map(tuple, arrows))
        if self.assume not in ("adjacency-faithful", "faithful"):
            return arrows in self.dags()
        return nx.is_directed_acyclic_graph(digraph(self.variables, arrows)) and self._fits(arrows)

    def _fits(self, arrows):
        if not (self.required <= arrows and self.forbidden.isdisjoint(arrows) and self.gaps.isdisjoint(arrows)):
            return False
        separated = separations(self.variables, arrows)
        return self.dependent.isdisjoint(separated) and (not self.faithful or self.independent <= separated)

    def dags(self):
        markov = [arrows for arrows in all_dags(self.variables) if self._fits(arrows)]
        if self.assume == "frugal":
            fewest = min(map(len, markov), default=0)
            return [dag for dag in markov if len(dag) == fewest]
        if self.assume == "p-minimal":
            models = {separations(self.variables, dag) for dag in markov}
            best = {model for model in models if not any(model < other for other in models)}
            return [dag for dag in markov if separations(self.variables, dag) in best]
        if self.assume in ("minimal", "triangle-faithful"):
            minimal = []
            for dag in sorted(markov, key=len):
                if not any(other < dag for other in minimal):
                    minimal.append(dag)
            return minimal if self.assume == "minimal" else list(filter(self._has_faithful_triangles, minimal))
        return markov

    def _has_faithful_triangles(self, dag):
        edges = skeleton(dag)
        return not any(
            {frozenset((x, y)), frozenset((y, z)), frozenset((x, z))} <= edges
            and ({(x, y), (z, y)} <= dag) == (y in given)
            for x, z, given in self.independent
            for y in self.variables
        )


def holds(kind, nodes, arrows):
    """In a MAG, two opposite arrows are a bidirected edge."""
    heads = set(map(tuple, arrows))
    directed = {arrow for arrow in heads if arrow[::-1] not in heads}

    def adjacent(x, y):
        return (x, y) in heads or (y, x) in heads

    if kind in ("arrow", "tail", "arrowhead", "bidirected"):
        return tuple(nodes) in {"arrowhead": heads, "bidirected": heads - directed}.get(kind, directed)
    if kind == "ancestor":
        return nx.has_path(digraph(nodes, directed), *nodes)
    if kind in ("edge", "gap"):
        return adjacent(*nodes) == (kind == "edge")
    a, b, c = nodes
    collides = (a, b) in heads and (c, b) in heads
    return adjacent(a, b) and adjacent(b, c) and not adjacent(a, c) and collides == (kind == "collider")


def verdict(kind, nodes, dags):
    found = {holds(kind, nodes, arrows) for arrows in dags}
    return "certified" if found == {True} else "contradicted" if found == {False} else "unsupported"


def exact(variables, dags):
    pattern = {key: [] for key in ("directed", "undirected", "possible", "colliders", "noncolliders", "ambiguous")}
    variables = sorted(variables)

    def forced(kind, *nodes):
        return verdict(kind, nodes, dags) == "certified"

    for x, y in combinations(variables, 2):
        if forced("arrow", x, y) or forced("arrow", y, x):
            pattern["directed"].append([x, y] if forced("arrow", x, y) else [y, x])
        elif not forced("gap", x, y):
            pattern["undirected" if forced("edge", x, y) else "possible"].append([x, y])
        for b in variables:
            if b not in (x, y) and forced("gap", x, y) and forced("edge", x, b) and forced("edge", y, b):
                kinds = [kind + "s" for kind in ("collider", "noncollider") if forced(kind, x, b, y)]
                pattern[kinds[0] if kinds else "ambiguous"].append([x, b, y])
    return {key: sorted(group) for key, group in pattern.items()}
