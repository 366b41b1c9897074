"""What the page says of one claim, and of one cancellation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from rcpc_logic.cancellation.results import Cancellation, Unfaithfulness, exact_text
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.results import Explanation, Report
from rcpc_logic.render import words
from rcpc_logic.render.figure import figure_of
from rcpc_logic.render.page.parts import Block, Item, Marked
from rcpc_logic.render.page.witness import Comparison
from rcpc_logic.render.path_text import breach_phrases, cancellation_sentence

_PATHS_DRAWN = 8
_OPEN = (
    "A path is open when each collider on it (-> X <-) is given or has a given descendant, and no other variable on "
    "it is given. Two variables can be dependent only if an open path joins them."
)
_GAPS = {
    "contradicted": "the graph leaves this edge out, but every consistent DAG has it. Add it",
    "unsupported": "the graph leaves this edge out, but some consistent DAGs have it",
}


class Reasons:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.noun = "consistent MAG" if report.hidden_causes else "consistent DAG"
        self.comparison = Comparison(report.pattern, "the graph checked")

    def item(self, claim: Claim, verdict: str, explanation: Explanation | None) -> Item:
        item = Item(words.described(claim), [claim.nodes], verdict, claim=claim)
        if claim.kind == "gap" and verdict in _GAPS:
            item.style, item.meaning = f"{verdict}-gap", _GAPS[verdict]
            item.note = "an edge is missing here" if verdict == "contradicted" else "an edge may be missing here"
        if explanation is not None:
            item.explained = True
            item.blocks = [
                *self._argument(explanation),
                *self._graphs(claim, explanation),
                *self._origin(claim, verdict),
            ]
            routes = (route for routes in explanation.routes.values() for route in routes)
            named = (*((fact.x, fact.y, *fact.given) for fact in explanation.facts), *routes)
            item.related = sorted({name for names in named for name in names})
        return item

    def _argument(self, explanation: Explanation) -> Iterator[Block]:
        if steps := getattr(explanation, "steps", ()):
            yield "heading", "Why"
            yield "steps", [(step, "") for step in steps]
        facts = words.reason_lines(explanation) + [(f"knowledge: {rule}", "") for rule in explanation.knowledge]
        if facts:
            yield "heading", "The facts used"
            yield "steps", facts
            given = "The edges and the gaps are taken as given. " if explanation.skeleton_given else ""
            yield "aside", given + ("None can be dropped." if explanation.minimal else "Fewer might do.")
        if steps or any(not fact.independent for fact in explanation.facts):
            yield "aside", _OPEN

    def _graphs(self, claim: Claim, explanation: Explanation) -> Iterator[Block]:
        graphs = [
            (f"It fails in this {self.noun}", explanation.witness),
            ("It holds in this one", explanation.example),
            *zip(("Its direction is open: one way", "The other way"), explanation.orientations, strict=False),
        ]
        for title, graph in graphs:
            if graph is not None:
                yield "heading", title
                yield from self.comparison.blocks(graph, claim.nodes)

    def _origin(self, claim: Claim, verdict: str) -> Iterator[Block]:
        rule = words.RULES.get(self.report.pattern.rules.get(claim.nodes, ""))
        if rule and verdict != "missed":
            yield "aside", f"The algorithm drew it by {rule}."


def cancellation_item(cancellation: Cancellation, model: Unfaithfulness) -> Item:
    drawn = replace(cancellation, paths=cancellation.paths[:_PATHS_DRAWN])
    routes = [path.nodes for path in drawn.paths]
    names = {*cancellation.fact.given, *(name for route in routes for name in route)}
    figure = figure_of(replace(model, unfaithful=(drawn,))).restricted(names)
    blocks: list[Block] = [("figure", Marked(figure, ())), ("aside", "These are arrows of the model's own DAG.")]
    if amounts := [f"{path} adds {exact_text(path.amount)}" for path in drawn.paths if path.amount is not None]:
        blocks += [("heading", "Shares of the covariance"), ("bullets", amounts)]
    blocks += [("paragraph", f"It breaks {phrase}.") for phrase in breach_phrases(cancellation.breaks)]
    blocks.append(("aside", f"{_OPEN} `rcpc paths` lists every cancellation."))
    return Item(str(cancellation.fact), routes, meaning=cancellation_sentence(cancellation), blocks=blocks)
