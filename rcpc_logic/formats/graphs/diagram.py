"""What every graph format comes down to: edges with a mark at each end, and what is declared beside them.

Each reader gives a Diagram. What the marks mean, as claims or as a model, is decided here alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

from rcpc_logic.model.errors import InputError, LimitError, shown
from rcpc_logic.model.graphs import adjacent, closure, skeleton_of
from rcpc_logic.model.mags import inducing_paths
from rcpc_logic.model.names import joined, quote
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.graph import Graph

Mark = Literal["tail", "head", "circle"]
Marks = tuple[Mark, Mark]
MarkedEdge = tuple[str, Mark, Mark, str]

MARKS_OF: dict[str, Marks] = {
    "directed": ("tail", "head"),
    "undirected": ("tail", "tail"),
    "bidirected": ("head", "head"),
    "partial": ("circle", "head"),
    "circles": ("circle", "circle"),
}
"""The marks at the first and second name of a pair, in each of a pattern's groups."""
_GROUP_OF = {marks: group for group, marks in MARKS_OF.items()}

MARK_OF_SIGN: dict[str, Mark] = {"-": "tail", "<": "head", ">": "head", "o": "circle", "@": "circle"}
MAX_EDGES = 1_000_000  # `{...} -> {...}` lets a small file ask for 25 million, which would fill the memory
_FOREIGN_MARKS = ("marks", "endpoints", "edge_type", "type")
_NO_SELECTION = "these checks assume that the cases were not selected"


@dataclass
class Diagram:
    """`hidden` and `selected` are among the `variables`.

    With `hidden_causes` it calls itself a MAG or a PAG. With `confounded`, each A <-> B stands for a hidden parent
    of both, and may lie beside an arrow.
    """

    variables: Sequence[str]
    edges: Sequence[MarkedEdge]
    hidden: Sequence[str] = ()
    selected: Sequence[str] = ()
    hidden_causes: bool = False
    confounded: bool = False
    triples: Mapping[str, Sequence[tuple[str, ...]]] = field(default_factory=dict)

    def pattern(self) -> Pattern:
        """The graph as claims to be judged."""
        groups = self._groups()
        if self.hidden:
            raise InputError(
                f"{quote(self.hidden[0])} is declared hidden, and a pattern has only observed variables. A DAG with "
                "hidden variables can be INPUT; to audit or convert it, give its MAG or PAG"
            )
        hidden_causes = self.hidden_causes or (self.confounded and bool(groups["bidirected"]))
        _refuse_double_edges(groups, hidden_causes or _has_circles(groups))
        pattern = Pattern.from_dict(
            {"variables": self.variables, "hidden_causes": hidden_causes, **groups, **self.triples}
        )
        for fault in _not_of_a_mag(pattern) if self.confounded and hidden_causes else ():
            raise InputError(
                f"this DAG with hidden causes is not a MAG, as it has a {fault}. It can be INPUT, and `rcpc discover "
                "--hidden-causes` then gives its PAG; to audit or convert it, give its MAG or PAG"
            )
        return pattern

    def oracle(self) -> Oracle:
        """The graph as a model. A MAG has the separations of the DAG with a hidden parent for each A <-> B."""
        groups = self._groups()
        for group, pairs in groups.items():
            allowed = group == "directed" or (group == "bidirected" and (self.hidden_causes or self.confounded))
            if pairs and not allowed:
                raise not_a_dag(pairs[0])
        taken = set(self.variables)
        fresh = (name for number in count(1) if (name := f"U{number}") not in taken)
        causes = {next(fresh): pair for pair in sorted({tuple(sorted(pair)) for pair in groups["bidirected"]})}
        if self.hidden_causes and not causes and not self.hidden:
            causes[next(fresh)] = ()  # a MAG allows hidden causes even where it shows none
        arrows = [*groups["directed"], *((cause, end) for cause, pair in causes.items() for end in pair)]
        return Graph([*self.variables, *causes], arrows, hidden=[*self.hidden, *causes])

    def _groups(self) -> dict[str, list[tuple[str, str]]]:
        """The edges under a pattern's keys."""
        if self.selected:
            raise InputError(f"{quote(self.selected[0])} is declared a selection variable, and {_NO_SELECTION}")
        groups: dict[str, list[tuple[str, str]]] = {group: [] for group in MARKS_OF}
        for a, at_a, at_b, b in self.edges:
            if a == b:
                raise InputError(f"found an edge from {quote(a)} to itself, expected two different variables")
            if (at_a, at_b) in _GROUP_OF:
                groups[_GROUP_OF[at_a, at_b]].append((a, b))
            elif (at_b, at_a) in _GROUP_OF:
                groups[_GROUP_OF[at_b, at_a]].append((b, a))
            else:
                raise needs_selection((a, at_a, at_b, b))
        if groups["undirected"] and (self.hidden_causes or _has_circles(groups)):
            a, b = groups["undirected"][0]
            raise needs_selection((a, "tail", "tail", b))
        return groups


