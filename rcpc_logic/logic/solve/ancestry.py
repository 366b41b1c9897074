"""Lemmas about directed paths: that a supposed one exists, and that a graph with hidden causes is a MAG."""

from __future__ import annotations

from itertools import pairwise

from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.model.bits import members
from rcpc_logic.model.graphs import ancestors, arrows_of, bidirected_part, closure, directed_part
from rcpc_logic.model.mags import inducing_paths


def refute_missing_path(formula: Formula, proposal: Proposal) -> bool:
    """If x is to be an ancestor of y, some arrow must lead out of what x reaches, towards y."""
    supposed = [atom for atom in (*proposal.assumed, *formula.known) if atom > 0 and atom not in formula.arrow_at]
    refuted = False
    for atom in supposed:
        if (meaning := formula.meanings.get(atom)) and meaning.kind == "ancestor":
            cause, effect = meaning.nodes
            reached = closure(formula.graphs.sides(proposal.graph).children, 1 << cause)
            if not reached >> effect & 1:
                beyond = closure(formula.parents, 1 << effect, ~reached)
                exits = [(tail, head) for tail in members(reached) for head in members(formula.children[tail] & beyond)]
                formula.add("exit", (-atom, *map(formula.arrows.__getitem__, exits)), (cause, effect))
                refuted = True
    return refuted


def refute_non_mag(formula: Formula, proposal: Proposal) -> bool:
    """A bidirected edge joins no vertex to its ancestor, and the ends of an inducing path are adjacent."""
    if not any(spouses := bidirected_part(proposal.graph)):
        return False
    above = ancestors(directed_part(proposal.graph), proposal.order)
    if wrong := arrows_of([mask & causes for mask, causes in zip(spouses, above, strict=True)]):
        for pair in wrong:
            formula.add("ancestral", (-formula.bidirected(*pair)[0], -formula.ancestor(*pair)[0]), pair)
        return True
    paths = list(inducing_paths(spouses, above))
    for path in paths:
        x, *inner, y = path
        links = [formula.bidirected(a, b)[0] for a, b in pairwise(path)]
        causes = [formula.ancestor(vertex, x if above[x] >> vertex & 1 else y)[0] for vertex in inner]
        formula.add("maximal", (*(-atom for atom in links + causes), *formula.edge(x, y)), tuple(path))
    return bool(paths)
