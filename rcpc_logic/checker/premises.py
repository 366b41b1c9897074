"""What a certificate assumes: its facts and knowledge, and the meaning of its atoms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rcpc_logic.checker.steps import Invalid, items, require, step
from rcpc_logic.model.assumptions import ASSUMPTIONS, in_words
from rcpc_logic.model.bits import members
from rcpc_logic.model.errors import shown
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import Names

Arrow = tuple[int, int]


class Known(NamedTuple):
    """A fact. With `given` None, it is given all other variables."""

    x: int
    y: int
    given: frozenset[int] | None
    independent: bool

    def conditions_on(self, vertex: int) -> bool:
        return vertex not in (self.x, self.y) if self.given is None else vertex in self.given


class Premises:
    def __init__(self, certificate: Mapping[str, Any]) -> None:
        with step("header"):
            require(
                isinstance(certificate, dict) and certificate.get("format") == "rcpc-certificate", "not a certificate"
            )
            require(certificate["version"] == 1, f"found version {shown(certificate['version'])}, expected 1")
            self.names = Names(items(certificate["variables"]))
            self.size = len(self.names)
            self.data = certificate.get("data")
            require(certificate["assume"] in ASSUMPTIONS[: 1 if self.data else 2], "unknown assumption")
            self.faithful = certificate["assume"] == "faithful"
            self.proviso = certificate["proviso"]
        with step("knowledge"):
            self.knowledge = Knowledge(**certificate["knowledge"])
            self.known = self.knowledge.known_arrows(self.names)
        with step("assumptions"):
            self.assumptions = in_words(certificate["assume"], self.data, self.proviso, self.knowledge)
            require(certificate["assumptions"] == list(self.assumptions), "they are not those that the proof uses")
        with step("facts"):
            self.facts = [self._fact(number, fact) for number, fact in enumerate(items(certificate["facts"]))]
            self.dependences = {fact[:3] for fact in self.facts if not fact.independent}
        with step("gaps"):
            self.skeleton = self._pairs(certificate["skeleton"]) if self.data else None
            require(self.data or "skeleton" not in certificate, "a skeleton may be assumed only on data")
            bulk = certificate.get("independent_given_rest_except")
            self.moral = None if bulk is None else self._pairs(bulk)
            self._find_possible_arrows()
        with step("atoms"):
            self._read_atoms(items(certificate["atoms"]))

    def vertices(self, names: object) -> tuple[int, ...]:
        vertices = self.names.numbers(items(names))
        require(len(set(vertices)) == len(vertices), "a variable is named twice")
        return vertices

    def clause(self, literals: object) -> list[int]:
        clause = items(literals)
        require(all(type(n) is int and 0 < abs(n) <= len(self.atoms) for n in clause), "a literal has no atom")
        return clause

    def any_of(self, arrows: Iterable[Arrow]) -> list[int]:
        """The clause "one of these arrows". Those that a gap or knowledge rules out are false, and left out."""
        return [self.arrow[tail, head] for tail, head in arrows if tail in self.parents[head]]

    def _fact(self, number: int, fact: Mapping[str, Any]) -> Known:
        with step(f"fact {number}"):
            rest = fact["given"] == "rest"
            x, y, *given = self.vertices([fact["x"], fact["y"], *([] if rest else items(fact["given"]))])
            require(type(fact["independent"]) is bool, "'independent' is not true or false")
            everything = rest or len(given) == self.size - 2
            return Known(min(x, y), max(x, y), None if everything else frozenset(given), fact["independent"])

    def _pairs(self, pairs: object) -> set[Arrow]:
        return {arrow for x, y in map(self.vertices, items(pairs)) for arrow in ((x, y), (y, x))}

    def _find_possible_arrows(self) -> None:
        """Variables that are independent given any set are not adjacent."""
        require(self.skeleton is None or self.moral is None, "there are two lists of pairs")
        bulk = self.moral if self.skeleton is None else self.skeleton
        require(bulk is not None or self.size**2 <= 2 * len(self.facts) + 10**6, "too few gaps for so many variables")
        pairs = {(x, y) for x in range(self.size) for y in range(self.size) if x != y} if bulk is None else bulk
        gaps = {arrow for fact in self.facts if fact.independent for arrow in ((fact.x, fact.y), (fact.y, fact.x))}
        self.parents: list[set[int]] = [set() for _ in range(self.size)]
        """For each vertex, the parents that it may have."""
        self.children: list[set[int]] = [set() for _ in range(self.size)]
        for tail, head in pairs - gaps:
            if not self.known.forbidden[head] >> tail & 1:
                self.parents[head].add(tail)
                self.children[tail].add(head)
        self.required = {(tail, head) for head, mask in enumerate(self.known.required) for tail in members(mask)}

    def _read_atoms(self, atoms: list[Any]) -> None:
        self.atoms = atoms
        self.arrow: dict[Arrow, int] = {}
        self.before: dict[Arrow, int] = {}
        for number, (kind, *names) in enumerate(atoms, 1):
            x, y = self.vertices(names)
            table = {"arrow": self.arrow, "before": self.before}[kind]
            require((x, y) not in table, f"atom {number} has the meaning of an earlier one")
            table[x, y] = number
            if kind == "before":
                table[y, x] = -number
        self.arrow_at = {number: arrow for arrow, number in self.arrow.items()}
        for head, tails in enumerate(self.parents):
            for tail in tails - {tail for tail in tails if (tail, head) in self.arrow}:
                raise Invalid(
                    f"{shown(self.names[tail])} -> {shown(self.names[head])} has no atom, and nothing rules it out"
                )
