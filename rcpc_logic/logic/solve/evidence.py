"""What the solver is told: the facts or where to ask for them, the knowledge, and what is taken as given."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from rcpc_logic.judging.question import Question
from rcpc_logic.model.axioms import Axioms
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.facts import Fact, Statement
from rcpc_logic.model.graphs import Pair, closure, from_arrows, gaps_of, pairs_of, reverse, skeleton_of
from rcpc_logic.model.knowledge import KnownArrows, KnownClaim
from rcpc_logic.oracles.base import Oracle, Query
from rcpc_logic.oracles.table import FactTable


@dataclass(kw_only=True)
class Evidence:
    """`pairs` are those that may be adjacent, and `edges` those taken to be."""

    oracle: Oracle
    known: KnownArrows
    graphs: GraphClass
    pairs: list[int]
    edges: Sequence[int] = ()
    axioms: Axioms | None = None
    """Those that partial facts are held to."""
    known_claims: Sequence[KnownClaim] = ()
    """`known` has their arrows."""
    edge_lemma = "edge"
    """The kind of lemma by which a pair that nothing separates is adjacent."""

    @classmethod
    def of(cls, question: Question, **fields: Any) -> Self:
        return cls(oracle=question.oracle, known=question.known, graphs=question.graphs, **fields)

    @property
    def size(self) -> int:
        return self.oracle.size

    @property
    def forbidden(self) -> Sequence[int]:
        """For each vertex, the parents that it cannot have although they may be adjacent."""
        return self.known.forbidden

    @property
    def beyond_arrows(self) -> list[KnownClaim]:
        return [claim for claim in self.known_claims if not claim.only_arrows]

    def spoken_of(self, possible_parents: Sequence[int]) -> int:
        """The vertices whose edges may matter to the knowledge that is `beyond_arrows`."""
        vertices = 0
        for claim in self.beyond_arrows:
            vertices |= mask_of(claim.nodes)
            if claim.constraint.claim == "ancestor":
                cause, effect = claim.nodes
                vertices |= closure(reverse(possible_parents), 1 << cause) & closure(possible_parents, 1 << effect)
        return vertices

    @property
    def one_skeleton(self) -> bool:
        """Whether all consistent graphs are sure to share their skeleton."""
        raise NotImplementedError

    def suspects(self, questions: Sequence[Query]) -> list[int]:
        """For each question (x, given), the variables known to depend on x given that set, and perhaps others."""
        raise NotImplementedError

    def confirm(self, questions: Sequence[Query], suspects: Sequence[int]) -> list[int]:
        """For each question, keep those of its `suspects` that are known to depend on x."""
        return list(suspects)

    def dependents(self, questions: Sequence[Query], among: Iterable[int]) -> list[int]:
        """For each question, those of its own set `among` that are known to depend on x."""
        return self.confirm(questions, list(map(int.__and__, self.suspects(questions), among)))

    def dependent_given_rest(self) -> list[int]:
        """For each vertex, those known to depend on it given all other variables."""
        raise NotImplementedError

    def separators(self, gaps: Sequence[Pair]) -> list[int]:
        """A set that separates each of these."""
        raise NotImplementedError

    def independences(self, gaps: Sequence[Pair]) -> list[Statement]:
        """The same, as statements."""
        return [(*gap, given) for gap, given in zip(gaps, self.separators(gaps), strict=True)]

    def gap_fact(self, pair: Pair) -> Fact:
        """What stands behind a gap, with a set small enough to read."""
        x, y = sorted(pair)
        return self.oracle.fact((x, y, self.separators([(x, y)])[0]), True)

    def without_dependences_of(self, variables: int) -> Self:
        raise NotImplementedError

    def premises(self) -> tuple[dict[str, Any], list[Statement]]:
        """For a certificate: its keys that state the gaps in bulk, and an independence for each other gap."""
        return {"evidence": "facts"}, self.independences(gaps_of(self.pairs))

    def named_pairs(self, neighbours: Sequence[int]) -> list[list[str]]:
        return [list(self.oracle.names.at(pair)) for pair in pairs_of(neighbours)]


@dataclass(kw_only=True)
class Listed(Evidence):
    """All the facts are in one table. `inseparable` says that each of the `pairs` is dependent given every set."""

    table: FactTable
    inseparable: bool = False

    @property
    def one_skeleton(self) -> bool:
        return self.inseparable or self.edges == self.pairs

    def suspects(self, questions: Sequence[Query]) -> list[int]:
        return self.table.dependents(questions)

    def dependent_given_rest(self) -> list[int]:
        return skeleton_of(from_arrows(self.size, self.table.dependent_given_rest()))

    def separators(self, gaps: Sequence[Pair]) -> list[int]:
        return [min(self.table.separators(*gap), key=lambda given: (given.bit_count(), members(given))) for gap in gaps]

    def without_dependences_of(self, variables: int) -> Self:
        return replace(self, table=self.table.without(variables=variables), inseparable=False, edges=self.pairs)


def without_pairs(neighbours: Sequence[int], pairs: Iterable[Pair]) -> list[int]:
    left = list(neighbours)
    for x, y in pairs:
        left[x] &= ~(1 << y)
        left[y] &= ~(1 << x)
    return left
