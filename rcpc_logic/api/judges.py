"""The door to verdicts: the users' keywords become one question, and an engine is chosen for it."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict, Unpack

from rcpc_logic.api.inputs import KnowledgeLike, read_inputs
from rcpc_logic.judging.judge import Judge
from rcpc_logic.judging.question import Question
from rcpc_logic.model.classes import class_for
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.stats.sample import Sample

if TYPE_CHECKING:
    from rcpc_logic.logic.assumptions.base import Assumption


class Terms(TypedDict, total=False):
    """The keywords that say what a consistent graph is. Every public function that gives verdicts takes them."""

    knowledge: KnowledgeLike
    assume: str | Assumption | None
    margin: float | None
    hidden_causes: bool


def question_of(
    oracle: object,
    *,
    knowledge: KnowledgeLike = None,
    assume: str | Assumption | None = None,
    margin: float | None = None,
    hidden_causes: bool = False,
) -> Question:
    source, known = read_inputs(oracle, knowledge)
    return Question(source, known or Knowledge(), assume, class_for(hidden_causes or bool(source.hidden)), margin)


def judge_of(question: Question) -> Judge:
    if isinstance(question.oracle, Sample) and question.assume in (None, "frugal"):
        from rcpc_logic.fitting.engine import PlausibleDags

        return Judge(PlausibleDags(question, question.oracle))
    from rcpc_logic.logic.verifier import Verifier

    if question.margin is not None:
        raise InputError("--margin is for data under --assume frugal, the default there")
    return Judge(Verifier(question))


def judge_for(oracle: object, **terms: Unpack[Terms]) -> Judge:
    return judge_of(question_of(oracle, **terms))
