"""Patterns with awkward names."""

from itertools import combinations

from hypothesis import strategies as st

import rcpc_logic as rl

AWKWARD = [
    "<b>x</b>",
    'a"b',
    "温度",
    "two words",
    "node",
    "1",
    "0.5",
    "a->b",
    "a:b",
    "x&amp;y",
    "a\\",
    "=1+1",
    "a,b",
    "{",
    "NA",
    "//",
]


NAMES = st.lists(st.sampled_from([*AWKWARD, *"ABCDEFGH"]), min_size=1, max_size=5, unique=True)


@st.composite
def patterns(draw):
    names = draw(NAMES)
    graph = {
        "variables": names,
        "directed": [],
        "undirected": [],
        "bidirected": [],
        "ambiguous": [],
        "noncolliders": [],
    }
    for pair in combinations(names, 2):
        if key := draw(st.sampled_from([None, None, "directed", "directed", "undirected", "undirected", "bidirected"])):
            graph[key].append(draw(st.permutations(pair)))
    for triple in rl.Pattern.from_dict(graph).settled_triples():
        graph[draw(st.sampled_from(["ambiguous", "noncolliders"]))].append(triple)
    return rl.Pattern.from_dict(graph)


@st.composite
def pags(draw):
    """Any marks that need no selection, whether or not some MAG has them."""
    names = draw(NAMES)
    groups = {"directed": [], "bidirected": [], "partial": [], "circles": []}
    for pair in combinations(names, 2):
        if key := draw(st.sampled_from([None, *groups])):
            groups[key].append(draw(st.permutations(pair)))
    return rl.Pattern(names, **groups, hidden_causes=True)
