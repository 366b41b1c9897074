"""Results on data in words, for the terminal and the HTML report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.names import joined, quote
from rcpc_logic.model.results import Explanation
from rcpc_logic.render.effect_text import direct_text
from rcpc_logic.render.words import counted, described

MEANINGS = {
    "certified": "holds in every plausible DAG",
    "supported": "a search found no plausible DAG in which it fails, but could not try them all",
    "unsupported": "a rival DAG cannot be ruled out",
    "contradicted": "holds in no plausible DAG",
    "undecided": "the time limit came first",
    "assumed": "holds in a plausible DAG, and data cannot prove an edge absent",
    "missed": "no plausible DAG was found without it, but the graph does not say so",
}
TRACK_RECORD = "On real tables about people, about 1 in 7 such directions was backwards, where that could be told."
"""That is on the tables that nothing was tuned on. docs/findings-data.md has the measurement."""
NEXT_STEP = "`rcpc plan` names the experiment, or the piece of knowledge, that would settle the most."
_DOUBTS = {
    "rows": "The rows depend on one another",
    "knowledge": "The knowledge costs much fit",
    "off-target": "The experiments changed more than they set",
    "unexplained": "Strong dependences are left unexplained",
    "nonlinear": "Some effects are not linear",
    "separable": "A test separates the ends of some edges",
}
_OTHER_COSTS = {"slack": "once faint edges are ignored", "curves": "once effects may be curved"}
_CHANGES_SHOWN = 4


def found_and_known(fit: Fit) -> tuple[list[Claim], list[Claim]]:
    """The arrows whose direction comes from the data, and those whose direction is the user's own knowledge."""
    known = [claim for claim in fit.trusted if claim.reason and claim.reason.is_knowledge]
    return [claim for claim in fit.trusted if not (claim.reason and claim.reason.is_knowledge)], known


def found_title(fit: Fit, noun: str = "arrow") -> str:
    found, known = found_and_known(fit)
    if found:
        how = "certified, over all DAGs" if fit.exhaustive else "supported; not every rival could be tried"
        return f"The data give {counted(len(found), noun)} ({how})"
    if not fit.best:
        return f"The data give no {noun}: no edge is worth its price."
    if known:
        return f"The data give no {noun} beyond those that the knowledge directs."
    return f"The data give no {noun}: no direction is settled among {counted(len(fit.best), 'edge')}. {NEXT_STEP}"


def caution(fit: Fit) -> str:
    """How sure the arrows are. Marks already allow for hidden causes, and were not measured on real tables."""
    if any(claim.kind == "arrow" for claim in fit.trusted):
        return f"{TRACK_RECORD} A hidden common cause can also pass for an arrow."
    return "How often such marks are wrong has been measured only on simulations."


def known_title(fit: Fit, noun: str = "arrow") -> str:
    return f"Your knowledge directs {counted(len(found_and_known(fit)[1]), noun)}"


def margin_text(claim: Claim) -> str:
    """A claim that stands, with its margin, and the sign and size of its effect."""
    remarks = [] if claim.margin is None else [f"margin {claim.margin:,.1f}"]
    remarks += map(direct_text, claim.contrasts[:1])
    if claim.sign:
        remarks.append("raises" if claim.sign > 0 else "lowers")
    return f"{described(claim)} ({', '.join(remarks)})" if remarks else described(claim)


def arrow_text(fit: Fit, claim: Claim) -> str:
    """All that is said of an arrow that stands."""
    doubts = dict.fromkeys(_DOUBTS[doubt.kind].lower() for doubt in fit.doubts_about(claim))
    warning = f" Doubtful: {'; '.join(doubts)}." if doubts else ""
    return f"{margin_text(claim)}: {reason_text(claim)}.{warning}" if claim.reason else margin_text(claim)


def reason_text(claim: Claim) -> str:
    """The words for `claim.reason`, as a clause. Empty if there is none."""
    if (reason := claim.reason) is None:
        return ""
    a, b, other = quote(claim.nodes[0]), quote(claim.nodes[-1]), quote(reason.other or "")
    if reason.before is not None and reason.after is not None:
        held = f"with {joined(reason.given)} held fixed, " if reason.given else ""
        before, after = (f"{round(value, 2) + 0:.2f}" for value in (reason.before, reason.after))
        if reason.kind == "collider":
            return f"{held}{a} and {other} correlate at only {before}, but at {after} among rows of equal {b}"
        passing = f"{held}{other} and {b} correlate at {before}, but at {after} among rows of equal {a}"
        return f"{other} points into {a}; {passing}"
    gaps = ", ".join(joined(gap, " -/- ") for gap in reason.gaps)
    return {
        "required": "it is required",
        "knowledge": f"the data show the edge, and {b} -> {a} is forbidden",
        "claim": f'with the edges that the data show, {b} -> {a} would go against "{reason.known}"',
        "experiment": f"an experiment settled it: the rows in which {joined(reason.set, ' or ')} was set fit this "
        "direction, and not the reverse",
        "cycle": f"arrows lead from {a} to {b} by way of {other}, so the reverse would close a cycle",
        "meek": f"with {other} -> {b}, the reverse would force a collider at {a} that the data do not show",
        "faint": "it rests on no collider that can be seen in the correlations, so a faint edge could undo it",
        "unseen": "it needs an edge that these rows do not show, although they cannot prove one absent",
        "nonlinear": "it rests on holding other variables fixed, which the curved effects here make unsafe",
        "cancelling": f"{b} and {other} are related only when more is held fixed, so effects cancel at {b}, and could "
        "pass for a collider",
        "off-target": "experiments on other variables changed one of these directly, so their rows could mislead",
        "together": f"no plausible DAG has all of these gaps: {gaps}",
        **{kind: f"a rival is as good {when}" for kind, when in _OTHER_COSTS.items()},
    }[reason.kind]


