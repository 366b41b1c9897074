"""What a picture shows, apart from where. Verdicts differ in line and badge, not in colour alone."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal, NamedTuple

from rcpc_logic.cancellation.results import Connection, SetFact, Unfaithfulness
from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Explanation, Report
from rcpc_logic.render.layout import neighbours_of
from rcpc_logic.render.words import described

OneFigure = Pattern | Report | Unfaithfulness | Connection
Drawable = OneFigure | Explanation
Mark = Literal["tail", "head", "circle"]

_WHOLE_MODEL = 60  # variables; beyond that, a picture of paths leaves the rest of the DAG out
REFUTED = ("contradicted", "unsupported")
_URGENCY = (*REFUTED, "undecided", "missed", "assumed", "supported", "certified")


class Style(NamedTuple):
    label: str
    colour: str
    dashes: tuple[float, ...] = ()
    badge: str = ""
    thickness: float = 1.6
    lacking: bool = False
    """Whether it draws what the graph lacks. Its heads are then hollow."""


STYLES = {
    "drawn": Style("", "#333333"),
    "certified": Style("certified", "#17703a"),
    "supported": Style("supported", "#0b7285", (12, 2)),
    "knowledge": Style("from the knowledge", "#5b6470", (7, 2, 1.5, 2)),
    "assumed": Style("assumed", "#777777", thickness=1.0),
    "unsupported": Style("unsupported", "#b85c00", (7, 4), "?", 2.0),
    "contradicted": Style("contradicted", "#c1121f", (), "\N{MULTIPLICATION SIGN}", 3.2),
    "missed": Style("missed", "#1558c0", (2, 4), "+", 2.2, lacking=True),
    "undecided": Style("undecided", "#777777", (9, 3, 2, 3), "\N{HORIZONTAL ELLIPSIS}"),
    "contradicted-gap": Style("edge to add", "#c1121f", (2, 4), "+", 3.2, lacking=True),
    "unsupported-gap": Style("edge perhaps to add", "#b85c00", (2, 4), "+?", 2.2, lacking=True),
    "possible": Style("possible edge", "#888888", (1, 5)),
    "ambiguous": Style("ambiguous triple", "#8a2be2", (3, 2), thickness=1.8),
    "unfaithful": Style("unfaithful triple", "#8a2be2", (3, 2), thickness=1.8),
    "open": Style("open path", "#1558c0", (8, 2), thickness=2.6),
    "cancelled": Style("cancelled path", "#c2187a", thickness=3.6),
    "turned": Style("turned", "#b85c00", thickness=3.2),
    "added": Style("added", "#b85c00", (), "+", 3.2),
    "dropped": Style("dropped", "#b85c00", (2, 4), "\N{MINUS SIGN}", lacking=True),
    "claim": Style("the claim", "#1558c0", thickness=3.2),
    "claimed-path": Style("the claimed path", "#1558c0", (8, 3), thickness=3.2),
    "claimed-gap": Style("the claimed gap", "#1558c0", (2, 4), "\N{MULTIPLICATION SIGN}", 2.2, lacking=True),
    "witness": Style("what is there instead", "#b85c00", (7, 3), thickness=3.2),
    "supposed": Style("supposed", "#b85c00", (7, 3), thickness=3.2),
    "denied": Style("supposed not to hold", "#b85c00", (2, 4), "\N{MULTIPLICATION SIGN}", 2.2, lacking=True),
    "elsewhere": Style("", "#999999", thickness=1.2),
}


class Role(NamedTuple):
    """How a variable's box looks."""

    label: str
    fill: str
    outline: Style


ROLES = {
    "plain": Role("", "#f4f5f7", Style("", "#555555", thickness=1.0)),
    "conflict": Role("in a conflict", "#ffe9e9", Style("", "#c1121f", thickness=2.5)),
    "tested": Role("tested", "#ffffff", Style("", "#111111", thickness=2.5)),
    "given": Role("given", "#c8ccd2", Style("", "#555555", thickness=1.0)),
    "hidden": Role("hidden", "#ffffff", Style("", "#555555", (4, 3), thickness=1.0)),
}


class Line(NamedTuple):
    """An edge, with a mark at each end, or a triple. Of a `half`, only the part at its last variable is drawn."""

    nodes: tuple[str, ...]
    marks: tuple[Mark, Mark]
    style: str
    title: str
    claim: Claim | None = None
    half: bool = False
    label: str = ""
    """A few letters to write on it."""


