"""A verification as one HTML page that needs nothing else."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from importlib.resources import files
from string import Template

from rcpc_logic.model.claims import Claim
from rcpc_logic.model.names import joined, printable
from rcpc_logic.model.pattern import EDGE_KEYS
from rcpc_logic.model.results import Explanation, Report
from rcpc_logic.render import words
from rcpc_logic.render.svg import to_svg

MAX_PICTURED = 120
_MAX_ROWS = 2000
_MAX_LISTED = 20
_URGENCY = ("contradicted", "unsupported", "missed", "undecided", "certified", "assumed")


def shown_claims(report: Report) -> list[tuple[Claim, str]]:
    """The rows of the table, findings first. Of a large graph, the findings and what is pictured."""
    names = pictured(report)
    rows = [(claim, str(claim.verdict)) for claim in report.claims] + [(claim, "missed") for claim in report.missed]
    rows = [row for row in rows if row[1] not in ("certified", "assumed") or names.issuperset(row[0].nodes)]
    return sorted(rows, key=lambda row: (_URGENCY.index(row[1]), row[0].kind != "arrow", len(row[0].nodes)))[:_MAX_ROWS]


def pictured(report: Report) -> set[str]:
    """Every variable or, of a large graph, those with findings and then their neighbours."""
    pattern = report.pattern
    if len(pattern.variables) <= MAX_PICTURED:
        return set(pattern.variables)
    findings = [
        *(conflict.variables for conflict in report.conflicts),
        *pattern.cycles(),
        *pattern.bidirected,
        *(claim.nodes for claim in (*report.refuted, *report.missed)),
        *(claim.nodes for claim in report.claims if claim.verdict == "undecided"),
    ]
    central = {name for nodes in findings for name in nodes}
    around = [pair for key in EDGE_KEYS for pair in getattr(pattern, key) if central.intersection(pair)]
    names: set[str] = set()
    for nodes in findings + around * (len(central) + len(around) <= MAX_PICTURED):
        if len(names.union(nodes)) <= MAX_PICTURED:
            names.update(nodes)
    return names


def to_html(report: Report, subject: str, explanations: Mapping[tuple[str, tuple[str, ...]], Explanation]) -> str:
    """`explanations` has the reasons, by kind and nodes, of as many claims as there was time for."""
    rows = shown_claims(report)
    details = (_detail(claim, verdict, report, explanations.get((claim.kind, claim.nodes))) for claim, verdict in rows)
    page = Template(files("rcpc_logic.render").joinpath("report.html").read_text(encoding="utf-8"))
    return page.substitute(
        title=_text(f"{report.status}: {subject}"),
        status=report.status,
        headline=_text(words.headline(report)),
        summary="\n".join(_summary(report, subject)),
        picture=_picture(report),
        claims=_table(rows, len(report.claims) + len(report.missed)),
        hint="Choose an arrow or a row to see its facts or its witness." if rows else "No claim has a verdict.",
        details="\n".join([*details, *_conflicts(report)]),
    )


def _summary(report: Report, subject: str) -> Iterator[str]:
    size = len(report.pattern.variables)
    data = f" {words.data_line(report.data)}" if report.data else ""
    yield _tag("p", f"Checked: {subject}, {words.counted(size, 'variable')}.{data}")
    yield _section("Assuming", report.assumptions)
    yield _section("Faults of the graph itself", report.faults)
    yield _section("Notes", report.notes)


def _conflicts(report: Report) -> Iterator[str]:
    size = len(report.pattern.variables)
    for number, conflict in enumerate(report.conflicts, 1):
        yield _section(f"Conflict {number}, among {joined(conflict.variables)}", words.conflict_lines(conflict, size))
        yield _tag("p", words.suggestion(conflict, bool(report.data)) or "")
    facts = (words.fact_text(fact, size) for fact in report.unexplained)
    yield _section("Dependences that the graph does not explain", facts)


def _picture(report: Report) -> str:
    names, size = pictured(report), len(report.pattern.variables)
    if not names:
        return _tag("p", f"The graph has {size:,} variables, and no part of it has a finding to show.")
    svg = to_svg(report, names)
    width = re.findall(r'width="(\d+)"', svg[:100])[0]
    note = _tag("p", f"The parts with findings: {len(names):,} of {size:,} variables.") if len(names) < size else ""
    return f'{note}<figure style="--natural: {width}px">{svg}</figure>'


def _table(rows: list[tuple[Claim, str]], total: int) -> str:
    body = "\n".join(
        f'<tr tabindex="0" data-claim="{claim_key(claim)}">'
        f"{_tag('td', str(claim))}{_tag('td', words.KINDS[claim.kind])}{_tag('td', verdict)}</tr>"
        for claim, verdict in rows
    )
    note = _tag("p", f"{len(rows):,} of {total:,}; `rcpc verify --json` has them all.") if len(rows) < total else ""
    return f"<h2>Claims</h2>{note}<table><tr><th>claim</th><th>kind</th><th>verdict</th></tr>\n{body}</table>" * bool(
        rows
    )


def _detail(claim: Claim, verdict: str, report: Report, reason: Explanation | None) -> str:
    parts = [_tag("h2", words.described(claim)), _tag("p", f"{verdict.capitalize()}: {words.MEANINGS[verdict]}.")]
    if reason is not None and (reason.facts or reason.knowledge):
        lines = words.reason_lines(reason)
        lines += [(f"knowledge: {constraint}", "") for constraint in reason.knowledge]
        items = "".join(f"<li>{_text(fact)}{_tag('small', meaning)}</li>" for fact, meaning in lines)
        title = "Facts" + ", with the skeleton as given" * reason.skeleton_given
        parts += [_tag("h3", title + " (some might be dropped)" * (not reason.minimal)), f"<ol>{items}</ol>"]
    elif verdict in ("certified", "missed"):
        parts.append(_tag("p", f"For its facts, run: rcpc explain INPUT '{claim}'"))
    for title, dag in (("It fails in this consistent DAG", claim.witness), ("It holds in this one", claim.example)):
        if dag is not None:
            parts += [_tag("h3", title), f"<p>{_tag('code', words.dag_text(dag, claim))}</p>"]
    if claim.p is not None:
        parts.append(
            _tag("p", f"It differs from the skeleton that the tests give. The deciding test has p = {claim.p:.2g}.")
        )
    if verdict != "missed" and (rule := words.RULES.get(report.pattern.rules.get(claim.nodes, ""))):
        parts.append(_tag("p", f"Drawn by {rule}."))
    return f'<section hidden data-about="{claim_key(claim)}">{"".join(parts)}</section>'


def _section(title: str, items: Iterable[str]) -> str:
    lines = list(items)
    more = [f"... and {len(lines) - _MAX_LISTED:,} more"] * (len(lines) > _MAX_LISTED)
    return f"{_tag('h2', title)}<ul>{''.join(_tag('li', line) for line in lines[:_MAX_LISTED] + more)}</ul>" * bool(
        lines
    )


def claim_key(claim: Claim) -> str:
    return _text(str(claim))


def _tag(name: str, text: str) -> str:
    return f"<{name}>{_text(text)}</{name}>"


def _text(text: str) -> str:
    return escape(printable(text))
