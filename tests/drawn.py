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


@st.composite
def patterns(draw):
    names = draw(st.lists(st.sampled_from([*AWKWARD, *"ABCDEFGH"]), min_size=1, max_size=5, unique=True))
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
