"""The kinds of claim. Each says how it is written, whether it holds in a graph, and the same as clauses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import ClassVar, Protocol

from rcpc_logic.model.adjustment import AdjustmentSet
from rcpc_logic.model.classes import DAGS
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.model.graphs import Dag, adjacent, closure, directed_part, has_arrow, has_head

Clause = tuple[int, ...]
"""Literals, of which at least one holds."""


class Atoms(Protocol):
    """The clause that says each elementary thing of the unknown graph. It is empty where that is ruled out."""

    def arrow(self, tail: int, head: int) -> Clause: ...
    def bidirected(self, x: int, y: int) -> Clause: ...
    def head(self, other: int, end: int) -> Clause: ...
    def edge(self, x: int, y: int) -> Clause: ...
    def ancestor(self, cause: int, effect: int) -> Clause: ...
    def adjustment(self, cause: int, outcome: int, given: int) -> Clause: ...


class Kind:
    """A kind of claim. The solver and the fitting of DAGs to data both work from this one definition.

    `holds` and `clauses` get the claim's variables by number, followed by a mask for each of its sets.
    """

    name: ClassVar[str]
    noun: ClassVar[str]
    signs: ClassVar[tuple[str, ...]]
    """What stands between the arguments."""
    sets: ClassVar[int] = 0
    """How many of the last arguments are sets of variables, written "A, B", or "{}" for the empty one."""
    symmetric: ClassVar[bool] = False
    """Whether it says the same with its variables in reverse."""
    adjacencies: ClassVar[dict[tuple[int, int], bool]] = {}
    """The pairs of its variables, by place, that it needs to be adjacent or not to be."""

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        raise NotImplementedError

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        """Clauses that all hold in just the graphs where the claim does. So each gives one way for it to fail."""
        raise NotImplementedError


def negation(clauses: Sequence[Clause]) -> list[Clause]:
    """Clauses that all hold just where some of these fails."""
    if len(clauses) == 1:
        return [(-literal,) for literal in clauses[0]]
    choices = ({-literal for literal in choice} for choice in product(*clauses))
    return list(dict.fromkeys(tuple(sorted(clause)) for clause in choices if not any(-lit in clause for lit in clause)))


def no_collider(atoms: Atoms, a: int, b: int, c: int) -> list[Clause]:
    return [(-left, -right) for left in atoms.head(min(a, c), b) for right in atoms.head(max(a, c), b)]


class Arrow(Kind):
    name, noun, signs = "arrow", "arrow", ("->",)
    adjacencies: ClassVar = {(0, 1): True}

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        return has_arrow(graph, *nodes)

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        return [atoms.arrow(*nodes)]


class Arrowhead(Kind):
    """An edge with a head at the second variable, which therefore does not cause the first."""

    name, noun, signs = "arrowhead", "arrowhead", ("*->",)
    adjacencies: ClassVar = {(0, 1): True}

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        return has_head(graph, *nodes)

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        return [atoms.head(*nodes)]


class Tail(Arrow):
    """An edge with a tail at the first variable. With no selection, its other end is a head."""

    name, noun, signs = "tail", "tail", ("--*",)


class Bidirected(Kind):
    name, noun, signs, symmetric = "bidirected", "bidirected edge", ("<->",), True
    adjacencies: ClassVar = {(0, 1): True}

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        return has_head(graph, *nodes) and has_head(graph, *reversed(nodes))

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        return [atoms.bidirected(*nodes)]


class Edge(Kind):
    name, noun, signs, symmetric = "edge", "edge", ("-",), True
    adjacencies: ClassVar = {(0, 1): True}

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        return adjacent(graph, *nodes)

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        return [atoms.edge(*nodes)]


class Gap(Kind):
    name, noun, signs, symmetric = "gap", "gap", ("-/-",), True
    adjacencies: ClassVar = {(0, 1): False}

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        return not adjacent(graph, *nodes)

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        return negation([atoms.edge(*nodes)])


class Collider(Kind):
    """A triple claims to be unshielded too."""

    name, noun, signs, symmetric = "collider", "collider", ("->", "<-"), True
    adjacencies: ClassVar = {(0, 2): False, (0, 1): True, (1, 2): True}

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        a, b, c = nodes
        return has_head(graph, a, b) and has_head(graph, c, b) and not adjacent(graph, a, c)

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        a, b, c = nodes
        return [atoms.head(a, b), atoms.head(c, b), *negation([atoms.edge(a, c)])]


class Noncollider(Kind):
    name, noun, signs, symmetric = "noncollider", "non-collider", ("-", "-"), True
    adjacencies: ClassVar = {(0, 2): False, (0, 1): True, (1, 2): True}

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        a, b, c = nodes
        unshielded = adjacent(graph, a, b) and adjacent(graph, b, c) and not adjacent(graph, a, c)
        return unshielded and not (has_head(graph, a, b) and has_head(graph, c, b))

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        a, b, c = nodes
        return [atoms.edge(a, b), atoms.edge(b, c), *no_collider(atoms, a, b, c), *negation([atoms.edge(a, c)])]


class ConditionalCollider(Kind):
    """Both edges are there, and if the ends are not adjacent, they make a collider (Spirtes and Zhang 2014)."""

    name, noun, signs, symmetric = "conditional collider", "conditional collider", ("?->", "<-?"), True
    adjacencies: ClassVar = {(0, 1): True, (1, 2): True}
    unshielded: ClassVar[Kind] = Collider()

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        a, b, c = nodes
        triangle = adjacent(graph, a, b) and adjacent(graph, b, c) and adjacent(graph, a, c)
        return triangle or self.unshielded.holds(graph, nodes)

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        a, b, c = nodes
        return [atoms.edge(a, b), atoms.edge(b, c), *(mark + atoms.edge(a, c) for mark in self.marks(atoms, a, b, c))]

    def marks(self, atoms: Atoms, a: int, b: int, c: int) -> list[Clause]:
        return [atoms.head(a, b), atoms.head(c, b)]


class ConditionalNoncollider(ConditionalCollider):
    name, noun, signs = "conditional noncollider", "conditional non-collider", ("?-", "-?")
    unshielded = Noncollider()

    def marks(self, atoms: Atoms, a: int, b: int, c: int) -> list[Clause]:
        return no_collider(atoms, a, b, c)


class Ancestor(Kind):
    """A directed path. It can be forced where no single path is."""

    name, noun, signs = "ancestor", "ancestor", ("~>",)

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        cause, effect = nodes
        return bool(closure(directed_part(graph), 1 << effect) >> cause & 1)

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        return [atoms.ancestor(*nodes)]


class Adjustment(Kind):
    """Adjusting for the set gives the effect of the first variable on the second.

    There is a way to fail for each path, so its one atom is tied to the edges as needed, by `AdjustmentSet.grounds`.
    That also knows the stricter meaning in a MAG; `holds` is for a DAG.
    """

    name, noun, signs, sets = "adjustment", "adjustment set", ("=>", "|"), 1

    def holds(self, graph: Dag, nodes: Sequence[int]) -> bool:
        return AdjustmentSet(DAGS, *nodes).flaw(graph) is None

    def clauses(self, atoms: Atoms, nodes: Sequence[int]) -> list[Clause]:
        cause, outcome, given = nodes
        if given & (1 << cause | 1 << outcome):
            raise InputError("the set to adjust for holds the cause or the outcome, expected other variables only")
        return [atoms.adjustment(cause, outcome, given)]


KINDS = {
    kind.name: kind()
    for kind in (
        *(Arrow, Arrowhead, Tail, Bidirected, Edge, Gap),
        *(Collider, Noncollider, ConditionalCollider, ConditionalNoncollider, Ancestor, Adjustment),
    )
}
"""The built-in kinds. Nothing adds to them or replaces one."""


def own_kinds() -> dict[str, Kind]:
    """The subclasses that users have given names of their own. They are looked at only where no built-in kind fits."""

    def below(parent: type[Kind]) -> Iterator[type[Kind]]:
        for child in parent.__subclasses__():
            yield from (child, *below(child))

    found: dict[str, Kind] = {}
    for kind in (kind for kind in below(Kind) if "name" in vars(kind) and kind.name not in KINDS):
        earlier = type(found.get(kind.name, kind()))
        # A notebook's cell that is run again defines the same class anew, and then the latest one is meant.
        if (earlier.__module__, earlier.__qualname__) == (kind.__module__, kind.__qualname__):
            found[kind.name] = kind()
    return found


def kind_of(name: str) -> Kind:
    if (kind := KINDS.get(name) or own_kinds().get(name)) is None:
        raise not_among("kind of claim", name, KINDS | own_kinds())
    return kind
