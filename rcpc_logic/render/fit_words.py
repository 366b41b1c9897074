"""Results on data in words, for the terminal and the HTML report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.names import joined
from rcpc_logic.model.results import Explanation
from rcpc_logic.render.words import counted, described

MEANINGS = {
    "certified": "holds in every plausible DAG",
    "supported": "a search found no plausible DAG in which it fails, but could not try them all",
    "unsupported": "a plausible rival goes against it",
    "contradicted": "holds in no plausible DAG",
    "undecided": "the time limit came first",
    "assumed": "holds in a plausible DAG, and data cannot prove an edge absent",
    "missed": "no plausible DAG was found without it, but the graph does not say so",
}
_DOUBTS = {
    "knowledge": "The knowledge costs much fit",
    "unexplained": "Strong dependences are left unexplained",
    "nonlinear": "Some effects are not linear",
    "separable": "A test separates the ends of some edges",
}
_CHANGES_SHOWN = 4


def trusted_line(fit: Fit) -> str:
    """The title of the trusted arrows."""
    if not fit.trusted:
        advice = "more rows or some knowledge may settle some" if fit.best else "no edge is worth its price"
        return f"No {'mark' if fit.hidden_causes else 'arrow'} can be trusted: {advice}."
    if fit.hidden_causes:
        return f"{counted(len(fit.trusted), 'mark')} can be trusted although causes may be hidden (supported)"
    how = "certified, over all DAGs" if fit.exhaustive else "supported; not every DAG could be tried"
    return f"{counted(len(fit.trusted), 'arrow')} can be trusted, of {len(fit.best):,} in the best DAG ({how})"


def doubted_lines(fit: Fit) -> list[str]:
    """A warning to go with the trusted arrows, if a check of the assumptions names any of their variables."""
    named = {name for doubt in fit.doubts for name in doubt.variables}
    doubted = sum(not named.isdisjoint(claim.nodes) for claim in fit.trusted)
    return [f"But the assumptions look doubtful at {doubted:,} of these: see the checks below."] if doubted else []


def margin_text(claim: Claim) -> str:
    """A trusted claim, with its margin and the sign of its effect."""
    remarks = [] if claim.margin is None else [f"margin {claim.margin:,.1f}"]
    if claim.margin is None and claim.kind in ("arrow", "arrowhead", "tail"):
        remarks = ["by the knowledge"]
    if claim.sign:
        remarks.append("raises" if claim.sign > 0 else "lowers")
    return f"{described(claim)} ({', '.join(remarks)})" if remarks else described(claim)


def cost_line(fit: Fit) -> str:
    costing = fit.costing
    cells = f", {costing.cell_price:g} a cell that occurs" if costing.cell_price else ""
    return (
        f"A DAG costs -2 log likelihood ({costing.model}, {counted(costing.rows, 'row')}), plus "
        f"{costing.parameter_price:g} a parameter{cells} and {costing.edge_price:g} an edge. It is plausible within "
        f"{fit.margin:g} of the best. A margin is how much more the best DAG without the claim costs."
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
    return f"{described(claim)} fails in {rival_text(fit, claim.witness, claim.margin, claim.nodes)}"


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
    lines = []
    if result.witness is None and result.verdict == "unsupported":
        lines.append(f"It {_confounded(result.claim)}.")
    elif result.witness is None:
        lines.append("The knowledge leaves no DAG in which it fails." if fit.exhaustive else "No rival was found.")
    else:
        lines.append(f"{cheapest} in which it fails is {rival_text(fit, result.witness, result.margin, result.nodes)}.")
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
    return lines