@dataclass(frozen=True)
class Figure:
    """`left_out` counts each variable's edges that are not drawn. `keys` are further entries for the legend."""

    names: tuple[str, ...]
    lines: list[Line]
    roles: Mapping[str, str] = field(default_factory=dict)
    title: str = ""
    left_out: Mapping[str, int] = field(default_factory=dict)
    keys: tuple[Line, ...] = ()

    def restricted(self, names: Collection[str]) -> Figure:
        kept = set(names)
        lines = [line for line in self.lines if kept.issuperset(line.nodes)]
        roles = {name: role for name, role in self.roles.items() if name in kept}
        return replace(self, names=tuple(sorted(kept)), lines=lines, roles=roles)

    def legend(self) -> tuple[list[Line], list[str]]:
        """A sample of each line that needs a word of explanation, and the roles that do."""
        used = {line.style for line in self.lines}
        samples = [
            Line((), _PLAIN, name, style.label) for name, style in STYLES.items() if style.label and name in used
        ]
        return [*samples, *self.keys], [name for name in ROLES if name in self.roles.values()]


MARKS_OF: dict[str, tuple[Mark, Mark]] = {
    "->": ("tail", "head"),
    "o->": ("circle", "head"),
    "<->": ("head", "head"),
    "--o": ("tail", "circle"),
    "o-o": ("circle", "circle"),
    "-": ("tail", "tail"),
}
"""What each sign draws at its two ends."""
_PLAIN, _ARROW = MARKS_OF["-"], MARKS_OF["->"]
_GROUPS = {"directed": "->", "undirected": "-", "bidirected": "<->", "partial": "o->", "circles": "o-o"}
_SIGNS: dict[int | None, str] = {1: "raises", -1: "lowers"}
_MARK_KEYS = {
    "->": "causes",
    "o->": "causes, or shares a hidden cause with",
    "<->": "shares a hidden cause with",
    "o-o": "is linked with, in a way left open",
}


def figure_of(result: OneFigure) -> Figure:
    if isinstance(result, Pattern):
        return Figure(result.variables, list(_pattern_lines(result).values()), keys=_mark_keys(result))
    if isinstance(result, Report):
        in_conflict = {name: "conflict" for conflict in result.conflicts for name in conflict.variables}
        return Figure(result.pattern.variables, _report_lines(result), in_conflict, keys=_mark_keys(result.pattern))
    return _paths_figure(result)


def place_of(nodes: tuple[str, ...]) -> tuple[str, ...]:
    """The same for both ways of naming a pair or a triple."""
    return min(nodes, nodes[::-1])


def lines_of(graph: Arrows) -> list[Line]:
    """Two opposite arrows are one bidirected edge."""
    arrows = set(graph)
    signs = ((arrow, "<->" if arrow[::-1] in arrows else "->") for arrow in graph)
    return [_line(arrow, sign) for arrow, sign in signs if sign == "->" or arrow[0] < arrow[1]]


def roles_in(fact: Fact | SetFact | None) -> dict[str, str]:
    if fact is None:
        return {}
    tested = (fact.x, fact.y) if isinstance(fact, Fact) else fact.x + fact.y
    return dict.fromkeys(fact.given, "given") | dict.fromkeys(tested, "tested")


def nearest(names: Sequence[str], lines: Sequence[Line], size: int) -> list[str]:
    """`names`, and then what these edges lead to, nearest first, up to `size` in all."""
    neighbours, found = neighbours_of(line.nodes for line in lines), list(names)
    for name in found:
        found += [other for other in dict.fromkeys(neighbours[name]) if other not in found][: max(0, size - len(found))]
    return found


def judged(report: Report) -> list[tuple[Claim, str]]:
    """Each claim with its verdict, and each missed thing with "missed"; the most urgent first."""
    claims = [(claim, str(claim.verdict)) for claim in report.claims] + [(claim, "missed") for claim in report.missed]
    return sorted(claims, key=lambda pair: _URGENCY.index(pair[1]))


def _mark_keys(pattern: Pattern) -> tuple[Line, ...]:
    """Arrows alone need no key."""
    if not (pattern.partial or pattern.circles or pattern.bidirected) or pattern.clashes:
        return ()
    used = {sign for key, sign in _GROUPS.items() if getattr(pattern, key)}
    return tuple(Line((), MARKS_OF[sign], "drawn", words) for sign, words in _MARK_KEYS.items() if sign in used)


def _line(nodes: tuple[str, ...], sign: str) -> Line:
    return Line(nodes, MARKS_OF[sign], "drawn", joined(nodes, f" {sign} "))


