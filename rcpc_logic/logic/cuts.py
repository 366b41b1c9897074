"""Lemmas from listed facts: a cut for a dependence that a DAG leaves unexplained, a walk for the converse."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

from rcpc_logic.logic.formula import Clause, Formula
from rcpc_logic.model.bits import first, members, union
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Pair, reverse
from rcpc_logic.oracles.reach import reach
from rcpc_logic.oracles.table import FactTable


class ListedFacts:
    def __init__(self, table: FactTable, formula: Formula, faithful: bool) -> None:
        self.table, self.formula, self.faithful = table, formula, faithful

    def unexplained(self, parents: Sequence[int], order: Sequence[int]) -> list[int]:
        """For each vertex, the rows on which it depends but is not reached."""
        reached = reach(parents, order, self.table.rows.source, self.table.rows.free)
        return [rows ^ rows & found for rows, found in zip(self.table.dependent, reached, strict=True)]

    def wrongly_open(self, parents: Sequence[int], order: Sequence[int] | None) -> list[int]:
        """For each vertex, the rows of which it is independent but is reached, where that is a fault."""
        if not self.faithful:
            return [0] * len(parents)
        reached = reach(parents, order, self.table.rows.source, self.table.rows.free)
        return [rows & found for rows, found in zip(self.table.independent, reached, strict=True)]

    def accepts(self, parents: Sequence[int], order: Sequence[int]) -> bool:
        return not any(self.unexplained(parents, order)) and not any(self.wrongly_open(parents, order))

    def refute(self, parents: Sequence[int], order: Sequence[int]) -> bool:
        """Add lemmas that rule this DAG out, if any fact does."""
        unexplained, opened = self.unexplained(parents, order), self.wrongly_open(parents, order)
        if not any(unexplained) and not any(opened):
            return False
        children = reverse(parents)
        cuts = [self.shorter_cut(parents, children, fact) for fact in self.some(unexplained)]
        for clause, statement in cuts:
            self.formula.add("cut", clause, statement)
        for statement in self.some(opened):
            self.formula.add("walk", self.formula.not_all(open_walk(parents, children, statement))[0], statement)
        return True

    def some(self, rows_at: Sequence[int]) -> Iterator[Statement]:
        """A fact each for some of the vertices, spread out so that the lemmas differ."""
        used = 0
        for y, rows in enumerate(rows_at):
            if rows and not used >> y & 1:
                statement = self.table.statement(first(rows), y)
                used |= 1 << statement[0]
                yield statement

    def shorter_cut(
        self, parents: Sequence[int], children: Sequence[int], statement: Statement
    ) -> tuple[Clause, Statement]:
        x, y, given = statement
        cuts = [cut(self.formula, parents, children, *ends, given) for ends in ((x, y), (y, x))]
        return min(cuts, key=len), statement


def cut(formula: Formula, parents: Sequence[int], children: Sequence[int], x: int, y: int, given: int) -> Clause:
    """Arrows that the DAG lacks, without which no open walk joins x and y, whatever other arrows are added.

    A walk at a vertex may be free to leave for its children (`falls`) or for its parents (`rises`). Take the
    states that x reaches in the DAG, and those that lead on to y by any allowed arrow without meeting them.
    The cut is the arrows from the one kind to the other.
    """
    free = ~given
    falls = rises = new_falls = new_rises = 1 << x
    while new_falls or new_rises:
        below, above = union(children, new_falls), union(parents, new_rises) & free
        new_falls, new_rises = (below & free | above) & ~falls, (below & given | above) & ~rises
        falls |= new_falls
        rises |= new_rises
    fall_to_y = rise_to_y = new_falls = new_rises = 1 << y
    while new_falls or new_rises:
        above = union(formula.parents, new_falls | new_rises & given) & free & ~falls
        below = union(formula.children, new_rises & free)
        new_falls, new_rises = above & ~fall_to_y, (below | above) & ~rises & ~rise_to_y
        fall_to_y |= new_falls
        rise_to_y |= new_rises
    entered_from_above, entered_from_below = fall_to_y | rise_to_y & given, rise_to_y & free
    atom = formula.arrows
    arrows = {atom[v, w] for v in members(falls) for w in members(formula.children[v] & entered_from_above)}
    arrows.update([atom[v, w] for w in members(rises) for v in members(formula.parents[w] & entered_from_below)])
    return tuple(sorted(arrows))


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
