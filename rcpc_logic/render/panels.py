"""The figures of an explanation: the claim, beside its witness or beside the cases that its argument refutes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import networkx

from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.kinds import kind_of
from rcpc_logic.model.names import joined
from rcpc_logic.model.negation import Negation
from rcpc_logic.model.results import Explanation
from rcpc_logic.render.figure import Figure, Line, Mark, place_of

_MOST_VARIABLES = 12  # of a larger graph, those nearest to the claim are drawn
_MOST_CASES = 3  # more do not fit across a page
_MARKS: dict[str, tuple[Mark, Mark]] = {
    "->": ("tail", "head"),
    "<-": ("head", "tail"),
    "<->": ("head", "head"),
    "*->": ("circle", "head"),
    "--*": ("tail", "circle"),
    "~>": ("tail", "head"),
}


def panels_of(result: Explanation) -> list[Figure]:
    claim = result.claim
    if result.verdict in ("inconsistent", "undecided"):
        raise InputError(f"there is no picture of {claim}, since the answer is {result.verdict}")
    noun = result.graphs.noun
    holds, fails = f"{claim} holds in this {noun}", f"{claim} fails in this {noun}"
    if result.fit:  # on data, only one of the two need be plausible
        holds, fails = f"{claim} is {result.verdict}. The best {noun} with it", f"The best {noun} without it"
    graphs = [(holds, result.example, "claim"), (fails, result.witness, "witness")]
    graphs += (("One way to direct it", graph, "claim") for graph in result.orientations)
    panels = [
        Figure(result.variables, list(_lines(graph, _at_claim(graph, claim), style)), title=title)
        for title, graph, style in graphs
        if graph is not None
    ]
    if result.example is None:
        panels.insert(0, Figure(result.variables, list(_claim_lines(claim)), title=f"{claim} is {result.verdict}"))
    if result.witness is None and not result.orientations:
        panels += _cases(result)
    if len(result.variables) <= _MOST_VARIABLES:
        return panels
    near = _nearest(claim.nodes, [line for panel in panels for line in panel.lines])
    return [replace(panel.restricted(near), title=f"{panel.title} (in part)") for panel in panels]


def _claim_lines(claim: Claim) -> Iterator[Line]:
    """A negation, a conditional triple, a set and a kind of the user's own have no line, and only their title."""
    signs = kind_of(claim.kind).signs
    if isinstance(claim, Negation) or not set(signs) <= {*_MARKS, "-", "-/-"}:
        return
    for pair, sign in zip(pairwise(claim.nodes), signs, strict=False):
        style = {"~>": "claimed-path", "-/-": "claimed-gap"}.get(sign, "claim")
        yield Line(pair, _MARKS.get(sign, ("tail", "tail")), style, str(claim))


def _at_claim(graph: Arrows, claim: Claim) -> Arrows:
    """The edges among the claim's variables, and for an ancestor a directed path either way."""
    directed = networkx.DiGraph(arrow for arrow in graph if arrow[::-1] not in graph)
    directed.add_nodes_from(claim.nodes)
    for ends in (claim.nodes, claim.nodes[::-1]) if claim.kind == "ancestor" else ():
        if networkx.has_path(directed, *ends):
            return tuple(pairwise(networkx.shortest_path(directed, *ends)))
    return tuple(arrow for arrow in graph if set(arrow) <= set(claim.nodes))


def _lines(graph: Arrows, marked: Arrows, style: str) -> Iterator[Line]:
    arrows, places = set(graph), set(map(place_of, marked))
    for arrow in graph:
        if (sign := "<->" if arrow[::-1] in arrows else "->") == "->" or arrow[0] < arrow[1]:
            yield Line(arrow, _MARKS[sign], style if place_of(arrow) in places else "drawn", joined(arrow, f" {sign} "))


def _cases(result: Explanation) -> list[Figure]:
    """The arrows that are known at each contradiction, which is the last step within its supposition."""
    steps = result.argument
    ends = [step for step, after in pairwise(steps) if after.depth < step.depth]
    panels = []
    for number, step in enumerate(ends, 1):
        roles = dict.fromkeys(step.fact.given, "given") | dict.fromkeys(step.fact[:2], "tested") if step.fact else {}
        lines = list(_lines(step.arrows, step.supposed, "supposed"))
        panels.append(Figure(result.variables, lines, roles, f"Contradiction{f' {number}' * (len(ends) > 1)}"))
    return panels if len(panels) <= _MOST_CASES and all(panel.lines for panel in panels) else []


def _nearest(nodes: Sequence[str], lines: Sequence[Line]) -> list[str]:
    joined_by = networkx.Graph(line.nodes for line in lines)
    joined_by.add_nodes_from(nodes)
    return [name for layer in networkx.bfs_layers(joined_by, list(nodes)) for name in sorted(layer)][:_MOST_VARIABLES]