def _pattern_lines(pattern: Pattern) -> dict[tuple[str, ...], Line]:
    lines = [_line(nodes, sign) for key, sign in _GROUPS.items() for nodes in getattr(pattern, key)]
    for style, sign in ("possible", " ? "), ("ambiguous", " - "):
        lines += (Line(nodes, _PLAIN, style, f"{joined(nodes, sign)}: {style}") for nodes in getattr(pattern, style))
    return {place_of(line.nodes): line for line in lines}


def _report_lines(report: Report) -> list[Line]:
    """One line for each pair or triple: that of its most urgent claim. Each mark of a PAG has half a line."""
    lines = _pattern_lines(report.pattern)
    halves: dict[tuple[str, ...], Line] = {}
    refuted = {place_of(claim.nodes) for claim in report.refuted}

    def shown_by_edge(triple: Claim) -> bool:
        """An arc beside an edge that is itself refuted would only clutter the picture."""
        return any(place_of(edge) in refuted for edge in pairwise(triple.nodes))

    for claim, verdict in reversed(judged(report)):
        line = Line(
            claim.nodes, _PLAIN, verdict, f"{described(claim)}: {verdict}", claim, label=_SIGNS.get(claim.sign, "")
        )
        if claim.reason and claim.reason.is_knowledge and verdict not in REFUTED:
            line = line._replace(style="knowledge")
        place = place_of(claim.nodes)
        drawn = lines.get(place)
        if claim.sets or len(claim.nodes) not in (2, 3):
            continue
        if claim.kind == "arrowhead":
            halves[claim.nodes] = line._replace(marks=_ARROW, half=True)
        elif claim.kind == "tail":
            halves[claim.nodes[::-1]] = line._replace(nodes=claim.nodes[::-1], half=True)
        elif claim.kind == "arrow":
            lines[place] = line._replace(marks=drawn.marks if drawn and drawn.marks[0] == "head" else _ARROW)
        elif claim.kind == "edge":
            lines[place] = line._replace(marks=(report.graphs.open_mark, report.graphs.open_mark))
        elif claim.kind == "gap" and verdict in REFUTED:
            missed = line._replace(nodes=drawn.nodes, marks=drawn.marks) if drawn else line
            lines[place] = missed._replace(style=f"{verdict}-gap")
        elif (claim.kind, verdict) == ("gap", "undecided") or (verdict in REFUTED and not shown_by_edge(claim)):
            lines[place] = line
    for ends, half in halves.items():
        lines.setdefault(place_of(ends), half._replace(marks=("circle", "circle")))
    return [part for line in lines.values() for part in _by_halves(line, halves)]


def _by_halves(line: Line, halves: Mapping[tuple[str, ...], Line]) -> Iterator[Line]:
    """A circle claims only that the edge is there, which a proved mark at its other end settles."""
    marked = [halves[ends] for ends in (line.nodes, line.nodes[::-1]) if ends in halves]
    if not marked:
        yield line
        return
    if line.style.endswith("-gap"):  # the edge to add has the marks that were missed
        ends: dict[str, Mark] = {half.nodes[1]: half.marks[1] for half in marked}
        yield line._replace(marks=(ends.get(line.nodes[0], "circle"), ends.get(line.nodes[1], "circle")))
        return
    yield from marked
    if len(marked) == 1:
        proved = line.claim is None and marked[0].style in ("certified", "supported", "knowledge")
        circle = marked[0] if proved else line
        yield circle._replace(nodes=marked[0].nodes[::-1], marks=("tail", "circle"), half=True, label="")


def _paths_figure(result: Unfaithfulness | Connection) -> Figure:
    roles = dict.fromkeys(result.hidden, "hidden")
    if isinstance(result, Connection):
        paths, facts = result.paths, [result.fact]
    else:
        paths = tuple(path for cancellation in result.unfaithful for path in cancellation.paths)
        facts = [cancellation.fact for cancellation in result.unfaithful]
    if len(facts) == 1:
        roles |= roles_in(facts[0])
    styles = {place_of(edge): "open" for path in paths for edge in pairwise(path.nodes)}
    styles |= {place_of(edge): "cancelled" for path in paths for part in path.cancelled for edge in pairwise(part)}
    lines = [
        line._replace(style=styles.get(place, "elsewhere" if paths else "drawn"))
        for place, line in _pattern_lines(result.dag).items()
    ]
    triples = [nodes for assumption, nodes in result.breaks if assumption == "orientation-faithfulness"]
    lines += [Line(nodes, _PLAIN, "unfaithful", f"{joined(nodes, ' - ')}: unfaithful triple") for nodes in triples]
    figure = Figure(result.dag.variables, lines, roles)
    if len(figure.names) <= _WHOLE_MODEL or not facts:
        return figure
    return figure.restricted(set().union(*styles, *map(roles_in, facts)))
