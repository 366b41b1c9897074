"""The extended pattern: what an algorithm says of the unknown DAG."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rcpc_logic.model import notebook
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.classes import GraphClass, class_for
from rcpc_logic.model.errors import InputError, check_keys, located, shown
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.graphs import closure, find_cycles, from_arrows, minus, pairs_of, skeleton_of, unshielded_triples
from rcpc_logic.model.names import Names, joined, listed
from rcpc_logic.model.plain import filled_fields

if TYPE_CHECKING:
    import networkx

ADJACENT_KEYS = ("directed", "undirected", "bidirected", "partial", "circles")
EDGE_KEYS = (*ADJACENT_KEYS, "possible")
TRIPLE_KEYS = ("colliders", "noncolliders", "ambiguous")
ONE_WAY_KEYS = ("directed", "partial")
"""The groups in which the order of a pair matters."""
_CIRCLE_KEYS = ("partial", "circles")
_REMARK_KEYS = (
    *("rules", "suppositions", "non_markov", "separating_sets", "margins"),
    *("assumptions", "proviso", "notes", "faults", "data", "undecided"),
)

Group = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Pattern:
    """Edges and unshielded triples, which it sorts by name. `from_dict` also checks them.

    `possible` pairs claim nothing. A listed triple whose ends are such a pair is what it is listed as if they are not
    adjacent.

    With `hidden_causes` it is a PAG: `partial` has each A o-> B and `circles` each A o-o B, and a bidirected edge is no
    fault.

    The fields from `rules` on are remarks, and take no part in equality: the rule that drew each arrow and the
    supposition that failed, the statements that RCPC found non-Markov, independences that the algorithm offers for its
    gaps, each arrow's margin on data, an exact pattern's assumptions and proviso, clashes and other notes, how the data
    were tested, and whether a time limit left some of it open.
    """

    variables: tuple[str, ...]
    directed: Group = ()
    undirected: Group = ()
    bidirected: Group = ()
    possible: Group = ()
    colliders: Group = ()
    noncolliders: Group = ()
    ambiguous: Group = ()
    partial: Group = field(default=(), kw_only=True)
    circles: Group = field(default=(), kw_only=True)
    hidden_causes: bool = field(default=False, kw_only=True)
    rules: Mapping[tuple[str, ...], str] = field(default_factory=dict, compare=False, repr=False)
    non_markov: tuple[Fact, ...] = field(default=(), compare=False, repr=False)
    assumptions: tuple[str, ...] = field(default=(), compare=False, repr=False)
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    data: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    undecided: bool = field(default=False, compare=False, repr=False)
    separating_sets: tuple[Fact, ...] = field(default=(), compare=False, repr=False)
    suppositions: Mapping[tuple[str, ...], str] = field(default_factory=dict, compare=False, repr=False)
    margins: Mapping[tuple[str, ...], float] = field(default_factory=dict, compare=False, repr=False)
    proviso: str | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        fields = vars(self)
        fields["variables"] = tuple(self.variables)
        for key in EDGE_KEYS + TRIPLE_KEYS:
            group = map(tuple, fields[key])
            fields[key] = tuple(
                sorted(group if key in ONE_WAY_KEYS else [n if n[0] < n[-1] else n[::-1] for n in group])
            )
        if self.partial or self.circles:
            fields["hidden_causes"] = True
        if self.hidden_causes and self.undirected:  # an edge whose direction is open has both its marks open
            fields["circles"], fields["undirected"] = tuple(sorted(self.circles + self.undirected)), ()

    @cached_property
    def names(self) -> Names:
        return Names(self.variables)

    @property
    def graphs(self) -> GraphClass:
        return class_for(self.hidden_causes)

    def over(self, graphs: GraphClass) -> Pattern:
        """The same edges, as claims about graphs of this class."""
        if self.hidden_causes and not graphs.hidden_causes:
            raise InputError("a PAG can be judged only with --hidden-causes")
        return self if graphs is self.graphs else replace(self, hidden_causes=True)

    def with_arrows(self, arrows: Group) -> Pattern:
        """A listed graph or class. Two opposite arrows are one bidirected edge in a MAG, and stay two in a CPDAG."""
        if self.hidden_causes:
            return Pattern.from_dict({"variables": self.variables, "directed": arrows, "hidden_causes": True})
        return Pattern(self.variables, arrows)

    @property
    def clashes(self) -> Group:
        """The edges with two heads that no graph of its class can have."""
        return () if self.hidden_causes else self.bidirected

    @classmethod
    def from_dict(cls, source: Mapping[str, Any]) -> Pattern:
        """Check and sort what `to_dict` wrote. Only `variables` is required."""
        check_keys(source, ("variables", "hidden_causes", *EDGE_KEYS, *TRIPLE_KEYS, *_REMARK_KEYS), ("variables",))
        with located("variables"):
            names = Names(source["variables"])
        groups = {}
        for key in EDGE_KEYS + TRIPLE_KEYS:
            with located(key):
                groups[key] = {_item(names, key, item) for item in listed(source.get(key, ()))}
        # Two opposite arrows put a head at both ends. It is a fault of the graph, to be audited as one.
        both = {arrow for arrow in groups["directed"] if arrow[::-1] in groups["directed"]}
        groups["directed"] -= both
        groups["bidirected"] |= {min(arrow, arrow[::-1]) for arrow in both}
        _check_once(groups, EDGE_KEYS)
        _check_once(groups, TRIPLE_KEYS)
        _check_unshielded(groups)
        if not isinstance(hidden_causes := source.get("hidden_causes", False), bool):
            raise InputError(f"hidden_causes: found {shown(hidden_causes)}, expected true or false")
        fields: dict[str, Any] = {**groups, **_remarks(source)}
        return cls(names.variables, hidden_causes=hidden_causes, **fields)

    def to_dict(self) -> dict[str, Any]:
        keys = [key for key in EDGE_KEYS + TRIPLE_KEYS if self.hidden_causes or key not in _CIRCLE_KEYS]
        groups = {key: list(map(list, getattr(self, key))) for key in keys}
        remarks = {
            "hidden_causes": self.hidden_causes,
            "rules": [[*arrow, rule] for arrow, rule in sorted(self.rules.items())],
            "suppositions": [[*arrow, text] for arrow, text in sorted(self.suppositions.items())],
            "non_markov": [fact.to_dict() for fact in self.non_markov],
            "separating_sets": [fact.to_dict() for fact in self.separating_sets],
            "margins": [[*arrow, margin] for arrow, margin in sorted(self.margins.items())],
        }
        notes = filled_fields(self, "assumptions", "proviso", "notes", "faults", "data", "undecided")
        return {"variables": list(self.variables), **groups, **{k: v for k, v in remarks.items() if v}, **notes}

    def to_networkx(self) -> networkx.DiGraph:
        """An edge with the same mark at both ends is two opposite arcs. The attribute `kind` is each edge's group."""
        import networkx

        graph = networkx.DiGraph(**({"hidden_causes": True} if self.hidden_causes else {}))
        graph.add_nodes_from(self.variables)
        for kind in ADJACENT_KEYS:
            pairs = getattr(self, kind)
            graph.add_edges_from(pairs if kind in ONE_WAY_KEYS else _both_ways(pairs), kind=kind)
        return graph

    def _repr_svg_(self) -> str | None:
        return notebook.picture(self, len(self.variables))

    def masks(self, *keys: str) -> list[int]:
        """The pairs under these keys by number, as each second vertex's set of first vertices."""
        index = self.names.index
        return from_arrows(len(index), ((index[x], index[y]) for key in keys for x, y in getattr(self, key)))

    @cached_property
    def neighbours(self) -> tuple[int, ...]:
        """By number, all but its gaps."""
        return tuple(skeleton_of(self.masks(*EDGE_KEYS)))

    def settled_triples(self) -> dict[tuple[str, ...], str | None]:
        """Each unshielded triple, and what its two edges alone make of it."""
        doubtful = skeleton_of(self.masks("possible"))
        parents = self.masks("directed")
        heads = [a | b for a, b in zip(self.masks(*ONE_WAY_KEYS), skeleton_of(self.masks("bidirected")), strict=True)]
        triples: dict[tuple[str, ...], str | None] = {}
        for a, b, c in unshielded_triples(self.neighbours):
            ends = 1 << a | 1 << c
            if not doubtful[b] & ends:
                leaves = (parents[a] | parents[c]) >> b & 1
                kind = "collider" if heads[b] & ends == ends else "noncollider" if leaves else None
                triples[self.names.at((a, b, c))] = kind
        return triples

    def as_cpdag(self) -> Pattern:
        """Read each unlisted triple as a CPDAG does: a collider if both heads meet, else a non-collider."""
        stated = {*self.colliders, *self.noncolliders, *self.ambiguous}
        unlisted = {triple: kind for triple, kind in self.settled_triples().items() if triple not in stated}
        colliders = {triple for triple, kind in unlisted.items() if kind == "collider"}
        return replace(
            self,
            colliders=tuple(sorted(colliders.union(self.colliders))),
            noncolliders=tuple(sorted((unlisted.keys() - colliders).union(self.noncolliders))),
        )

    def claims(self) -> list[Claim]:
        """Every claim but the gaps. A bidirected edge claims both arrows or, with hidden causes, both arrowheads."""
        return list(self._claims)

    @cached_property
    def _claims(self) -> list[Claim]:
        heads = sorted([*self.directed, *self.partial, *_both_ways(self.bidirected)])
        return [
            *(Claim(self.graphs.head_kind, nodes) for nodes in heads),
            *(Claim("tail", nodes) for nodes in (self.directed if self.hidden_causes else ())),
            *(Claim("edge", nodes) for nodes in self.undirected + self.circles),
            *(
                Claim(kind if self.is_unshielded(nodes) else f"conditional {kind}", nodes)
                for kind, triples in (("collider", self.colliders), ("noncollider", self.noncolliders))
                for nodes in triples
            ),
        ]

    def is_unshielded(self, triple: tuple[str, ...]) -> bool:
        """For a listed triple. The ends of any other are a possible pair."""
        return (triple[0], triple[-1]) not in self._possible

    @cached_property
    def _possible(self) -> frozenset[tuple[str, ...]]:
        return frozenset(self.possible)

    def count_gaps(self) -> int:
        size = len(self.variables)
        return size * (size - 1) // 2 - sum(len(getattr(self, key)) for key in EDGE_KEYS)

    def lacks(self, exact: Pattern) -> list[Claim]:
        """The claims of `exact` that this does not make. An unlisted triple that its own arrows settle is not among
        them; one marked ambiguous is."""
        stated = {(claim.kind, claim.nodes) for claim in self.claims()}
        stated.difference_update(("arrow", arrow) for arrow in _both_ways(self.bidirected))
        stated.update(("edge", pair) for key in ADJACENT_KEYS for pair in _both_ways(getattr(self, key)))
        lacking = [claim for claim in exact.claims() if (claim.kind, claim.nodes) not in stated]
        settled = self.settled_triples() if any(len(claim.nodes) == 3 for claim in lacking) else {}
        ambiguous = set(self.ambiguous)
        return [
            *(claim for claim in lacking if settled.get(claim.nodes) != claim.kind or claim.nodes in ambiguous),
            *(Claim("gap", self.names.at(gap)) for gap in pairs_of(minus(self.neighbours, exact.neighbours))),
        ]

    def cycles(self) -> list[tuple[str, ...]]:
        """Short directed cycles. Each starts at its busiest variable, the easiest to find in a picture."""
        parents = self.masks("directed")
        found = find_cycles(parents)
        degree = [mask.bit_count() for mask in skeleton_of(parents)] if found else []
        starts = (cycle.index(max(cycle, key=degree.__getitem__)) for cycle in found)
        return [self.names.at(cycle[start:] + cycle[:start]) for cycle, start in zip(found, starts, strict=True)]

    @cached_property
    def faults(self) -> tuple[str, ...]:
        """What no DAG can have, or with hidden causes no MAG, whatever the facts."""
        faults = [f"directed cycle {joined((*cycle, cycle[0]), ' -> ')}" for cycle in self.cycles()]
        parents = self.masks("directed")
        if not self.hidden_causes:
            return (*faults, *(f"bidirected edge {joined(pair, ' <-> ')}" for pair in self.bidirected))
        for pair in (*self.partial, *_both_ways(self.bidirected)):
            other, end = self.names.numbers(pair)
            if closure(parents, 1 << other) >> end & 1:
                faults.append(f"directed path from {joined(pair[::-1], ' to ')}, against an arrowhead on their edge")
        return tuple(faults)


