"""The slow, obvious twin of the solver: list every DAG, and ask networkx about each. It shares no code with it."""

from functools import cache, lru_cache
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


def default_axioms(variables, facts, assume):
    partial = len(facts) < len(list(statements(variables)))
    return "semigraphoid" if partial and assume in ("adjacency-faithful", "orientation-faithful", "markov") else "none"


@cache
def squares(variables):
    """For i, j, k and a set L: i _||_ j | L, i _||_ k | L j, i _||_ k | L, i _||_ j | L k, and j _||_ k | L."""

    def statement(x, y, *given):
        return *sorted((x, y)), tuple(sorted(given))

    return [
        (
            *(statement(i, j, *rest), statement(i, k, j, *rest), statement(i, k, *rest)),
            *(statement(i, j, k, *rest), statement(j, k, *rest)),
        )
        for x, y, rest in statements(variables)
        for i, j in ((x, y), (y, x))
        for k in variables
        if k not in (x, y, *rest)
    ]


@cache
def _squares_with(variables, premise):
    return [square[:4] for square in squares(variables) if premise in square[:2]]


@lru_cache(maxsize=10_000)
def semigraphoid_closure(variables, separated, listed):
    """A graph's separations are closed already."""
    independent, pending = {*separated, *listed}, set(listed - separated)
    while pending:
        for a, b, c, d in _squares_with(variables, pending.pop()):
            if a in independent and b in independent:
                pending |= {c, d} - independent
                independent |= {c, d}
    return frozenset(independent)


def is_orientation_faithful(variables, arrows, independent):
    return not any(
        holds("collider" if y in given else "noncollider", (x, y, z), arrows)
        for x, z, given in independent
        for y in variables
    )


class Twin:
    def __init__(self, variables, facts, assume="adjacency-faithful", required=(), forbidden=(), tiers=(), **more):
        """`more` has `axioms`, `exogenous`, and `holds` and `fails` as kinds with their nodes."""
        facts = facts.items() if isinstance(facts, dict) else facts
        self.claims = [(*claim, key == "holds") for key in ("holds", "fails") for claim in more.get(key, ())]
        self.exogenous = set(more.get("exogenous", ()))
        self.axioms = more.get("axioms") or default_axioms(variables, facts, assume)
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
        allowed = self.required <= arrows and self.forbidden.isdisjoint(arrows) and self.gaps.isdisjoint(arrows)
        return allowed and self._explains(arrows, separations(self.variables, arrows))

    def _explains(self, arrows, separated):
        if not self.dependent.isdisjoint(separated) or (self.faithful and not self.independent <= separated):
            return False
        if any(head in self.exogenous for _, head in arrows):
            return False
        if any(holds(kind, nodes, arrows) != truth for kind, nodes, truth in self.claims):
            return False
        independent = self.independent
        if self.axioms == "semigraphoid":
            independent = semigraphoid_closure(self.variables, separated, frozenset(independent))
        oriented = self.assume != "orientation-faithful" or is_orientation_faithful(self.variables, arrows, independent)
        return oriented and self.dependent.isdisjoint(independent)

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
    as_said = collides != kind.endswith("noncollider")
    return adjacent(a, b) and adjacent(b, c) and (kind.startswith("conditional") if adjacent(a, c) else as_said)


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
