"""Minimal sets of facts and knowledge that force a goal, or that no graph satisfies."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeVar

from rcpc_logic.logic.explain.cores import Core, Cores, Premise, needed_lemmas
from rcpc_logic.logic.explain.switchboard import Effort, Goal, Switchboard
from rcpc_logic.logic.solve.axioms import AXIOMS, instance_of
from rcpc_logic.logic.solve.evidence import Evidence, Listed, without_pairs
from rcpc_logic.logic.solve.formula import Formula, Lemma
from rcpc_logic.logic.solve.seeds import edge_statements
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.axioms import Instance
from rcpc_logic.model.facts import Fact, Statement
from rcpc_logic.model.graphs import Pair, arrows_of, complete_graph, from_arrows, gaps_of, minus
from rcpc_logic.model.knowledge import Constraint, KnownArrows, KnownClaim
from rcpc_logic.oracles.base import ALWAYS_TABULATED
from rcpc_logic.oracles.table import FactTable

# With the skeleton left free, every pair may be adjacent, and the search for premises to drop is slow past these.
MAX_FREE_VARIABLES = 30
MAX_FREE_PREMISES = 250
PROPOSALS = 2500  # some seconds on a hundred variables
_SMALL_PROPOSALS = 20_000  # with the skeleton left free there are few variables, and so many take as long
_ALWAYS_MINIMAL = 8  # variables: up to here, a search with no bound ends in seconds

Item = TypeVar("Item")


def effort_within(work: int, size: int) -> Effort:
    """`work` is proposals times variables, since a proposal's cost grows with the graph."""
    return Effort(min(PROPOSALS, work // size))


class Justification(NamedTuple):
    """`pairs` are those that the premises, and the skeleton if it is given, leave free to be adjacent. `lemmas` of
    `formula` prove the goal from the premises, unless the search for them was cut short."""

    premises: list[Premise]
    pairs: list[int]
    skeleton_given: bool
    minimal: bool
    formula: Formula
    lemmas: list[Lemma]

    def facts(self, evidence: Evidence) -> tuple[Fact, ...]:
        independent, dependent = (statements(self.premises, kind) for kind in ("independent", "dependent"))
        return (*evidence.oracle.facts(independent, True), *evidence.oracle.facts(dependent, False))

    def instances(self) -> tuple[Instance, ...]:
        """Those of the axioms that the proof uses."""
        return tuple(filter(None, (instance_of(self.formula, lemma) for lemma in self.lemmas)))

    def axioms(self, evidence: Evidence) -> tuple[str, ...]:
        return tuple(instance.words(evidence.oracle.names) for instance in self.instances())

    def knowledge(self, evidence: Evidence) -> tuple[Constraint, ...]:
        at, pieces = evidence.oracle.names.at, sorted(self.premises)
        kinds: tuple[Literal["required", "forbidden"], ...] = ("required", "forbidden")
        arrows = (Constraint(kind, at(about)) for kind in kinds for is_kind, about in pieces if is_kind == kind)
        return (*arrows, *(claim.constraint for claim in known_claims(evidence, pieces)))


class Justifier:
    """For goals that the solver has shown. A goal is about some `nodes`, and facts near them are preferred."""

    def __init__(self, solver: Solver) -> None:
        self.solver, self.evidence = solver, solver.evidence
        self._cores = Cores(solver.formula)

    def from_facts_alone(self, goal: Goal, nodes: Sequence[int] = ()) -> Justification | None:
        """Premises that force the goal with all else unknown, or None if there would be too many."""
        evidence, size = self.evidence, self.evidence.size
        if evidence.edges or size > (ALWAYS_TABULATED if evidence.one_skeleton else MAX_FREE_VARIABLES):
            return None
        gaps = sorted(gaps_of(evidence.pairs), key=lambda gap: -len(set(gap).intersection(nodes)))
        premises = [Premise("independent", statement) for statement in evidence.independences(gaps)]
        premises += self._facts_of(self._cores.find(goal(self.solver.formula), nodes, ()))
        if len(premises) > MAX_FREE_PREMISES:
            return None
        effort = Effort(_SMALL_PROPOSALS if size > _ALWAYS_MINIMAL else math.inf)
        return self._minimal(goal, premises, complete_graph(size), (), effort)._replace(skeleton_given=False)

    def given_skeleton(self, goal: Goal, nodes: Sequence[int], to_prove: Pair | None, effort: Effort) -> Justification:
        """The same with the gaps given and, if they are all known, the edges too, apart from the one `to_prove`."""
        edges = self._edges(to_prove)
        clauses = goal(self.solver.formula)
        core = self._cores.find(clauses, nodes, edges, thin=True) if nodes else self._cores.anywhere(clauses, edges)
        return self._minimal(goal, self._facts_of(core), self.evidence.pairs, edges, effort)

    def from_lemmas(self, goal: Goal, nodes: Sequence[int], to_prove: Pair | None, thin: bool = True) -> Justification:
        """Premises that the solver's own lemmas need, and all the knowledge that they may rely on. That
        is quick, and serves too where dropping a fact would change the rivals."""
        evidence, formula = self.evidence, self.solver.formula
        core = self._cores.find(goal(formula), nodes, self._edges(to_prove), thin)
        premises = knowledge_premises(evidence, evidence.pairs) + self._facts_of(core)
        given = self.solver.assumption.independences_are_gaps
        return Justification(premises, evidence.pairs, given, False, formula, core.lemmas)

    def _edges(self, to_prove: Pair | None) -> Sequence[int]:
        return without_pairs(self.evidence.pairs, filter(None, [to_prove])) if self.evidence.one_skeleton else ()

    def _facts_of(self, core: Core) -> list[Premise]:
        edges = (premise.about for premise in core.premises if premise.kind == "edge")
        behind = (Premise("dependent", s) for edge in edges for s in edge_statements(self.solver.formula, *edge))
        stated = (premise for premise in core.premises if premise.kind not in ("edge", *AXIOMS))
        return list(dict.fromkeys([*stated, *behind]))

    def _minimal(
        self, goal: Goal, premises: list[Premise], pairs: list[int], edges: Sequence[int], effort: Effort
    ) -> Justification:
        """The dependences go first, all in one solver. Each of the other premises changes which arrows there are."""
        evidence, assumption = self.evidence, self.solver.assumption

        def board(others: Sequence[Premise], dependences: Sequence[Statement]) -> Switchboard:
            independences = statements(others, "independent")
            gaps = [statement[:2] for statement in independences] if assumption.independences_are_gaps else []
            chosen = Listed(
                oracle=evidence.oracle,
                known=known_arrows(evidence, others),
                known_claims=known_claims(evidence, others),
                graphs=evidence.graphs,
                pairs=without_pairs(pairs, gaps),
                edges=edges,
                axioms=evidence.axioms,
                table=FactTable.of(
                    evidence.size, dict.fromkeys(independences, True) | dict.fromkeys(dependences, False)
                ),
            )
            return Switchboard(chosen, assumption, effort)

        others = [p for p in dict.fromkeys((*knowledge_premises(evidence, pairs), *premises)) if p.kind != "dependent"]
        needed = statements(premises, "dependent")
        first_board = board(others, needed)
        for statement in needed[::-1]:
            if (
                statement in needed
                and (used := first_board.used([s for s in needed if s != statement], goal)) is not None
            ):
                needed = used
        others = minimal(others, lambda chosen: board(chosen, needed).used(needed, goal) is not None)
        is_minimal = not effort.gave_up
        last_board = board(others, needed)
        last_board.used(needed, goal)
        formula, found = last_board.formula, others + [Premise("dependent", statement) for statement in needed]
        lemmas = last_board.lemmas()
        if any(lemma.kind in AXIOMS for lemma in lemmas):
            lemmas = needed_lemmas(goal(formula), lemmas)
        return Justification(found, formula.neighbours, True, is_minimal, formula, lemmas)


def knowledge_premises(evidence: Evidence, pairs: Sequence[int]) -> list[Premise]:
    """An arrow that comes from a known claim is put down to that claim. Only `pairs` need be forbidden."""
    claims = [Premise("known", (place,)) for place in range(len(evidence.known_claims))]
    if not any(map(any, known := evidence.known)):
        return claims
    of_claims = known_arrows(evidence, claims)
    required = minus(known.required, of_claims.required)
    forbidden = [a & ~b & c for a, b, c in zip(known.forbidden, of_claims.forbidden, pairs, strict=True)]
    return [
        *(Premise("required", arrow) for arrow in arrows_of(required)),
        *(Premise("forbidden", arrow) for arrow in arrows_of(forbidden)),
        *claims,
    ]


def known_claims(evidence: Evidence, premises: Sequence[Premise]) -> list[KnownClaim]:
    return [evidence.known_claims[about[0]] for kind, about in premises if kind == "known"]


def known_arrows(evidence: Evidence, premises: Sequence[Premise]) -> KnownArrows:
    def among(kind: str) -> list[int]:
        return from_arrows(evidence.size, ((about[0], about[1]) for is_kind, about in premises if is_kind == kind))

    return KnownArrows(among("required"), among("forbidden")).with_arrows_of(known_claims(evidence, premises))


def statements(premises: Sequence[Premise], kind: str) -> list[Statement]:
    return [(about[0], about[1], about[2]) for is_kind, about in premises if is_kind == kind]


def minimal(items: list[Item], suffices: Callable[[Sequence[Item]], bool]) -> list[Item]:
    """A minimal sublist that suffices, given that the whole does: Junker's QuickXplain. Early items are preferred."""

    def needed(kept: list[Item], grown: bool, rest: list[Item]) -> list[Item]:
        if grown and suffices(kept):
            return []
        if len(rest) <= 1:
            return rest
        early, late = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        of_late = needed(kept + early, True, late)
        return needed(kept + of_late, bool(of_late), early) + of_late

    return needed([], True, items) if items else []
