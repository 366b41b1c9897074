"""What a certificate assumes: its facts and knowledge, and the meaning of its atoms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rcpc_logic.checker.steps import Invalid, items, require, step
from rcpc_logic.model.bits import mask_of, members, others
from rcpc_logic.model.errors import shown
from rcpc_logic.model.knowledge import Knowledge, KnownArrows
from rcpc_logic.model.names import Names

Arrow = tuple[int, int]

GAPS_FROM_INDEPENDENCES = ("adjacency-faithful", "faithful")
BY_RIVALS = ("frugal", "p-minimal", "minimal", "triangle-faithful")
_FACT_BY_FACT = (*GAPS_FROM_INDEPENDENCES, "orientation-faithful", "markov")
_MOST_UNDER_AXIOMS = 12  # variables: each graph takes a table of all statements
_MOST_OPEN_ARROWS = 10**6  # a short file must not make the checker list all pairs of 10,000 variables


class Known(NamedTuple):
    """A fact. With `given` None, it is given all other variables."""

    x: int
    y: int
    given: frozenset[int] | None
    independent: bool

    def conditions_on(self, vertex: int) -> bool:
        return vertex not in (self.x, self.y) if self.given is None else vertex in self.given

    def statement(self, size: int) -> tuple[int, int, int]:
        return self.x, self.y, others(size, self.x, self.y) if self.given is None else mask_of(self.given)


class Premises:
    """`stated` are the assumptions named, and `used` those that the proof uses.

    `parents`, `children` and `spouses` are the possible ones.
    """

    def __init__(self, certificate: Mapping[str, Any]) -> None:
        with step("header"):
            self._read_header(certificate)
        with step("knowledge"):
            self.knowledge = Knowledge(**certificate["knowledge"])
            self.exogenous = self.names.numbers(self.knowledge.exogenous)
            self.known = self._known_arrows()
            self.required = {(tail, head) for head, mask in enumerate(self.known.required) for tail in members(mask)}
        with step("facts"):
            self.facts = [self._fact(number, fact) for number, fact in enumerate(items(certificate["facts"]))]
            self.dependences = {fact[:3] for fact in self.facts if not fact.independent}
            require(self.dependences.isdisjoint(f[:3] for f in self.facts if f.independent), "one is listed both ways")
        with step("table"):
            self._read_table(certificate)
        with step("gaps"):
            key = {"tests": "skeleton", "graph": "graph"}.get(self.evidence)
            self.skeleton = None if key is None else self._pairs(certificate[key])
            in_bulk = self.evidence == "distribution"
            self.moral = self._pairs(certificate["independent_given_rest_except"]) if in_bulk else None
            self._find_possible_edges()
        with step("atoms"):
            self._read_atoms(items(certificate["atoms"]))

    def vertices(self, names: object) -> tuple[int, ...]:
        vertices = self.names.numbers(items(names))
        require(len(set(vertices)) == len(vertices), "a variable is named twice")
        return vertices

    def clause(self, literals: object) -> list[int]:
        clause = items(literals)
        require(all(type(n) is int and 0 < abs(n) <= len(self.meanings) for n in clause), "a literal has no atom")
        return clause

    def any_of(self, arrows: Iterable[Arrow]) -> list[int]:
        """The clause "one of these arrows". Those that a gap or knowledge rules out are false, and left out."""
        return [self.atom["arrow", tail, head] for tail, head in arrows if tail in self.parents[head]]

    def bidirected(self, x: int, y: int) -> list[int]:
        return [self.atom["bidirected", min(x, y), max(x, y)]] if x in self.spouses[y] else []

    def head(self, other: int, end: int) -> list[int]:
        return self.any_of([(other, end)]) + self.bidirected(other, end)

    def edge(self, x: int, y: int) -> list[int]:
        return self.any_of([(x, y)]) + self.head(y, x)

    def before(self, x: int, y: int) -> int:
        return self.atom.get(("before", x, y)) or -self.atom["before", y, x]

    def _read_header(self, certificate: Mapping[str, Any]) -> None:
        self.names = Names(items(certificate["variables"]))
        self.size = len(self.names)
        self.evidence, self.axioms, assume = certificate["evidence"], certificate["axioms"], certificate["assume"]
        self.stated = (assume,) if isinstance(assume, str) else tuple(items(assume))
        self.used = (certificate["via"],) if "via" in certificate else self.stated
        self.hidden_causes, self.proviso = certificate["hidden_causes"], certificate["proviso"]
        require(type(self.hidden_causes) is type(self.proviso) is bool, "a flag is not true or false")
        supported = {
            "facts": _FACT_BY_FACT + BY_RIVALS,
            "distribution": GAPS_FROM_INDEPENDENCES,
            "graph": GAPS_FROM_INDEPENDENCES,
            "tests": ("adjacency-faithful",),
        }
        require(self.used and set(self.used) <= set(supported[self.evidence]), "unknown assumption, for this evidence")
        self.by_rivals = not set(self.stated) <= set(_FACT_BY_FACT)
        require(not (self.by_rivals and self.hidden_causes), "that assumption is for DAGs")
        # Under these two, the lemmas must also rule out rivals, which need not obey any other assumption.
        may_combine = self.evidence == "facts" and {"frugal", "p-minimal"}.isdisjoint(self.stated)
        require(len(self.stated) == 1 or may_combine, "those assumptions cannot be checked together")
        require(self.axioms in ("none", "semigraphoid", "gaussoid"), "unknown axioms")
        takes_axioms = self.evidence == "facts" and not self.by_rivals and self.size <= _MOST_UNDER_AXIOMS
        require(self.axioms == "none" or takes_axioms, "axioms do not go with this evidence, assumption or size")
        self.by_way_of = "via" in certificate
        is_frugality = self.stated + self.used == ("frugal", "adjacency-faithful")
        may_go_via = is_frugality and self.evidence in ("facts", "distribution")
        require(may_go_via or not self.by_way_of, "only frugality may be shown by way of another assumption")
        require(("data" in certificate) == (self.evidence == "tests"), "data go with tests, and tests with data")
        if self.evidence == "graph":  # a Markov graph with no edges but a faithful graph's is equivalent to it
            self.used = ("faithful",)
        self.data, self.threshold = certificate.get("data"), certificate.get("threshold")
        if self.evidence == "tests":
            require(0 < certificate["threshold"] <= certificate["data"]["alpha"] < 1, "the threshold is above alpha")

    def _known_arrows(self) -> KnownArrows:
        """Those stated, and those that the known claims require or forbid outright."""
        given = self.knowledge
        known = Knowledge(given.required, given.forbidden, given.tiers).known_arrows(self.names)
        required: list[Arrow] = []
        forbidden = [(other, vertex) for vertex in self.exogenous for other in range(self.size) if other != vertex]
        for claim in given.holds:
            a, b, *_ = nodes = self.names.numbers(claim.nodes)
            c = nodes[-1]
            if claim.kind in ("arrow", "tail") or (claim.kind == "collider" and not self.hidden_causes):
                required += [(end, b) for end in nodes if end != b]
            apart = [(a, c), (c, a)] if claim.kind in ("gap", "collider", "noncollider") else []
            forbidden += [(b, a)] if claim.kind == "ancestor" else apart
        for claim in given.fails:
            a, b, *_ = self.names.numbers(claim.nodes)
            forbidden += [(a, b)] if claim.kind in ("arrow", "tail", "arrowhead", "ancestor", "edge") else []
            forbidden += [(b, a)] if claim.kind == "edge" else []
        for masks, arrows in (known.required, required), (known.forbidden, forbidden):
            for tail, head in arrows:
                masks[head] |= 1 << tail
        return known

    def _read_table(self, certificate: Mapping[str, Any]) -> None:
        self.table = self.most_edges = self.affordable = None
        self.fewest_edges = 0
        if self.by_rivals and self.evidence == "facts":
            from rcpc_logic.checker.table import by_orders, read_table

            self.table = table = read_table(certificate["table"], self.size)
            for fact in self.facts:
                x, y, given = fact.statement(self.size)
                require(table[x, given, y] == fact.independent, "it differs from a listed fact")
            if self.used == ("frugal",) and "orders_within" in certificate:
                self.most_edges = int(certificate["orders_within"])
                self.fewest_edges, self.affordable = by_orders(table, self.known, self.most_edges)

    def _fact(self, number: int, fact: Mapping[str, Any]) -> Known:
        with step(f"fact {number}"):
            rest = fact["given"] == "rest"
            x, y, *given = self.vertices([fact["x"], fact["y"], *([] if rest else items(fact["given"]))])
            require(type(fact["independent"]) is bool, "'independent' is not true or false")
            require(self.evidence != "tests" or not fact["independent"], "a test proves no independence")
            everything = rest or len(given) == self.size - 2
            return Known(min(x, y), max(x, y), None if everything else frozenset(given), fact["independent"])

    def _pairs(self, pairs: object) -> set[Arrow]:
        return {arrow for x, y in map(self.vertices, items(pairs)) for arrow in ((x, y), (y, x))}

    def _find_possible_edges(self) -> None:
        pairs = self.moral if self.skeleton is None else self.skeleton
        if pairs is None:
            require(self.size**2 <= 2 * len(self.facts) + _MOST_OPEN_ARROWS, "too few gaps for so many variables")
            pairs = {(x, y) for x in range(self.size) for y in range(self.size) if x != y}
        if not set(self.used).isdisjoint(GAPS_FROM_INDEPENDENCES):
            pairs = pairs - {arrow for f in self.facts if f.independent for arrow in ((f.x, f.y), (f.y, f.x))}
        self.parents: list[set[int]] = [set() for _ in range(self.size)]
        self.children: list[set[int]] = [set() for _ in range(self.size)]
        self.spouses: list[set[int]] = [set() for _ in range(self.size)]
        for tail, head in pairs if self.affordable is None else pairs & self.affordable:
            if self.hidden_causes:
                self.spouses[head].add(tail)
            if not self.known.forbidden[head] >> tail & 1:
                self.parents[head].add(tail)
                self.children[tail].add(head)

    def _read_atoms(self, atoms: list[Any]) -> None:
        """A meaning is its kind, its vertices, and for "edges" a number."""
        self.meanings: list[tuple[Any, ...]] = []
        self.atom: dict[tuple[Any, ...], int] = {}
        for number, entry in enumerate(atoms, 1):
            meaning = ("unused", number) if entry is None else self._meaning(*items(entry))
            twice = meaning in self.atom or (meaning[0] == "before" and ("before", *meaning[:0:-1]) in self.atom)
            require(not twice, f"atom {number} has the meaning of an earlier one")
            self.meanings.append(meaning)
            self.atom[meaning] = number
        for head in range(self.size):
            needed = [("arrow", tail, head) for tail in self.parents[head]]
            for meaning in needed + [("bidirected", other, head) for other in self.spouses[head] if other < head]:
                if meaning not in self.atom:
                    edge = (" -> " if meaning[0] == "arrow" else " <-> ").join(map(shown, self.names.at(meaning[1:])))
                    raise Invalid(f"{edge} has no atom, and nothing rules it out")

    def _meaning(self, kind: str, *about: Any) -> tuple[Any, ...]:
        if kind in ("separated", "independent", "adjustment"):
            x, y, *given = self.vertices(list(about))
            return kind, *((x, y) if kind == "adjustment" else sorted((x, y))), *sorted(given)
        x, y = self.vertices(list(about[:2]))
        if kind == "edges":
            require(len(about) == 3 and type(about[2]) is int, "a count of edges has no number")
            return kind, min(x, y), max(x, y), about[2]
        require(kind in ("arrow", "before", "ancestor", "bidirected") and len(about) == 2, "unknown kind of atom")
        return (kind, min(x, y), max(x, y)) if kind == "bidirected" else (kind, x, y)
