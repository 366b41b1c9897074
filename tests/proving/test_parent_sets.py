"""Steps 1 and 2 of the rule that rcpc-plus adds, restated so that they can be proved.

The arrows are all that is known to come before what. After RCPC, this form misses an arrow on 64 semigraphoids of 4
variables, against 40 for the whole rule.
"""

from itertools import combinations

import rcpc_logic as rl


def is_above(graph, w, parents):
    return graph.some(parents, lambda p: (w == p) | graph.leads(w, p))


def may_be_parents(graph, v, parents):
    above = {w: is_above(graph, w, parents) for w in graph.variables}
    below = {w: w == v for w in graph.variables}
    for _ in graph.variables:
        below = {
            w: below[w] | graph.no(above[w]) & graph.some(graph.neighbours(w) - graph.children(w), below.get)
            for w in graph.variables
        }
    return (
        graph.no(above[v])
        & graph.every(graph.parents(v), lambda p: p in parents)
        & graph.every(combinations(parents, 2), lambda pair: graph.no(graph.noncollider(pair[0], v, pair[1])))
        & graph.every(graph.variables, lambda w: below[w] | graph.no(graph.dependent(v, w, parents)))
    )


@rl.ByContradiction
def no_parent_set(graph):
    def has_one(v):
        return graph.some(graph.subsets(graph.neighbours(v)), lambda parents: may_be_parents(graph, v, parents))

    return graph.no(graph.every(graph.variables, has_one))


def test_the_first_two_steps_are_sound():
    assert rl.prove(rule=no_parent_set, variables=4).proved
