"""The door to verdicts: the users' keywords become one question, and an engine is chosen for it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict, Unpack

from rcpc_logic.api.inputs import KnowledgeLike, read_inputs
from rcpc_logic.judging.judge import Judge
from rcpc_logic.judging.question import Question
from rcpc_logic.model.classes import MAGS, class_for
from rcpc_logic.model.constants import MAX_EXHAUSTIVE
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Report
from rcpc_logic.oracles.facts import Facts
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

        if question.graphs is MAGS:
            _refuse_with_hidden_causes(question, question.oracle)
            return Judge(PlausibleDags(question, question.oracle))
        return Judge(PlausibleDags(question, question.oracle, _impossible_knowledge(question)))
    from rcpc_logic.logic.verifier import Verifier

    if question.margin is not None:
        raise InputError("--margin is for data under --assume frugal, the default there")
    return Judge(Verifier(question))


def _impossible_knowledge(question: Question) -> Report | None:
    """The solver's report on the knowledge alone, if it is more than arrows and no DAG agrees with it."""
    if question.oracle.size > MAX_EXHAUSTIVE or all(known.only_arrows for known in question.known_claims):
        return None
    from rcpc_logic.logic.verifier import Verifier

    variables = question.oracle.variables
    judge = Judge(Verifier(Question(Facts(variables, unlisted="unknown"), question.knowledge, axioms="none")))
    return judge.reports([Pattern(variables)], certificate=True)[0] if next(judge.dags(False), None) is None else None


def _refuse_with_hidden_causes(question: Question, sample: Sample) -> None:
    """Hidden causes on data are read off DAGs, which add no edge across a gap or into an exogenous variable."""
    if sample.intervened is not None:
        raise InputError(
            "with --intervened, the search for plausible DAGs cannot allow for hidden causes. Leave out "
            "--hidden-causes; or keep the column of experiments as a variable, and list it as exogenous in the "
            "knowledge; or use --assume adjacency-faithful, which tests the rows in which nothing was set"
        )
    for known in question.known_claims:
        no_edge = known.constraint.claim in (None, "gap", "edge") and known.forbidden
        if not (known.only_arrows or no_edge):
            raise InputError(
                f'knowledge: with hidden causes, the search on data cannot honour that "{known.constraint}". It takes '
                "arrows, tiers, gaps and exogenous variables. Leave this out, or use --assume adjacency-faithful"
            )


def judge_for(oracle: object, **terms: Unpack[Terms]) -> Judge:
    return judge_of(question_of(oracle, **terms))
