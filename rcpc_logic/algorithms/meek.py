"""Applying Meek's rules, which `rules.py` defines."""

from __future__ import annotations

from collections.abc import Iterable

from rcpc_logic.algorithms.graph import PartlyDirected
from rcpc_logic.algorithms.rules import MEEK
from rcpc_logic.algorithms.vocabulary import KnownGraph
from rcpc_logic.model.bits import mask_of, members, union
from rcpc_logic.model.clock import checkpoint


def meek_closure(graph: PartlyDirected, names: Iterable[str] = MEEK) -> None:
    """Apply these rules until nothing changes, drawing all of a round's arrows at once."""
    known, variables = KnownGraph(graph), graph.oracle.names.sorted
    tails: Iterable[int] = range(graph.oracle.size)
    while True:
        arrows = {}
        for a in tails:
            for b in members(graph.undirected[a]) if graph.undirected[a] else ():
                # Each rule starts from an arrow into a or b.
                for name in names if graph.parents[a] or graph.parents[b] else ():
                    if MEEK[name](known, variables[a], variables[b]):
                        arrows[a, b] = name
                        break
        if not arrows:
            return
        checkpoint()
        graph.draw(arrows)
        # The rules look only at the edges of a, of b and of a's neighbours.
        touched = mask_of(vertex for arrow in arrows for vertex in arrow)
        tails = members(touched | union(graph.neighbours, touched))
