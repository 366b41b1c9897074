"""Evidence from a large distribution, which is asked as the need arises."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.solve.evidence import Evidence, without_pairs
from rcpc_logic.model.bits import members, others
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.facts import Fact, Statement
from rcpc_logic.model.graphs import Dag, Pair, blocks, core, minus, pairs_of, skeleton_of
from rcpc_logic.model.mags import separators_in
from rcpc_logic.model.names import quote
from rcpc_logic.oracles.arrays import pack
from rcpc_logic.oracles.base import Oracle, Query
from rcpc_logic.search.edges import try_edges
from rcpc_logic.search.skeleton import quick_skeleton

MAX_DENSITY = 14  # an edge among such variables takes tens of thousands of facts to prove
# With hidden causes the solver proves each edge by cuts. That takes seconds here, and doubles every few cycles.
MAX_MAG_CYCLES = 20
_SET_WORTH_THINNING = 12  # a larger one is unreadable even when thinned


@dataclass(kw_only=True)
class OnDemand(Evidence):
    """`moral` has the pairs that are dependent given all others, and every other pair is a gap.

    Further gaps have their sets in `separated`, or else get them from `more_separators`. `untried` has the edges that
    a set not yet tried might separate; it is None until they have been tried. The dependences of the `ignored`
    variables are left out.
    """

    moral: list[int]
    separated: dict[Pair, int]
    more_separators: Callable[[Sequence[Pair]], Sequence[int | None]]
    untried: list[Pair] | None = None
    ignored: int = 0

    @property
    def one_skeleton(self) -> bool:
        return True

    def suspects(self, questions: Sequence[Query]) -> list[int]:
        found = zip(questions, self.oracle.suspects(questions), strict=True)
        return [self._heeded(x, mask) for (x, _), mask in found]

    def confirm(self, questions: Sequence[Query], suspects: Sequence[int]) -> list[int]:
        return self.oracle.confirm(questions, suspects)

    def dependent_given_rest(self) -> list[int]:
        return [self._heeded(x, mask) for x, mask in enumerate(self.moral)]

    def separators(self, gaps: Sequence[Pair]) -> list[int]:
        found = zip(gaps, self.more_separators(gaps), strict=True)
        return [self.separated.get(gap, others(self.size, *gap) if given is None else given) for gap, given in found]

    def gap_fact(self, pair: Pair) -> Fact:
        x, y = sorted(pair)
        of_x, of_y = (self.pairs[end] & others(self.size, x, y) for end in (x, y))
        near = self.oracle.separators_among((x, y), (0, of_x, of_y, of_x | of_y))
        given = min(near + self.separators([(x, y)]), key=int.bit_count)
        for member in members(given) if given.bit_count() <= _SET_WORTH_THINNING else ():
            if self.oracle.separators_among((x, y), [given ^ 1 << member]):
                given ^= 1 << member
        return self.oracle.fact((x, y, given), True)

    def without_dependences_of(self, variables: int) -> Self:
        return replace(self, edges=self.pairs, ignored=self.ignored | variables)

    def premises(self) -> tuple[dict[str, Any], list[Statement]]:
        gaps = pairs_of(minus(self.moral, self.pairs))
        keys = {"evidence": "distribution", "independent_given_rest_except": self.named_pairs(self.moral)}
        return keys, self.independences(gaps)

    def close(self, separators: Mapping[Pair, int]) -> None:
        self.separated.update(separators)
        self.pairs = without_pairs(self.pairs, separators)

    def try_edges(self, graph: Dag) -> dict[Pair, int]:
        """Sets that separate edges of a Markov graph, the first time that one is known."""
        if self.untried is not None:
            return {}
        separators, self.untried = try_edges(self.oracle, graph)
        return separators

    def _heeded(self, x: int, dependents: int) -> int:
        return 0 if self.ignored >> x & 1 else dependents & ~self.ignored


def on_demand(question: Question) -> OnDemand:
    """A model's own graph gives most gaps at once. Any other oracle is searched."""
    oracle, own = question.oracle, question.oracle.mag
    more_separators: Callable[[Sequence[Pair]], Sequence[int | None]]
    if own is not None:
        moral, pairs, more_separators = oracle.moral, _own_pairs(oracle, own), separators_in(own)
    else:
        search = quick_skeleton(oracle)
        assert search.start is not None
        moral, pairs, more_separators = pack(search.start), search.neighbours, search.recorded_sets
    _check_density(question, pairs)
    evidence = OnDemand.of(question, pairs=pairs, moral=moral, separated={}, more_separators=more_separators)
    evidence.close(dict(question.offered) | ({} if own is None else evidence.try_edges(own)))
    return evidence


def check_model(question: Question) -> None:
    """The refusals of `on_demand` that a model's own graph shows at once."""
    if (own := question.oracle.mag) is not None:
        _check_density(question, _own_pairs(question.oracle, own))


def _own_pairs(oracle: Oracle, own: Dag) -> list[int]:
    return [dependent & joined for dependent, joined in zip(oracle.moral, skeleton_of(own), strict=True)]


def _check_density(question: Question, pairs: Sequence[int]) -> None:
    names = question.oracle.names
    if dense := core(pairs, MAX_DENSITY + 1):
        raise LimitError(
            f"{dense.bit_count()} variables, {quote(names.of(dense)[0])} among them, each have over "
            f"{MAX_DENSITY} possible neighbours among themselves, and proving such edges takes exponential "
            "time. Verify a sparser model, or these variables apart"
        )
    for block in blocks(question.graphs.possible_spouses(pairs)):
        edges = sum((pairs[vertex] & block).bit_count() for vertex in members(block)) // 2
        if (cycles := edges - block.bit_count() + 1) > MAX_MAG_CYCLES:
            raise too_large_for_mags(
                f"{MAX_MAG_CYCLES} independent cycles among variables that lie on common cycles, and "
                f"{quote(names.of(block)[0])} and {block.bit_count() - 1} others have {cycles}"
            )


def too_large_for_mags(limit: str) -> LimitError:
    return LimitError(
        f"with hidden causes, the limit for a model whose paths may cancel is {limit}. Give its structure as a "
        "plain [graph], or leave out variables"
    )
