"""A certificate about data, read and checked against itself. That needs no data, and takes every cost on trust."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from rcpc_logic.checker.fit_knowledge import demands_of, holds
from rcpc_logic.checker.fit_search import MAX_VARIABLES
from rcpc_logic.checker.steps import item, items, require, step
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import Pair, arrows_of, from_arrows, skeleton_of
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import Names, joined
from rcpc_logic.model.pattern import EDGE_KEYS, Pattern

_LENGTHS = {"arrow": 2, "edge": 2, "gap": 2, "ancestor": 2, "collider": 3, "noncollider": 3}
_DIRECTED = ("arrow", "collider", "ancestor")
_REFUTED = ("unsupported", "contradicted")


class Cost(NamedTuple):
    """One of the costs that must agree, with its best DAG and what that costs."""

    costing: Mapping[str, Any]
    margin: float
    best: list[int]
    least: float


class Rival(NamedTuple):
    """A DAG, the number of the cost that it is `under`, and how much more than the best it costs there."""

    parents: list[int]
    under: int
    excess: float


class Entry(NamedTuple):
    """A verdict on a claim. An assumed gap's `rival` is a DAG that has the gap; any other is one without the claim."""

    label: str
    kind: str
    nodes: tuple[int, ...]
    verdict: str
    rival: Rival | None


class Record:
    """What every certificate about data has."""

    def __init__(self, certificate: Mapping[str, Any]) -> None:
        self.names = Names(items(certificate["variables"]))
        self.knowledge = Knowledge(**certificate["knowledge"])
        self.known, self.demands = self.knowledge.known_arrows(self.names), demands_of(self.knowledge, self.names)
        self.pattern = Pattern.from_dict(certificate["pattern"])
        require(self.pattern.names.sorted == self.names.sorted, "the pattern has other variables")
        require(not self.pattern.hidden_causes, "a certificate about data has no hidden causes")
        require(certificate["status"] in ("sound", "unsound", "inconsistent"), "unknown status")

    def allows(self, parents: Sequence[int]) -> bool:
        """Whether this is a DAG that agrees with the knowledge."""
        return self.has_known_arrows(parents) and all(demand.met_by(parents) for demand in self.demands)

    def has_known_arrows(self, parents: Sequence[int]) -> bool:
        """Whether this is a DAG with the arrows that are required, and none that is forbidden."""
        try:
            TopologicalSorter(dict(enumerate(map(members, parents)))).prepare()
        except CycleError:
            return False
        return not any(must & ~has or never & has for has, must, never in zip(parents, *self.known, strict=True))


