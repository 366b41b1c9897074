"""The lists of a report, in the order in which they answer "which arrows can I trust?"."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from rcpc_logic.cancellation.results import Unfaithfulness
from rcpc_logic.model.claims import Claim, ClaimKey
from rcpc_logic.model.names import joined
from rcpc_logic.model.results import MARKS, Conflict, Explanation, Report
from rcpc_logic.render import fit_words, words
from rcpc_logic.render.data_words import data_lines
from rcpc_logic.render.figure import REFUTED, judged
from rcpc_logic.render.page.parts import Block, Group, Item
from rcpc_logic.render.page.reasons import Reasons, cancellation_item

Explanations = Mapping[ClaimKey, Explanation]

_FACTS_IN_A_ROW = 4
_UNFOUNDED = "The graph says these, but they do not follow."
_POSSIBLE = "the graph leaves it open whether there is an edge"
_AMBIGUOUS = "the graph leaves it open whether both edges point into the middle"


def outline(reasons: Reasons, explanations: Explanations, model: Unfaithfulness | None) -> list[Group]:
    report, pattern = reasons.report, reasons.report.pattern
    lists: dict[str, list[Item]] = defaultdict(list)
    for claim, verdict in sorted(judged(report), key=_rank):
        item = reasons.item(claim, verdict, explanations.get(claim.key))
        lists[_list_for(claim, verdict)].append(item)
    ambiguous = [Item(joined(nodes, " - "), [nodes], "ambiguous", meaning=_AMBIGUOUS) for nodes in pattern.ambiguous]
    possible = [Item(joined(nodes, " ? "), [nodes], "possible", meaning=_POSSIBLE) for nodes in pattern.possible]
    ancestors = [reasons.item(claim, str(claim.verdict or "certified"), None) for claim in report.ancestors or ()]
    cancellations = [cancellation_item(found, model) for found in model.unfaithful] if model else []
    _link(cancellations, [*lists["refuted"], *lists["missed"], *ambiguous])
    groups = [
        *_faults(report),
        Group(
            "Do not trust",
            lists["refuted"],
            _UNFOUNDED,
            findings=True,
            troubles=True,
            tally=("not to trust", "unsupported"),
        ),
        *_checks(report),
        Group("Undecided", lists["undecided"], "These have no verdict.", tally=("undecided", "undecided")),
        Group(
            "Forced, but not in the graph",
            lists["missed"],
            "You can trust these too.",
            findings=True,
            tally=("missed", "missed"),
        ),
        _unjudged(report) if report.status == "inconsistent" else _trusted(report, lists["trusted"]),
        Group("Further claims that hold", lists["further"]),
        Group("Edges without a direction", lists["edges"], open=not lists["trusted"]),
        Group("Possible edges", possible, open=False),
        Group("Ambiguous triples", ambiguous, open=False),
        Group("Cancelled paths", cancellations, "Independences that the model's own DAG does not imply."),
        Group("Colliders and non-colliders", lists["triples"], open=False),
        Group("Gaps", lists["gaps"], open=False, blocks=_gap_counts(report)),
        Group("Forced directed paths", ancestors, open=False),
        Group("What this rests on", blocks=list(_grounds(report))),
    ]
    return [group for group in groups if group.items or group.blocks]


def _rank(judged_claim: tuple[Claim, str]) -> tuple[int, bool, float]:
    """Edges before triples. What can be trusted comes by its margin."""
    claim, verdict = judged_claim
    margin = math.inf if claim.margin is None or verdict in REFUTED else claim.margin
    return len(claim.nodes), claim.kind not in MARKS, -margin


def _list_for(claim: Claim, verdict: str) -> str:
    if verdict in REFUTED:
        return "refuted"
    if verdict in ("undecided", "missed"):
        return verdict
    if claim.kind in MARKS:
        return "trusted"
    return {"collider": "triples", "noncollider": "triples", "gap": "gaps", "edge": "edges"}.get(claim.kind, "further")


def _trusted(report: Report, items: Sequence[Item]) -> Group:
    marks = f"{report.graphs.mark_noun}s"
    title, drawn = f"Trust these {marks}", sum(claim.kind in MARKS for claim in report.claims)
    if not items:
        none = f"None of the {drawn:,} that the graph draws." if drawn else f"The graph draws no {marks}."
        return Group(title, blocks=[("aside", none)])
    share = "All" if len(items) == drawn else f"{len(items):,} of the {drawn:,}"
    margins = " A margin says how much worse the best DAG without the arrow fits." if report.fit else ""
    return Group(title, items, f"{share} that the graph draws.{margins}", tally=("to trust", "certified"))


def _checks(report: Report) -> Iterator[Group]:
    """On data, the signs that an assumption fails."""
    if report.fit is None or report.timed_out:
        return
    variables = {doubt.finding: doubt.variables for doubt in report.fit.doubts}
    items = []
    for title, findings, advice in fit_words.doubt_sections(report.fit):
        blocks: list[Block] = [("bullets", findings), ("heading", "What to do next"), ("paragraph", advice)]
        places = [variables[finding] for finding in findings]
        marked = [part for names in places for part in ([names] if len(names) == 2 else zip(names))]
        items.append(Item(title, marked, note=words.counted(len(findings), "place"), blocks=blocks))
    if items:
        about = "The verdicts rest on assumptions that the data cast doubt on. Each row says what to do next."
        yield Group(
            "Checks of the assumptions",
            items,
            about,
            troubles=True,
            tally=("assumptions in doubt" if len(items) > 1 else "assumption in doubt", "contradicted"),
        )


def _gap_counts(report: Report) -> list[Block]:
    counts = " and ".join(f"{count:,} {verdict}" for verdict, count in report.gaps.items() if count)
    return [("aside", f"A gap is a pair with no edge. Apart from any on this page: {counts}.")] if counts else []


def _faults(report: Report) -> Iterator[Group]:
    pattern, size = report.pattern, len(report.pattern.variables)
    places = [(*cycle, cycle[0]) for cycle in pattern.cycles()] + list(pattern.clashes)
    faults = [
        Item(fault, [place] if place else [], meaning="No graph of the kind assumed has this, whatever the facts.")
        for fault, place in zip_longest(report.faults, places[: len(report.faults)])
    ]
    yield Group("Faults of the graph itself", faults, findings=True)
    conflicts = [_conflict(report, number, conflict) for number, conflict in enumerate(report.conflicts, 1)]
    yield Group("Conflicts", conflicts, "Each is a set of facts that cannot all hold.", findings=True, troubles=True)
    meaning = "The graph checked has no open path between them."
    facts = [
        Item(fact.described(size), [[fact.x], [fact.y]], meaning=meaning, related=fact.given)
        for fact in report.unexplained
    ]
    yield Group("Dependences that the graph does not explain", facts)


def _conflict(report: Report, number: int, conflict: Conflict) -> Item:
    given = "The edges and the gaps are taken as given. " if conflict.skeleton_given else ""
    lines = words.conflict_lines(conflict, len(report.pattern.variables))
    blocks: list[Block] = [
        ("heading", "These cannot all hold"),
        ("bullets", lines),
        ("aside", given + ("None can be dropped." if conflict.minimal else "Fewer might conflict too.")),
    ]
    advice = words.suggestion(conflict, bool(report.data)) or ""
    note = "; ".join(lines) if len(lines) <= _FACTS_IN_A_ROW else advice
    title = f"Conflict {number}, among {joined(conflict.variables)}"
    return Item(title, [[name] for name in conflict.variables], meaning=advice, note=note, blocks=blocks)


def _unjudged(report: Report) -> Group:
    meaning = "It has no verdict, since no graph fits all the facts."
    claims = (claim for claim in report.pattern.claims() if len(claim.nodes) == 2)
    items = [Item(words.described(claim), [claim.nodes], meaning=meaning) for claim in claims]
    return Group("The graph checked, with no verdicts", items, open=False)


def _link(cancellations: Sequence[Item], findings: Sequence[Item]) -> None:
    """Point from a finding to the cancellations whose paths run through all of its variables."""
    through = defaultdict(list)
    for cancellation in cancellations:
        for name in {name for path in cancellation.paths for name in path}:
            through[name].append(cancellation)
    for item in findings:
        first, *others = item.paths[0]
        if found := [each for each in through[first] if all(each in through[name] for name in others)]:
            item.blocks += [("heading", "Paths of the model cancel here"), ("items", found)]


def _grounds(report: Report) -> Iterator[Block]:
    yield "aside", "The verdicts say what follows, assuming:"
    yield "bullets", report.assumptions
    if report.fit:
        yield "paragraph", fit_words.cost_line(report.fit)
        if not report.fit.doubts and not report.timed_out:
            yield "paragraph", "The checks of the assumptions found no sign that one fails."
    if notes := [*data_lines(report.data)[1:], *report.notes]:
        yield "heading", "Notes"
        yield "bullets", notes
