"""A plan of experiments, for a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rcpc_logic.model.names import joined, quote
from rcpc_logic.model.plans import Plan
from rcpc_logic.render.blocks import LINES_A_LIST, listing, more, page, paragraph, table, wrapped
from rcpc_logic.render.data_words import data_lines
from rcpc_logic.render.words import counted, provided


def advice_lines(plan: Plan) -> Iterator[str]:
    """The best experiment, and then the best piece of knowledge. Some direction must be open."""
    (variable, settles), noun = plan.experiments[0], plan.graphs.mark_noun
    if settles:
        yield f"Experiment on {quote(variable)}: whatever it shows, that settles at least {counted(settles, noun)}."
    else:
        yield f"No experiment is sure to settle any {noun}, since each may show only that edges are absent."
    if plan.direction:
        edge, settles = plan.direction
        known = f"knowing which way {joined(edge, ' - ')} points would settle at least {counted(settles, noun)}"
        yield f"Without an experiment, {known}; give it with --knowledge."


def plan_text(plan: Plan) -> str:
    ending = [listing("Assuming", plan.assumptions), listing("Notes", plan.notes)]
    if not plan.experiments:
        head = provided("No direction is open, so no experiment is needed.", plan.proviso)
        return page([[head, *data_lines(plan.data)], *ending])
    head, *knowledge = advice_lines(plan)
    rows = [[quote(variable), f"{settles:,}"] for variable, settles in plan.experiments[:LINES_A_LIST]]
    blocks = [
        [provided(head, plan.proviso), *data_lines(plan.data)],
        [*table([["Experiment on", "Settles at least"], *rows]), *more(plan.experiments, LINES_A_LIST)],
        paragraph("To settle all, one experiment on each of these is enough", list(map(quote, plan.enough))),
    ]
    blocks += map(wrapped, knowledge)
    blocks.append(paragraph("Pairs whose direction is open", [joined(pair, " - ") for pair in plan.open]))
    return page([*blocks, *ending])
