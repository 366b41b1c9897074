"""The classes of graphs that verdicts are given over: DAGs, and MAGs where causes may be hidden.

Users choose with the keyword `hidden_causes`. `class_for` turns that into one of the two objects here, and the code
below the door asks the object for whatever differs.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from rcpc_logic.model.equivalence import cpdag, reversible
from rcpc_logic.model.graphs import Dag, Triple, bidirected_part, closure, directed_part, reverse
from rcpc_logic.model.mags import discriminated_triples, with_hidden_parents
from rcpc_logic.model.walks import Sides


class GraphClass:
    """DAGs. The subclass `Mags` says where MAGs differ."""

    hidden_causes = False
    noun, mark_noun = "DAG", "arrow"
    words = "acyclic: the variables form a DAG, with no hidden common cause"
    head_kind = "arrow"
    """The kind of claim that a head on an edge makes."""
    refused_kinds: tuple[str, ...] = ("arrowhead", "tail", "bidirected")
    open_mark: Literal["tail", "circle"] = "tail"
    """What a pattern draws at an end whose mark is open."""
    algorithm = "rcpc"
    """The algorithm that is judged by default on exact facts. It must be sound for the class."""
    both_ways = " - "
    """The sign for two opposite arrows in a listed graph or class."""

    def __reduce__(self) -> tuple[object, tuple[bool]]:
        return class_for, (self.hidden_causes,)

    def includes(self, other: GraphClass) -> bool:
        return isinstance(self, type(other))

    def parents(self, graph: Sequence[int]) -> Sequence[int]:
        return graph

    def sides(self, graph: Sequence[int]) -> Sides:
        return Sides(graph, reverse(graph))

    def as_dag(self, graph: Sequence[int]) -> Sequence[int]:
        """A DAG with the same separations. Any further vertices come last, and have no parents."""
        return graph

    def possible_spouses(self, pairs: Sequence[int]) -> list[int]:
        """Of the pairs that may be adjacent, those that may be joined by a bidirected edge."""
        return [0] * len(pairs)

    def separator_pools(self, possible_parents: Sequence[int], x: int, y: int) -> list[int]:
        """If x and y are not adjacent, then a subset of one of these separates them."""
        return [possible_parents[x], possible_parents[y]]

    def reversible(self, graph: Dag) -> list[int]:
        """Edges that some equivalent graph is known to turn round."""
        return reversible(graph)

    def shielded_invariants(self, graph: Dag) -> list[Triple]:
        """The shielded triples on which all equivalent graphs agree."""
        return []

    def representative(self, graph: Dag) -> Dag:
        """How the graph's equivalence class is listed."""
        return cpdag(graph)


class Mags(GraphClass):
    hidden_causes = True
    noun, mark_noun = "MAG", "mark"
    words = "acyclic: no feedback and no selection; hidden common causes are allowed, so the graphs are MAGs"
    head_kind = "arrowhead"
    refused_kinds = ()
    open_mark = "circle"
    algorithm = "exact"
    both_ways = " <-> "

    def parents(self, graph: Sequence[int]) -> Sequence[int]:
        return directed_part(graph)

    def sides(self, graph: Sequence[int]) -> Sides:
        return Sides(parents := directed_part(graph), reverse(parents), bidirected_part(graph))

    def as_dag(self, graph: Sequence[int]) -> Sequence[int]:
        return with_hidden_parents(graph)

    def possible_spouses(self, pairs: Sequence[int]) -> list[int]:
        return list(pairs)

    def separator_pools(self, possible_parents: Sequence[int], x: int, y: int) -> list[int]:
        return [closure(possible_parents, 1 << x | 1 << y)]

    def reversible(self, graph: Dag) -> list[int]:
        return [0] * len(graph)

    def shielded_invariants(self, graph: Dag) -> list[Triple]:
        return discriminated_triples(graph)

    def representative(self, graph: Dag) -> Dag:
        return graph


DAGS, MAGS = GraphClass(), Mags()


def class_for(hidden_causes: bool) -> GraphClass:
    return MAGS if hidden_causes else DAGS
