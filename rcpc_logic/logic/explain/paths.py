"""Steps that go through the paths between two variables: which may be open, and why the others are closed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from rcpc_logic.logic.explain.inferences import CONTRADICTION, Rule, Words
from rcpc_logic.logic.explain.unknowns import (
    ABSENT,
    BACKWARD,
    BIDIRECTED,
    FORWARD,
    NO,
    YES,
    NoArgument,
    Path,
    Unknown,
    Unknowns,
    listed_with,
)
from rcpc_logic.model.bits import first, members
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.graphs import Pair
from rcpc_logic.model.names import joined, quote

_PATHS_NAMED = 3  # of those that are closed for the same reason


class Way(NamedTuple):
    """One way to direct a path. It `needs` these values, which rule out the `others`, and it is impossible if a
    directed path leads from the first to the second of a pair that it is `against`."""

    path: Path
    needs: int
    others: int
    against: tuple[Pair, ...]


class Paths(Rule):
    """An unknown that is true just when some path is there: an open one, or for "leads" a directed one.

    With a `fact`, that settles the unknown. Raises NoArgument if finding the paths takes over `most` steps.
    """

    def __init__(self, unknowns: Unknowns, unknown: Unknown, most: float, fact: Fact | None = None) -> None:
        self.unknowns, self.fact, self.directed = unknowns, fact, unknown.kind == "leads"
        self.start, second, *given = unknown.about
        self.ends, self.given = (second, 0) if self.directed else (1 << second, given[0])
        self.ways = sorted(self._ways(most), key=lambda way: (len(way.path), way.path))
        self.no, self.yes = (0, 0) if fact else (unknowns.values(unknown, NO), unknowns.values(unknown, YES))
        # Sets of ways are bits too, so that a rule with thousands of them costs no more than one with a few.
        self._needing: dict[int, int] = defaultdict(int)
        self._against: dict[Pair, int] = defaultdict(int)
        for at, way in enumerate(self.ways):
            for place in members(way.needs):
                self._needing[1 << place] |= 1 << at
            for pair in way.against:
                self._against[pair] |= 1 << at
        self._excluding: dict[int, int] = defaultdict(int)
        for value, ways in self._needing.items():
            for place in members(unknowns.others(value)):
                self._excluding[1 << place] |= ways

    def _ways(self, most: float) -> Iterator[Way]:
        """Each pending path comes with the direction of its last edge, and its last run of edges in that direction."""
        unknowns, given, formula = self.unknowns, self.given, self.unknowns.formula
        edge, others = cache(unknowns.edge), unknowns.others
        pending: list[tuple[Way, int, Path]] = [(Way((self.start,), 0, 0, ()), BACKWARD, (self.start,))]
        for way, before, run in pending:
            if len(pending) > most:
                raise NoArgument
            if self.ends >> (last := way.path[-1]) & 1:
                yield way
                continue
            for turn in (FORWARD,) if self.directed else (FORWARD, BACKWARD, BIDIRECTED):
                collides = before != BACKWARD and turn != FORWARD
                if not (given if collides else ~given >> last & 1):
                    continue
                descendant = 0
                if collides and not given >> last & 1:
                    descendant = unknowns.values(Unknown("leads", (last, given)), YES)
                since = () if turn == BIDIRECTED else run if turn == before else (last,)
                for vertex in members((formula.spouses if turn == BIDIRECTED else formula.neighbours)[last]):
                    if vertex not in way.path and not (turn == BACKWARD and given >> vertex & 1):
                        value = edge(last, vertex, turn)
                        against = [(vertex, other) if turn == FORWARD else (other, vertex) for other in since]
                        needs, excluded = value | descendant, others(value) | others(descendant)
                        longer = Way(
                            (*way.path, vertex), way.needs | needs, way.others | excluded, (*way.against, *against)
                        )
                        pending.append((longer, turn, (*since, vertex)))

    def _truth(self, out: int) -> bool | None:
        return not self.fact.independent if self.fact else True if out & self.no else False if out & self.yes else None

    def _standing(self, out: int) -> int:
        """The ways that need no value that is ruled out."""
        left = (1 << len(self.ways)) - 1
        for value, ways in self._needing.items():
            if value & out:
                left &= ~ways
        return left

    def _possible(self, out: int) -> int:
        """Those of them that close no cycle."""
        left = self._standing(out)
        for pair in self.unknowns.directed_paths(out).keys() & self._against.keys():
            left &= ~self._against[pair]
        return left

    def _sure(self, out: int, among: int) -> int:
        for value, ways in self._excluding.items():
            if not value & out:
                among &= ~ways
        return among

    def _nearly_there(self, out: int) -> dict[int, Way]:
        """For each value that is all that some way still lacks, such a way; under 0, one that lacks nothing."""
        standing, once, twice = self._standing(out), 0, 0
        lacked = {value: ways for value, ways in self._needing.items() if self.unknowns.others(value) & ~out}
        for ways in lacked.values():
            once, twice = once | ways, twice | once & ways
        found = {0: standing & ~once} | {value: standing & ways & ~twice for value, ways in lacked.items()}
        return {value: self.ways[first(ways)] for value, ways in found.items() if ways}

    def rules_out(self, out: int) -> int:
        if (truth := self._truth(out)) is False:
            return CONTRADICTION if 0 in (near := self._nearly_there(out)) else sum(near) | self.yes
        if not (left := self._possible(out)):
            return CONTRADICTION if truth else self.yes
        if truth:
            return sum(value for value, ways in self._excluding.items() if left & ways == left) | self.no
        return self.no if self._sure(out, left) else 0

    def options(self, out: int) -> tuple[int, dict[int, int]]:
        left = 0 if (truth := self._truth(out)) is None else self._possible(out)
        if not left or (truth and self._sure(out, left)):
            return 0, {}
        return left.bit_count(), {value: (ways & left).bit_count() for value, ways in self._needing.items()}

    def words(self, out: int, gained: int) -> Words:
        unknowns, truth, so = self.unknowns, self._truth(out), self._so(out, gained)
        state = "a directed path" if self.directed else "open"
        if truth is None and gained == self.no:
            path = self.ways[first(self._sure(out, self._possible(out)))].path
            return Words(f"{unknowns.path_text(path, out)} is {state}{so}", [path])
        stated = self.fact.described(len(unknowns.names)) if self.fact else unknowns.says(self.no, out)
        if truth is False:
            near = self._nearly_there(out)
            ways = [near[0]] if gained == CONTRADICTION else [near[1 << place] for place in members(gained)]
            barred = listed_with("or", (unknowns.path_text(way.path, way.others) for way in ways))
            verb = "is" if gained == CONTRADICTION else "would be"
            return Words(f"{stated}, but {barred} {verb} {state}{so}", [way.path for way in ways])
        left: dict[Path, int] = {}
        for way in map(self.ways.__getitem__, members(self._possible(out))):
            left[way.path] = left.get(way.path, CONTRADICTION) & way.others
        others = [
            (path, list(ways))
            for path, ways in groupby(self.ways, lambda way: way.path)
            if path not in left and all(unknowns.edge(x, y, ~ABSENT) & ~out for x, y in pairwise(path))
        ]
        texts = [unknowns.path_text(path, out | ruled_out) for path, ruled_out in left.items()]
        only = f"only {listed_with('or', texts)}" if left else "no path"
        start, ends = quote(unknowns.names[self.start]), listed_with("or", map(quote, unknowns.names.of(self.ends)))
        lead = f"{stated}, {'and' if left else 'but'} {only}" if truth else "No path"
        if self.directed:
            reasons = dict.fromkeys(self._why_not_directed(path, out) for path, _ in others)
            since = f", since {listed_with('and', reasons)}" if reasons else ""
            return Words(f"{lead} can lead from {start} to {ends} along arrows{since}{so}", list(left))
        given = f" given {joined(unknowns.names.of(self.given))}" if self.given and not truth else ""
        between = "" if left else " between them" if truth else f" between {start} and {ends}"
        return Words(f"{lead}{between} can be open{given}{so}", list(left), list(self._closed(others, out)))

    def _why_not_directed(self, path: Path, out: int) -> str:
        unknowns, known = self.unknowns, self.unknowns.directed_paths(out)
        for at, (x, y) in enumerate(pairwise(path)):
            if unknowns.edge(x, y, FORWARD) & out:
                return unknowns.says(unknowns.edge(x, y), out)
            if route := next((known[y, earlier] for earlier in path[: at + 1] if (y, earlier) in known), None):
                return unknowns.path_text(route, out)
        raise NoArgument

    def _closed(self, paths: Sequence[tuple[Path, Sequence[Way]]], out: int) -> Iterator[str]:
        unknowns, formula = self.unknowns, self.unknowns.formula
        by_reason: dict[str, list[str]] = defaultdict(list)
        for path, ways in paths:
            by_reason[self._why_closed(path, ways, out)].append(unknowns.path_text(path, out))
        for reason, texts in by_reason.items():
            named, more = texts[:_PATHS_NAMED], len(texts) - _PATHS_NAMED
            subject = listed_with("and", [*named, f"{more} more like them"] if more > 1 else texts)
            yield f"{subject} {'is' if len(texts) == 1 else 'are'} closed: {reason}."
        # Unless they may be spouses, such paths are not among the ways.
        in_a_row = ((x, y) for x in members(self.given) for y in members(formula.neighbours[x] & self.given))
        if any(not formula.spouses[x] >> y & 1 for x, y in in_a_row):
            yield "Any other path has two given variables in a row, and they cannot both be colliders."

    def _why_closed(self, path: Path, ways: Sequence[Way], out: int) -> str:
        unknowns, names = self.unknowns, self.unknowns.names
        for x, y in (*pairwise(path), *pairwise(path[::-1])):
            if self.given >> y & 1 and not unknowns.edge(x, y, FORWARD | BIDIRECTED) & ~out:
                return f"{quote(names[y])} is given, and is no collider since {unknowns.says(unknowns.edge(x, y), out)}"
        for x, y in pairwise(path):
            if self.given >> x & self.given >> y & 1 and unknowns.edge(x, y, BIDIRECTED) & out:
                both, known_of_edge = joined(names.at((x, y)), " and "), unknowns.says(unknowns.edge(x, y), out)
                return f"{both} are given, and are not both colliders since {known_of_edge}"
        edges = sum(unknowns.edge(x, y) for x, y in pairwise(path))
        known, colliders, routes = unknowns.directed_paths(out), set(), set()
        for way in (way for way in ways if not way.needs & edges & out):
            if barren := unknowns.among(way.needs & out):
                colliders.add(quote(names[barren[0].about[0]]))
            else:
                routes.add(unknowns.path_text(min(map(known.__getitem__, known.keys() & way.against), key=len), out))
        reasons = []
        if colliders:
            reasons.append(f"{listed_with('or', sorted(colliders))} is a collider with no given descendant")
        if routes:
            reasons.append(f"the arrows that would open it close a cycle with {listed_with('or', sorted(routes))}")
        return ", or ".join(reasons) or "there is a collider, and nothing is given"
