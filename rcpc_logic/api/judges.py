"""Which judge answers for an oracle."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from rcpc_logic.api.inputs import KnowledgeLike, knowledge_of
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.judge import Judge
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.stats.sample import Sample

if TYPE_CHECKING:
    from rcpc_logic.logic.assumptions.base import Assumption


class Terms(TypedDict, total=False):
    """The keywords that say what a consistent graph is. Every function that gives verdicts takes them."""

    knowledge: KnowledgeLike
    assume: str | Assumption | None
    margin: float | None
    hidden_causes: bool


def judge_for(
    oracle: Oracle,
    *,
    knowledge: KnowledgeLike = None,
    assume: str | Assumption | None = None,
    margin: float | None = None,
    hidden_causes: bool = False,
) -> Judge:
    known = knowledge_of(knowledge, oracle.variables)
    if isinstance(oracle, Sample) and assume in (None, "frugal"):
        from rcpc_logic.fitting.judge import PlausibleDags

        return PlausibleDags(oracle, known, margin, hidden_causes)
    from rcpc_logic.logic.verifier import Verifier

    if margin is not None:
        raise InputError("--margin is for data under --assume frugal, the default there")
    return Verifier(oracle, known, assume, hidden_causes)
