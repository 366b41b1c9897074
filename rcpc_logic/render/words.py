"""The sentences that the text output and the HTML report share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rcpc_logic.model import kinds
from rcpc_logic.model.claims import Arrows, Claim, arrow_text
from rcpc_logic.model.classes import GraphClass
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.names import joined, quote
from rcpc_logic.model.negation import Negation
from rcpc_logic.model.results import MARKS, Conflict, Explanation, Report, what_is_final

MEANINGS = {
    "certified": "holds in every consistent DAG",
    "supported": "a search found no plausible DAG in which it fails, but could not try them all",
    "unsupported": "holds in some consistent DAGs, but not in all",
    "contradicted": "holds in no consistent DAG",
    "undecided": "not settled",
    "assumed": "taken from the tests, not proved",
    "missed": "holds in every consistent DAG, but the graph does not say so",
}
OPEN_PATH = (
    "A path is open when each collider on it (-> X <-) is given or has a given descendant, and no other "
    "variable on it is given."
)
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
_WHOLE_DAG = 16  # arrows: about two lines
_PAIRS_SUGGESTED = 3  # more would point nowhere in particular


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def some(texts: Sequence[str], most: int) -> str:
    """A list within a sentence. It is cut short only where that leaves out several."""
    if len(texts) <= most + 1:
        return ", ".join(texts)
    return f"{', '.join(texts[:most])} and {len(texts) - most:,} more"


def meaning(verdict: str, graphs: GraphClass) -> str:
    return MEANINGS[verdict].replace("DAG", graphs.noun)


def described(claim: Claim) -> str:
    first, second = quote(claim.nodes[0]), quote(claim.nodes[-1])
    glosses = {"arrowhead": f": {second} does not cause {first}", "tail": f": {first} causes {second}"}
    noun = kinds.kind_of(claim.kind).noun
    return (
        str(claim)
        if claim.kind == "arrow" or isinstance(claim, Negation)
        else f"{claim} ({noun}{glosses.get(claim.kind, '')})"
    )


def provided(answer: str, proviso: str | None) -> str:
    if not proviso:
        return answer
    return f"{answer} That is provided that {proviso}; {what_is_final(proviso)}."


def checked(report: Report, subject: str) -> str:
    return f"Checked: {subject}, {counted(len(report.pattern.variables), 'variable')}."


def headline(report: Report) -> str:
    graph, mark = report.graphs.noun, report.graphs.mark_noun
    if report.status == "inconsistent" and report.data and any(conflict.facts for conflict in report.conflicts):
        return f"INCONSISTENT: the tests contradict one another, so no {mark} can be certified."
    if report.status == "inconsistent":
        return f"INCONSISTENT: no {graph} fits all the facts, so nothing is certified."
    if report.status == "unsound":
        basis = "data" if report.data else "facts"
        faults = [f"{counted(len(report.refuted), 'claim')} cannot be drawn from the {basis}"] if report.refuted else []
        verdict = f"UNSOUND: {', and '.join([*faults, f'no {graph} has such a graph'] if report.faults else faults)}."
    elif report.status == "undecided":
        number = sum(count for (_, verdict), count in report.tally().items() if verdict == "undecided")
        why = "the time limit came first" if report.timed_out else "they differ from the skeleton that the tests give"
        verdict = f"UNDECIDED: {counted(number, 'claim')} without a verdict; {why}." if number else f"UNDECIDED: {why}."
    else:
        trusted = "supported" if report.fit and not report.fit.exhaustive else "certified"
        marks = counted(sum(claim.kind in MARKS and claim.verdict == trusted for claim in report.claims), mark)
        verdict = f"SOUND: every {f'{mark} and triple' if report.data else 'claim'} is {trusted} ({marks})."
        if report.data and not any(claim.kind in MARKS for claim in report.claims):
            verdict = f"SOUND: it draws no {mark}, so none is wrong."
    return provided(" ".join([verdict, *_missed(report)]), report.proviso)


def _missed(report: Report) -> list[str]:
    marks = len(report.missed_arrows)
    parts = [counted(marks, f"forced {report.graphs.mark_noun}")] if marks else []
    if others := len(report.missed) - marks:
        parts.append(counted(others, "other forced claim" if marks else "forced claim"))
    said = [f"It misses {' and '.join(parts)}."] if parts else ["Nothing is missed."] if report.complete else []
    if report.timed_out and report.status == "sound":
        said.append("The time limit came before the search for missed claims ended.")
    return said


def notes_of(report: Report) -> list[str]:
    """Without those that repeat a doubt, since doubts have a list of their own."""
    doubted = tuple(doubt.finding for doubt in report.fit.doubts) if report.fit else ()
    return [note for note in report.notes if not note.startswith(doubted)]


def further_lines(report: Report) -> list[str]:
    """The claims that were asked about beside the graph's, and that hold. Marks and gaps have their own lists."""
    own = {claim.key for claim in report.pattern.claims()}
    asked = (claim for claim in report.claims if claim.key not in own and claim.kind not in (*MARKS, "gap"))
    return [f"{described(claim)} is {claim.verdict}" for claim in asked if claim.verdict in ("certified", "supported")]


