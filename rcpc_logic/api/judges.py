"""The door to verdicts: the users' keywords become one question, and an engine is chosen for it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict, Unpack

from rcpc_logic.api.inputs import KnowledgeLike, read_inputs
from rcpc_logic.judging.judge import Judge
from rcpc_logic.judging.question import Question
from rcpc_logic.model.classes import MAGS, class_for
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.stats.sample import Sample

if TYPE_CHECKING:
    from rcpc_logic.logic.assumptions.base import Assumption

AXIOMS = ("semigraphoid", "gaussoid", "none")


class Terms(TypedDict, total=False):
    """The keywords that say what a consistent graph is. Every public function that gives verdicts takes them."""

    knowledge: KnowledgeLike
    assume: str | Assumption | Sequence[str | Assumption] | None
    axioms: str | None
    margin: float | None
    hidden_causes: bool


def question_of(
    oracle: object,
    *,
    knowledge: KnowledgeLike = None,
    assume: str | Assumption | Sequence[str | Assumption] | None = None,
    axioms: str | None = None,
    margin: float | None = None,
    hidden_causes: bool = False,
) -> Question:
    source, known = read_inputs(oracle, knowledge)
    if axioms is not None and axioms not in AXIOMS:
        raise not_among("set of axioms", axioms, AXIOMS)
    if axioms is not None and source.data is not None:
        raise InputError("--axioms is for facts; a table of data comes from a distribution already")
    if isinstance(assume, list | tuple) and len(assume) < 2:
        assume = assume[0] if assume else None
    graphs = class_for(hidden_causes or bool(source.hidden))
    return Question(source, known or Knowledge(), assume, graphs, margin, axioms=axioms)


def judge_of(question: Question) -> Judge:
    if isinstance(question.oracle, Sample) and question.assume in (None, "frugal"):
        from rcpc_logic.fitting.engine import PlausibleDags

        _refuse_more_than_arrows(question)
        if question.graphs is MAGS and question.oracle.intervened is not None:
            raise InputError(
                "with --intervened, the search for plausible DAGs cannot allow for hidden causes. Leave out "
                "--hidden-causes; or keep the column of experiments as a variable, and list it as exogenous in the "
                "knowledge; or use --assume adjacency-faithful, which tests the rows in which nothing was set"
            )
        return Judge(PlausibleDags(question, question.oracle))
    from rcpc_logic.logic.verifier import Verifier

    if question.margin is not None:
        raise InputError("--margin is for data under --assume frugal, the default there")
    return Judge(Verifier(question))


def _refuse_more_than_arrows(question: Question) -> None:
    """Hidden causes on data are read off DAGs, which add no edge across a gap or into an exogenous variable."""
    for known in question.known_claims:
        no_edge = known.constraint.claim in (None, "gap", "edge") and known.forbidden
        if not (known.only_arrows or no_edge):
            raise InputError(
                f'knowledge: the search for plausible DAGs cannot honour that "{known.constraint}". It takes arrows, '
                "tiers, gaps and exogenous variables. Leave this out, or use --assume adjacency-faithful"
            )


def judge_for(oracle: object, **terms: Unpack[Terms]) -> Judge:
    return judge_of(question_of(oracle, **terms))
