"""The extended pattern: what an algorithm says of the unknown DAG."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rcpc_logic.model.claims import Claim, Kind
from rcpc_logic.model.errors import InputError, check_keys, located, shown
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.graphs import find_cycles, from_arrows, skeleton_of, unshielded_triples
from rcpc_logic.model.names import Names, joined, listed

if TYPE_CHECKING:
    import networkx

EDGE_KEYS = ("directed", "undirected", "bidirected", "possible")
TRIPLE_KEYS = ("colliders", "noncolliders", "ambiguous")
_REMARK_KEYS = ("rules", "non_markov", "assumptions", "notes", "faults", "data", "undecided")
_SHOWN_INLINE = 150

Group = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Pattern:
    """Edges and unshielded triples, each group sorted by name. Build one with `from_dict`.

    `possible` pairs claim nothing. The fields from `rules` on are remarks, and take no part in equality:
    the rule that drew each arrow, the statements that RCPC found non-Markov, an exact pattern's
    assumptions, clashes and other notes, how the data were tested, and whether a time limit left some of it open.
    """

    variables: tuple[str, ...]
    directed: Group = ()
    undirected: Group = ()
    bidirected: Group = ()
    possible: Group = ()
    colliders: Group = ()
    noncolliders: Group = ()
    ambiguous: Group = ()
    rules: Mapping[tuple[str, ...], str] = field(default_factory=dict, compare=False, repr=False)
    non_markov: tuple[Fact, ...] = field(default=(), compare=False, repr=False)
    assumptions: tuple[str, ...] = field(default=(), compare=False, repr=False)
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    data: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    undecided: bool = field(default=False, compare=False, repr=False)

    @cached_property
    def names(self) -> Names:
        return Names(self.variables)

    @classmethod
    def from_dict(cls, source: Mapping[str, Any]) -> Pattern:
        """Check and sort what `to_dict` wrote. Only `variables` is required."""
        check_keys(source, ("variables", *EDGE_KEYS, *TRIPLE_KEYS, *_REMARK_KEYS), ("variables",))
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
        fields: dict[str, Any] = {key: tuple(sorted(group)) for key, group in groups.items()}
        return cls(names.variables, **fields, **_remarks(source))

    def to_dict(self) -> dict[str, Any]:
        groups = {key: list(map(list, getattr(self, key))) for key in EDGE_KEYS + TRIPLE_KEYS}
        remarks = {
            "rules": [[*arrow, rule] for arrow, rule in sorted(self.rules.items())],
            "non_markov": [fact.to_dict() for fact in self.non_markov],
            "assumptions": list(self.assumptions),
            "notes": list(self.notes),
            "faults": self.faults(),
            "data": dict(self.data or {}),
            "undecided": self.undecided,
        }
        return {"variables": list(self.variables), **groups, **{k: v for k, v in remarks.items() if v}}

    def to_networkx(self) -> networkx.DiGraph:
        """Undirected and bidirected edges are two opposite arcs, told apart by the attribute `kind`."""
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from(self.variables)
        graph.add_edges_from(self.directed, kind="directed")
        for kind in ("undirected", "bidirected"):
            graph.add_edges_from((arc for x, y in getattr(self, kind) for arc in ((x, y), (y, x))), kind=kind)
        return graph

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self, len(self.variables))

    def masks(self, *keys: str) -> list[int]:
        """The pairs under these keys by number, as each second vertex's set of first vertices."""
        index = self.names.index
        return from_arrows(len(index), ((index[x], index[y]) for key in keys for x, y in getattr(self, key)))

    def settled_triples(self) -> dict[tuple[str, ...], Kind | None]:
        """Each unshielded triple, and what its two edges alone make of it."""
        neighbours = skeleton_of(self.masks(*EDGE_KEYS))
        doubtful = skeleton_of(self.masks("possible"))
        parents = self.masks("directed")
        heads = [a | b for a, b in zip(parents, skeleton_of(self.masks("bidirected")), strict=True)]
        triples: dict[tuple[str, ...], Kind | None] = {}
        for a, b, c in unshielded_triples(neighbours):
            ends = 1 << a | 1 << c
            if not doubtful[b] & ends:
                leaves = (parents[a] | parents[c]) >> b & 1
                kind: Kind | None = "collider" if heads[b] & ends == ends else "noncollider" if leaves else None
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
        """Every claim but the gaps. A bidirected edge claims both arrows."""
        arrows = [*self.directed, *self.bidirected, *(pair[::-1] for pair in self.bidirected)]
        return [
            *(Claim("arrow", nodes) for nodes in sorted(arrows)),
            *(Claim("edge", nodes) for nodes in self.undirected),
            *(Claim("collider", nodes) for nodes in self.colliders),
            *(Claim("noncollider", nodes) for nodes in self.noncolliders),
        ]

    def cycles(self) -> list[tuple[str, ...]]:
        """Short directed cycles. Each starts at its busiest variable, the easiest to find in a picture."""
        parents = self.masks("directed")
        found = find_cycles(parents)
        degree = [mask.bit_count() for mask in skeleton_of(parents)] if found else []
        starts = (cycle.index(max(cycle, key=degree.__getitem__)) for cycle in found)
        return [self.names.at(cycle[start:] + cycle[:start]) for cycle, start in zip(found, starts, strict=True)]

    def faults(self) -> list[str]:
        """What no DAG can have, whatever the facts."""
        return [
            *(f"directed cycle {joined((*cycle, cycle[0]), ' -> ')}" for cycle in self.cycles()),
            *(f"bidirected edge {joined(pair, ' <-> ')}" for pair in self.bidirected),
        ]