def tally_rows(report: Report) -> list[list[str]]:
    """A row for each kind of claim that occurs, and a column for each verdict."""
    tally = +report.tally()
    verdicts = [verdict for verdict in MEANINGS if any(found == verdict for _, found in tally)]
    names = dict.fromkeys(name for name, _ in tally)
    occurring = [kinds.kind_of(name) for name in {**kinds.KINDS, **names} if name in names]
    rows = [[f"{kind.noun}s", *(f"{tally[kind.name, verdict]:,}" for verdict in verdicts)] for kind in occurring]
    return [["", *verdicts], *rows] if rows else []


def dag_text(dag: Arrows, claim: Claim) -> str:
    """The whole of a small DAG; of a large one, the arrows at the claim."""
    if len(dag) <= _WHOLE_DAG:
        return arrow_text(dag)
    inside = [arrow for arrow in dag if set(arrow) <= set(claim.nodes)]
    around = [arrow for arrow in dag if len(set(arrow) & set(claim.nodes)) == 1]
    shown = (*inside, *sorted(around, key=lambda arrow: arrow[1] not in claim.nodes))[: _WHOLE_DAG // 2]
    return f"{arrow_text(shown)}, and {counted(len(dag) - len(shown), 'more arrow')}"


def conflict_lines(conflict: Conflict, size: int) -> list[str]:
    knowledge = (f"knowledge: {constraint}" for constraint in conflict.knowledge)
    return [*(fact.described(size) for fact in conflict.facts), *knowledge, *conflict.axioms]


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
    lead = (
        f"No way of directing the edges{' that keeps this knowledge' if conflict.knowledge else ''} explains {these}."
    )
    return f"{lead} {'If it is right, look' if conflict.knowledge else 'Look'} first between {pairs}, for {cause}."


def route_text(path: Sequence[str], fact: Fact, graphs: GraphClass) -> str:
    """Each given variable is a collider."""
    head = kinds.KINDS[graphs.head_kind].signs[0]
    back = head[::-1].replace(">", "<")
    signs = {(False, False): " - ", (False, True): f" {head} ", (True, False): f" {back} ", (True, True): " <-> "}
    return quote(path[0]) + "".join(signs[a in fact.given, b in fact.given] + quote(b) for a, b in pairwise(path))


def _meaning_of_independence(fact: Fact, assumed: set[str]) -> str:
    apart = f"{joined((fact.x, fact.y), ' and ')} are not adjacent"
    meanings = {
        "faithful": f"{apart}, and no path between them is open",
        "adjacency-faithful": apart,
        "frugal": apart,  # it cites an independence only where the frugal DAGs are the adjacency-faithful ones
        "orientation-faithful": "in an unshielded triple between them, the path through the middle is closed",
        "triangle-faithful": "in a triangle with them, the path through the third corner is closed",
    }
    said = [meaning for name, meaning in meanings.items() if name in assumed]
    return f"so {', and '.join(dict.fromkeys(said))}" if said else "the axioms start from this"


def reason_lines(result: Explanation) -> list[tuple[str, str]]:
    """Each fact of an explanation, with what it says of the DAG."""
    assumed = {assumption.partition(":")[0] for assumption in result.assumptions}
    lines = []
    for fact in result.facts:
        if result.data and result.verdict in ("assumed", "undecided"):
            meaning = "this test removed the edge" if fact.independent else "no test came nearer to removing the edge"
        elif fact.independent:
            meaning = _meaning_of_independence(fact, assumed)
        elif routes := result.routes.get(fact):
            paths = ";  ".join(route_text(path, fact, result.graphs) for path in routes)
            meaning = f"so {'this path' if len(routes) == 1 else 'one of these paths'} is there and open:  {paths}"
        else:
            meaning = "so some path between them is open"
        lines.append((fact.described(len(result.variables)), meaning))
    return lines
