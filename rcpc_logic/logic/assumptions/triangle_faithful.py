"""Triangle-faithfulness with minimality (Spirtes and Zhang 2014)."""

from __future__ import annotations

from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.assumptions.minimal import Minimal
from rcpc_logic.logic.assumptions.orientation_faithful import paths_to_close
from rcpc_logic.logic.solve.solver import Loop


class Triangles(Assumption):
    """The demand on triangles alone. A subgraph of a DAG that meets it does too, so some minimal DAG does."""

    name, words = "triangles", "no independence goes against a triangle"
    fact_by_fact = True

    def prepare(self, loop: Loop) -> None:
        """If X and Z are independent given a set with Y, then Y is no collider of a triangle on them. If given one
        without Y, then it is."""
        for (x, y, z), given, closed in paths_to_close(loop):
            for base in loop.formula.edge(x, z):
                loop.formula.add("triangle", (*closed, -base), (x, y, z), given, independent=True)


class TriangleFaithful(Minimal):
    name = "triangle-faithful"
    words = "it is minimal, and no independence of two corners of a triangle leaves the path through the third open"

    def prepare(self, loop: Loop) -> None:
        Triangles().prepare(loop)

    def for_conflicts(self) -> Assumption:
        return Triangles()
