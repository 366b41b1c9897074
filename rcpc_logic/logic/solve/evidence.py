"""What the solver is told: the facts, or where to ask for them, the knowledge, and what is taken as given."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from rcpc_logic.model.assumptions import ASSUMPTIONS, in_words
from rcpc_logic.model.bits import members
from rcpc_logic.model.errors import InputError, LimitError, not_among
from rcpc_logic.model.graphs import Pair, core, pairs_of
from rcpc_logic.model.knowledge import Knowledge, KnownArrows
from rcpc_logic.model.names import quote
from rcpc_logic.oracles.arrays import pack
from rcpc_logic.oracles.base import ALWAYS_TABULATED, Oracle
from rcpc_logic.oracles.table import FactTable
from rcpc_logic.search.skeleton import Skeleton, find_skeleton, quick_skeleton
from rcpc_logic.stats.sample import Sample

MAX_OPEN_PAIRS = 50_000
MAX_DENSITY = 14


@dataclass
class Evidence:
    """`pairs` are those that no fact is known to separate, and `edges` those taken to be adjacent.

    With a `table`, it holds all the facts. Without one, they are asked of `oracle` as the need arises, except
    the dependences of the `ignored` variables. `search` is the skeleton search that gave `pairs`, if one did.
    """

    oracle: Oracle
    known: KnownArrows
    pairs: list[int]
    table: FactTable | None = None
    edges: list[int] | None = None
    faithful: bool = False
    search: Skeleton | None = None
    ignored: int = 0
    late_gaps: dict[Pair, int] = field(default_factory=dict)
    """Separating sets that the solver came upon after the search."""

    @property
    def size(self) -> int:
        return self.oracle.size

    @property
    def one_skeleton(self) -> bool:
        """Whether all consistent DAGs are sure to share their skeleton."""
        return self.table is None or self.table.complete or self.edges == self.pairs

    @property
    def skeleton(self) -> list[int]:
        """`pairs`, less the late gaps."""
        neighbours = list(self.pairs)
        for x, y in self.late_gaps:
            neighbours[x] &= ~(1 << y)
            neighbours[y] &= ~(1 << x)
        return neighbours

    def dependents(self, questions: Sequence[tuple[int, int]]) -> list[int]:
        if self.table is not None:
            return self.table.dependents(questions)
        found = zip(questions, self.oracle.dependents(questions), strict=True)
        return [0 if self.ignored >> x & 1 else mask & ~self.ignored for (x, _), mask in found]

    def dependent_given_rest(self) -> list[int]:
        """For each vertex, those known to depend on it given all other variables."""
        if self.table is None:
            assert self.search is not None and self.search.start is not None
            moral = pack(self.search.start)
            return [0 if self.ignored >> x & 1 else mask & ~self.ignored for x, mask in enumerate(moral)]
        found = [0] * self.size
        for x, y in self.table.dependent_given_rest():
            found[x] |= 1 << y
            found[y] |= 1 << x
        return found

    def separators(self, pairs: Sequence[Pair]) -> list[int | None]:
        """A set that separates each of these gaps: None only where knowledge made the gap, on data."""
        if self.search is not None:
            recorded = self.search.recorded_sets(pairs)
            return [self.late_gaps.get(pair, given) for pair, given in zip(pairs, recorded, strict=True)]
        table = self.table
        assert table is not None
        return [min(table.separators(*pair), key=lambda given: (given.bit_count(), members(given))) for pair in pairs]


def gather(oracle: Oracle, knowledge: Knowledge | None, assume: str) -> Evidence:
    check_assumption(oracle, assume)
    known = (knowledge or Knowledge()).known_arrows(oracle.names)
    if isinstance(oracle, Sample):
        search = find_skeleton(oracle, known)
        pairs = search.neighbours
        return Evidence(oracle, known, pairs, oracle.rejections(pairs), edges=pairs, search=search)
    if oracle.on_demand:
        # On plain d-separation, a Markov DAG with the right skeleton is faithful, so `assume` adds nothing.
        search = quick_skeleton(oracle)
        if dense := core(search.neighbours, MAX_DENSITY + 1):
            raise LimitError(
                f"{dense.bit_count()} variables, {quote(oracle.names.of(dense)[0])} among them, each have over "
                f"{MAX_DENSITY} possible neighbours among themselves, and proving such edges takes exponential "
                "time. Verify a sparser model, or these variables apart"
            )
        return Evidence(oracle, known, search.neighbours, search=search)
    table = oracle.table
    pairs = table.unseparated()
    if (count := sum(map(int.bit_count, pairs)) // 2) > MAX_OPEN_PAIRS:
        raise LimitError(
            f"{count:,} pairs of variables have no independence fact; the limit is {MAX_OPEN_PAIRS:,}. "
            "List more independences, or leave out the variables that no fact mentions"
        )
    return Evidence(oracle, known, pairs, table, faithful=assume == "faithful")


def check_assumption(oracle: Oracle, assume: str) -> None:
    if assume not in ASSUMPTIONS:
        raise not_among("assumption", assume, ASSUMPTIONS)
    if assume == "faithful" and isinstance(oracle, Sample):
        raise InputError(
            "on data, 'faithful' cannot be assumed: a test that does not reject proves no independence. "
            "Use the default, adjacency-faithful"
        )
    if assume == "faithful" and oracle.on_demand and not oracle.faithful:
        raise LimitError(
            f"assuming 'faithful' needs every independence, and a distribution of over {ALWAYS_TABULATED} "
            "variables has too many to search. Use the default, adjacency-faithful, or give a plain [graph]"
        )


def assumptions(oracle: Oracle, knowledge: Knowledge | None, assume: str) -> tuple[str, ...]:
    return in_words(assume, oracle.data, oracle.on_demand and not oracle.faithful, knowledge)


def gaps_of(neighbours: Sequence[int]) -> list[Pair]:
    everything = (1 << len(neighbours)) - 1
    return pairs_of([everything ^ mask ^ 1 << x for x, mask in enumerate(neighbours)])
