"""Which of the solver's lemmas a proof needs, preferring those near the claim."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rcpc_logic.logic.solve.axioms import AXIOMS
from rcpc_logic.logic.solve.formula import Formula, Lemma, new_sat, switches_used
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.graphs import layers
from rcpc_logic.model.kinds import Clause

_TIMES_SOLVED = 3  # a core shrinks when it is solved again in another order, but hardly after that
_SPRAWLING, _CENTRES = 16, 8  # a core of more premises is too long to read; each centre costs a search


class Premise(NamedTuple):
    """One thing that a proof rests on. What it is `about` depends on its kind:

    required, forbidden       An arrow.
    independent, dependent    A statement.
    edge                      A pair that no set separates.
    rival                     A DAG.
    known                     A place in the evidence's `known_claims`.
    an axiom's name           The clause of one instance.
    """

    kind: str
    about: tuple[int, ...]


def premise_of(lemma: Lemma) -> Premise | None:
    """None for a lemma that holds of any graph, or by the knowledge."""
    if lemma.statement is not None:
        return Premise("independent" if lemma.independent else "dependent", lemma.statement)
    if lemma.rival is not None:
        return Premise("rival", lemma.rival)
    if lemma.kind in AXIOMS:
        return Premise(lemma.kind, lemma.clause)
    return Premise("edge", lemma.nodes) if lemma.kind == "edge" else None


class Core(NamedTuple):
    """`premises`, the nearest and simplest first, and lemmas from them alone that prove the goal."""

    premises: list[Premise]
    lemmas: list[Lemma]


class Cores:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self._at: dict[int | None, list[Lemma]] = defaultdict(list)
        self._indexed = 0
        self._knows_claims = any(lemma.kind == "known" for lemma in formula.lemmas)

    def find(self, goal: Sequence[Clause], nodes: Sequence[int], edges: Sequence[int], thin: bool = False) -> Core:
        """The lemmas must prove the goal, which is about these `nodes`. The `edges` are given, and if there are
        any, the gaps too. With `thin`, each premise that the lemmas can do without is dropped."""
        formula = self.formula
        for lemma in formula.lemmas[self._indexed :]:
            self._at[lemma.nodes[0] if lemma.nodes else None].append(lemma)
        self._indexed = len(formula.lemmas)
        # Lemmas that define ancestors are many, and say nothing of a DAG's arrows unless knowledge speaks of them.
        plain = not formula.bidirected_at and not self._knows_claims
        on_arrows = plain and all(abs(n) in formula.arrow_at for clause in goal for n in clause)
        lemmas = list(self._at[None])
        distance: dict[int, int] = {}
        for widening in self._widenings(nodes):
            distance |= widening
            for vertex in widening:
                lemmas += (lemma for lemma in self._at[vertex] if not (on_arrows and lemma.kind in ("path", "exit")))
                for other in members(edges[vertex]) if edges else ():
                    lemmas.append(Lemma("given", formula.edge(vertex, other), (vertex, other)))
            if (core := _core(goal, lemmas, distance, formula.neighbours if edges else None, thin)) is not None:
                return core
        raise RuntimeError("the lemmas do not prove a goal that the solver settled")

    def anywhere(self, goal: Sequence[Clause], edges: Sequence[int]) -> Core:
        """For a goal that is about no variables. The first core may sprawl, so look again from its busiest vertices."""
        best = self.find(goal, (), edges)
        busiest = Counter(lemma.nodes[0] for lemma in best.lemmas if lemma.given is not None)
        for vertex, _ in busiest.most_common(_CENTRES):
            if len(best.premises) > _SPRAWLING:
                best = min(best, self.find(goal, [vertex], edges), key=lambda core: len(core.premises))
        return best

    def _widenings(self, nodes: Sequence[int]) -> Iterator[dict[int, int]]:
        """The vertices and their distances, in rings that double in width, and then all others."""
        ring: dict[int, int] = {}
        unseen, distance = (1 << self.formula.size) - 1, -1
        for distance, layer in enumerate(layers(self.formula.neighbours, mask_of(nodes))):
            ring |= dict.fromkeys(members(layer), distance)
            unseen ^= layer
            if distance.bit_count() <= 1:
                yield ring
                ring = {}
        yield ring | dict.fromkeys(members(unseen), distance + 1)


def needed_lemmas(goal: Sequence[Clause], lemmas: list[Lemma]) -> list[Lemma]:
    """These, less the lemmas of each premise that the goal can do without. All, if they do not prove it."""
    core = _core(goal, lemmas, {}, None, thin=True)
    return lemmas if core is None else core.lemmas


def _core(
    goal: Sequence[Clause], lemmas: list[Lemma], distance: dict[int, int], skeleton: Sequence[int] | None, thin: bool
) -> Core | None:
    """Atoms are numbered afresh, so that a small part of a large formula is a small formula."""
    numbers: dict[int | Premise, int] = {}

    def number(literal: int) -> int:
        atom = numbers.setdefault(abs(literal), len(numbers) + 1)
        return atom if literal > 0 else -atom

    premises = [None if skeleton and lemma.kind == "gap" else premise_of(lemma) for lemma in lemmas]
    ranks: dict[Premise, tuple[int, ...]] = {}
    sat = new_sat()
    for lemma, premise in zip(lemmas, premises, strict=True):
        clause = list(map(number, lemma.clause))
        if premise is not None:
            clause.append(-numbers.setdefault(premise, len(numbers) + 1))
            ranks[premise] = _rank(lemma, distance, skeleton)
        sat.add_clause(clause)
    in_order = sorted(ranks, key=ranks.__getitem__)

    def used(chosen: list[Premise]) -> list[Premise] | None:
        """The solver stops at the first switches that clash, so their order matters."""
        core = switches_used(sat, (tuple(map(number, clause)) for clause in goal), [numbers[p] for p in chosen])
        return None if core is None else [premise for premise in chosen if numbers[premise] in core]

    if (needed := used(in_order)) is None:
        return None
    for _ in range(_TIMES_SOLVED - 1):
        needed = used(needed[::-1]) or []
    needed.sort(key=ranks.__getitem__)
    for premise in needed[::-1] if thin else ():
        if premise in needed and (fewer := used([other for other in needed if other != premise])) is not None:
            needed = fewer
    kept = {None, *needed}
    return Core(needed, [lemma for lemma, premise in zip(lemmas, premises, strict=True) if premise in kept])


def _rank(lemma: Lemma, distance: dict[int, int], skeleton: Sequence[int] | None) -> tuple[int, ...]:
    """Near facts first; then those about a vertex of low degree, which needs few; then those with small sets."""
    if not lemma.nodes:
        return ()
    far = max(distance.get(vertex, len(distance)) for vertex in lemma.nodes)
    degree = skeleton[lemma.nodes[0]].bit_count() if skeleton else 0
    return far, lemma.kind == "edge", degree, (lemma.given or 0).bit_count()