def cost_line(fit: Fit) -> str:
    costing = fit.costing
    cells = f", {costing.cell_price:g} a cell that occurs" if costing.cell_price else ""
    others = " or ".join(_OTHER_COSTS["slack" if cost.slack else "curves"] for cost, _ in fit.further_costs)
    return (
        f"A DAG costs -2 log likelihood ({costing.model}, {counted(round(costing.rows), 'row')}), plus "
        f"{costing.parameter_price:g} a parameter{cells} and {costing.edge_price:g} an edge. It is plausible within "
        f"{fit.margin:g} of the best, or if it is near the best {others}. A margin is how much more the best DAG "
        "without the claim costs."
    )


def difference_text(fit: Fit, dag: Arrows, near: Sequence[str] = ()) -> str:
    """The DAG as changes to the best one. Of many, those `near` these variables are shown."""
    parts = []
    for verb, arrows in zip(("drops", "turns round", "adds"), fit.difference(dag), strict=True):
        nearest = sorted(arrows, key=lambda arrow: -len(set(arrow).intersection(near)))[:_CHANGES_SHOWN]
        more = f" and {len(arrows) - len(nearest):,} more" if len(arrows) > len(nearest) else ""
        if arrows:
            parts.append(f"{verb} {', '.join(joined(arrow, ' -> ') for arrow in nearest)}{more}")
    return f"a DAG that {'; '.join(parts)}" if parts else "the best DAG"


def rival_text(fit: Fit, dag: Arrows, excess: float | None, near: Sequence[str] = ()) -> str:
    if dag == fit.best or excess is None:
        return difference_text(fit, dag, near)
    return f"{difference_text(fit, dag, near)}, and costs {f'{excess:,.1f} more' if excess else 'the same'}"


def refusal_text(fit: Fit, claim: Claim) -> str:
    if claim.witness is None:
        return f"{described(claim)} {_confounded(claim)}"
    if claim.reason and claim.reason.kind not in _OTHER_COSTS:
        return f"{described(claim)}: {reason_text(claim)}"
    return f"{described(claim)} fails in {_witness_text(fit, claim, claim.witness)}"


def _witness_text(fit: Fit, claim: Claim, witness: Arrows) -> str:
    if claim.reason and claim.reason.kind in _OTHER_COSTS:
        return f"{difference_text(fit, witness, claim.nodes)}, which is plausible {_OTHER_COSTS[claim.reason.kind]}"
    return rival_text(fit, witness, claim.margin, claim.nodes)


def _confounded(claim: Claim) -> str:
    test = "" if claim.p is None else f", since a test separates the two (p = {claim.p:.2g})"
    return f"holds in the plausible DAGs, but a hidden cause could account for that{test}"


def doubt_sections(fit: Fit) -> Iterator[tuple[str, list[str], str]]:
    """For each kind of doubt that arose: a title, the findings, and what to do next."""
    for kind, title in _DOUBTS.items():
        if doubts := [doubt for doubt in fit.doubts if doubt.kind == kind]:
            yield title, [doubt.finding for doubt in doubts], doubts[0].advice


def explanation_lines(result: Explanation, fit: Fit) -> list[str]:
    """The cheapest DAGs on either side of the claim."""
    cheapest = "The cheapest" if fit.exhaustive else "The cheapest found"
    if result.kind == "adjustment":  # its witnesses are not sought in order of cost
        cheapest = "One"
    claim, lines = result.claim, []
    by_other_cost = claim.reason is not None and claim.reason.kind in _OTHER_COSTS
    if claim.reason and not by_other_cost:
        lines.append(f"Why: {reason_text(claim)}.")
    if result.witness is not None:
        opening = "It fails in" if by_other_cost else f"{cheapest} in which it fails is"
        lines.append(f"{opening} {_witness_text(fit, claim, result.witness)}.")
    elif result.verdict == "unsupported":
        lines.append(f"It {_confounded(claim)}.")
    elif result.kind == "adjustment":
        lines.append("No plausible DAG was found with a path that spoils it.")
    else:
        lines.append("The knowledge leaves no DAG in which it fails." if fit.exhaustive else "No rival was found.")
    if result.example is not None:
        example = rival_text(fit, result.example, fit.example_excess, result.nodes)
        lines.append(
            f"It holds in {example}." if result.kind == "ancestor" else f"{cheapest} in which it holds is {example}."
        )
    if result.orientations:
        other = next((dag for dag in result.orientations if dag != result.example), result.orientations[0])
        lines.append(f"Its direction is open: it goes the other way in {difference_text(fit, other, result.nodes)}.")
    if result.claim.sign:
        lines.append(f"In the best DAG, {joined(result.nodes, ' raises ' if result.claim.sign > 0 else ' lowers ')}.")
    return lines + [f"Doubtful: {doubt.finding}." for doubt in fit.doubts_about(claim)[:_CHANGES_SHOWN]]
