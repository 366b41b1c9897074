"""Which kind of evidence an oracle gives, where each independence is a gap."""

from __future__ import annotations

from rcpc_logic.judging.question import Question
from rcpc_logic.logic.solve.evidence import Evidence, Listed
from rcpc_logic.logic.solve.on_demand import check_model, on_demand, too_large_for_mags
from rcpc_logic.logic.solve.sampled import sampled
from rcpc_logic.logic.solve.separations import separations
from rcpc_logic.model.classes import DAGS, MAGS
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.graphs import count_arrows
from rcpc_logic.stats.sample import Sample

MAX_OPEN_PAIRS = 50_000  # each has three atoms, and a cut may name them all
MAX_MAG_VARIABLES = 200  # of a large distribution, whose every edge the solver then proves by cuts


def check_size(question: Question) -> None:
    """Refuse a model that is too large, before an algorithm spends time on it."""
    if _is_asked_on_demand(question):
        if question.graphs is MAGS and question.oracle.size > MAX_MAG_VARIABLES:
            raise too_large_for_mags(f"{MAX_MAG_VARIABLES} variables, not {question.oracle.size:,}")
        check_model(question)


def _is_asked_on_demand(question: Question) -> bool:
    oracle = question.oracle
    return oracle.on_demand and (question.graphs is DAGS or (oracle.compositional and not oracle.faithful))


def gather(question: Question) -> Evidence:
    oracle = question.oracle
    if isinstance(oracle, Sample):
        return sampled(question, oracle)
    if oracle.on_demand and oracle.faithful and question.graphs is MAGS and oracle.mag is not None:
        return separations(question, oracle.mag)
    if _is_asked_on_demand(question):
        return on_demand(question)
    table = oracle.table
    pairs = table.unseparated()
    if (count := count_arrows(pairs) // 2) > MAX_OPEN_PAIRS:
        raise LimitError(
            f"{count:,} pairs of variables have no independence fact; the limit is {MAX_OPEN_PAIRS:,}. "
            "List more independences, or leave out the variables that no fact mentions"
        )
    return Listed.of(question, pairs=pairs, table=table, inseparable=table.complete)
