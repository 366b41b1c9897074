"""The laws that independences obey, over statements about two single variables.

Every distribution's independences form a semigraphoid. Those of a regular Gaussian form a gaussoid (Lněnička and
Matúš 2007), which obeys three more axioms. For distinct variables i, j, k and a set L of others:

    semigraphoid        i _||_ j | L     and  i _||_ k | L, j   give  i _||_ k | L     and  i _||_ j | L, k
    intersection        i _||_ j | L, k  and  i _||_ k | L, j   give  i _||_ j | L     and  i _||_ k | L
    composition         i _||_ j | L     and  i _||_ k | L      give  i _||_ j | L, k  and  i _||_ k | L, j
    weak transitivity   i _||_ j | L     and  i _||_ j | L, k   give  i _||_ k | L     or   j _||_ k | L

All statements here have their smaller end first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations, product
from typing import Any, Literal, NamedTuple

from rcpc_logic.model.bits import first, mask_of, members, others, subsets
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement, named, ordered
from rcpc_logic.model.names import Names

Axioms = Literal["semigraphoid", "gaussoid"]
Deriving = Literal["semigraphoid", "intersection", "composition"]
Sets = list[list[int]]
"""Statements by their two ends, either way round: bit S of the entry is set for the statement given S."""

# Five more laws of regular Gaussians, from the same paper, as premises and a conclusion. "ijk" is i _||_ j | k, and
# every statement may also be given a set L. With them, the axioms leave just the Gaussian tables on four variables.
_GAUSSIAN_LAWS = (
    (("ijk", "ikl", "ilj"), "ij"),
    (("ijk", "jkl", "kli", "ilj"), "ij"),
    (("ij", "kl", "ikjl", "jlik"), "ik"),
    (("ij", "kli", "klj", "ijkl"), "kl"),
    (("ij", "ilk", "klj", "jkil"), "jk"),
)


class Instance(NamedTuple):
    """Where all the `premises` hold, so does one of the `conclusions`. Only weak transitivity has two of those."""

    axiom: Deriving | Literal["weak transitivity", "Gaussian"]
    premises: tuple[Statement, ...]
    conclusions: tuple[Statement, ...]

    def words(self, names: Names) -> str:
        """Such as: by the semigraphoid axiom, "A _||_ B" and "A _||_ C | B" give "A _||_ C"."""
        premises, conclusions = (
            [f'"{named(names, statement, True).statement}"' for statement in side]
            for side in (self.premises, self.conclusions)
        )
        law = "a law of Lněnička and Matúš" if self.axiom == "Gaussian" else f"the {self.axiom} axiom"
        return f"by {law}, {', '.join(premises[:-1])} and {premises[-1]} give {' or '.join(conclusions)}"

    def broken_words(self, names: Names) -> str:
        """`words`, for a table in which the premises hold and the conclusions fail."""
        return f"{self.words(names)}, {'which does not hold' if len(self.conclusions) == 1 else 'and neither holds'}"

    def to_dict(self, names: Names) -> dict[str, Any]:
        return {
            "axiom": self.axiom,
            "premises": [named(names, statement, True).statement for statement in self.premises],
            "conclusions": [named(names, statement, True).statement for statement in self.conclusions],
        }


def instances_from(
    statement: Statement, size: int, holds: Callable[[Statement], bool], axioms: Axioms = "semigraphoid"
) -> Iterator[Instance]:
    """The instances on `size` variables whose first premise is `statement`, and whose second premise `holds`."""
    x, y, given = statement
    for k in members(others(size, x, y)):
        rest, toggled = given & ~(1 << k), (x, y, given ^ 1 << k)
        for i, j in (x, y), (y, x):
            without_j, with_j = ordered((i, k, rest)), ordered((i, k, rest | 1 << j))
            # `alike` is the statement with j and k exchanged, and `unlike` is `toggled` with them exchanged.
            alike, unlike = (without_j, with_j) if given == rest else (with_j, without_j)
            if holds(unlike):
                yield Instance("semigraphoid", (statement, unlike), (alike,))
                yield Instance("semigraphoid", (statement, unlike), (toggled,))
            if axioms == "gaussoid" and holds(alike):
                for conclusion in toggled, unlike:
                    yield Instance(
                        "composition" if given == rest else "intersection", (statement, alike), (conclusion,)
                    )
        if axioms == "gaussoid" and holds(toggled):
            yield _weakly_transitive(x, y, k, rest)


def instances(size: int, axioms: Axioms = "semigraphoid") -> Iterator[Instance]:
    """Every instance on `size` variables, once."""
    for x, y in combinations(range(size), 2):
        for given in subsets(others(size, x, y)):
            yield from instances_from((x, y, given), size, (x, y, given).__lt__, axioms)


def sets_of(size: int, statements: Iterable[Statement]) -> Sets:
    table = [[0] * size for _ in range(size)]
    for x, y, given in statements:
        table[x][y] = table[y][x] = table[x][y] | 1 << given
    return table


def is_among(table: Sets, statement: Statement) -> bool:
    x, y, given = statement
    return bool(table[x][y] >> given & 1)


@cache
def sets_lacking(size: int) -> list[int]:
    """For each vertex, the sets without it, as in an entry of `Sets`."""
    return [((1 << (1 << size)) - 1) // ((1 << (1 << vertex)) + 1) for vertex in range(size)]


def conclusions(of_i: Sequence[int], j: int, k: int, axioms: Axioms) -> list[tuple[Deriving, int, int]]:
    """Each axiom with one conclusion, for all sets L at once: the other end of what it derives about i, and the sets.

    `of_i` is i's row of `Sets`. A shift by 2^v adds v to each set, or takes it out.
    """
    lacking = sets_lacking(len(of_i))
    ik_given_j = of_i[k] >> (1 << j) & lacking[j]
    both = of_i[j] & ik_given_j
    found: list[tuple[Deriving, int, int]] = [("semigraphoid", k, both), ("semigraphoid", j, both << (1 << k))]
    if axioms == "gaussoid":
        found.append(("composition", j, (of_i[j] & of_i[k]) << (1 << k)))
        found.append(("intersection", j, of_i[j] >> (1 << k) & lacking[k] & ik_given_j))
    return found


def deriving(statement: Statement, axiom: Deriving, i: int, j: int, k: int) -> Instance:
    """The instance behind one of the `conclusions`."""
    rest = statement[2] & ~(1 << j | 1 << k)
    first = i, j, rest | (1 << k if axiom == "intersection" else 0)
    second = i, k, rest | (0 if axiom == "composition" else 1 << j)
    return Instance(axiom, (ordered(first), ordered(second)), (statement,))


def first_broken(holding: Sets, axioms: Axioms = "semigraphoid") -> Instance | None:
    """An instance that is broken by the complete table in which just these statements hold, small sets first."""
    broken = []
    for i, of_i in enumerate(holding):
        checkpoint()
        apart = [other for other, sets in enumerate(of_i) if sets]
        for j, k in permutations(apart, 2):
            for axiom, end, sets in conclusions(of_i, j, k, axioms):
                if sets := sets & ~of_i[end]:
                    broken.append(deriving(ordered((i, end, first(sets))), axiom, i, j, k))
        for j, k in product(apart, range(len(holding))) if axioms == "gaussoid" else ():
            both = of_i[j] & of_i[j] >> (1 << k) & sets_lacking(len(holding))[k]
            if i < j and (sets := both & ~of_i[k] & ~holding[j][k]):
                broken.append(_weakly_transitive(i, j, k, first(sets)))
    return min(broken, key=lambda one: (one.premises[0][2].bit_count(), one.premises), default=None)


def _weakly_transitive(i: int, j: int, k: int, rest: int) -> Instance:
    either = ordered((i, k, rest)), ordered((j, k, rest))
    return Instance("weak transitivity", ((i, j, rest), (i, j, rest | 1 << k)), either)


def first_broken_gaussian_law(holding: Sets) -> Instance | None:
    """As `first_broken`, for the five laws that Gaussians obey and a gaussoid need not."""
    size = len(holding)
    for four in permutations(range(size), 4):
        checkpoint()
        vertex = dict(zip("ijkl", four, strict=True))
        for premises, conclusion in _GAUSSIAN_LAWS:
            spelt = ([vertex[letter] for letter in text] for text in (*premises, conclusion))
            law = [ordered((x, y, mask_of(given))) for x, y, *given in spelt]
            for rest in subsets((1 << size) - 1 ^ mask_of(four)):
                *before, after = ((x, y, given | rest) for x, y, given in law)
                if all(is_among(holding, premise) for premise in before) and not is_among(holding, after):
                    return Instance("Gaussian", tuple(before), (after,))
    return None


def consequences(size: int, added: Iterable[Statement], closed: Callable[[Statement], bool]) -> Iterator[Instance]:
    """A step for each statement that the semigraphoid axiom derives, each after the steps for its premises.

    `closed` says which statements hold already, such as a DAG's separations. Those must obey the axiom.
    """
    pending = list(added)
    known = set(pending)

    def holds(statement: Statement) -> bool:
        return statement in known or closed(statement)

    for statement in pending:  # the list grows, so short derivations come first
        checkpoint()
        for instance in instances_from(statement, size, holds):
            if not holds(conclusion := instance.conclusions[0]):
                known.add(conclusion)
                pending.append(conclusion)
                yield instance
