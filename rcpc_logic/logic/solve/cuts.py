"""Lemmas from open walks: a cut for a dependence that a graph leaves unexplained, and a walk for the converse."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.logic.solve.proposer import Proposal
from rcpc_logic.model.bits import members, union
from rcpc_logic.model.classes import DAGS, GraphClass
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Dag
from rcpc_logic.model.kinds import Clause
from rcpc_logic.model.walks import Sides, bayes_ball
from rcpc_logic.oracles.reach import reach
from rcpc_logic.oracles.table import FactTable, Rows

_FACTS_A_ROUND = 8  # further cuts of the same graph mostly repeat these


def reached_rows(rows: Rows, graph: Sequence[int], order: Sequence[int], graphs: GraphClass = DAGS) -> list[int]:
    """For each vertex, the rows whose open walks reach it."""
    parents = graphs.as_dag(graph)
    if not (hidden := range(rows.size, len(parents))):
        return reach(parents, order, rows.source, rows.free)
    source, free = rows.source + [0] * len(hidden), rows.free + [rows.everything] * len(hidden)
    return reach(parents, [*hidden, *order], source, free)[: rows.size]


def some_facts(table: FactTable, rows_at: Sequence[int]) -> Iterator[Statement]:
    """A fact each for some of the vertices. Small conditioning sets give the shortest lemmas."""
    used = 0
    for y, rows in enumerate(rows_at):
        if rows and not used >> y & 1:
            statement = table.statement(table.rows.simplest(rows), y)
            used |= 1 << statement[0]
            yield statement


class ListedDependences:
    """Checks them all in one pass. `dependent` is the table's, unless some are switched off."""

    def __init__(self, table: FactTable, formula: Formula) -> None:
        self.table, self.formula = table, formula
        self.dependent = table.dependent

    def unexplained(self, graph: Sequence[int], order: Sequence[int]) -> list[int]:
        """For each vertex, the rows on which it depends but is not reached."""
        reached = reached_rows(self.table.rows, graph, order, self.formula.graphs)
        return [rows ^ rows & found for rows, found in zip(self.dependent, reached, strict=True)]

    def refute(self, proposal: Proposal) -> bool:
        if not any(self.dependent):
            return False
        facts = some_facts(self.table, self.unexplained(proposal.graph, proposal.order))
        chosen = sorted(facts, key=lambda fact: fact[2].bit_count())[:_FACTS_A_ROUND]
        add_cuts(self.formula, proposal, both_ways(chosen))
        return bool(chosen)


def both_ways(statements: Sequence[Statement]) -> list[Statement]:
    """A cut lies close to the end that it starts from, so each end gives another."""
    return [way for x, y, given in statements for way in ((x, y, given), (y, x, given))]


def add_cuts(formula: Formula, proposal: Proposal, statements: Sequence[Statement]) -> None:
    """For dependences that the proposal separates."""
    if not statements:
        return
    sides = formula.graphs.sides(proposal.graph)
    after, placed = [0] * formula.size, 0
    for vertex in reversed(proposal.order):
        after[vertex], placed = placed, placed | 1 << vertex
    for x, y, given in statements:
        lowest, late = members(given | 1 << y), -1
        for vertex in lowest:
            late &= after[vertex]
        edges, stopped = cut(formula, sides, (x, y, given), late)
        early = [formula.watched_before(vertex, last) for vertex in members(stopped) for last in lowest]
        formula.add("cut", (*edges, *early), (x, y), given)


def cut(formula: Formula, graph: Sides, statement: Statement, late: int = 0) -> tuple[list[int], int]:
    """Edges that the graph lacks, and some `late` vertices, such that every open walk between the ends uses one of
    the edges or comes down into one of the vertices, whatever other edges are added.

    A walk at a vertex may be free to leave by a tail (`falls`) or by a head (`rises`). Take the states that x reaches
    in the graph, and those that lead on to y by any allowed edge without meeting them. The cut is the edges from the
    one kind to the other.

    A walk that comes down into a vertex goes on down to y or to a given variable, so the vertex comes before one
    of those. `late` vertices come after all of them in this graph. Stopping there replaces the exponentially many
    cuts through a dense part beyond with one literal about order.
    """
    x, y, given = statement
    free = ~given
    falls, rises = bayes_ball(graph, 1 << x, given, barred=late)
    entered = union(graph.children, falls) | (union(graph.spouses, rises) if graph.spouses else 0) if late else 0
    stopped = entered & late & ~falls
    fall_to_y = rise_to_y = new_falls = new_rises = 1 << y
    while new_falls or new_rises:
        entered_by_head = new_falls & ~stopped | new_rises & given
        above = union(formula.parents, entered_by_head) & free & ~falls
        below = union(formula.children, new_rises & free)
        if graph.spouses:
            below |= union(formula.spouses, entered_by_head)
        new_falls, new_rises = above & ~fall_to_y, (below | above) & ~rises & ~rise_to_y
        fall_to_y |= new_falls
        rise_to_y |= new_rises
    from_above, from_below = fall_to_y & ~stopped | rise_to_y & given, rise_to_y & free
    atom, edges = formula.arrows, set()
    for tail in members(falls):
        for head in members(formula.children[tail] & from_above):
            edges.add(atom[tail, head])
    for vertex in members(rises):
        for tail in members(formula.parents[vertex] & from_below):
            edges.add(atom[tail, vertex])
        for spouse in members(formula.spouses[vertex] & from_above) if graph.spouses else ():
            edges.update(formula.bidirected(vertex, spouse))
    return sorted(edges), stopped & fall_to_y


def not_this_walk(formula: Formula, graph: Dag, statement: Statement) -> Clause:
    """Not all the edges of a shortest open walk between the ends of a statement that the graph connects."""
    x, y, given = statement
    sides = formula.graphs.sides(graph)
    walks: dict[tuple[int, bool], Clause] = {(x, False): ()}
    pending = deque(walks)
    while (state := pending.popleft())[0] != y:
        vertex, by_head = state
        is_given = bool(given >> vertex & 1)
        steps = [] if is_given else [((v, True), formula.arrow(vertex, v)) for v in members(sides.children[vertex])]
        if is_given == by_head:
            steps += [((v, False), formula.arrow(v, vertex)) for v in members(sides.parents[vertex])]
            steps += [
                ((v, True), formula.bidirected(v, vertex)) for v in members(graph[vertex] & ~sides.parents[vertex])
            ]
        for step, edge in steps:
            if step not in walks:
                walks[step] = walks[state] + edge
                pending.append(step)
    return tuple(sorted({-atom for atom in walks[state]}))
