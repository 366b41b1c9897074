"""A DAG or a MAG that bears on a claim, drawn near that claim with its differences marked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rcpc_logic.model.claims import Arrows, arrow_text
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.render.figure import Figure, Line, figure_of, lines_of, nearest, place_of
from rcpc_logic.render.page.parts import Block, Marked
from rcpc_logic.render.words import counted

_DIFFERING_VARIABLES = 10  # more do not fit the panel
_CONTEXT_VARIABLES = 8  # a smaller picture is filled up with neighbours
_UNTANGLED_EDGES = 13  # a picture with more loses its farthest variables
_ARROWS_SPELLED_OUT = 200  # in each of up to hundreds of witnesses
_CHANGES = {"turned": "Turned into", "added": "Added", "dropped": "Dropped"}


class Comparison:
    """Draws other graphs against `base`, which the text calls `name`."""

    def __init__(self, base: Pattern, name: str) -> None:
        self.base, self.name = base, name
        self._lines = {place_of(line.nodes): line for line in figure_of(base).lines if len(line.nodes) == 2}

    def blocks(self, graph: Arrows, nodes: Sequence[str]) -> list[Block]:
        lines = self._compared(graph)
        differing = [line for line in lines if line.style in _CHANGES]
        names = nearest(nearest(nodes, differing, _DIFFERING_VARIABLES), lines, _CONTEXT_VARIABLES)
        figure = Figure(self.base.variables, lines).restricted(names)
        while len(figure.lines) > _UNTANGLED_EDGES:
            names.pop()
            figure = figure.restricted(names)
        undrawn = (line for line in set(lines).difference(figure.lines) if line.style != "dropped")
        ends = Counter(name for line in undrawn for name in line.nodes)
        left_out = {name: ends[name] for name in figure.names if ends[name]}
        changes = [
            f"{label}: {', '.join(titles)}"
            for style, label in _CHANGES.items()
            if (titles := [line.title for line in figure.lines if line.style == style])
        ]
        if elsewhere := len(differing) - sum(line.style in _CHANGES for line in figure.lines):
            changes.append(f"Outside this picture: {counted(elsewhere, 'difference')}")
        blocks: list[Block] = [("figure", Marked(replace(figure, left_out=left_out), [nodes], "the claim"))]
        if changes:
            blocks += [("paragraph", f"How it differs from {self.name}:"), ("bullets", changes)]
        if len(graph) <= _ARROWS_SPELLED_OUT:
            return [*blocks, ("folded", "All of its edges", arrow_text(graph))]
        return [*blocks, ("aside", f"It has {counted(len(graph), 'arrow')}; `--json` lists them.")]

    def _compared(self, graph: Arrows) -> list[Line]:
        lines, found = dict(self._lines), []
        for line in lines_of(graph):
            drawn = lines.pop(place_of(line.nodes), None)
            style = "added" if drawn is None else "turned" if _clash(drawn, line) else "drawn"
            found.append(line._replace(style=style))
        return found + [line._replace(style="dropped") for line in lines.values() if line.style != "possible"]


def _clash(drawn: Line, line: Line) -> bool:
    """An undirected edge and a circle leave their marks open."""
    marks = line.marks if line.nodes == drawn.nodes else line.marks[::-1]
    return "head" in drawn.marks and any(a not in (b, "circle") for a, b in zip(drawn.marks, marks, strict=True))
