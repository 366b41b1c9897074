"""The assumptions that the command can name. In Python, any `Assumption` serves."""

from __future__ import annotations

from rcpc_logic.logic.assumptions.adjacency_faithful import AdjacencyFaithful
from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.assumptions.faithful import Faithful
from rcpc_logic.logic.assumptions.frugal import Frugal
from rcpc_logic.logic.assumptions.minimal import Minimal
from rcpc_logic.logic.assumptions.p_minimal import PMinimal
from rcpc_logic.logic.assumptions.triangle_faithful import TriangleFaithful
from rcpc_logic.model.errors import not_among

ASSUMPTIONS = {kind.name: kind for kind in (Faithful, AdjacencyFaithful, Frugal, PMinimal, TriangleFaithful, Minimal)}


def assumption_of(assume: str | Assumption | None) -> Assumption:
    if isinstance(assume, Assumption):
        return assume
    if assume is not None and assume not in ASSUMPTIONS:
        raise not_among("assumption", assume, ASSUMPTIONS)
    return ASSUMPTIONS[assume or AdjacencyFaithful.name]()
