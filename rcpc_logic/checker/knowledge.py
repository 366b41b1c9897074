"""The claims that a certificate's knowledge says to hold or fail."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from rcpc_logic.checker.claims import holds, to_prove
from rcpc_logic.checker.graphs import Graph
from rcpc_logic.checker.lemmas import Lemma
from rcpc_logic.checker.premises import Premises
from rcpc_logic.checker.steps import require


def known(premises: Premises, lemma: Lemma) -> None:
    require(frozenset(lemma.clause) in _clauses(premises), "it is no clause of the knowledge")


def agrees(premises: Premises, graph: Graph) -> bool:
    """Beyond the required and forbidden arrows, which a `Graph` sees to itself."""
    caused = (graph.parents[vertex] or graph.spouses[vertex] for vertex in premises.exogenous)
    return not any(caused) and all(holds(premises, claim, graph) == truth for claim, truth in _claims(premises))


def _claims(premises: Premises) -> Iterator[tuple[dict[str, Any], bool]]:
    for claims, truth in (premises.knowledge.holds, True), (premises.knowledge.fails, False):
        yield from ((claim.to_dict(), truth) for claim in claims)


@lru_cache(maxsize=1)
def _clauses(premises: Premises) -> set[frozenset[int]]:
    clauses = [[-atom] for v in premises.exogenous for u in premises.spouses[v] for atom in premises.bidirected(u, v)]
    for claim, truth in _claims(premises):
        clauses += to_prove(premises, claim, "certified" if truth else "contradicted")
    return set(map(frozenset, clauses))
