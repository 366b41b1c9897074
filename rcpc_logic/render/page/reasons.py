"""What the page says of one claim, and of one cancellation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from rcpc_logic.cancellation.results import Cancellation, Unfaithfulness, exact_text
from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Explanation, Report
from rcpc_logic.render import fit_words, words
from rcpc_logic.render.figure import REFUTED, figure_of
from rcpc_logic.render.page.parts import Block, Item, Marked
from rcpc_logic.render.page.witness import Comparison
from rcpc_logic.render.path_text import breach_phrases, cancellation_sentence

_PATHS_DRAWN = 8
_GIVEN_SHOWN = 4  # a fact may be given all other variables
_OPEN = f"{words.OPEN_PATH} Two variables can be dependent only if an open path joins them."
_RIVALS_DRAWN = 2
_GAPS = {
    "contradicted": ("an edge is missing here", "the graph leaves this edge out, but every {} has it. Add it"),
    "unsupported": ("an edge may be missing here", "the graph leaves this edge out, but some {} has it"),
}


class Reasons:
    """On facts: an argument, or consistent graphs that disagree."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.noun = f"consistent {report.graphs.noun}"
        self.meanings = {verdict: words.meaning(verdict, report.graphs) for verdict in words.MEANINGS}
        self.comparison = Comparison(report.pattern, "the graph checked")

    def item(self, claim: Claim, verdict: str, explanation: Explanation | None) -> Item:
        item = Item(words.described(claim), [claim.nodes], verdict, note=_margin(claim), claim=claim)
        if claim.kind == "gap" and verdict in _GAPS:
            item.style, (item.note, meaning) = f"{verdict}-gap", _GAPS[verdict]
            item.meaning = meaning.format(self.noun)
        if explanation is not None:
            item.explained = True
            item.blocks = [*self.argument(explanation)]
            for title, graph in self.graphs(explanation):
                if graph is not None:
                    item.blocks += [("heading", title), *self.comparison.blocks(graph, claim.nodes)]
            if verdict != "missed" and (rule := words.RULES.get(self.report.pattern.rules.get(claim.nodes, ""))):
                item.blocks.append(("aside", f"The algorithm drew it by {rule}."))
            routes = (route for routes in explanation.routes.values() for route in routes)
            named = (*((fact.x, fact.y, *fact.given[:_GIVEN_SHOWN]) for fact in explanation.facts), *routes)
            item.related = list(dict.fromkeys(name for names in named for name in names))
        return item

    def argument(self, explanation: Explanation) -> Iterator[Block]:
        if steps := explanation.steps:
            yield "heading", "Why"
            yield "argument", steps
        facts = words.reason_lines(explanation) + [(f"knowledge: {rule}", "") for rule in explanation.knowledge]
        if facts:
            yield "heading", "The facts used"
            yield "facts", facts
            given = "The edges and the gaps are taken as given. " if explanation.skeleton_given else ""
            yield "aside", given + ("None can be dropped." if explanation.minimal else "Fewer might do.")
        elif explanation.skeleton_given and not steps:
            yield "paragraph", "It needs no fact beyond the edges and the gaps, which are taken as given."
        if steps or any(not fact.independent for fact in explanation.facts):
            yield "aside", _OPEN

    def graphs(self, explanation: Explanation) -> Iterator[tuple[str, Arrows | None]]:
        yield f"It fails in this {self.noun}", explanation.witness
        yield "It holds in this one", explanation.example
        yield from zip(
            ("Its direction is open: one way", "The other way", "Or"), explanation.orientations, strict=False
        )
        for rival in explanation.rivals[:_RIVALS_DRAWN]:
            yield "A Markov DAG that the assumption prefers to others", rival


class Rivals(Reasons):
    """On data: the cheapest DAGs on either side of the claim."""

    def __init__(self, report: Report, fit: Fit) -> None:
        self.report, self.fit = report, fit
        self.noun, self.meanings = "plausible DAG", fit_words.MEANINGS
        self.comparison = Comparison(Pattern(report.pattern.variables, fit.best), "the best DAG")

    def argument(self, explanation: Explanation) -> Iterator[Block]:
        yield "heading", "Why"
        lines = fit_words.explanation_lines(explanation, explanation.fit or self.fit)
        yield "bullets", [*lines, *map(str, explanation.facts)]
        yield "aside", f"A DAG is plausible when it costs at most {self.fit.margin:g} more than the best."

    def graphs(self, explanation: Explanation) -> Iterator[tuple[str, Arrows | None]]:
        yield "Its rival: the best DAG without it", explanation.witness
        if explanation.example != self.fit.best:
            yield "The best DAG with it", explanation.example


def _margin(claim: Claim) -> str:
    if claim.margin is None or claim.verdict in REFUTED:
        return ""
    effect = f"; {joined(claim.nodes, ' raises ' if claim.sign > 0 else ' lowers ')}" if claim.sign else ""
    return f"margin {claim.margin:,.1f}{effect}"


def cancellation_item(cancellation: Cancellation, model: Unfaithfulness) -> Item:
    drawn = replace(cancellation, paths=cancellation.paths[:_PATHS_DRAWN])
    routes = [path.nodes for path in drawn.paths]
    names = {*cancellation.fact.given, *(name for route in routes for name in route)}
    figure = figure_of(replace(model, unfaithful=(drawn,))).restricted(names)
    blocks: list[Block] = [("figure", Marked(figure, (), {})), ("aside", "These are arrows of the model's own DAG.")]
    if amounts := [f"{path} adds {exact_text(path.amount)}" for path in drawn.paths if path.amount is not None]:
        blocks += [("heading", "Shares of the covariance"), ("bullets", amounts)]
    blocks += [("paragraph", f"It breaks {phrase}.") for phrase in breach_phrases(cancellation.breaks)]
    blocks.append(("aside", f"{_OPEN} `rcpc paths` lists every cancellation."))
    return Item(str(cancellation.fact), routes, meaning=cancellation_sentence(cancellation), blocks=blocks)