def notebook_picture(result: object, variables: int) -> str | None:
    """What Jupyter shows, unless it would be too large to read. Drawing is a higher floor's work."""
    import rcpc_logic

    return rcpc_logic.to_svg(result) if variables <= _SHOWN_INLINE else None  # type: ignore[arg-type]


def _item(names: Names, key: str, item: object) -> tuple[str, ...]:
    length = 3 if key in TRIPLE_KEYS else 2
    nodes = names.at(names.numbers(listed(item)))
    if len(nodes) != length or len(set(nodes)) != length:
        raise InputError(f"found {shown(item)}, expected a list of {length} different names")
    return nodes if key == "directed" else min(nodes, nodes[::-1])


def _check_once(groups: Mapping[str, set[tuple[str, ...]]], keys: tuple[str, ...]) -> None:
    seen: dict[tuple[str, ...], str] = {}
    for key in keys:
        for nodes in sorted(groups[key]):
            if (earlier := seen.setdefault(min(nodes, nodes[::-1]), key)) != key:
                raise InputError(f"{joined(nodes)} is under both {earlier!r} and {key!r}, expected only one")


def _check_unshielded(groups: Mapping[str, set[tuple[str, ...]]]) -> None:
    adjacent = {arc for key in EDGE_KEYS[:3] for pair in groups[key] for arc in (pair, pair[::-1])}
    for key in TRIPLE_KEYS:
        for a, b, c in sorted(groups[key]):
            if (a, b) not in adjacent or (b, c) not in adjacent or (a, c) in adjacent or (a, c) in groups["possible"]:
                raise InputError(
                    f"{key}: {joined((a, b, c))} is not an unshielded triple; expected the middle, named "
                    "second, to be adjacent to both ends, and the ends not to each other"
                )


def _remarks(source: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return {
            "rules": {(str(tail), str(head)): str(rule) for tail, head, rule in source.get("rules", ())},
            "non_markov": tuple(Fact(**{**f, "given": tuple(f["given"])}) for f in source.get("non_markov", ())),
            "assumptions": tuple(map(str, listed(source.get("assumptions", ())))),
            "notes": tuple(map(str, listed(source.get("notes", ())))),
            "data": dict(source["data"]) if source.get("data") else None,
            "undecided": bool(source.get("undecided")),
        }
    except (TypeError, ValueError, KeyError):
        raise InputError("a remark such as 'rules' or 'notes' is not as `discover` writes it") from None
