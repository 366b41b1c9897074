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

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import combinations, permutations
from typing import Any, Literal, NamedTuple

from rcpc_logic.model.bits import mask_of, members, others, subsets
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Statement, named, ordered
from rcpc_logic.model.names import Names

Axioms = Literal["semigraphoid", "gaussoid"]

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

    axiom: Literal["semigraphoid", "intersection", "composition", "weak transitivity", "Gaussian"]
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
            yield Instance("weak transitivity", (statement, toggled), (ordered((x, k, rest)), ordered((y, k, rest))))


def instances(size: int, axioms: Axioms = "semigraphoid") -> Iterator[Instance]:
    """Every instance on `size` variables, once."""
    for x, y in combinations(range(size), 2):
        for given in subsets(others(size, x, y)):
            yield from instances_from((x, y, given), size, (x, y, given).__lt__, axioms)


def first_broken(size: int, holding: Collection[Statement], axioms: Axioms = "semigraphoid") -> Instance | None:
    """An instance that is broken by the complete table in which just these statements hold, small sets first."""
    holds = frozenset(holding).__contains__
    for statement in sorted(holding, key=lambda statement: (statement[2].bit_count(), statement)):
        checkpoint()
        for instance in instances_from(statement, size, holds, axioms):
            if not any(map(holds, instance.conclusions)):
                return instance
    return None


def first_broken_gaussian_law(size: int, holding: Collection[Statement]) -> Instance | None:
    """As `first_broken`, for the five laws that Gaussians obey and a gaussoid need not."""
    holds = frozenset(holding).__contains__
    for four in permutations(range(size), 4):
        checkpoint()
        vertex = dict(zip("ijkl", four, strict=True))
        for premises, conclusion in _GAUSSIAN_LAWS:
            spelt = ([vertex[letter] for letter in text] for text in (*premises, conclusion))
            law = [ordered((x, y, mask_of(given))) for x, y, *given in spelt]
            for rest in subsets((1 << size) - 1 ^ mask_of(four)):
                *before, after = ((x, y, given | rest) for x, y, given in law)
                if all(map(holds, before)) and not holds(after):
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
