"""The figures of an explanation: the claim, beside its witness or beside the cases that its argument refutes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, permutations

from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.graphs import directed_part, leads_to, shortest_path
from rcpc_logic.model.kinds import kind_of
from rcpc_logic.model.names import Names
from rcpc_logic.model.negation import Negation
from rcpc_logic.model.results import Explanation, Step
from rcpc_logic.render.figure import MARKS_OF, Figure, Line, Mark, lines_of, nearest, place_of, roles_in

_MOST_VARIABLES = 12  # of a larger graph, those nearest to the claim are drawn
_MOST_CASES = 3  # more do not fit across a page
_MARKS: dict[str, tuple[Mark, Mark]] = {
    **MARKS_OF,
    **{sign: MARKS_OF[alike] for sign, alike in {"*->": "o->", "--*": "--o", "~>": "->", "-/-": "-"}.items()},
    "<-": ("head", "tail"),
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
        Figure(result.variables, _lines(graph, _at_claim(graph, result), style), title=title)
        for title, graph, style in graphs
        if graph is not None
    ]
    if result.example is None:
        panels.insert(0, Figure(result.variables, list(_claim_lines(claim)), title=f"{claim} is {result.verdict}"))
    if result.witness is None and not result.orientations:
        panels += _cases(result)
    if len(result.variables) <= _MOST_VARIABLES:
        return panels
    near = nearest(claim.nodes, [line for panel in panels for line in panel.lines], _MOST_VARIABLES)
    return [replace(panel.restricted(near), title=f"{panel.title} (in part)") for panel in panels]


def contradictions(steps: Sequence[Step]) -> list[int]:
    """Their positions. Each is the last step within its supposition."""
    return [at for at, (step, after) in enumerate(pairwise(steps)) if after.depth < step.depth]


def _claim_lines(claim: Claim) -> Iterator[Line]:
    """A negation, a conditional triple, a set and a kind of the user's own have no line, and only their title."""
    signs = kind_of(claim.kind).signs
    if isinstance(claim, Negation) or not set(signs) <= _MARKS.keys():
        return
    for pair, sign in zip(pairwise(claim.nodes), signs, strict=False):
        style = {"~>": "claimed-path", "-/-": "claimed-gap"}.get(sign, "claim")
        yield Line(pair, _MARKS[sign], style, str(claim))


def _at_claim(graph: Arrows, result: Explanation) -> Iterable[tuple[str, ...]]:
    """The edges among the claim's variables, and for an ancestor a directed path either way."""
    if result.kind == "ancestor":
        names = Names(result.variables)
        parents = directed_part(names.graph(graph))
        for cause, effect in permutations(names.numbers(result.nodes)):
            if leads_to(parents, effect, cause):
                return pairwise(names.at(shortest_path(parents, cause, effect)))
    return (arrow for arrow in graph if set(arrow) <= set(result.nodes))


def _lines(graph: Arrows, marked: Iterable[tuple[str, ...]], style: str) -> list[Line]:
    places = set(map(place_of, marked))
    return [line._replace(style=style) if place_of(line.nodes) in places else line for line in lines_of(graph)]


def _cases(result: Explanation) -> list[Figure]:
    """The arrows that are known at each contradiction."""
    ends, panels = [result.argument[at] for at in contradictions(result.argument)], []
    for number, step in enumerate(ends, 1):
        lines, title = _lines(step.arrows, step.supposed, "supposed"), f"Contradiction{f' {number}' * (len(ends) > 1)}"
        panels.append(Figure(result.variables, lines, roles_in(step.fact), title))
    return panels if len(panels) <= _MOST_CASES and all(panel.lines for panel in panels) else []
