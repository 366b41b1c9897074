"""Claims as conditions on a DAG, and what a search for the cheapest DAG that meets one offers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from rcpc_logic.model.bits import members
from rcpc_logic.model.classes import DAGS
from rcpc_logic.model.graphs import Dag, Pair, has_head, leads_to
from rcpc_logic.model.kinds import Clause, kind_of, negation
from rcpc_logic.model.knowledge import Constraint, KnownArrows, KnownClaim
from rcpc_logic.model.symbolic import SymbolicAtoms


class Condition(NamedTuple):
    """Arrows that a DAG must have and must lack, and pairs that a directed path must and must not join."""

    present: tuple[Pair, ...] = ()
    absent: tuple[Pair, ...] = ()
    no_paths: tuple[Pair, ...] = ()
    paths: tuple[Pair, ...] = ()

    @property
    def ends(self) -> list[int]:
        return list(dict.fromkeys(vertex for pairs in self for pair in pairs for vertex in pair))

    @property
    def basic(self) -> bool:
        """Whether a search takes it directly: some arrows present, one arrow or one edge absent, or one path absent."""
        if self.paths or sum(map(bool, self)) > 1:
            return False
        return len(self.no_paths) <= 1 and len(set(map(frozenset, self.absent))) <= 1

    def met_by(self, dag: Sequence[int]) -> bool:
        return self.may_hold(dag, dag)

    def may_hold(self, certain: Sequence[int], possible: Sequence[int]) -> bool:
        """False if no graph meets it that has all the `certain` arrows, and only `possible` ones."""
        return (
            all(has_head(possible, *arrow) for arrow in self.present)
            and not any(has_head(certain, *arrow) for arrow in self.absent)
            and not any(leads_to(certain, effect, cause) for cause, effect in self.no_paths)
            and all(leads_to(possible, effect, cause) for cause, effect in self.paths)
        )

    def added_to(self, known: KnownArrows) -> KnownArrows:
        return known.adding(self.present, self.absent)


class KnownClause(NamedTuple):
    """A part of some knowledge that is more than arrows. A DAG must meet one of its `ways`, each one arrow or path."""

    constraint: Constraint
    ways: tuple[Condition, ...]

    def met_by(self, dag: Sequence[int]) -> bool:
        return any(way.met_by(dag) for way in self.ways)


class Rival:
    """A DAG, and how much more than the best it costs. Most are never shown, so the DAG is built when asked for."""

    def __init__(self, excess: float, build: Callable[[], Dag]) -> None:
        self.excess, self._build = excess, build

    @cached_property
    def dag(self) -> Dag:
        return self._build()


NO_RIVAL = Rival(math.inf, tuple)


class DagSearch(Protocol):
    """Finds cheap DAGs that agree with the knowledge. One that is not `exhaustive` may change `best` when asked."""

    exhaustive: bool
    cost: float

    @property
    def best(self) -> Dag: ...

    def cheapest(self, condition: Condition, enough: float = math.inf) -> Rival:
        """The cheapest DAG that meets the condition. Where that has an excess above `enough`, NO_RIVAL may do."""

    def under(self, known: KnownArrows) -> Rival:
        """The best DAG with this knowledge in place of the search's own. Its excess may be below 0."""


def arrow_fails(tail: int, head: int) -> Condition:
    return Condition(absent=((tail, head),))


def edge_fails(x: int, y: int) -> Condition:
    return Condition(absent=((min(x, y), max(x, y)), (max(x, y), min(x, y))))


def has(*arrows: Pair) -> Condition:
    return Condition(present=tuple(sorted(arrows)))


def _denials(atoms: SymbolicAtoms, clauses: Iterable[Clause]) -> list[Condition]:
    """For each clause, the condition that all its literals be false."""
    conditions = []
    for clause in clauses:
        denied = [-literal for literal in clause]
        present = atoms.pairs("arrow", denied)
        absent = tuple(arrow for arrow in atoms.pairs("arrow", clause) if arrow[::-1] not in present)  # else implied
        conditions.append(Condition(present, absent, atoms.pairs("ancestor", clause), atoms.pairs("ancestor", denied)))
    return list(dict.fromkeys(conditions))


def ways(name: str, arguments: Sequence[int], *, to_hold: bool) -> list[Condition]:
    """The ways in which a claim can hold, or else fail, read off its kind's clauses.

    Data cannot prove a gap. So a claim that needs a gap beside its edges, as a triple does, is judged by the edges.
    """
    kind = kind_of(name)
    gaps = [{arguments[a], arguments[b]} for (a, b), adjacent in kind.adjacencies.items() if not adjacent]
    atoms = SymbolicAtoms(DAGS, gaps if len(kind.adjacencies) > 1 else ())
    clauses = kind.clauses(atoms, arguments)
    return _denials(atoms, negation(clauses) if to_hold else clauses)


def known_clauses(claims: Iterable[KnownClaim], size: int) -> list[KnownClause]:
    atoms = SymbolicAtoms(DAGS)
    return [
        KnownClause(claim.constraint, tuple(_denials(atoms, [(-literal,) for literal in clause])))
        for claim in claims
        if not claim.only_arrows
        for clause in claim.clauses(atoms, size)
    ]


def toward(
    best: Dag, rival: Dag, allowed: Callable[[Sequence[int]], bool], known: KnownArrows, regimes: Sequence[int]
) -> Dag:
    """A DAG equivalent to `rival` that is still `allowed`, and departs from `best` only where it has to.

    An arrow can be turned at no cost when its ends have the same other parents (Chickering 1995), and were set
    in the same rows.
    """
    parents = list(rival)
    turned = [(tail, head) for head, mask in enumerate(rival) for tail in members(mask & ~best[head])]
    turned = [arrow for arrow in turned if has_head(best, *arrow[::-1]) and not has_head(known.required, *arrow)]
    while True:
        for tail, head in turned:
            if parents[head] == parents[tail] | 1 << tail and regimes[head] == regimes[tail]:
                trial = parents.copy()
                trial[head], trial[tail] = parents[tail], parents[tail] | 1 << head
                if allowed(trial):
                    parents = trial
                    break
        else:
            return tuple(parents)
