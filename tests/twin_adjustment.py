"""The adjustment criterion as the papers word it, by listing every path (Shpitser and others 2010; Perković 2018)."""

from functools import cache
from itertools import combinations, pairwise

import networkx as nx

import twin
from twin_mags import directed


def sets_for(variables, cause, outcome):
    rest = [name for name in variables if name not in (cause, outcome)]
    return [chosen for size in range(len(rest) + 1) for chosen in combinations(rest, size)]


def acts(variables, graph, cause, outcome):
    return nx.has_path(twin.digraph(variables, directed(graph)), cause, outcome)


def is_visible(skeleton, graph, tail, head):
    def discriminates(path):
        into_the_rest = all(step in graph for step in pairwise(path))
        inner = all((after, v) in graph and (v, head) in directed(graph) for v, after in pairwise(path[1:]))
        return into_the_rest and inner

    strangers = set(skeleton) - set(skeleton[head]) - {head}
    return any(discriminates(path) for other in strangers for path in nx.all_simple_paths(skeleton, other, tail))


@cache
def valid_sets(variables, graph, cause, outcome, hidden_causes=False):
    arrows, skeleton = twin.digraph(variables, directed(graph)), twin.digraph(variables, graph).to_undirected()
    below = {name: nx.descendants(arrows, name) | {name} for name in variables}
    paths = list(nx.all_simple_paths(skeleton, cause, outcome))
    causal = [path for path in paths if nx.is_path(arrows, path)]
    if hidden_causes and not all(is_visible(skeleton, graph, *path[:2]) for path in causal):
        return frozenset()
    forbidden = {name for path in causal for later in path[1:] for name in below[later]}

    def is_open(path, given):
        triples = zip(path, path[1:], path[2:], strict=False)
        return all(below[b] & given if {(a, b), (c, b)} <= graph else b not in given for a, b, c in triples)

    allowed = (chosen for chosen in sets_for(variables, cause, outcome) if forbidden.isdisjoint(chosen))
    return frozenset(s for s in allowed if not any(is_open(path, set(s)) for path in paths if path not in causal))
