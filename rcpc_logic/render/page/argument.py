"""An argument's steps, with a picture at each contradiction: the arrows supposed and found, and the path at issue."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.names import joined
from rcpc_logic.model.results import Step
from rcpc_logic.render.figure import Figure, Line, place_of
from rcpc_logic.render.page.parts import Marked

_PICTURES = 3
_VARIABLES = 12  # more do not fit the panel


def step_rows(steps: Sequence[Step], graphs: GraphClass) -> Iterator[tuple[int, str, Marked | None]]:
    """Each sentence with its depth. A contradiction is the last step within its supposition."""
    ends = [at for at, (step, after) in enumerate(pairwise(steps)) if after.depth < step.depth][:_PICTURES]
    for at, step in enumerate(steps):
        yield step.depth, step.text, _picture(step, graphs) if at in ends else None
        yield from ((step.depth + 1, reason, None) for reason in step.closed)


def _picture(step: Step, graphs: GraphClass) -> Marked | None:
    """An edge of a path whose direction is not yet known has open marks."""
    unknown, supposed = graphs.open_mark, set(map(place_of, step.supposed))
    edges = (place_of(edge) for path in step.paths for edge in pairwise(path))
    lines = {edge: Line(edge, (unknown, unknown), "drawn", joined(edge, " - ")) for edge in edges}
    for arrow in step.arrows:
        tail = "head" if arrow[::-1] in step.arrows else unknown
        style = "supposed" if place_of(arrow) in supposed else "drawn"
        lines[place_of(arrow)] = Line(arrow, (tail, "head"), style, joined(arrow, " -> "))
    names = {name for place in lines for name in place}
    roles = dict.fromkeys(step.fact.given, "given") | dict.fromkeys(step.fact[:2], "tested") if step.fact else {}
    names.update(step.fact[:2] if step.fact else ())
    if not lines or len(names) > _VARIABLES:
        return None
    return Marked(Figure((), list(lines.values()), roles).restricted(names), step.paths, "the path at issue")
