"""Lemmas from listed facts: a cut for a dependence that a DAG leaves unexplained, a walk for the converse."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.model.bits import members, union
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Pair, reverse
from rcpc_logic.oracles.reach import reach
from rcpc_logic.oracles.table import FactTable

_FACTS_A_ROUND = 8


class ListedFacts:
    def __init__(self, table: FactTable, formula: Formula, faithful: bool) -> None:
        self.table, self.formula, self.faithful = table, formula, faithful
        self.dependent = table.dependent

    def unexplained(self, parents: Sequence[int], order: Sequence[int]) -> list[int]:
        """For each vertex, the rows on which it depends but is not reached."""
        reached = reach(parents, order, self.table.rows.source, self.table.rows.free)
        return [rows ^ rows & found for rows, found in zip(self.dependent, reached, strict=True)]

    def wrongly_open(self, parents: Sequence[int], order: Sequence[int] | None) -> list[int]:
        """For each vertex, the rows of which it is independent but is reached, where that is a fault."""
        if not self.faithful:
            return [0] * len(parents)
        reached = reach(parents, order, self.table.rows.source, self.table.rows.free)
        return [rows & found for rows, found in zip(self.table.independent, reached, strict=True)]

    def refute(self, parents: Sequence[int], order: Sequence[int]) -> bool:
        """Add lemmas that rule this DAG out, if any fact does."""
        unexplained, opened = self.unexplained(parents, order), self.wrongly_open(parents, order)
        if not any(unexplained) and not any(opened):
            return False
        children = reverse(parents)
        after, placed = [0] * len(parents), 0
        for vertex in reversed(order):
            after[vertex], placed = placed, placed | 1 << vertex
        for x, y, given in sorted(self.some(unexplained), key=lambda fact: fact[2].bit_count())[:_FACTS_A_ROUND]:
            late = -1
            for member in members(given):
                late &= after[member]
            for start, end in ((x, y), (y, x)):
                arrows, stopped = cut(self.formula, parents, children, (start, end, given), late & after[end])
                ends = members(given | 1 << end)
                early = [self.formula.watched_before(vertex, last) for vertex in members(stopped) for last in ends]
                self.formula.add("cut", (*arrows, *early), (start, end, given))
        for statement in self.some(opened):
            self.formula.add("walk", self.formula.not_all(open_walk(parents, children, statement))[0], statement)
        return True

    def some(self, rows_at: Sequence[int]) -> Iterator[Statement]:
        """A fact each for some of the vertices. Small conditioning sets give the shortest cuts."""
        used = 0
        for y, rows in enumerate(rows_at):
            if rows and not used >> y & 1:
                statement = self.table.statement(self.table.rows.simplest(rows), y)
                used |= 1 << statement[0]
                yield statement


def cut(
    formula: Formula, parents: Sequence[int], children: Sequence[int], statement: Statement, late: int = 0
) -> tuple[list[int], int]:
    """Arrows that the DAG lacks, and some `late` vertices, such that every open walk between the ends uses one of
    the arrows or comes down into one of the vertices, whatever other arrows are added.

    A walk at a vertex may be free to leave for its children (`falls`) or for its parents (`rises`). Take the
    states that x reaches in the DAG, and those that lead on to y by any allowed arrow without meeting them.
    The cut is the arrows from the one kind to the other.

    A walk that comes down into a vertex goes on down to y or to a given variable, so the vertex comes before one
    of those. `late` vertices come after all of them in this DAG. Stopping there replaces the exponentially many
    cuts through a dense part beyond with one literal about order.
    """
    x, y, given = statement
    free, early = ~given, ~given & ~late
    falls = rises = new_falls = new_rises = 1 << x
    stopped = 0
    while new_falls or new_rises:
        below, above = union(children, new_falls), union(parents, new_rises) & free
        stopped |= below & late
        new_falls, new_rises = (below & early | above) & ~falls, (below & given | above) & ~rises
        falls |= new_falls
        rises |= new_rises
    stopped &= ~falls
    fall_to_y = rise_to_y = new_falls = new_rises = 1 << y
    while new_falls or new_rises:
        above = union(formula.parents, new_falls & ~stopped | new_rises & given) & free & ~falls
        below = union(formula.children, new_rises & free)
        new_falls, new_rises = above & ~fall_to_y, (below | above) & ~rises & ~rise_to_y
        fall_to_y |= new_falls
        rise_to_y |= new_rises
    from_above, from_below = fall_to_y & ~stopped | rise_to_y & given, rise_to_y & free
    atom, arrows = formula.arrows, set()
    for tail in members(falls):
        if heads := formula.children[tail] & from_above:
            for head in members(heads):
                arrows.add(atom[tail, head])
    for head in members(rises):
        if tails := formula.parents[head] & from_below:
            for tail in members(tails):
                arrows.add(atom[tail, head])
    return sorted(arrows), stopped & fall_to_y


def open_walk(parents: Sequence[int], children: Sequence[int], statement: Statement) -> list[Pair]:
    """The arrows of a shortest open walk between the ends of a d-connected statement."""
    x, y, given = statement
    walks: dict[tuple[int, bool], tuple[Pair, ...]] = {(x, False): ()}
    pending = deque(walks)
    while (state := pending.popleft())[0] != y:
        vertex, from_above = state
        is_given = bool(given >> vertex & 1)
        steps = [] if is_given else [(child, True) for child in members(children[vertex])]
        steps += [(parent, False) for parent in members(parents[vertex])] if is_given == from_above else []
        for step in steps:
            if step not in walks:
                walks[step] = (*walks[state], (vertex, step[0]) if step[1] else (step[0], vertex))
                pending.append(step)
    return sorted(set(walks[state]))
