"""Results as text for a terminal. Each leads with the answer, and long lists are cut short."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rcpc_logic.model.claims import Claim
from rcpc_logic.model.names import joined, printable
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Conflict, Explanation, Report
from rcpc_logic.render import words
from rcpc_logic.render.words import KINDS, MEANINGS, counted

if TYPE_CHECKING:
    from rcpc_logic.checker.result import Check

_WIDTH = 100
_LINES_A_LIST = 12
_ITEMS_A_PARAGRAPH = 60
_VERDICTS = ("certified", "supported", "assumed", "unsupported", "contradicted", "undecided", "missed")
_OPEN_PATH = (
    "A path is open when each collider on it (-> X <-) is given or has a given descendant, and no other "
    "variable on it is given."
)


def report_text(report: Report, subject: str) -> str:
    size = len(report.pattern.variables)
    blocks = [
        [*_wrapped(words.headline(report)), f"Checked: {subject}, {counted(size, 'variable')}.", *_data(report.data)],
        _listing("Assuming", report.assumptions),
        _listing("Faults of the graph itself", report.faults),
    ]
    if report.status == "inconsistent":
        blocks += _conflicts(report.conflicts, size, bool(report.data))
        facts = [words.fact_text(fact, size) for fact in report.unexplained]
        blocks.append(_listing("Dependences that the graph does not explain", facts, 6))
    else:
        blocks.append(_tally(report))
        for verdict in ("contradicted", "unsupported", "undecided"):
            lines = [_claim_line(claim) for claim in report.claims if claim.verdict == verdict]
            blocks.append(_listing(f"{verdict.capitalize()}: {MEANINGS[verdict]}", lines))
        missed = [words.described(claim) for claim in report.missed]
        blocks.append(_listing(f"Missed: {MEANINGS['missed']}", missed))
        certified = [str(c) for c in report.claims if c.kind == "arrow" and c.verdict == "certified"]
        blocks.append(_paragraph("Certified arrows", certified))
    return _page([*blocks, _listing("Notes", report.notes)])


def pattern_text(pattern: Pattern, algorithm: str) -> str:
    counts = f"{counted(len(pattern.directed), 'arrow')} and {counted(len(pattern.undirected), 'undirected edge')}"
    groups = {
        "Arrows, cause -> effect": (pattern.directed, " -> "),
        "Edges whose direction is open": (pattern.undirected, " - "),
        "Edges with a head at both ends: the tests clash here, perhaps from a hidden cause": (
            pattern.bidirected,
            " <-> ",
        ),
        "Pairs that may or may not be adjacent": (pattern.possible, " ? "),
        "Ambiguous triples: it is open whether both edges point into the middle": (pattern.ambiguous, " - "),
    }
    supposed = [f"{joined(arrow, ' -> ')}: {why}" for arrow, why in sorted(pattern.suppositions.items())]
    cycles = [joined((*cycle, cycle[0]), " -> ") for cycle in pattern.cycles()]
    return _page(
        [
            [f"{algorithm} finds {counts} among {counted(len(pattern.variables), 'variable')}.", *_data(pattern.data)],
            _listing("Assuming", pattern.assumptions),
            *(_paragraph(title, [joined(nodes, sign) for nodes in group]) for title, (group, sign) in groups.items()),
            _listing("Drawn by a supposition that failed", supposed, 6),
            _listing("Directed cycles: the tests clash here", cycles),
            _listing("Independences found non-Markov and set aside", [f.statement for f in pattern.non_markov], 6),
            _listing("Notes", pattern.notes, 6),
            ["`rcpc verify` tells which of these arrows follow from the tests."]
            * bool(pattern.data and not pattern.assumptions),
        ]
    )


def inconsistent_text(conflicts: Sequence[Conflict], size: int, data: Mapping[str, Any] | None) -> str:
    head = ["INCONSISTENT: no DAG fits all the facts, so nothing is forced.", *_data(data)]
    return _page([head, *_conflicts(conflicts, size, bool(data))])


def comparison_text(results: Mapping[str, Report | str]) -> str:
    reports = {name: result for name, result in results.items() if isinstance(result, Report)}
    rows = [["algorithm", "status", "arrows", "certified", "refuted", "missed", "ambiguous triples"]]
    for name, report in reports.items():
        tally = report.tally()
        refuted = tally["arrow", "unsupported"] + tally["arrow", "contradicted"]
        verdicts = [f"{count:,}" for count in (tally["arrow", "certified"], refuted, tally["arrow", "missed"])]
        pattern = report.pattern
        drawn = f"{len(pattern.directed) + 2 * len(pattern.bidirected):,}"
        rows.append(
            [
                name,
                report.status,
                drawn,
                *(["-"] * 3 if report.status == "inconsistent" else verdicts),
                f"{len(pattern.ambiguous):,}",
            ]
        )
    first = next(iter(reports.values()), None)
    return _page(
        [
            _table(rows, left=2) if first else [],
            _listing("Not run", [f"{name}: {why}" for name, why in results.items() if isinstance(why, str)]),
            _data(first.data if first else None),
            _listing("Assuming", first.assumptions if first else ()),
        ]
    )


def explanation_text(result: Explanation) -> str:
    claim, verdict = result.claim, result.verdict
    if verdict == "inconsistent":
        tests = _page([_listing("The test behind the edge", [str(fact) for fact in result.facts])])
        return f"{inconsistent_text(result.conflicts, len(result.variables), result.data)}\n\n{tests}".rstrip()
    meaning = MEANINGS[verdict]
    if verdict == "undecided":
        meaning = "differs from the skeleton that the tests give" if result.facts else "the time limit came first"
    blocks = [[f"{words.described(claim)} is {verdict.upper()}: {meaning}.", *_data(result.data)]]
    lines = words.reason_lines(result)
    if verdict in ("certified", "contradicted"):
        given = "With the skeleton taken as given, these" if result.skeleton_given else "With all else unknown, these"
        forces = "force it" if verdict == "certified" else "rule it out"
        title = f"{given} {forces}, and {'none can be' if result.minimal else 'some might still be'} dropped:"
        blocks.append([title if lines or result.knowledge else "The skeleton alone, taken as given, settles it."])
    for number, (fact, meaning_of_fact) in enumerate(lines, 1):
        blocks[-1] += [*_wrapped(fact, f"{number:>3}. ", 7), *_wrapped(meaning_of_fact, " " * 7, 9)]
    blocks.append(_listing("Knowledge", [str(constraint) for constraint in result.knowledge], None))
    blocks.append(_wrapped(_OPEN_PATH) if result.routes else [])
    dags = [("It fails in", result.witness), ("It holds in", result.example)]
    dags += zip(("Its direction is open. One way", "The other way"), result.orientations, strict=False)
    blocks.append(
        [
            line
            for title, dag in dags
            if dag is not None
            for line in _wrapped(f"{title}: {words.dag_text(dag, claim)}", "", 2)
        ]
    )
    if result.rule:
        blocks.append(_wrapped(f"RCPC draws it by {words.RULES[result.rule]}."))
    return _page([*blocks, _listing("Assuming", result.assumptions), _listing("Notes", result.notes)])


def check_text(result: Check) -> str:
    if not result.valid:
        return _page([[f"INVALID: {result.problem}"]])
    head = [f"VALID: the certificate proves its verdicts. The status that it records is {result.status}."]
    return _page([head, _listing("Checked", result.checked), _listing("Taken on trust", result.trusted)])


def table_text(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    return _page([_table(rows, left)])


def _claim_line(claim: Claim) -> str:
    if claim.witness is not None:
        return f"{words.described(claim)} fails in: {words.dag_text(claim.witness, claim)}"
    return words.described(claim) + ("" if claim.p is None else f": the deciding test has p = {claim.p:.2g}")


def _tally(report: Report) -> list[str]:
    tally = +report.tally()
    verdicts = [verdict for verdict in _VERDICTS if any(tally[kind, verdict] for kind in KINDS)]
    rows = [
        [f"{name}s", *(f"{tally[kind, verdict]:,}" for verdict in verdicts)]
        for kind, name in KINDS.items()
        if any(tally[kind, verdict] for verdict in verdicts)
    ]
    return _table([["", *verdicts], *rows]) if verdicts else []


def _conflicts(conflicts: Sequence[Conflict], size: int, on_data: bool) -> Iterator[list[str]]:
    if on_data:
        yield _wrapped(
            "This is the usual answer on real data. It does not make the whole graph wrong: each conflict below "
            "marks a place where the edges found cannot account for what the data show. `rcpc discover` prints "
            "the graph, unchecked."
        )
    for number, conflict in enumerate(conflicts, 1):
        given = ", given the skeleton" * conflict.skeleton_given + " (it may not be minimal)" * (not conflict.minimal)
        title = f"Conflict {number}, among {joined(conflict.variables)}{given}"
        advice = words.suggestion(conflict, on_data)
        yield _listing(title, words.conflict_lines(conflict, size), 2 * _LINES_A_LIST) + _wrapped(advice or "", "  ", 2)


def _data(data: Mapping[str, Any] | None) -> list[str]:
    return [words.data_line(data)] if data else []


def _listing(title: str, items: Sequence[str], most: int | None = _LINES_A_LIST) -> list[str]:
    lines = [line for item in items[:most] for line in _wrapped(item, "  - ", 4)]
    return [title + ":" * (":" not in title), *lines, *_more(items, most)] if items else []


def _paragraph(title: str, items: Sequence[str]) -> list[str]:
    lines = [f"{title} ({len(items):,}):"]
    for item in items[:_ITEMS_A_PARAGRAPH]:
        if len(lines) > 1 and len(lines[-1]) + len(item) + 3 <= _WIDTH:
            lines[-1] += f",  {item}"
        else:
            lines.append(f"  {item}")
    return lines + _more(items, _ITEMS_A_PARAGRAPH) if items else []


def _more(items: Sequence[str], most: int | None) -> list[str]:
    return [f"  ... and {len(items) - most:,} more; --json has them all"] if most and len(items) > most else []


def _table(rows: Sequence[Sequence[str]], left: int = 1) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = (
        (cell.ljust(widths[at]) if at < left else cell.rjust(widths[at]) for at, cell in enumerate(row)) for row in rows
    )
    return ["  ".join(row) for row in cells]


def _wrapped(text: str, first: str = "", indent: int = 0) -> list[str]:
    return textwrap.wrap(
        printable(text),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=" " * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _page(blocks: Iterable[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)
