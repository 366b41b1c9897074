"""What every oracle offers. A subclass needs only `ask`; the rest it may replace with something faster."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import combinations, compress
from typing import TYPE_CHECKING, Any

import numpy as np

from rcpc_logic.model.axioms import Sets
from rcpc_logic.model.bits import mask_of, others
from rcpc_logic.model.claims import arrow_text
from rcpc_logic.model.errors import InputError, LimitError
from rcpc_logic.model.facts import Fact, Statement, named, numbered
from rcpc_logic.model.graphs import Dag, Pair, complete_graph, from_arrows, moralised, pairs_of, skeleton_of
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import Names
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.arrays import (
    DEPENDENT,
    INDEPENDENT,
    UNKNOWN,
    Answers,
    Bools,
    Floats,
    Ints,
    batches,
    by_size,
    cells_of,
    incidence,
    pack,
    unpack,
)
from rcpc_logic.oracles.pools import Pools
from rcpc_logic.oracles.residues import Residues
from rcpc_logic.oracles.table import FactTable

if TYPE_CHECKING:
    import networkx

ALWAYS_TABULATED = 12  # 67,584 statements, in some tens of milliseconds
MAX_TABULATED = 16  # 2 million statements
_VERTICES_AT_ONCE = 1 << 21  # in the sets of one batch: they take some tens of megabytes

Query = tuple[int, int]
"""A variable, and a set to condition on."""


class Oracle:
    """Says of a statement that it holds, that it fails, or that it does not know."""

    title: str | None = None
    source: str | None = None
    knowledge: Knowledge | None = None
    """The arrows that its case file requires or forbids. They add to any that the caller gives."""
    graph: Dag | None = None
    """`dag`, by number."""
    semigraphoid = False
    """Whether the answers obey the laws that every distribution's do."""
    compositional = False
    """Whether, besides, X is independent of a set once it is independent of each member."""
    faithful = False
    """Whether the answers are exactly the d-separations of the model's DAG."""
    cancels_only_on_cycles = False
    """Whether no set can separate the ends of an arrow of `graph` whose head lies on no cycle.

    That the arrow itself lies on none is not enough, and in a discrete model a parity hides any arrow.
    """
    has_signatures = False
    hidden: tuple[str, ...] = ()
    """The model's variables that are not among the oracle's."""
    cheap_batch = 2048
    """So many statements cost about as much as one, so a search does not bother to stop early."""
    notes: tuple[str, ...] = ()
    data: Mapping[str, Any] | None = None
    """For sample data: the test, alpha and the rows used."""

    def __init__(self, variables: Iterable[object]) -> None:
        self.names = Names(variables)
        self.variables = self.names.variables
        self.size = len(self.names)

    def __repr__(self) -> str:
        arrows = self.names.arrows(self.graph) if self.graph is not None and self.size <= ALWAYS_TABULATED else ()
        drawn = f": {arrow_text(arrows)}" if arrows else ""
        return f"<{type(self).__name__} on {self.size} variables{drawn}>"

    def ask(self, x: Ints, y: Ints, given: Ints) -> Answers:
        """INDEPENDENT, DEPENDENT or UNKNOWN for each x[i] _||_ y[i] | given[i], by number."""
        raise NotImplementedError

    def independent(self, x: str, y: str, given: Sequence[str] = ()) -> bool | None:
        """Whether x and y are independent given these variables; None if that is unknown."""
        answer = self.ask_each([numbered(self.names, x, y, given)])[0]
        return None if answer == UNKNOWN else bool(answer)

    def ask_each(self, statements: Sequence[Statement]) -> Answers:
        """`ask`, for sets of mixed sizes."""
        answers = np.empty(len(statements), np.int8)
        ends = np.array([statement[:2] for statement in statements], np.intp)
        for positions, given in by_size([statement[2] for statement in statements]):
            answers[positions] = self.ask_many(ends[positions, 0], ends[positions, 1], given)
        return answers

    def separators_among(self, pair: Pair, sets: Sequence[int]) -> list[int]:
        """Those of these sets that are known to separate the pair."""
        return list(compress(sets, self.ask_each([(*pair, given) for given in sets]) == INDEPENDENT))

    def ask_many(self, x: Ints, y: Ints, given: Ints) -> Answers:
        """`ask`, in batches small enough for memory and for the time limit."""
        answers = np.empty(len(x), np.int8)
        for part in batches(len(x)):
            answers[part] = self.ask(x[part], y[part], given[part])
        return answers

    def separates(self, x: Ints, y: Ints, given: Ints) -> Bools:
        """`ask`, for a caller that cannot go on without the answer."""
        answers = self.ask_many(x, y, given)
        if answers.size and answers.min() == UNKNOWN:
            at = int(answers.argmin())
            fact = named(self.names, (int(x[at]), int(y[at]), mask_of(given[at].tolist())), False)
            raise InputError(
                f'the algorithm needs "{fact.statement}", which is unknown. List it, bound the sets with '
                "--max-depth, or use --algorithm exact or --graph, which work on partial facts"
            )
        return np.equal(answers, INDEPENDENT)

    def dependents(self, questions: Sequence[Query]) -> list[int]:
        """For each question (x, given), the set of variables that depend on x given that set."""
        return self.confirm(questions, self.suspects(questions))

    def suspects(self, questions: Sequence[Query]) -> list[int]:
        """The `dependents`, and any other variables that it would be costly to rule out."""
        return [(1 << self.size) - 1 & ~(given | 1 << x) for x, given in questions]

    def confirm(self, questions: Sequence[Query], suspects: Sequence[int]) -> list[int]:
        """For each question, test the variables in `suspects`, and keep those that really depend on x."""
        found = list(suspects)
        if self.faithful:
            return found
        x = np.array([question[0] for question in questions], np.intp)
        step = max(1, _VERTICES_AT_ONCE // self.size)
        for positions, given in by_size([question[1] for question in questions]):
            for start in range(0, len(positions), step):
                part = positions[start : start + step]
                rows, y = cells_of([found[position] for position in part.tolist()], self.size)
                dependent = np.empty(len(y), bool)
                for batch in batches(len(y)):
                    dependent[batch] = self.depends(x[part[rows[batch]]], y[batch], given[start + rows[batch]])
                if not dependent.all():
                    masks = incidence(len(part), rows[dependent], y[dependent], self.size)
                    for position, mask in zip(part.tolist(), masks, strict=True):
                        found[position] = mask
        return found

    def depends(self, x: Ints, y: Ints, given: Ints) -> Bools:
        """Which of these statements, where each y is among the `suspects`, are dependences."""
        return np.equal(self.ask(x, y, given), DEPENDENT)

    def marginal_graph(self) -> Bools:
        """Which pairs are dependent given nothing."""
        adjacent = np.zeros((self.size, self.size), bool)
        x, y = np.triu_indices(self.size, 1)
        adjacent[x, y] = adjacent[y, x] = ~self.separates(x, y, np.empty((len(x), 0), np.intp))
        return adjacent

    def moral_graph(self) -> Bools:
        return unpack(self.moral, self.size)

    @cached_property
    def moral(self) -> list[int]:
        """For each vertex, those that depend on it given all other variables: Verma and Pearl's start."""
        if self.faithful:
            return self.collider_connected
        pairs = pairs_of(self.collider_connected)
        dependent: list[Pair] = []
        for part in batches(len(pairs), max(1, _VERTICES_AT_ONCE // self.size)):
            x, y = np.array(pairs[part], np.intp).T
            _, rest = next(by_size([others(self.size, *pair) for pair in pairs[part]]))
            dependent += compress(pairs[part], ~self.separates(x, y, rest))
        return skeleton_of(from_arrows(self.size, dependent))

    @property
    def collider_connected(self) -> list[int]:
        """The pairs that the model's DAG d-connects given all other variables, or with no model all pairs."""
        return complete_graph(self.size) if self.graph is None else moralised(self.graph)

    def signatures(self, pools: Ints) -> Residues:
        """A number f(S) for every subset of each pool, as [subset, pool], if this oracle `has_signatures`.

        Where x and y are independent given S, f(S) f(S, x, y) is f(S, x) f(S, y) modulo the prime, unless one is 0.
        """
        raise NotImplementedError

    def closeness(self, x: Ints, y: Ints) -> Floats | None:
        """How likely y is to be next to x, from 0 to 1. It orders the search and changes no result."""
        return None

    def expect(self, pools: Pools, tests: Ints) -> None:
        """A search says here how many sets of each pool it is likely to test. That changes no result."""

    def facts(self, statements: Sequence[Statement], independent: bool) -> list[Fact]:
        """These statements in the user's names, with p-values on data."""
        return [named(self.names, statement, independent) for statement in statements]

    def fact(self, statement: Statement, independent: bool) -> Fact:
        return self.facts([statement], independent)[0]

    @property
    def dag(self) -> networkx.DiGraph | None:
        """The case's own DAG, if it has one."""
        return None if self.graph is None else Pattern(self.variables, self.names.arrows(self.graph)).to_networkx()

    @property
    def mag(self) -> Dag | None:
        """The case's own graph over the oracle's variables: its DAG, unless some variables are hidden."""
        return self.graph

    @property
    def on_demand(self) -> bool:
        """Whether the verifier asks as it goes, rather than for every fact at the start."""
        return self.semigraphoid and self.size > ALWAYS_TABULATED

    @cached_property
    def answers(self) -> Answers:
        """Every answer, indexed [x, given as a mask, y]. Cells that are no statement are UNKNOWN."""
        if self.size > MAX_TABULATED:
            raise LimitError(
                f"every one of this oracle's statements must be checked, and the limit for that is "
                f"{MAX_TABULATED} variables, not {self.size}. Give a plain [graph] or a [linear] model, list "
                'the facts with unlisted = "unknown", or set `semigraphoid = True` on an oracle of your own'
            )
        answers = np.full((self.size, 1 << self.size, self.size), UNKNOWN, np.int8)
        self.fill(answers)
        return answers

    def fill(self, answers: Answers) -> None:
        for x, y, given, masks in every_statement(self.size):
            answers[x, masks, y] = answers[y, masks, x] = self.ask_many(x, y, given)

    @cached_property
    def table(self) -> FactTable:
        """Every known fact."""
        return FactTable.full(self.answers)

    def separating_sets(self) -> Sets:
        """Of every pair: all the known independences."""
        return [pack(np.ascontiguousarray(of_x.T) == INDEPENDENT) for of_x in self.answers]


def every_statement(size: int) -> list[tuple[Ints, Ints, Ints, Ints]]:
    """(x, y, given, given as masks) with x < y, for each size of conditioning set."""
    return _few_statements(size) if size <= ALWAYS_TABULATED else _statements(size)


def _statements(size: int) -> list[tuple[Ints, Ints, Ints, Ints]]:
    x, y = np.triu_indices(size, 1)
    groups = []
    for length in range(size - 1):
        chosen = list(combinations(range(size), length))
        sets = np.array(chosen, np.intp).reshape(len(chosen), length)
        masks = (1 << sets).sum(axis=1)
        row, pair = np.nonzero(masks[:, None] & (1 << x | 1 << y) == 0)
        groups.append((x[pair], y[pair], sets[row], masks[row]))
    return groups


_few_statements = cache(_statements)
