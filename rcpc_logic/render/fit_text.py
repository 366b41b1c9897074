"""Results on data, judged over the plausible DAGs, as text for a terminal."""

from __future__ import annotations

from rcpc_logic.model.fit import Fit
from rcpc_logic.model.results import Explanation, Report
from rcpc_logic.render import fit_words, words
from rcpc_logic.render.blocks import ITEMS_A_PARAGRAPH, listing, page, paragraph, prose, table, wrapped
from rcpc_logic.render.data_words import data_lines


def report_text(report: Report, fit: Fit, subject: str) -> str:
    noun, meanings = report.graphs.mark_noun, fit_words.MEANINGS
    found, known = ([fit_words.arrow_text(fit, claim) for claim in part] for part in fit_words.found_and_known(fit))
    title = fit_words.found_title(fit, noun)
    arrows = listing(title, found, ITEMS_A_PARAGRAPH) + wrapped(fit_words.caution(fit)) if found else wrapped(title)
    blocks = [
        [words.headline(report), *arrows],
        listing(fit_words.known_title(fit, noun), known, ITEMS_A_PARAGRAPH),
        [words.checked(report, subject), *data_lines(report.data), *wrapped(fit_words.cost_line(fit))],
        listing("Assuming", report.assumptions),
        *(
            listing(title, found, 4) + wrapped(advice, "  ", 2)
            for title, found, advice in fit_words.doubt_sections(fit)
        ),
        listing("Faults of the graph itself", report.faults),
        table(words.tally_rows(report)),
    ]
    for verdict in ("contradicted", "unsupported"):
        lines = [fit_words.refusal_text(fit, claim) for claim in report.claims if claim.verdict == verdict]
        blocks.append(listing(f"{verdict.capitalize()}: {meanings[verdict]}", lines))
    blocks.append(listing(f"Missed: {meanings['missed']}", list(map(fit_words.margin_text, report.missed))))
    blocks.append(listing("Further claims", words.further_lines(report)))
    blocks.append(paragraph("Causes in every plausible DAG", list(map(str, report.ancestors or ()))))
    return page([*blocks, listing("Notes", words.notes_of(report))])


def explanation_text(result: Explanation, fit: Fit) -> str:
    head = f"{words.described(result.claim)} is {result.verdict.upper()}: {fit_words.MEANINGS[result.verdict]}."
    lines = prose(fit_words.explanation_lines(result, fit))
    lines += [line for number, fact in enumerate(result.facts, 1) for line in wrapped(str(fact), f"{number:>3}. ", 7)]
    return page(
        [
            [head, *data_lines(result.data)],
            lines,
            wrapped(f"The best DAG: {words.dag_text(fit.best, result.claim)}", "", 2),
            wrapped(fit_words.cost_line(fit)),
            listing("Assuming", result.assumptions),
            listing("Notes", result.notes),
        ]
    )
