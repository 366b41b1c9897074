"""Triangle-faithfulness with minimality (Spirtes and Zhang 2014)."""

from __future__ import annotations

from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.assumptions.minimal import Minimal
from rcpc_logic.logic.solve.solver import Loop
from rcpc_logic.model.bits import members, others
from rcpc_logic.model.graphs import pairs_of


class Triangles(Assumption):
    """The demand on triangles alone. A subgraph of a DAG that meets it does too, so some minimal DAG does."""

    name, words = "triangles", "no independence goes against a triangle"
    fact_by_fact = True

    def prepare(self, loop: Loop) -> None:
        """If X and Z are independent given a set with Y, then Y is no collider of a triangle on them. If given one
        without Y, then it is."""
        assert loop.listed is not None
        formula = loop.formula
        for x, z in pairs_of(formula.neighbours):
            sets = sorted(loop.listed.table.separators(x, z), key=int.bit_count)
            for y in (
                members(others(formula.size, x, z) & formula.neighbours[x] & formula.neighbours[z]) if sets else ()
            ):
                into = (*formula.arrow(x, y), *formula.arrow(z, y))
                for left in formula.edge(x, y):
                    for right in formula.edge(z, y):
                        collides = left in into and right in into
                        given = next((given for given in sets if given >> y & 1 == collides), None)
                        for base in formula.edge(x, z) if given is not None else ():
                            formula.add("triangle", (-left, -right, -base), (x, y, z), given, independent=True)


class TriangleFaithful(Minimal):
    name = "triangle-faithful"
    words = "it is minimal, and no independence of two corners of a triangle leaves the path through the third open"

    def prepare(self, loop: Loop) -> None:
        Triangles().prepare(loop)

    def for_conflicts(self) -> Assumption:
        return Triangles()
