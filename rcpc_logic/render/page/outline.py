"""The lists of a report, in the order in which they answer "which arrows can I trust?"."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from rcpc_logic.cancellation.results import Unfaithfulness
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.names import joined
from rcpc_logic.model.results import Conflict, Explanation, Report
from rcpc_logic.render import words
from rcpc_logic.render.figure import judged
from rcpc_logic.render.page.parts import Block, Group, Item
from rcpc_logic.render.page.reasons import Reasons, cancellation_item

Explanations = Mapping[tuple[str, tuple[str, ...]], Explanation]
"""By the claim's kind and nodes."""

MARK_KINDS = ("arrow", "arrowhead", "tail")
_FACTS_IN_A_ROW = 4
_AMBIGUOUS = "the graph leaves it open whether both edges point into the middle"


def outline(report: Report, explanations: Explanations, model: Unfaithfulness | None) -> list[Group]:
    reasons = Reasons(report)
    lists: dict[str, list[Item]] = defaultdict(list)
    for claim, verdict in judged(report):
        item = reasons.item(claim, verdict, explanations.get((claim.kind, claim.nodes)))
        lists[_list_for(claim, verdict)].append(item)
    pattern = report.pattern
    ambiguous = [Item(joined(nodes, " - "), [nodes], "ambiguous", meaning=_AMBIGUOUS) for nodes in pattern.ambiguous]
    possible = [
        Item(joined(nodes, " ? "), [nodes], "possible", meaning="there may be an edge") for nodes in pattern.possible
    ]
    cancellations = [cancellation_item(found, model) for found in model.unfaithful] if model else []
    _link(cancellations, [*lists["refuted"], *lists["missed"], *ambiguous])
    marks = "marks" if report.hidden_causes else "arrows"
    trusted = Group(f"Trust these {marks}", lists["trusted"], _trusted_text(report, lists["trusted"], marks))
    groups = [
        *_faults(report),
        Group("Do not trust", lists["refuted"], "The graph says these, but they do not follow.", findings=True, troubles=True),
        Group("Undecided", lists["undecided"], "These have no verdict."),
        Group("Forced, but not in the graph", lists["missed"], "You can trust these too.", findings=True),
        *([trusted] if report.status != "inconsistent" else _unjudged(report)),
        Group("Edges without a direction", lists["edges"], open=not lists["trusted"]),
        Group("Possible edges", possible, open=False),
        Group("Ambiguous triples", ambiguous, open=False),
        Group(
            "Cancelled paths", cancellations, "Independences that the model's own DAG does not imply.", findings=True
        ),
        Group("Colliders and non-colliders", lists["triples"], open=False),
        Group("Gaps", lists["gaps"], _gaps_text(report), open=False),
        Group(
            "Forced directed paths", [reasons.item(c, "certified", None) for c in report.ancestors or ()], open=False
        ),
        Group("What this rests on", blocks=_grounds(report)),
    ]
    return [group for group in groups if group.items or group.blocks or _speaks_alone(group, trusted)]


def _speaks_alone(group: Group, trusted: Group) -> bool:
    return group is trusted or (group.title == "Gaps" and bool(group.about))


def _list_for(claim: Claim, verdict: str) -> str:
    if verdict in ("contradicted", "unsupported"):
        return "refuted"
    if verdict in ("undecided", "missed"):
        return verdict
    if claim.kind in MARK_KINDS:
        return "trusted"
    return "triples" if len(claim.nodes) == 3 else "gaps" if claim.kind == "gap" else "edges"


def _trusted_text(report: Report, trusted: Sequence[Item], marks: str) -> str:
    drawn = sum(claim.kind in MARK_KINDS for claim in report.claims)
    if not drawn:
        return f"The graph draws no {marks}."
    share = "All" if len(trusted) == drawn else f"{len(trusted):,} of the {drawn:,}"
    return f"{share} that the graph draws."


def _gaps_text(report: Report) -> str:
    counts = " and ".join(f"{count:,} {verdict}" for verdict, count in report.gaps.items() if count)
    return f"A gap is a pair with no edge. Apart from any listed on this page: {counts}." if counts else ""


def _faults(report: Report) -> Iterator[Group]:
    pattern, size = report.pattern, len(report.pattern.variables)
    places = [(*cycle, cycle[0]) for cycle in pattern.cycles()] + list(
        () if pattern.hidden_causes else pattern.bidirected
    )
    faults = [
        Item(fault, [place] if place else [], meaning="No graph of the kind assumed has this, whatever the facts.")
        for fault, place in zip_longest(report.faults, places[: len(report.faults)])
    ]
    yield Group("Faults of the graph itself", faults, findings=True)
    conflicts = [_conflict(report, number, conflict) for number, conflict in enumerate(report.conflicts, 1)]
    yield Group("Conflicts", conflicts, "Each is a set of facts that cannot all hold.", findings=True, troubles=True)
    meaning = "The graph checked has no open path between them."
    facts = [
        Item(words.fact_text(fact, size), [[fact.x], [fact.y]], meaning=meaning, related=fact.given)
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


def _unjudged(report: Report) -> list[Group]:
    meaning = "It has no verdict, since no graph fits all the facts."
    claims = (claim for claim in report.pattern.claims() if len(claim.nodes) == 2)
    items = [Item(words.described(claim), [claim.nodes], meaning=meaning) for claim in claims]
    return [Group("The graph checked, with no verdicts", items, open=False)]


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


def _grounds(report: Report) -> list[Block]:
    assumed = [*report.assumptions, *([report.proviso] if report.proviso else [])]
    blocks: list[Block] = [("aside", "A verdict says what follows from the facts, assuming:"), ("bullets", assumed)]
    if report.notes:
        blocks += [("heading", "Notes"), ("bullets", report.notes)]
    return blocks
