"""Orientation-faithfulness (Ramsey, Spirtes and Zhang 2006), which PC assumes and CPC tests."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from rcpc_logic.logic.assumptions.markov import Markov
from rcpc_logic.logic.solve.formula import Formula, Lemma
from rcpc_logic.logic.solve.solver import Loop
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import complete_graph, pairs_of
from rcpc_logic.model.kinds import Clause


class OrientationFaithful(Markov):
    name = "orientation-faithful"
    words = "no independence of the ends of an unshielded triple leaves the path through its middle open"
    arrows_only_help = False

    def prepare(self, loop: Loop) -> None:
        for (x, y, z), given, closed in paths_to_close(loop):
            loop.formula.add("unshielded", closed + loop.formula.edge(x, z), (x, y, z), given, independent=True)

    def implied(self, formula: Formula, statement: Statement) -> Iterator[Lemma]:
        x, z, given = statement
        for y in members(formula.neighbours[x] & formula.neighbours[z]):
            for closed in not_open(formula, x, y, z, given):
                yield Lemma("unshielded", closed + formula.edge(x, z), (x, y, z))


def paths_to_close(loop: Loop) -> Iterator[tuple[tuple[int, int, int], int, Clause]]:
    """Each path of two edges whose ends are listed as independent, with a set, and "not these edges" for each two that
    the set leaves open. One set with the middle and one without it say all that the others do."""
    assert loop.listed is not None
    formula, table, rows = loop.formula, loop.listed.table, loop.listed.table.rows
    for x, z in pairs_of(complete_graph(formula.size)):
        checkpoint()
        separating = table.independent[z] & rows.source[x]
        for y in members(formula.neighbours[x] & formula.neighbours[z]):
            for some in filter(None, (separating & rows.given[y], separating & rows.free[y])):
                given = rows.questions[rows.simplest(some)][1]
                yield from (((x, y, z), given, closed) for closed in not_open(formula, x, y, z, given))


def not_open(formula: Formula, x: int, y: int, z: int, given: int) -> Iterator[Clause]:
    heads = formula.head(x, y) + formula.head(z, y)
    for left, right in product(formula.edge(x, y), formula.edge(z, y)):
        if (left in heads and right in heads) == given >> y & 1:
            yield -left, -right
