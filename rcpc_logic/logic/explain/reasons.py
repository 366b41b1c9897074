"""Minimal sets of facts and knowledge that force a goal, or that no DAG satisfies."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from rcpc_logic.logic.explain.trial import Effort, Goal, Trial
from rcpc_logic.logic.solve.evidence import Evidence, gaps_of
from rcpc_logic.logic.solve.formula import Clause, Formula, Lemma, new_sat, solve
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.bits import subsets
from rcpc_logic.model.facts import Fact, Statement, ordered
from rcpc_logic.model.graphs import Pair, arrows_of, from_arrows, pairs_of, skeleton_of
from rcpc_logic.model.knowledge import Constraint, KnownArrows
from rcpc_logic.oracles.base import ALWAYS_TABULATED
from rcpc_logic.oracles.table import FactTable

MAX_FREE_VARIABLES = 30
MAX_FREE_PREMISES = 250
PROPOSALS = 2500
_CHEAP_PROPOSALS = 20_000
_ALWAYS_MINIMAL = 8

Item = TypeVar("Item")


class Premise(NamedTuple):
    kind: str
    """"required" or "forbidden", about an arrow; "independent" or "dependent", about a statement."""
    about: tuple[int, ...]


class Reason(NamedTuple):
    premises: list[Premise]
    pairs: list[int]
    """The pairs that these premises, and the skeleton if it is given, leave free to be adjacent."""
    skeleton_given: bool
    minimal: bool

    def statements(self, kind: str) -> list[Statement]:
        return sorted(_statements(self.premises, kind))

    def facts(self, evidence: Evidence) -> tuple[Fact, ...]:
        oracle = evidence.oracle
        return (*oracle.facts(self.statements("independent"), True), *oracle.facts(self.statements("dependent"), False))

    def knowledge(self, evidence: Evidence) -> tuple[Constraint, ...]:
        at = evidence.oracle.names.at
        return tuple(
            Constraint(kind, at(about))
            for kind in ("required", "forbidden")
            for is_kind, about in sorted(self.premises)
            if is_kind == kind
        )


def contradiction(formula: Formula) -> list[Clause]:
    return [()]


def find_reason(solver: Solver, goal: Goal, to_prove: Pair | None, bound: Effort) -> Reason:
    """Premises that force `goal` with all else unknown, of which none can be dropped.

    `solver` has already shown the goal. On large oracles and on data the skeleton is held as given, apart from
    the edge `to_prove`, and `bound` limits the search for premises to drop. Only on the smallest is it unbounded.
    """
    evidence = solver.evidence
    size, skeleton = evidence.size, evidence.skeleton
    everyone = [((1 << size) - 1) ^ 1 << x for x in range(size)]
    free = evidence.edges is None and size <= (ALWAYS_TABULATED if evidence.one_skeleton else MAX_FREE_VARIABLES)
    edges = None
    if free:
        gaps = gaps_of(skeleton)
        separated = zip(gaps, evidence.separators(gaps), strict=True)
        premises = [Premise("independent", (*pair, given or 0)) for pair, given in separated]
        premises += _used_facts(solver, goal, None)
        free = len(premises) <= MAX_FREE_PREMISES
    if not free:
        if evidence.one_skeleton:
            edges = skeleton_of(from_arrows(size, (pair for pair in pairs_of(skeleton) if pair != to_prove)))
        premises = _used_facts(solver, goal, edges)
    pairs = everyone if free else skeleton
    known = evidence.known
    knowledge = [Premise("required", arrow) for arrow in arrows_of(known.required)]
    knowledge += [
        Premise("forbidden", arrow) for arrow in arrows_of([a & b for a, b in zip(known.forbidden, pairs, strict=True)])
    ]

    def evidence_of(chosen: Sequence[Premise]) -> Evidence:
        facts = dict.fromkeys(_statements(chosen, "independent"), True)
        apart = skeleton_of(from_arrows(size, (statement[:2] for statement in facts)))
        allowed = [mask & ~gap for mask, gap in zip(pairs, apart, strict=True)]
        known = KnownArrows(arrows_among(size, chosen, "required"), arrows_among(size, chosen, "forbidden"))
        return Evidence(evidence.oracle, known, allowed, FactTable.of(size, facts), edges, evidence.faithful)

    # The dependences go first, all in one solver. Each of the other premises changes which arrows there are.
    effort = bound if not free else Effort(_CHEAP_PROPOSALS) if size > _ALWAYS_MINIMAL else None
    others = list(dict.fromkeys(premise for premise in (*knowledge, *premises) if premise.kind != "dependent"))
    needed = _statements(premises, "dependent")
    trial = Trial(evidence_of(others), needed, effort)
    for statement in needed[::-1]:
        if statement in needed and (used := trial.used([s for s in needed if s != statement], goal)) is not None:
            needed = used
    others = minimal(others, lambda chosen: Trial(evidence_of(chosen), needed, effort).used(needed, goal) is not None)
    found = others + [Premise("dependent", statement) for statement in needed]
    return Reason(found, evidence_of(others).pairs, not free, not (effort and effort.gave_up))


def arrows_among(size: int, premises: Sequence[Premise], kind: str) -> list[int]:
    return from_arrows(size, ((about[0], about[1]) for is_kind, about in premises if is_kind == kind))


def _statements(premises: Sequence[Premise], kind: str) -> list[Statement]:
    return [(about[0], about[1], about[2]) for is_kind, about in premises if is_kind == kind]


def minimal(items: list[Item], suffices: Callable[[Sequence[Item]], bool]) -> list[Item]:
    """A minimal sublist that suffices, given that the whole does: Junker's QuickXplain."""

    def needed(kept: list[Item], grown: bool, rest: list[Item]) -> list[Item]:
        if grown and suffices(kept):
            return []
        if len(rest) <= 1:
            return rest
        early, late = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        of_late = needed(kept + early, True, late)
        return needed(kept + of_late, bool(of_late), early) + of_late

    return needed([], True, items) if items else []


