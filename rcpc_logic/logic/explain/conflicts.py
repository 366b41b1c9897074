"""Why no DAG is consistent, and which dependences a pattern fails to explain."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from rcpc_logic.logic.explain.adjacency import gap_fact
from rcpc_logic.logic.explain.reasons import PROPOSALS, Reason, arrows_among, contradiction, find_reason
from rcpc_logic.logic.explain.trial import Effort
from rcpc_logic.logic.solve.evidence import Evidence
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.model.facts import Fact, Statement, ordered
from rcpc_logic.model.graphs import arrows_of, reverse, skeleton_of
from rcpc_logic.model.knowledge import Constraint, KnownArrows
from rcpc_logic.model.pattern import EDGE_KEYS, Pattern
from rcpc_logic.model.results import Conflict
from rcpc_logic.model.walks import open_walks
from rcpc_logic.oracles.table import FactTable

MAX_CONFLICTS = 5
MAX_UNEXPLAINED = 1000


def find_conflicts(solver: Solver) -> tuple[Conflict, ...]:
    """Minimal conflicts that share no fact and no knowledge: as many as the time limit allows, up to a few."""
    found: list[Conflict] = []
    with suppress(OutOfTime):
        for conflict in _conflicts(solver):
            found.append(conflict)
            if len(found) == MAX_CONFLICTS:
                break
            checkpoint("conflicts", len(found), MAX_CONFLICTS)
    return tuple([conflict for conflict in found if conflict.minimal] or found[:1])


def _conflicts(solver: Solver) -> Iterator[Conflict]:
    effort = Effort(PROPOSALS)
    while solver.dag is None:
        evidence = solver.evidence
        effort.gave_up = False
        reason = find_reason(solver, contradiction, None, effort)
        facts, knowledge = reason.facts(evidence), reason.knowledge(evidence)
        if reason.skeleton_given and not facts and len(knowledge) == 1:  # a required arrow, across a gap
            tail, head = reason.premises[0].about
            yield Conflict((gap_fact(evidence, (tail, head)),), knowledge)
        else:
            given = reason.skeleton_given and not _self_contradictory(knowledge)
            yield Conflict(facts, knowledge, given, reason.minimal)
        if effort.left <= 0:
            return
        solver = Solver(_without(evidence, reason))


def _self_contradictory(knowledge: tuple[Constraint, ...]) -> bool:
    return len(knowledge) == 2 and knowledge[0].nodes == knowledge[1].nodes


def _without(evidence: Evidence, reason: Reason) -> Evidence:
    kept = []
    for kind, masks in zip(("required", "forbidden"), evidence.known, strict=True):
        used = arrows_among(evidence.size, reason.premises, kind)
        kept.append([mask & ~gone for mask, gone in zip(masks, used, strict=True)])
    evidence = replace(evidence, known=KnownArrows(*kept))
    statements = reason.statements("dependent") + reason.statements("independent")
    if not reason.skeleton_given or not evidence.one_skeleton:
        assert evidence.table is not None
        table = evidence.table.without(statements)
        return replace(evidence, table=table, pairs=table.unseparated())
    # One missing edge breaks many facts about the same variables. Move on to another place.
    ends = mask_of(end for statement in statements for end in statement[:2])
    skeleton = evidence.skeleton
    rest = evidence.table.without(variables=ends) if evidence.table else None
    return replace(evidence, table=rest, pairs=skeleton, edges=skeleton, ignored=evidence.ignored | ends)


def unexplained(solver: Solver, pattern: Pattern) -> tuple[Fact, ...]:
    """Dependences with no open walk, however the pattern's open edges and triples are read. One for each pair."""
    evidence = solver.evidence
    table = evidence.table or FactTable.of(
        evidence.size,
        {ordered(lemma.statement): False for lemma in solver.formula.lemmas if lemma.statement and lemma.kind != "gap"},
    )
    neighbours = skeleton_of(pattern.masks(*EDGE_KEYS))
    parents = pattern.masks("directed")
    children = reverse(parents)
    open_triples: dict[tuple[int, int], int] = {}
    for a, b, c in map(pattern.names.numbers, pattern.noncolliders):
        open_triples[a, b] = open_triples.get((a, b), 0) | 1 << c
        open_triples[c, b] = open_triples.get((c, b), 0) | 1 << a

    def collides(a: int, b: int) -> int:
        return 0 if children[b] >> a & 1 else neighbours[b] & ~children[b] & ~open_triples.get((a, b), 0)

    def passes(a: int, b: int) -> int:
        return neighbours[b] & ~parents[b] if parents[b] >> a & 1 else neighbours[b]

    reached = open_walks(neighbours, table.rows.source, table.rows.given, collides, passes)
    found: dict[tuple[int, int], Statement] = {}
    for y, rows in enumerate(table.dependent):
        rows &= ~reached[y]
        while rows:
            statement = ordered(table.statement(row := table.rows.simplest(rows), y))
            found[statement[:2]] = min(statement, found.get(statement[:2], statement), key=lambda s: s[2].bit_count())
            rows &= ~table.rows.source[table.rows.questions[row][0]]
    facts = evidence.oracle.facts(list(found.values()), False)
    return tuple(sorted(facts, key=lambda fact: (fact.p or 0, len(fact.given), fact))[:MAX_UNEXPLAINED])


def own_graph_notes(solver: Solver) -> tuple[str, ...]:
    """Says so where a case's own graph is not among the consistent DAGs."""
    evidence = solver.evidence
    graph = evidence.oracle.graph
    if graph is None or (solver.dag is not None and solver.accepts(graph)):
        return ()
    note = "the case's own graph is not among the consistent DAGs"
    for arrow in arrows_of([mask & ~pairs for mask, pairs in zip(graph, evidence.skeleton, strict=True)]):
        return (f"{note}: it joins two variables that are separated ({gap_fact(evidence, arrow)})",)
    return (note,)
