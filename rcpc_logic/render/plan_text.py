"""A plan of experiments, for a terminal."""

from __future__ import annotations

from rcpc_logic.model.names import joined, quote
from rcpc_logic.model.plans import Plan
from rcpc_logic.render.blocks import LINES_A_LIST, listing, more, page, paragraph, table, wrapped
from rcpc_logic.render.data_words import data_lines
from rcpc_logic.render.words import counted, provided


def plan_text(plan: Plan) -> str:
    ending = [listing("Assuming", plan.assumptions), listing("Notes", plan.notes)]
    if not plan.experiments:
        head = provided("No direction is open, so no experiment is needed.", plan.proviso)
        return page([[head, *data_lines(plan.data)], *ending])
    best, noun = plan.experiments[0], plan.graphs.mark_noun
    head = (
        f"Experiment on {quote(best.variable)}: whatever it shows, that settles at least {counted(best.settles, noun)}."
    )
    if not best.settles:
        head = f"No experiment is sure to settle any {noun}, since each may show only that edges are absent."
    rows = [[quote(variable), f"{settles:,}"] for variable, settles in plan.experiments[:LINES_A_LIST]]
    blocks = [
        [provided(head, plan.proviso), *data_lines(plan.data)],
        [*table([["Experiment on", "Settles at least"], *rows]), *more(plan.experiments, LINES_A_LIST)],
        paragraph("To settle all, one experiment on each of these is enough", list(map(quote, plan.enough))),
    ]
    if plan.direction:
        edge, settles = plan.direction
        known = f"knowing which way {joined(edge, ' - ')} points would settle at least {counted(settles, noun)}"
        blocks.append(wrapped(f"Without an experiment, {known}; give it with --knowledge."))
    blocks.append(paragraph("Pairs whose direction is open", [joined(pair, " - ") for pair in plan.open]))
    return page([*blocks, *ending])