def _not_of_a_mag(pattern: Pattern) -> Iterator[str]:
    yield from pattern.faults
    parents, spouses = pattern.masks("directed"), skeleton_of(pattern.masks("bidirected"))
    for path in inducing_paths(spouses, [closure(parents, 1 << vertex) for vertex in range(len(parents))]):
        if not adjacent(parents, path[0], path[-1]):
            yield f"path {joined(pattern.names.at(path), ' <-> ')}, whose ends no set separates"


def _has_circles(groups: Mapping[str, Sequence[object]]) -> bool:
    return bool(groups["partial"] or groups["circles"])


def _refuse_double_edges(groups: Mapping[str, Sequence[tuple[str, str]]], hidden_causes: bool) -> None:
    """Without hidden causes, two opposite arrows are left to be audited as the fault A <-> B."""
    seen: dict[tuple[str, str], MarkedEdge] = {}
    for group, pairs in groups.items():
        at_a, at_b = MARKS_OF[group]
        for a, b in pairs:
            edge = (a, at_a, at_b, b) if a < b else (b, at_b, at_a, a)
            earlier = seen.setdefault((edge[0], edge[3]), edge)
            if earlier != edge and (hidden_causes or group != "directed"):
                raise InputError(f"found both {spelt(earlier)} and {spelt(edge)}, expected one edge for a pair")


def needs_selection(edge: MarkedEdge) -> InputError:
    return InputError(f"in a PAG or MAG, the edge {spelt(edge)} needs selection, and {_NO_SELECTION}")


def not_a_dag(pair: Sequence[str]) -> InputError:
    return InputError(
        f"a graph serves as input only if it is a DAG or a MAG, and the edge between {joined(pair, ' and ')} is not an "
        "arrow. To audit this graph, give it to `rcpc verify` with --graph"
    )


def check_edge_count(edges: int) -> None:
    if edges > MAX_EDGES:
        raise LimitError(f"found over {MAX_EDGES:,} edges, which is the limit")


def declared_marks(attributes: Mapping[str, Any]) -> Marks | None:
    """The marks that an edge's `kind` names, as `Pattern.to_networkx` sets it. Others' ways to say so are refused."""
    for key in _FOREIGN_MARKS:
        value = attributes.get(key) or "directed"
        # `type` is also a common name for a caption, such as "inhibits".
        if value not in ("directed", "->") and (key != "type" or value in tuple(MARKS_OF)):
            raise InputError(f"an edge has {key}={shown(value)}, which is not a way to give marks that is read here")
    return MARKS_OF.get(str(attributes.get("kind")))


def opposite_arcs(attributes: Mapping[str, Any]) -> Marks:
    """Two plain arcs are how networkx holds an undirected edge. causal-learn colours a bidirected one "r"."""
    return MARKS_OF["bidirected" if attributes.get("color") == "r" else "undirected"]


def with_isolated(names: Sequence[str], variables: Sequence[str] | None) -> Sequence[str]:
    """A graph that was built from its edges lacks the input's isolated variables."""
    return variables if variables is not None and set(names) <= set(variables) else names


def causal_learn_names(names: Sequence[str], variables: Sequence[str] | None) -> Sequence[str]:
    """Unless it is told their names, causal-learn calls the columns X1, X2 and so on."""
    if variables is None or list(names) != default_names(len(variables)):
        return names
    if set(names) == set(variables) and list(names) != list(variables):
        name, variable = next(pair for pair in zip(names, variables, strict=True) if pair[0] != pair[1])
        raise InputError(
            f"causal-learn names columns by position, so its {name} may be the input's {variable}, or the input's "
            f"{name}. Give it the input's columns in the input's order, with their names as node_names"
        )
    return variables


def default_names(size: int) -> list[str]:
    return [f"X{number}" for number in range(1, size + 1)]


def sign(at_a: Mark, at_b: Mark) -> str:
    """As Tetrad and the papers write it."""
    return {"tail": "-", "head": "<", "circle": "o"}[at_a] + "-" + {"tail": "-", "head": ">", "circle": "o"}[at_b]


def spelt(edge: MarkedEdge) -> str:
    a, at_a, at_b, b = edge
    return f"{quote(a)} {sign(at_a, at_b)} {quote(b)}"


def marked_edges(pattern: Pattern, format_name: str) -> Iterator[MarkedEdge]:
    if pattern.possible:
        raise InputError(
            f"{format_name} has no mark for a pair that may or may not be adjacent, such as "
            f"{joined(pattern.possible[0], ' and ')}, and leaving it out would claim a gap; write JSON instead"
        )
    for group, (at_a, at_b) in MARKS_OF.items():
        yield from ((a, at_a, at_b, b) for a, b in getattr(pattern, group))


def refuse_names(unfit: Iterable[str], format_name: str, why: str) -> None:
    for name in unfit:
        raise InputError(f"{format_name} cannot hold the name {quote(name)}: {why}. Rename it, or write JSON")
