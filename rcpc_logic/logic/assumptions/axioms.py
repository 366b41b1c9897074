"""Which axioms a question's facts are held to, and what the result says of that."""

from __future__ import annotations

from typing import NamedTuple

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.solve.cuts import reached_rows
from rcpc_logic.model.axioms import Axioms, first_broken
from rcpc_logic.model.constants import MAX_UNDER_AXIOMS
from rcpc_logic.model.errors import InputError, LimitError
from rcpc_logic.model.graphs import Dag, sort_vertices

_WORDS = {
    "semigraphoid": "the independences, listed or not, obey the semigraphoid axiom, as every distribution's do",
    "gaussoid": "the independences, listed or not, obey the gaussoid axioms, as every regular Gaussian's do",
    "none": "none, so graphs are checked against the listed facts only",
}


class AxiomUse(NamedTuple):
    """`applied` is None where no axiom is applied, or none could rule a graph out."""

    applied: Axioms | None = None
    words: str | None = None
    proviso: str | None = None


def axioms_for(question: Question, assumption: Assumption) -> AxiomUse:
    oracle, asked = question.oracle, question.axioms
    if oracle.data or oracle.semigraphoid or oracle.table.complete or not any(oracle.table.independent):
        return AxiomUse()
    if any(part.name == "faithful" for part in assumption.parts):  # a graph's separations obey every axiom
        return AxiomUse()
    if asked == "none" or (asked is None and not assumption.takes_axioms):
        return AxiomUse(words=_WORDS["none"])
    if not assumption.takes_axioms:
        raise InputError(f"--axioms {asked} cannot be applied under {assumption.name!r}; leave one of them out")
    axioms: Axioms = "gaussoid" if asked == "gaussoid" else "semigraphoid"
    # The semigraphoid axiom derives nothing about a pair that is not independent given some set already.
    if axioms == "semigraphoid" and assumption.arrows_only_help and not any(oracle.table.dependent):
        return AxiomUse()
    if oracle.size <= MAX_UNDER_AXIOMS[axioms]:
        return AxiomUse(axioms, _WORDS[axioms])
    if asked is not None:
        raise LimitError(
            f"the {axioms} axioms are applied to at most {MAX_UNDER_AXIOMS[axioms]} variables, not {oracle.size}. "
            "Leave out variables, or --axioms"
        )
    proviso = "the witnesses, which were checked against the listed facts only, fit some distribution"
    return AxiomUse(words=f"not applied to over {MAX_UNDER_AXIOMS[axioms]} variables", proviso=proviso)


def broken_axiom_notes(question: Question, markov: Dag | None) -> tuple[str, ...]:
    """A complete table is judged as typed, even if no distribution has it. `markov` is a graph that is Markov to it."""
    oracle, gaussian = question.oracle, question.axioms == "gaussoid"
    if oracle.data or question.axioms == "none" or oracle.faithful or (oracle.semigraphoid and not gaussian):
        return ()
    if oracle.on_demand:
        return ("the gaussoid axioms were not checked: the model has too many statements",)
    if not (table := oracle.table).complete:
        return ()
    if markov is not None:
        order = sort_vertices(question.graphs.parents(markov))[0]
        if not any(map(int.__and__, table.independent, reached_rows(table.rows, markov, order, question.graphs))):
            return ()  # the independences are just its separations, which obey every axiom
    if (broken := first_broken(oracle.separating_sets(), "gaussoid" if gaussian else "semigraphoid")) is None:
        return ()
    which = "distribution" if broken.axiom == "semigraphoid" else "regular Gaussian"
    return (f"no {which} has these facts, which are judged as they stand: {broken.broken_words(oracle.names)}",)