def _both_ways(pairs: Group) -> list[tuple[str, ...]]:
    return [arc for pair in pairs for arc in (pair, pair[::-1])]


def _item(names: Names, key: str, item: object) -> tuple[str, ...]:
    length = 3 if key in TRIPLE_KEYS else 2
    nodes = names.at(names.numbers(listed(item)))
    if len(nodes) != length or len(set(nodes)) != length:
        raise InputError(f"found {shown(item)}, expected a list of {length} different names")
    return nodes if key in ONE_WAY_KEYS else min(nodes, nodes[::-1])


def _check_once(groups: Mapping[str, set[tuple[str, ...]]], keys: tuple[str, ...]) -> None:
    seen: dict[tuple[str, ...], str] = {}
    for key in keys:
        for nodes in sorted(groups[key]):
            if earlier := seen.get(nodes[::-1]) or seen.get(nodes):
                raise InputError(f"{joined(nodes)} is under both {earlier!r} and {key!r}, expected only one")
            seen[nodes] = key


def _check_unshielded(groups: Mapping[str, set[tuple[str, ...]]]) -> None:
    adjacent = {arc for key in ADJACENT_KEYS for pair in groups[key] for arc in (pair, pair[::-1])}
    for key in TRIPLE_KEYS:
        for a, b, c in sorted(groups[key]):
            if (a, b) not in adjacent or (b, c) not in adjacent or (a, c) in adjacent:
                raise InputError(
                    f"{key}: {joined((a, b, c))} is not an unshielded triple; expected the middle, named "
                    "second, to be adjacent to both ends, and the ends not to each other"
                )


def _remarks(source: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return {
            **{
                key: {(str(tail), str(head)): read(value) for tail, head, value in source.get(key, ())}
                for key, read in (("rules", str), ("suppositions", str), ("margins", float))
            },
            **{
                key: tuple(Fact(**{**fact, "given": tuple(fact["given"])}) for fact in source.get(key, ()))
                for key in ("non_markov", "separating_sets")
            },
            "proviso": str(source["proviso"]) if source.get("proviso") else None,
            "assumptions": tuple(map(str, listed(source.get("assumptions", ())))),
            "notes": tuple(map(str, listed(source.get("notes", ())))),
            "data": dict(source["data"]) if source.get("data") else None,
            "undecided": bool(source.get("undecided")),
        }
    except (TypeError, ValueError, KeyError):
        raise InputError("a remark such as 'rules' or 'notes' is not as `discover` writes it") from None
