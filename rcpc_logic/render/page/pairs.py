"""All that a report says of one pair or one triple, so that it is listed once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rcpc_logic.model.claims import Claim
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.names import quote
from rcpc_logic.model.results import MARKS, Report
from rcpc_logic.render.figure import MARKS_OF, REFUTED, Figure, Line, judged, place_of
from rcpc_logic.render.words import described

TRIPLES = ("collider", "noncollider", "conditional collider", "conditional noncollider")
_OF_THE_GRAPH = (*MARKS, "edge", "gap", *TRIPLES)
_HOLDING = ("certified", "supported", "missed")
_SIGNS: dict[tuple[str, str], str] = {marks: sign for sign, marks in MARKS_OF.items()}
_SENTENCES = {
    "->": "{0} causes {1}.",
    "--o": "{0} causes {1}.",
    "o->": "{1} does not cause {0}. Either {0} causes {1}, or they share a hidden cause, or both.",
    "<->": "Neither of {0} and {1} causes the other: they share a hidden cause.",
    "o-o": "{0} and {1} are linked. Either may cause the other, or they may share a hidden cause.",
    "-": "One of {0} and {1} acts on the other directly, but which is left open.",
}


class Place(NamedTuple):
    """The claims at a pair or a triple, each with its verdict and the most urgent first, and the lines drawn there."""

    claims: Sequence[tuple[Claim, str]]
    lines: Sequence[Line] = ()

    @property
    def lead(self) -> Claim:
        """The claim that names it. Where a gap is refuted, that is what should be there, if this is known."""
        return next((claim for claim, _ in self.claims if claim.kind != "gap"), self.claims[0][0])

    @property
    def paths(self) -> list[tuple[str, ...]]:
        """What to mark. A claim of another kind is about its variables, and not about an edge between them."""
        return [self.lead.nodes] if self.lead.kind in _OF_THE_GRAPH else list(zip(self.lead.nodes))

    @property
    def verdict(self) -> str:
        return self.claims[0][1]

    @property
    def style(self) -> str:
        styles = {line.claim and line.claim.key: line.style for line in self.lines}
        return next((styles[claim.key] for claim, _ in self.claims if claim.key in styles), self.verdict)

    @property
    def marks(self) -> list[Claim]:
        """Those that hold."""
        return [claim for claim, verdict in self.claims if claim.kind in MARKS and verdict in _HOLDING]

    def title(self) -> str:
        """An edge is named as it is drawn."""
        if self.lead.kind not in ("arrowhead", "tail", "edge") or not self.lines:
            return described(self.lead)
        ends = {
            name: mark for line in self.lines for name, mark in [*zip(line.nodes, line.marks, strict=True)][line.half :]
        }
        return " ".join(_edge(ends))

    def sentences(self, graphs: GraphClass) -> Iterator[str]:
        """What holds of an edge that is no plain arrow, and how the graph checked departs from that."""
        holding = [claim for claim, verdict in self.claims if verdict in _HOLDING]
        if self.lead.kind != "arrow" and any(claim.kind in (*MARKS, "edge") for claim in holding):
            ends: dict[str, str] = dict.fromkeys(self.lead.nodes, graphs.open_mark)
            for claim in self.marks:
                ends |= {} if claim.kind == "arrowhead" else {claim.nodes[0]: "tail"}
                ends |= {} if claim.kind == "tail" else {claim.nodes[1]: "head"}
            first, sign, second = _edge(ends)
            yield _SENTENCES[sign].format(first, second)
        for claim, verdict in self.claims:
            if claim.kind == "gap" and verdict in REFUTED:
                yield "The graph checked leaves this edge out."
            elif verdict in REFUTED and (claim is not self.lead or claim.kind in ("arrowhead", "tail")):
                yield f"{described(claim)} is {verdict}."
            elif verdict in _HOLDING and claim.kind != "edge" and self.verdict in REFUTED and claim is not self.lead:
                yield "The two have no edge." if claim.kind == "gap" else f"What holds is {claim}."


def places(report: Report, figure: Figure) -> list[Place]:
    claims: dict[object, list[tuple[Claim, str]]] = defaultdict(list)
    lines: dict[object, list[Line]] = defaultdict(list)
    for claim, verdict in judged(report):
        claims[place_of(claim.nodes) if claim.kind in _OF_THE_GRAPH else claim.key].append((claim, verdict))
    for line in figure.lines:
        lines[place_of(line.nodes)].append(line)
    return [Place(found, lines.get(key, ())) for key, found in claims.items()]


def _edge(ends: Mapping[str, str]) -> tuple[str, str, str]:
    """The two names and the sign between them, the way round in which that sign is written."""
    a, b = ends
    a, b = (a, b) if (ends[a], ends[b]) in _SIGNS else (b, a)
    return quote(a), _SIGNS[ends[a], ends[b]], quote(b)
