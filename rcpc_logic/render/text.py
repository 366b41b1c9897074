"""Results as text for a terminal. Each leads with the answer, and long lists are cut short."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rcpc_logic.model.claims import Claim, arrow_text
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.facts import p_text
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Conflict, Explanation, Report
from rcpc_logic.render import fit_text, words
from rcpc_logic.render.blocks import LINES_A_LIST, listing, page, paragraph, prose, table, wrapped
from rcpc_logic.render.data_words import data_lines
from rcpc_logic.render.words import counted

if TYPE_CHECKING:
    from rcpc_logic.checker.result import Check

_CERTIFIED = {
    "arrow": "Certified arrows",
    "arrowhead": "Certified arrowheads; A *-> B says that B does not cause A",
    "tail": "Certified tails; A --* B says that A causes B",
}
_UNCHECKED = "`rcpc verify` tells which of these arrows the data support."
_ANCESTORS = "Forced ancestors; A ~> B says that A causes B, directly or not"


def report_text(report: Report, subject: str) -> str:
    if report.fit:
        return fit_text.report_text(report, report.fit, subject)
    size = len(report.pattern.variables)
    blocks = [
        [words.headline(report), words.checked(report, subject), *data_lines(report.data)],
        listing("Assuming", report.assumptions),
        listing("Faults of the graph itself", report.faults),
    ]
    if report.status == "inconsistent":
        blocks += _conflicts(report.conflicts, size, bool(report.data))
        facts = [fact.described(size) for fact in report.unexplained]
        blocks.append(listing("Dependences that the graph does not explain", facts, 6))
    else:
        blocks.append(table(words.tally_rows(report)))
        for verdict in ("contradicted", "unsupported", "undecided"):
            lines = [_claim_line(claim) for claim in report.claims if claim.verdict == verdict]
            blocks.append(listing(f"{verdict.capitalize()}: {words.meaning(verdict, report.graphs)}", lines))
        missed = [words.described(claim) for claim in report.missed]
        blocks.append(listing(f"Missed: {words.meaning('missed', report.graphs)}", missed))
        certified = [claim for claim in report.claims if claim.verdict == "certified"]
        for kind, title in _CERTIFIED.items():
            blocks.append(paragraph(title, [str(claim) for claim in certified if claim.kind == kind]))
        blocks.append(listing("Further claims", words.further_lines(report)))
        if report.ancestors is not None:
            blocks.append(paragraph(_ANCESTORS, list(map(str, report.ancestors))) or ["No ancestor is forced."])
    return page([*blocks, listing("Notes", report.notes)])


def pattern_text(pattern: Pattern, algorithm: str) -> str:
    arrows, size = counted(len(pattern.directed), "arrow"), counted(len(pattern.variables), "variable")
    others = pattern.partial + pattern.circles + (() if pattern.clashes else pattern.bidirected)
    edges = counted(len(others), "other edge") if others else counted(len(pattern.undirected), "undirected edge")
    if pattern.clashes:
        both_heads = "Edges with a head at both ends: the tests clash here, perhaps from a hidden cause"
    else:
        both_heads = "Bidirected edges: neither causes the other, and they have a hidden common cause"
    groups = {
        "Arrows, cause -> effect": (pattern.directed, " -> "),
        "Edges whose direction is open": (pattern.undirected, " - "),
        both_heads: (pattern.bidirected, " <-> "),
        "Edges with one head: the second does not cause the first": (pattern.partial, " o-> "),
        "Edges with both marks open": (pattern.circles, " o-o "),
        "Pairs that may or may not be adjacent": (pattern.possible, " ? "),
        "Ambiguous triples: it is open whether both edges point into the middle": (pattern.ambiguous, " - "),
    }
    supposed = [f"{joined(arrow, ' -> ')}: {why}" for arrow, why in sorted(pattern.suppositions.items())]
    margins = [f"{joined(arrow, ' -> ')} {margin:,.1f}" for arrow, margin in pattern.margins.items()]
    cycles = [joined((*cycle, cycle[0]), " -> ") for cycle in pattern.cycles()]
    return page(
        [
            [
                words.provided(f"{algorithm} finds {arrows} and {edges} among {size}.", pattern.proviso),
                *data_lines(pattern.data),
            ],
            listing("Assuming", pattern.assumptions),
            *(paragraph(title, [joined(nodes, sign) for nodes in group]) for title, (group, sign) in groups.items()),
            listing("Drawn by a supposition that failed", supposed, 6),
            paragraph("Margins, by which the best DAG without each arrow loses", margins),
            listing("Directed cycles: the tests clash here", cycles),
            listing("Independences found non-Markov and set aside", [f.statement for f in pattern.non_markov], 6),
            listing("Notes", pattern.notes, 6),
            [_UNCHECKED] if pattern.data and not pattern.assumptions else [],
        ]
    )


def inconsistent_text(
    conflicts: Sequence[Conflict], size: int, data: Mapping[str, Any] | None, notes: Sequence[str], graphs: GraphClass
) -> str:
    head = f"INCONSISTENT: no {graphs.noun} fits all the facts, so nothing is forced."
    return page([[head, *data_lines(data)], *_conflicts(conflicts, size, bool(data)), listing("Notes", notes)])


def explanation_text(result: Explanation) -> str:
    if result.fit:
        return fit_text.explanation_text(result, result.fit)
    claim, verdict = result.claim, result.verdict
    if verdict == "inconsistent":
        tests = page([listing("The test behind the edge", [str(fact) for fact in result.facts])])
        head = inconsistent_text(result.conflicts, len(result.variables), result.data, result.notes, result.graphs)
        return f"{head}\n\n{tests}".rstrip()
    meaning = words.meaning(verdict, result.graphs)
    if verdict == "undecided":
        meaning = "differs from the skeleton that the tests give" if result.facts else "the time limit came first"
    head = words.provided(f"{words.described(claim)} is {verdict.upper()}: {meaning}.", result.proviso)
    blocks = [[head, *data_lines(result.data)]]
    lines = words.reason_lines(result)
    if verdict in ("certified", "contradicted"):
        given = "With the skeleton taken as given, these" if result.skeleton_given else "With all else unknown, these"
        forces = "force it" if verdict == "certified" else "rule it out"
        title = f"{given} {forces}, and {'none can be' if result.minimal else 'some might still be'} dropped:"
        blocks.append([title] if lines or result.knowledge else ["It needs no fact beyond what is taken as given."])
    for number, (fact, meaning_of_fact) in enumerate(lines, 1):
        blocks[-1] += [*wrapped(fact, f"{number:>3}. ", 7), *wrapped(meaning_of_fact, " " * 7, 9)]
    blocks.append(listing("Knowledge", [str(constraint) for constraint in result.knowledge], None))
    blocks.append(listing("Axioms used", result.axioms, None))
    rivals = [arrow_text(rival) for rival in result.rivals]
    blocks.append(listing("Together with these Markov DAGs, which the assumption prefers to others", rivals, 3))
    steps = [line for step in result.steps for line in wrapped(step, "  ", 4 + len(step) - len(step.lstrip()))]
    blocks.append(["Step by step:", *steps] if steps else [])
    blocks.append(wrapped(words.OPEN_PATH) if result.routes or steps else [])
    dags = [("It fails in", result.witness), ("It holds in", result.example)]
    dags += zip(("Its direction is open. One way", "The other way", "Or"), result.orientations, strict=False)
    sentences = (f"{title}: {words.dag_text(dag, claim)}" for title, dag in dags if dag is not None)
    blocks.append(prose(sentences))
    if result.rule:
        blocks.append(wrapped(f"RCPC draws it by {words.RULES[result.rule]}."))
    return page([*blocks, listing("Assuming", result.assumptions), listing("Notes", result.notes)])


def check_text(result: Check) -> str:
    if not result.valid:
        return page([[f"INVALID: {result.problem}"]])
    found = "the certificate proves its verdicts" if result.proved else "nothing that could be checked is wrong"
    head = [f"VALID: {found}. The status that it records is {result.status}."]
    reading = listing("It is about the table as these options changed it", result.reading)
    return page([head, reading, listing("Checked", result.checked), listing("Taken on trust", result.trusted)])


def table_text(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    return page([table(rows, left)])


def _claim_line(claim: Claim) -> str:
    if claim.witness is not None:
        return f"{words.described(claim)} fails in: {words.dag_text(claim.witness, claim)}"
    return words.described(claim) + ("" if claim.p is None else f": the deciding test has {p_text(claim.p)}")


def _conflicts(conflicts: Sequence[Conflict], size: int, on_data: bool) -> Iterator[list[str]]:
    if on_data:
        yield wrapped(
            "By tests alone, this is the usual answer on real data. It does not make the whole graph wrong: each "
            "conflict below marks a place where the edges found cannot account for what the data show."
        )
    for number, conflict in enumerate(conflicts, 1):
        title = f"Conflict {number}, among {joined(conflict.variables)}"
        title += ", given the skeleton" if conflict.skeleton_given else ""
        title += "" if conflict.minimal else " (it may not be minimal)"
        advice = words.suggestion(conflict, on_data)
        yield listing(title, words.conflict_lines(conflict, size), 2 * LINES_A_LIST) + wrapped(advice or "", "  ", 2)
