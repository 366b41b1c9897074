"""The sentences that the text output and the HTML report share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from rcpc_logic.model import kinds
from rcpc_logic.model.claims import Arrows, Claim, arrow_text
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.names import joined, quote
from rcpc_logic.model.results import Conflict, Explanation, Report

KINDS = {name: kind.noun for name, kind in kinds.KINDS.items()}
MEANINGS = {
    "certified": "holds in every consistent DAG",
    "supported": "a search found no plausible DAG in which it fails, but could not try them all",
    "unsupported": "holds in some consistent DAGs, but not in all",
    "contradicted": "holds in no consistent DAG",
    "undecided": "not settled",
    "assumed": "taken from the tests, not proved",
    "missed": "holds in every consistent DAG, but the graph does not say so",
}
RULES = {
    "collider": "the collider test: the middle variable is in none of the sets that separate the ends",
    "R1": "R1: the other way would turn a known non-collider into a collider",
    "R2": "R2: the other way would close a cycle of three arrows",
    "R3": "R3: the other way would force a cycle, or a collider at a known non-collider",
    "R4": "R4: the other way would force a cycle, or a collider at a known non-collider",
    "R5": "R5: without the non-Markov separating sets, the triple is a collider",
    "R6": "R6: the other way would force a directed cycle",
    "parent-sets": "the parent-sets rule: the other way would leave a variable with no possible set of parents",
    "knowledge": "the background knowledge",
}
_WHOLE_DAG = 16
_PAIRS_SUGGESTED = 3
_NAMES_IN_A_FACT = 8


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def described(claim: Claim) -> str:
    return f"{claim} ({KINDS[claim.kind]})" if claim.kind != "arrow" else str(claim)


def headline(report: Report) -> str:
    if report.status == "inconsistent":
        if report.data:
            return "INCONSISTENT: the tests contradict one another, so no arrow can be certified."
        return "INCONSISTENT: no DAG fits all the facts, so nothing is certified."
    tally = report.tally()
    arrows = len(report.missed_arrows)
    parts = [counted(arrows, "forced arrow")] * bool(arrows)
    parts += [counted(len(report.missed) - arrows, f"{'other ' * bool(arrows)}forced claim")] * (
        len(report.missed) > arrows
    )
    missed = f" It misses {' and '.join(parts)}." if parts else " Nothing is missed." if report.complete else ""
    if report.status == "unsound":
        faults = [f"{counted(len(report.refuted), 'claim')} cannot be drawn from the facts"] * bool(report.refuted)
        return f"UNSOUND: {', and '.join(faults + ['no DAG has such a graph'] * bool(report.faults))}.{missed}"
    if report.status == "undecided":
        number = sum(count for (_, verdict), count in tally.items() if verdict == "undecided")
        why = "the time limit came first" if report.timed_out else "they differ from the skeleton that the tests give"
        return f"UNDECIDED: {counted(number, 'claim')} without a verdict; {why}.{missed}"
    every = "every arrow and triple" if report.data else "every claim"
    unknown = " The time limit came before the search for missed claims ended." * report.timed_out
    return f"SOUND: {every} is certified ({counted(tally['arrow', 'certified'], 'arrow')}).{missed}{unknown}"


def data_line(data: Mapping[str, Any]) -> str:
    dropped = f" ({data['rows_dropped']:,} more had missing cells and were left out)" if data["rows_dropped"] else ""
    return f"Test: {data['test']} at alpha {data['alpha']:g}, on {counted(data['rows'], 'row')}{dropped}."


def fact_text(fact: Fact, size: int) -> str:
    if len(fact.given) == size - 2 > _NAMES_IN_A_FACT:
        return f"{fact._replace(given=(), p=None)} given all other variables"
    return str(fact)


def dag_text(dag: Arrows, claim: Claim) -> str:
    """The whole of a small DAG; of a large one, the arrows at the claim."""
    if len(dag) <= _WHOLE_DAG:
        return arrow_text(dag)
    inside = [arrow for arrow in dag if set(arrow) <= set(claim.nodes)]
    around = [arrow for arrow in dag if len(set(arrow) & set(claim.nodes)) == 1]
    shown = (*inside, *sorted(around, key=lambda arrow: arrow[1] not in claim.nodes))[: _WHOLE_DAG // 2]
    return f"{arrow_text(shown)}, and {counted(len(dag) - len(shown), 'more arrow')}"


def conflict_lines(conflict: Conflict, size: int) -> list[str]:
    return [*(fact_text(fact, size) for fact in conflict.facts), *(f"knowledge: {c}" for c in conflict.knowledge)]


def suggestion(conflict: Conflict, on_data: bool) -> str | None:
    """What a conflict points to, in plain words."""
    if conflict.knowledge and not (conflict.skeleton_given and conflict.facts):
        return "Either this knowledge is wrong, or the facts are." if conflict.facts else "Check this knowledge."
    if not conflict.skeleton_given:
        return None
    often = Counter((fact.x, fact.y) for fact in conflict.facts).most_common(_PAIRS_SUGGESTED)
    pairs = ", or ".join(joined(pair, " and ") for pair, _ in often)
    these = "this dependence" if len(conflict.facts) == 1 else "all of these dependences at once"
    cause = "an edge too weak for the tests, a hidden common cause, or a relation that the test does not model"
    cause = cause if on_data else "an edge whose effect cancels"
    lead = f"No way of directing the edges{' that keeps this knowledge' * bool(conflict.knowledge)} explains {these}."
    return f"{lead} {'If it is right, look' if conflict.knowledge else 'Look'} first between {pairs}, for {cause}."


def route_text(path: Sequence[str], fact: Fact) -> str:
    signs = (" -> " if b in fact.given else " <- " if a in fact.given else " - " for a, b in pairwise(path))
    return quote(path[0]) + "".join(sign + quote(name) for sign, name in zip(signs, path[1:], strict=True))


def reason_lines(result: Explanation) -> list[tuple[str, str]]:
    """Each fact of an explanation, with what it says of the DAG."""
    faithful = any(assumption.startswith("faithful") for assumption in result.assumptions)
    lines = []
    for fact in result.facts:
        if result.data and result.verdict in ("assumed", "undecided"):
            meaning = "this test removed the edge" if fact.independent else "no test came nearer to removing the edge"
        elif fact.independent:
            meaning = (
                f"so {joined((fact.x, fact.y), ' and ')} are not adjacent"
                + ", and no path between them is open" * faithful
            )
        elif routes := result.routes.get(fact):
            paths = ";  ".join(route_text(path, fact) for path in routes)
            meaning = (
                f"so this path is there and open:  {paths}"
                if len(routes) == 1
                else f"so one of these paths is there and open:  {paths}"
            )
        else:
            meaning = "so some path between them is open"
        lines.append((fact_text(fact, len(result.variables)), meaning))
    return lines
