"""What an argument speaks of: edges, whether a variable leads to a set, and whether some path is open.

Each value of each unknown is a bit. All that is known at some step is one integer, `out`: the values ruled out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.facts import named
from rcpc_logic.model.graphs import Pair
from rcpc_logic.model.names import Names, joined, quote

Path = tuple[int, ...]
NO, YES = 1, 2
ABSENT, FORWARD, BACKWARD, BIDIRECTED = 1, 2, 4, 8
_WIDTH = 4  # bits for each unknown


class NoArgument(Exception):
    """It would be too long to follow, or needs an atom that has no words."""


class Unknown(NamedTuple):
    """An edge or an order is `about` two vertices, "leads" a vertex and a mask, and the rest a statement."""

    kind: Literal["edge", "before", "leads", "open", "independent"]
    about: tuple[int, ...]


class Unknowns:
    def __init__(self, formula: Formula, names: Names) -> None:
        self.formula, self.names = formula, names
        self.all: list[Unknown] = []
        self._bits: dict[Unknown, int] = {}
        self.directed_paths, self.others = cache(self._directed_paths), cache(self._others)

    @cached_property
    def _order_at(self) -> dict[int, Pair]:
        return {atom: pair for pair, atom in self.formula.orders.items() if atom > 0}

    def values(self, unknown: Unknown, chosen: int = -1) -> int:
        """The bits of these values of it."""
        if unknown not in self._bits:
            is_edge = unknown.kind == "edge"
            may_be_spouses = is_edge and self.formula.spouses[unknown.about[0]] >> unknown.about[1] & 1
            every = ABSENT | FORWARD | BACKWARD | BIDIRECTED * may_be_spouses if is_edge else NO | YES
            self._bits[unknown] = every << _WIDTH * len(self.all)
            self.all.append(unknown)
        bits = self._bits[unknown]
        return bits & chosen * (bits & -bits)

    def forget(self, kept: int) -> None:
        """All but the first so many, of which nothing may be in use."""
        for unknown in self.all[kept:]:
            del self._bits[unknown]
        del self.all[kept:]
        self.others.cache_clear()

    def edge(self, x: int, y: int, chosen: int = -1) -> int:
        """FORWARD is x -> y."""
        if x > y and bool(chosen & FORWARD) != bool(chosen & BACKWARD):
            chosen ^= FORWARD | BACKWARD
        return self.values(Unknown("edge", (min(x, y), max(x, y))), chosen)

    def among(self, bits: int) -> list[Unknown]:
        return list(dict.fromkeys(self.all[place // _WIDTH] for place in members(bits)))

    def whole(self, bits: int) -> int:
        """All the values of the same unknowns."""
        return sum(map(self.values, self.among(bits)))

    def _others(self, bits: int) -> int:
        """The other values of the same unknowns: what is ruled out if these hold."""
        return self.whole(bits) ^ bits

    def of_literal(self, literal: int) -> int:
        """The values that make a literal of the solver true."""
        formula, atom = self.formula, abs(literal)
        meaning = formula.meanings.get(atom)
        if arrow := formula.arrow_at.get(atom):
            bits = self.edge(*arrow, FORWARD)
        elif pair := formula.bidirected_at.get(atom):
            bits = self.edge(*pair, BIDIRECTED)
        elif pair := self._order_at.get(atom):
            bits = self.values(Unknown("before", pair), YES)
        elif meaning and meaning.kind == "ancestor":
            bits = self.values(Unknown("leads", (meaning.nodes[0], 1 << meaning.nodes[1])), YES)
        elif meaning and meaning.kind == "separated":
            bits = self.values(Unknown("open", (*meaning.nodes[:2], mask_of(meaning.nodes[2:]))), NO)
        elif meaning and meaning.kind == "independent":
            bits = self.values(Unknown("independent", (*meaning.nodes[:2], mask_of(meaning.nodes[2:]))), YES)
        else:
            raise NoArgument
        return bits if literal > 0 else self.others(bits)

    def heads(self, out: int) -> Iterator[Pair]:
        """The graph of the edges that are settled, with two opposite arrows for a bidirected one."""
        for unknown in self.among(out):
            if unknown.kind == "edge":
                (x, y), left = unknown.about, self._left(unknown, out)
                yield from {FORWARD: [(x, y)], BACKWARD: [(y, x)], BIDIRECTED: [(x, y), (y, x)]}.get(left, ())

    def _directed_paths(self, out: int) -> dict[Pair, Path]:
        """A shortest path of settled arrows between each two vertices that have one."""
        heads = list(self.heads(out))
        arrows = [arrow for arrow in heads if arrow[::-1] not in heads]
        found: dict[Pair, Path] = {arrow: arrow for arrow in arrows}
        pending: list[Path] = list(arrows)
        for path in pending:
            for tail, head in arrows:
                if tail == path[-1] and head != path[0] and (path[0], head) not in found:
                    found[path[0], head] = (*path, head)
                    pending.append((*path, head))
        return found

    def says(self, bits: int, out: int) -> str:
        """All that is known of the unknowns that have these bits."""
        return listed_with("and", (self._says(unknown, self._left(unknown, out)) for unknown in self.among(bits)))

    def path_text(self, path: Path, out: int) -> str:
        """With the marks that are known."""
        text = quote(self.names[path[0]])
        signs = {FORWARD: "->", BACKWARD: "<-", BIDIRECTED: "<->"}
        signs |= {FORWARD | BIDIRECTED: "*->", BACKWARD | BIDIRECTED: "<-*"}
        for x, y in pairwise(path):
            left = sum(value for value in (FORWARD, BACKWARD, BIDIRECTED) if self.edge(x, y, value) & ~out)
            text += f" {signs.get(left, '-')} {quote(self.names[y])}"
        return text

    def _left(self, unknown: Unknown, out: int) -> int:
        bits = self._bits[unknown]
        return (bits & ~out) // (bits & -bits)

    def _says(self, unknown: Unknown, left: int) -> str:
        kind, (first, second, *rest) = unknown
        x = quote(self.names[first])
        if kind == "leads":
            targets = listed_with("or", map(quote, self.names.of(second)))
            return f"{x} is {'an' if left == YES else 'no'} ancestor of {targets}"
        y = quote(self.names[second])
        if kind == "independent":
            return f'{"" if left == YES else "not "}"{named(self.names, (first, second, rest[0]), True).statement}"'
        if kind == "open":
            fact = named(self.names, (first, second, rest[0]), True)
            given = f" given {joined(fact.given)}" if fact.given else ""
            return f"{x} and {y} are {'connected' if left == YES else 'separated'}{given}"
        if kind == "before":
            return f"{x} comes before {y}" if left == YES else f"{y} comes before {x}"
        each = {FORWARD: f"{x} -> {y}", BACKWARD: f"{y} -> {x}", BIDIRECTED: f"{x} <-> {y}"}
        present = sum(value for value in each if self.values(unknown, value))
        texts = each | {ABSENT: f"{x} and {y} are not adjacent", present: f"{x} and {y} are adjacent"}
        texts |= {FORWARD | BIDIRECTED: f"{x} *-> {y}", BACKWARD | BIDIRECTED: f"{y} *-> {x}"}
        if left in texts:
            return texts[left]
        if (opposite := (present | ABSENT) ^ left) in texts:
            return f"not {texts[opposite]}"
        return f"either {listed_with('or', (texts[value] for value in (ABSENT, *each) if left & value))}"


def listed_with(conjunction: str, items: Iterable[str]) -> str:
    """A comma comes before the conjunction too, unless there are just two items and both are plain."""
    *first, last = items
    plain = len(first) == 1 and not any(
        word in item for item in (*first, last) for word in (" and ", " or ", ", ", "not ")
    )
    return f"{', '.join(first)}{'' if plain else ','} {conjunction} {last}" if first else last
