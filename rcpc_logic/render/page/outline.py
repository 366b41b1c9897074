"""The lists of a report, in the order in which they answer "which arrows can I trust?"."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest

from rcpc_logic.model.names import joined
from rcpc_logic.model.results import MARKS, Conflict, Report
from rcpc_logic.render import fit_words, words
from rcpc_logic.render.data_words import data_lines
from rcpc_logic.render.figure import REFUTED, Figure, place_of
from rcpc_logic.render.page.pairs import TRIPLES, Place, places
from rcpc_logic.render.page.parts import Block, Group, Item
from rcpc_logic.render.page.reasons import Reasons, cancellation_item, minimality

_FACTS_IN_A_ROW = 4
_CANCELLATIONS_LINKED = 3
_CANCELLING = "Their effects cancel, and a rule that reads each independence as a closed path cannot see past that."
_POSSIBLE = "The graph leaves it open whether there is an edge."
_AMBIGUOUS = "The graph leaves it open whether both edges point into the middle."
_LISTS = {"gap": "gaps", "edge": "edges"}


def outline(reasons: Reasons, figure: Figure) -> list[Group]:
    report, pattern, noun = reasons.report, reasons.report.pattern, reasons.report.graphs.mark_noun
    lists: dict[str, list[Item]] = defaultdict(list)
    claimed = places(report, figure)
    for place in sorted(claimed, key=_rank):
        lists[_list_for(place)].append(reasons.item(place))
    taken = {place_of(place.lead.nodes) for place in claimed if place.verdict == "missed"}
    ambiguous = _left_open(pattern.ambiguous, taken, " - ", "ambiguous", _AMBIGUOUS)
    possible = _left_open(pattern.possible, taken, " ? ", "possible", _POSSIBLE)
    asked = {claim.key for claim in report.claims}
    unasked = (claim for claim in report.ancestors or () if claim.key not in asked)
    ancestors = [reasons.item(Place([(claim, claim.verdict or "certified")])) for claim in unasked]
    model = reasons.materials.model
    cancellations = [cancellation_item(found, model) for found in model.unfaithful] if model else []
    at_fault = ("corrected", "refuted", "edges to add", "missed", "refuted triples", "missed triples")
    _link(cancellations, [*(item for name in at_fault for item in lists[name]), *ambiguous])

    def findings(name: str, title: str, about: str, tally: str) -> Group:
        return Group(title, lists[name], about, open=bool(tally), findings=True, tally=tally)

    unfounded = "The graph checked says these, but they do not follow."
    doubtful = [
        findings("refuted", "Do not trust", unfounded, "not to trust"),
        findings("edges to add", "Edges to add", "The graph checked has a gap at each of these pairs.", "to add"),
        Group("Undecided", lists["undecided"], "These have no verdict.", tally="undecided"),
    ]
    wrong = f"The graph checked has these wrong, and the right {noun} is known."
    triples_tally = "" if any(group.items for group in doubtful) else "triples not to trust"
    amendments = [
        findings("corrected", "Correct these", wrong, "to correct"),
        findings("missed", "Missed by the graph checked", "These follow too, but it does not say so.", "missed"),
    ]
    groups = [
        *_faults(report),
        *reasons.leading(lists, amendments, doubtful),
        *([_unjudged(report)] if report.status == "inconsistent" else []),
        Group("Further claims that hold", lists["further"]),
        Group("Edges without a direction", lists["edges"], open=not lists["trusted"]),
        Group("Possible edges", possible, open=False),
        findings("refuted triples", "Triples not to trust", unfounded, triples_tally),
        findings("missed triples", "Missed triples", "They follow, but the graph checked does not say so.", ""),
        Group("Ambiguous triples", ambiguous, open=False),
        Group("Cancelled paths", cancellations, "Independences that the model's own DAG does not imply."),
        Group("Colliders and non-colliders", lists["triples"], open=False),
        Group("Gaps", lists["gaps"], open=False, blocks=_gap_counts(report)),
        Group("Forced directed paths", ancestors, open=False),
        Group("What this rests on", blocks=list(_grounds(report))),
    ]
    return [group for group in groups if group.items or group.blocks]


def _rank(place: Place) -> tuple[bool, float]:
    """Arrows first. What can be trusted comes by its margin."""
    margins = (math.inf if claim.margin is None else claim.margin for claim in place.marks)
    return place.lead.kind not in MARKS, -max(margins, default=0)


def _list_for(place: Place) -> str:
    worst, verdict = place.claims[0]
    is_triple = worst.kind in TRIPLES
    if verdict in REFUTED and worst.kind == "gap":
        return "missed" if place.marks else "edges to add"
    if verdict in REFUTED:
        settled = any(claim.kind == "arrow" for claim in place.marks)
        return "refuted triples" if is_triple else "corrected" if settled else "refuted"
    if place.style == "knowledge":
        return "knowledge"
    if verdict in ("undecided", "missed"):
        return "missed triples" if is_triple and verdict == "missed" else verdict
    return "trusted" if place.marks else "triples" if is_triple else _LISTS.get(worst.kind, "further")


def _left_open(
    listed: Sequence[tuple[str, ...]], taken: Collection[tuple[str, ...]], sign: str, style: str, meaning: str
) -> list[Item]:
    """What was missed at one of these is listed as missed, and not again."""
    rest = (nodes for nodes in listed if place_of(nodes) not in taken)
    return [Item(joined(nodes, sign), [nodes], style, blocks=[("paragraph", meaning)]) for nodes in rest]


def _gap_counts(report: Report) -> list[Block]:
    counts = " and ".join(f"{count:,} {verdict}" for verdict, count in report.gaps.items() if count)
    return [("aside", f"A gap is a pair with no edge. Apart from any on this page: {counts}.")] if counts else []


def _faults(report: Report) -> Iterator[Group]:
    pattern, size = report.pattern, len(report.pattern.variables)
    places = [(*cycle, cycle[0]) for cycle in pattern.cycles()] + list(pattern.clashes)
    faults = [
        Item(fault, [place] if place else [], blocks=[("paragraph", "No graph of the kind assumed has this.")])
        for fault, place in zip_longest(report.faults, places[: len(report.faults)])
    ]
    yield Group("Faults of the graph itself", faults, findings=True)
    conflicts = [_conflict(report, number, conflict) for number, conflict in enumerate(report.conflicts, 1)]
    yield Group("Conflicts", conflicts, "Each is a set of facts that cannot all hold.", findings=True, printed=True)
    meaning = "The graph checked has no open path between them."
    facts = [
        Item(fact.described(size), [[fact.x], [fact.y]], blocks=[("paragraph", meaning)], related=fact.given)
        for fact in report.unexplained
    ]
    yield Group("Dependences that the graph does not explain", facts)


def _conflict(report: Report, number: int, conflict: Conflict) -> Item:
    lines = words.conflict_lines(conflict, len(report.pattern.variables))
    blocks: list[Block] = [
        ("heading", "These cannot all hold"),
        ("bullets", lines),
        ("aside", minimality(conflict, "Fewer might conflict too.")),
    ]
    advice = words.suggestion(conflict, bool(report.data)) or ""
    note = "; ".join(lines) if len(lines) <= _FACTS_IN_A_ROW else advice
    title = f"Conflict {number}, among {joined(conflict.variables)}"
    return Item(title, [[name] for name in conflict.variables], notes=[note], blocks=[*blocks, ("paragraph", advice)])


def _unjudged(report: Report) -> Group:
    meaning = "It has no verdict, since no graph fits all the facts."
    claims = (claim for claim in report.pattern.claims() if len(claim.nodes) == 2)
    items = [Item(words.described(claim), [claim.nodes], "drawn", blocks=[("paragraph", meaning)]) for claim in claims]
    return Group("The graph checked, with no verdicts", items, open=False)


def _link(cancellations: Sequence[Item], findings: Sequence[Item]) -> None:
    """Point from a finding to the cancellations whose paths run through all of its variables."""
    through = defaultdict(list)
    for cancellation in cancellations:
        for name in {name for path in cancellation.paths for name in path}:
            through[name].append(cancellation)
    for item in findings:
        first, *others = (name for path in item.paths for name in path)
        if found := [each for each in through[first] if all(each in through[name] for name in others)]:
            first_found = found[0]
            item.blocks[1:1] = [  # after the verdict
                ("heading", "Why the tests mislead here"),
                ("paragraph", f"{first_found.text}, although open paths join them. {_CANCELLING}"),
                *(block for block in first_found.blocks if block[0] == "figure"),
                ("items", found[:_CANCELLATIONS_LINKED]),
            ]


def _grounds(report: Report) -> Iterator[Block]:
    yield "aside", "The verdicts say what follows, assuming:"
    yield "bullets", report.assumptions
    if report.fit:
        yield "paragraph", f"The graph checked is {words.headline(report)}"
        yield "paragraph", fit_words.cost_line(report.fit)
        if not report.fit.doubts and not report.timed_out:
            yield "paragraph", "The checks of the assumptions found no sign that one fails."
    if notes := [*data_lines(report.data)[1:], *words.notes_of(report)]:
        yield "heading", "Notes"
        yield "bullets", notes
