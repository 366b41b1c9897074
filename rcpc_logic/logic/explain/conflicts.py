"""Why no DAG is consistent, and which dependences a pattern fails to explain."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from rcpc_logic.logic.explain.reasons import (
    Justification,
    Justifier,
    effort_within,
    knowledge_premises,
    known_arrows,
    known_claims,
    statements,
)
from rcpc_logic.logic.solve.evidence import Evidence, Listed
from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.model.facts import Fact, Statement, ordered
from rcpc_logic.model.graphs import Pair, complete_graph, reverse, skeleton_of
from rcpc_logic.model.kinds import KINDS, Clause
from rcpc_logic.model.knowledge import Constraint
from rcpc_logic.model.pattern import ONE_WAY_KEYS, Pattern
from rcpc_logic.model.results import Conflict
from rcpc_logic.model.walks import open_walks
from rcpc_logic.oracles.table import FactTable

# More than these would not be read.
MAX_CONFLICTS = 5
MAX_UNEXPLAINED = 1000
_WORK = 200_000  # proposals times variables, spent on looking for facts to drop: a few seconds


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


def _contradiction(formula: Formula) -> list[Clause]:
    return [()]


def _conflicts(solver: Solver) -> Iterator[Conflict]:
    effort = effort_within(_WORK, solver.evidence.size)
    while solver.graph is None:
        evidence, reasons = solver.evidence, Justifier(solver)
        effort.gave_up = False
        reason = reasons.from_facts_alone(_contradiction)
        if reason is None and solver.assumption.independences_are_gaps:
            reason = reasons.given_skeleton(_contradiction, (), None, effort)
        elif reason is None:  # there is no skeleton to give, and the facts are too many to try dropping each
            reason, effort.left = reasons.from_lemmas(_contradiction, (), None, thin=False), 0
        facts, knowledge = reason.facts(evidence), reason.knowledge(evidence)
        alone = reason.skeleton_given and not facts and len(knowledge) == 1
        if alone and (gap := _bridged_gap(knowledge[0], evidence)) is not None:
            yield Conflict((evidence.gap_fact(gap),), knowledge)
        else:
            given = reason.skeleton_given and not _self_contradictory(knowledge)
            yield Conflict(facts, knowledge, given, reason.minimal, reason.axioms(evidence))
        if effort.left <= 0:
            return
        solver = Solver(_without(solver, reason), solver.assumption)


def _bridged_gap(piece: Constraint, evidence: Evidence) -> Pair | None:
    """A gap across which this piece of knowledge needs an edge."""
    kind = {("required", None): "arrow", ("fails", "gap"): "edge", ("holds", piece.claim): piece.claim}
    if (name := kind.get((piece.kind, piece.claim))) is None:
        return None
    nodes = evidence.oracle.names.numbers(piece.nodes)
    needed = ((nodes[a], nodes[b]) for (a, b), adjacent in KINDS[name].adjacencies.items() if adjacent)
    return next(((x, y) for x, y in needed if not evidence.pairs[x] >> y & 1), None)


def _self_contradictory(knowledge: tuple[Constraint, ...]) -> bool:
    kinds = {piece.kind for piece in knowledge}
    return len(knowledge) == 2 and knowledge[0][1:] == knowledge[1][1:] and len(kinds) == 2


def _without(solver: Solver, reason: Justification) -> Evidence:
    evidence = solver.evidence
    if reason.knowledge(evidence):
        used = set(reason.premises)
        left = [p for p in knowledge_premises(evidence, complete_graph(evidence.size)) if p not in used]
        evidence = replace(evidence, known=known_arrows(evidence, left), known_claims=known_claims(evidence, left))
    facts = statements(reason.premises, "dependent") + statements(reason.premises, "independent")
    if isinstance(evidence, Listed) and not (reason.skeleton_given and evidence.one_skeleton):
        table = evidence.table.without(facts)
        pairs = table.unseparated() if solver.assumption.independences_are_gaps else evidence.pairs
        return replace(evidence, table=table, pairs=pairs, inseparable=False)
    # One missing edge breaks many facts about the same variables. Move on to another place.
    return evidence.without_dependences_of(mask_of(end for fact in facts for end in fact[:2]))


def unexplained(solver: Solver, pattern: Pattern) -> tuple[Fact, ...]:
    """Dependences with no open walk, however the pattern's open edges and triples are read. One for each pair."""
    evidence = solver.evidence
    met = (lemma.statement for lemma in solver.formula.lemmas if not lemma.independent)
    table = (
        evidence.table
        if isinstance(evidence, Listed)
        else FactTable.of(evidence.size, dict.fromkeys(filter(None, met), False))
    )
    neighbours = pattern.neighbours
    children = reverse(pattern.masks("directed"))
    # Where the class has no bidirected edges, such an edge is a clash, and may be read either way.
    spouses = pattern.graphs.possible_spouses(skeleton_of(pattern.masks("bidirected")))
    heads = [a | b for a, b in zip(pattern.masks(*ONE_WAY_KEYS), spouses, strict=True)]
    open_triples: dict[tuple[int, int], int] = {}
    for a, b, c in map(pattern.names.numbers, filter(pattern.is_unshielded, pattern.noncolliders)):
        open_triples[a, b] = open_triples.get((a, b), 0) | 1 << c
        open_triples[c, b] = open_triples.get((c, b), 0) | 1 << a

    def collides(a: int, b: int) -> int:
        return 0 if children[b] >> a & 1 else neighbours[b] & ~children[b] & ~open_triples.get((a, b), 0)

    def passes(a: int, b: int) -> int:
        return neighbours[b] & ~heads[b] if heads[b] >> a & 1 else neighbours[b]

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
