"""The ways in which a step of an argument rules values out, each with its words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from rcpc_logic.logic.explain.unknowns import (
    ABSENT,
    BACKWARD,
    BIDIRECTED,
    Path,
    Unknowns,
)
from rcpc_logic.model.bits import members
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.names import joined

CONTRADICTION = -1
"""Every value is ruled out."""


class Words(NamedTuple):
    """A step's sentence, the paths that it turns on, and a sentence for each reason why the others are closed."""

    text: str
    paths: Sequence[Path] = ()
    closed: Sequence[str] = ()


class Rule:
    """What it rules out may only grow with `out`. `fact` is the one that it rests on, and `scope` the bits it reads."""

    unknowns: Unknowns
    fact: Fact | None = None
    scope = -1
    goes_without_saying = False

    def rules_out(self, out: int) -> int:
        raise NotImplementedError

    def options(self, out: int) -> tuple[int, dict[int, int]]:
        """For a split into cases: the number of ways to satisfy it, and how many need each value. 0 once it holds."""
        return 0, {}

    def words(self, out: int, gained: int) -> Words:
        """Why it rules out `gained`, and what follows."""
        raise NotImplementedError

    def _so(self, out: int, gained: int) -> str:
        return ": a contradiction." if gained == CONTRADICTION else f". So {self.unknowns.says(gained, out | gained)}."


class OneOf(Rule):
    """A clause. `because` says why it holds."""

    def __init__(self, unknowns: Unknowns, values: int, because: str, fact: Fact | None = None) -> None:
        self.unknowns, self.values, self.because, self.fact = unknowns, values, because, fact
        self.scope = unknowns.whole(values)
        self.parts = [
            (part := values & unknowns.values(unknown), unknowns.others(part)) for unknown in unknowns.among(values)
        ]

    def rules_out(self, out: int) -> int:
        left = [others for part, others in self.parts if part & ~out]
        return reduce(and_, left, CONTRADICTION)

    def options(self, out: int) -> tuple[int, dict[int, int]]:
        if any(not others & ~out for _, others in self.parts):
            return 0, {}
        left = [part & ~out for part, _ in self.parts if part & ~out]
        return len(left), {1 << place: 1 for place in members(sum(left))}

    def words(self, out: int, gained: int) -> Words:
        known = sum(part for part, _ in self.parts if not part & ~out)
        here = f". Here {self.unknowns.says(known, out)}" if known else ""
        return Words(f"{self.because}{here}{self._so(out, gained)}")


class Acyclic(Rule):
    """No edge has a head at an ancestor of its other end."""

    def __init__(self, unknowns: Unknowns, cause: int, effect: int) -> None:
        self.unknowns, self.ends = unknowns, (cause, effect)
        self.barred = unknowns.edge(cause, effect, BACKWARD | BIDIRECTED)
        self.allowed = unknowns.others(self.barred)

    def rules_out(self, out: int) -> int:
        if self.ends not in self.unknowns.directed_paths(out):
            return 0
        return self.barred if self.allowed & ~out else CONTRADICTION

    def words(self, out: int, gained: int) -> Words:
        unknowns = self.unknowns
        path = unknowns.directed_paths(out)[self.ends]
        text = unknowns.path_text(path, out)
        cycle = "a cycle" if self.barred.bit_count() == 1 else "a directed or almost directed cycle"
        if gained == CONTRADICTION:
            return Words(f"But {text} and {unknowns.says(self.barred, out)} close {cycle}: a contradiction.", [path])
        back = unknowns.says(self.barred, self.allowed)
        return Words(f"With {text}, {back} would close {cycle}{self._so(out, gained)}", [path])


class AtMost(Rule):
    """No more edges than a rival has."""

    def __init__(self, unknowns: Unknowns, most: int, because: str) -> None:
        self.unknowns, self.most, self.because = unknowns, most, because
        self.gaps = [unknowns.edge(x, y, ABSENT) for x, y, _ in unknowns.formula.pairs]
        self.scope = sum(self.gaps)

    def rules_out(self, out: int) -> int:
        if (edges := (out & self.scope).bit_count()) != self.most:
            return CONTRADICTION if edges > self.most else 0
        return self.unknowns.others(self.scope & ~out)

    def words(self, out: int, gained: int) -> Words:
        edges = [joined(self.unknowns.names.at(edge.about), " - ") for edge in self.unknowns.among(out & self.scope)]
        return Words(f"{self.because}. Here are {len(edges)} already: {', '.join(edges)}{self._so(out, gained)}")