class Entries:
    """Version 2 had one cost, asked no arrow for a visible reason, and did not record that its gaps hold together."""

    def __init__(self, record: Record, certificate: Mapping[str, Any]) -> None:
        self.record, self.names, self.version = record, record.names, certificate["version"]
        with step("terms"):
            self.exhaustive = certificate["exhaustive"]
            require(isinstance(self.exhaustive, bool), "expected true or false")
            too_wide = self.exhaustive and len(self.names) > MAX_VARIABLES
            require(not too_wide, f"no search of over {MAX_VARIABLES} variables is exhaustive")
            self.costs = list(map(self._cost, [certificate] if self.version == 2 else items(certificate["costs"])))
            self.best, self.stands = self.costs[0].best, "certified" if self.exhaustive else "supported"
            require(self.version == 2 or len(self.costs) > 1, "it has only one cost")
        with step("claims"):
            claims, forced = (list(map(self._entry, items(certificate[key]))) for key in ("claims", "forced"))
            require(all(entry.verdict == self.stands for entry in forced), "a forced one is refuted")
            self.entries, self.allowed = claims + forced, skeleton_of(record.pattern.masks(*EDGE_KEYS))
            self.clashing = [entry.nodes for entry in claims if entry.kind == "gap" and entry.rival is None]
            require(Counter(entry[1:3] for entry in claims) == Counter(self._due()), "they are not the pattern's")
        self.standing = {(entry.nodes[0], entry.nodes[1]) for entry in forced if entry.kind == "arrow"}
        self._into = from_arrows(len(self.names), self.standing)
        self.agreed: set[Pair] = set()
        self.together: Rival | None = None
        if self.version > 2:
            with step("arrows"):
                self.agreed = set(map(self.names.arrow, items(certificate["agreed"])))
                require(self.standing <= self.agreed <= set(arrows_of(self.best)), "one is not in every plausible DAG")
            if all(entry.verdict == "assumed" for entry in claims if entry.kind == "gap"):
                self._gaps_together(certificate)
        for entry in self.entries:
            with step(entry.label):
                self._check_margin(entry)
        with step("status"):
            unsound = record.pattern.faults or any(entry.verdict in _REFUTED for entry in claims)
            self.status = certificate["status"]
            require(self.status == ("unsound" if unsound else "sound"), "it does not follow from the verdicts")

    def may_turn(self, entry: Entry) -> bool:
        """Whether the claim would hold once some agreed arrow that does not stand were turned round."""
        return any(
            all(holds("edge", arrow, self.best) for arrow in way) and any(arrow[::-1] in self.agreed for arrow in way)
            for way in self._ways_left(entry)
        )

    def may_be_unseen(self, entry: Entry) -> bool:
        """Whether the claim could hold by an edge that the best DAG lacks. Release 0.2 called that contradicted."""
        return self.version > 2 and any(
            not all(holds("edge", arrow, self.best) for arrow in way)
            and not any(self.record.known.forbidden[head] >> tail & 1 for tail, head in way)
            for way in self._ways_left(entry)
        )

    def _ways_left(self, entry: Entry) -> list[list[tuple[int, int]]]:
        """The sets of arrows that would make the claim hold, less those that go against arrows that stand."""
        a, b, c = entry.nodes[0], entry.nodes[1], entry.nodes[-1]
        ways = {
            "edge": [[(a, b)], [(b, a)]],
            "arrow": [[(a, b)]],
            "collider": [[(a, b), (c, b)]],
            "noncollider": [[(a, b), (b, c)], [(c, b), (b, a)], [(b, a), (b, c)]],
        }.get(entry.kind, [])
        return [way for way in ways if not any(holds("ancestor", arrow[::-1], self._into) for arrow in way)]

    def _cost(self, listed: Mapping[str, Any]) -> Cost:
        costing, margin = listed["costing"], _number(listed["margin"])
        require(costing["model"] in ("linear", "curved", "multinomial"), "unknown model")
        parameter, cell, edge = (_number(costing[key]) for key in ("parameter_price", "cell_price", "edge_price"))
        require(parameter > 0 and min(cell, edge, margin, _number(costing["rows"])) >= 0, "a term is negative")
        items(costing["categories"])
        best = from_arrows(len(self.names), map(self.names.arrow, items(listed["best"])))
        require(self.record.allows(best), "the best DAG has a cycle, or goes against the knowledge")
        return Cost(costing, margin, best, _number(listed["cost"]))

    def _due(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """The pattern's claims, with those of its gaps that the best DAG lacks or that are said to clash."""
        yield from ((claim.kind, self.names.numbers(claim.nodes)) for claim in self.record.pattern.claims())
        pairs = {tuple(sorted(pair)) for pair in (*arrows_of(self.best), *self.clashing)}
        yield from (("gap", pair) for pair in pairs if not self.allowed[pair[0]] >> pair[1] & 1)

    def _entry(self, entry: Mapping[str, Any]) -> Entry:
        checkpoint("claims")
        kind, verdict, nodes = entry["kind"], entry["verdict"], self.names.numbers(items(entry["nodes"]))
        require(len(set(nodes)) == len(nodes) == _LENGTHS[kind], "a claim has the wrong number of variables")
        with step(label := f"{kind} {joined(self.names.at(nodes))}"):
            allowed = {"assumed" if kind == "gap" else self.stands, "unsupported"}
            if self.exhaustive:
                allowed.add("contradicted")
            require(verdict in allowed, f"it cannot be {verdict} by this search")
            if verdict == self.stands:
                require(all(holds(kind, nodes, cost.best) for cost in self.costs), "a best DAG says otherwise")
            if verdict == "contradicted":
                require(not any(holds(kind, nodes, cost.best) for cost in self.costs), "a best DAG says otherwise")
            if "witness" not in entry:
                clashes = (kind, verdict, entry.get("together")) == ("gap", "unsupported", True)
                require((verdict == self.stands or clashes) and "margin" not in entry, "it has no witness")
                return Entry(label, kind, nodes, verdict, None)
            rival = self._rival(entry)
            bears_out = holds(kind, nodes, rival.parents) == (verdict == "assumed")
            require(bears_out, "its witness does not bear out the verdict")
        return Entry(label, kind, nodes, verdict, rival)

    def _rival(self, listed: Mapping[str, Any]) -> Rival:
        under = 0 if self.version == 2 else listed["under"]
        parents, excess = list(item(self.costs, under).best), _number(listed["margin"])
        for name, mask in listed["witness"].items():
            parents[self.names.number(name)] = self.names.mask(items(mask))
        require(self.record.allows(parents), "its witness has a cycle, or goes against the knowledge")
        require(excess >= 0, "its witness costs less than the best DAG")
        return Rival(parents, under, excess)

    def _check_margin(self, entry: Entry) -> None:
        """A claim about directions needs arrows that stand. One that lacks them is unsupported at any margin."""
        faint = self.version > 2 and entry.kind in _DIRECTED and not holds(entry.kind, entry.nodes, self._into)
        require(not (faint and entry.verdict == self.stands), "it needs an arrow that has no visible reason")
        if entry.rival is not None:
            excess, margin = entry.rival.excess, self.costs[entry.rival.under].margin
            fits = excess >= margin if entry.verdict == self.stands else excess <= margin or faint
            require(fits, f"at that margin it is not {entry.verdict}")

    def _gaps_together(self, certificate: Mapping[str, Any]) -> None:
        with step("gaps"):
            self.together = rival = self._rival(certificate["gaps_together"])
            require(
                not any(mask & ~fine for mask, fine in zip(rival.parents, self.allowed, strict=True)),
                "its witness lacks one",
            )
            require(rival.excess <= self.costs[rival.under].margin, "its witness is not plausible")


def _number(value: Any) -> float:
    require(type(value) in (int, float) and math.isfinite(value), "expected a finite number")
    return float(value)
