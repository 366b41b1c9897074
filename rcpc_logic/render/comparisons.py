"""Several reports side by side, as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from rcpc_logic.model.claims import Claim
from rcpc_logic.model.results import MARKS, Report
from rcpc_logic.render import words
from rcpc_logic.render.blocks import listing, more, page, table
from rcpc_logic.render.data_words import data_lines

_ROWS = 60  # about a screen


def algorithms_text(results: Mapping[str, Report | str]) -> str:
    reports = _reports(results)
    first = next(iter(reports.values()), None)
    if first is None:
        return page([_not_run(results)])
    tallies = {name: Counter(c.verdict for c in report.claims if c.kind in MARKS) for name, report in reports.items()}
    trusted = "supported" if any(tally["supported"] for tally in tallies.values()) else "certified"
    rows = [["algorithm", "status", f"{first.graphs.mark_noun}s", trusted, "refuted", "missed", "ambiguous triples"]]
    for name, report in reports.items():
        tally, drawn = tallies[name], sum(claim.kind in MARKS for claim in report.pattern.claims())
        counts = tally["certified"] + tally["supported"], tally["unsupported"] + tally["contradicted"]
        verdicts = ["-" if report.status == "inconsistent" else f"{n:,}" for n in (*counts, len(report.missed_arrows))]
        rows.append([name, report.status, f"{drawn:,}", *verdicts, f"{len(report.pattern.ambiguous):,}"])
    head = [*_provisos(reports), *table(rows, left=2)]
    return page([head, _not_run(results), data_lines(first.data), listing("Assuming", first.assumptions)])


def assumptions_text(results: Mapping[str, Report | str]) -> str:
    reports, verdicts = _reports(results), verdicts_by_assumption(results)
    rows = [[words.described(claim), *found.values()] for claim, found in verdicts.items()]
    lines = table([["", *reports], *rows[:_ROWS]], left=1 + len(reports)) + more(rows, _ROWS)
    head = [*_provisos(reports), *(lines if rows else ["No arrow is certified under any of these assumptions."])]
    said = [report.assumptions for report in reports.values()]
    return page([head, _not_run(results), listing("Assuming", list(dict.fromkeys(sum(said, ()))))])


def verdicts_by_assumption(results: Mapping[str, Report | str]) -> dict[Claim, dict[str, str]]:
    verdicts: dict[Claim, dict[str, str]] = {}
    for name, report in _reports(results).items():
        for claim in (claim for claim in report.claims if claim.kind in MARKS):
            verdicts.setdefault(Claim(claim.kind, claim.nodes), {})[name] = str(claim.verdict)
    return {claim: found for claim, found in verdicts.items() if {"certified", "supported"} & {*found.values()}}


def _reports(results: Mapping[str, Report | str]) -> dict[str, Report]:
    return {name: result for name, result in results.items() if isinstance(result, Report)}


def _provisos(reports: Mapping[str, Report]) -> list[str]:
    return [f"Provided that {report.proviso}:" for report in reports.values() if report.proviso][:1]


def _not_run(results: Mapping[str, Report | str]) -> list[str]:
    return listing("Not run", [f"{name}: {why}" for name, why in results.items() if isinstance(why, str)])
