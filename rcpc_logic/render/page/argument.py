"""An argument's steps, with pictures of the arrows supposed and found, and the path at issue."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from rcpc_logic.model.names import joined
from rcpc_logic.model.results import Explanation, Step
from rcpc_logic.render.figure import Figure, Line, place_of, roles_in
from rcpc_logic.render.page.parts import Marked
from rcpc_logic.render.panels import contradictions

_PICTURES = 2
_VARIABLES = 12  # more do not fit the panel


def step_rows(result: Explanation) -> Iterator[tuple[int, str, Marked | None]]:
    """Each sentence with its depth. Contradictions are the first to get a picture."""
    steps, ends = result.argument, contradictions(result.argument)
    drawn = [*ends, *(at for at, step in enumerate(steps) if step.paths and at not in ends)][:_PICTURES]
    for at, step in enumerate(steps):
        yield step.depth, step.text, _picture(step, result) if at in drawn else None
        yield from ((step.depth + 1, reason, None) for reason in step.closed)


def _picture(step: Step, result: Explanation) -> Marked | None:
    """An edge of a path whose direction is not yet known has open marks."""
    unknown, supposed = result.graphs.open_mark, set(map(place_of, step.supposed))
    edges = (place_of(edge) for path in step.paths for edge in pairwise(path))
    lines = {edge: Line(edge, (unknown, unknown), "drawn", joined(edge, " - ")) for edge in edges}
    if result.verdict == "certified" and result.kind == result.graphs.head_kind:
        lines.setdefault(place_of(result.nodes), Line(result.nodes, (unknown, "head"), "denied", f"not {result.claim}"))
    for arrow in step.arrows:
        tail = "head" if arrow[::-1] in step.arrows else unknown
        style = "supposed" if place_of(arrow) in supposed else "drawn"
        lines[place_of(arrow)] = Line(arrow, (tail, "head"), style, joined(arrow, " -> "))
    names = {name for place in lines for name in place}
    names.update(step.fact[:2] if step.fact else ())
    if not lines or len(names) > _VARIABLES:
        return None
    figure = Figure((), list(lines.values()), roles_in(step.fact)).restricted(names)
    return Marked(figure, step.paths, "the path at issue")