def edge_statements(formula: Formula, x: int, y: int) -> Iterator[Statement]:
    """The dependences behind an edge lemma: given every set of parents that either end could have."""
    for end in (x, y):
        for given in subsets(formula.parents[end] & ~(1 << x | 1 << y)):
            yield x, y, given


def _used_facts(solver: Solver, goal: Goal, edges: Sequence[int] | None) -> list[Premise]:
    """The facts behind some lemmas that prove the goal, small conditioning sets first."""
    formula = solver.formula
    sat = new_sat(formula.edge(x, y) for x, y in pairs_of(edges or ()))
    switches: dict[Premise, int] = {}
    degree: dict[Premise, int] = {}
    for lemma in formula.lemmas:
        premise = _premise_of(lemma)
        if premise is None or (edges is not None and lemma.kind == "gap"):
            sat.add_clause(lemma.clause)
        else:
            sat.add_clause((-switches.setdefault(premise, formula.atoms + 1 + len(switches)), *lemma.clause))
            degree[premise] = formula.neighbours[lemma.about[0]].bit_count() if edges else 0
    used: set[int] = set()
    for clause in goal(formula):
        # The solver stops at the first switches that clash, and a vertex of low degree needs few facts.
        chosen = [switches[premise] for premise in sorted(switches, key=lambda p: (degree[p], _length(p)))]
        for _ in range(3):  # a core shrinks when it is solved again, in another order
            if solve(sat, [*(-literal for literal in clause), *chosen]):
                raise RuntimeError("the lemmas do not prove a goal that the solver settled")
            core = set(sat.get_core() or ())
            chosen = [switch for switch in reversed(chosen) if switch in core]
        used.update(chosen)
    premises = []
    for premise in (premise for premise, switch in switches.items() if switch in used):
        if premise.kind == "edge":
            premises += [Premise("dependent", statement) for statement in edge_statements(formula, *premise.about)]
        else:
            premises.append(premise)
    return sorted(set(premises), key=_length)


def _premise_of(lemma: Lemma) -> Premise | None:
    if lemma.statement is not None:
        return Premise("independent" if lemma.kind in ("gap", "walk") else "dependent", ordered(lemma.statement))
    return Premise("edge", lemma.about) if lemma.kind == "edge" else None


def _length(premise: Premise) -> tuple[bool, int, Premise]:
    return premise.kind == "edge", premise.about[-1].bit_count(), premise
