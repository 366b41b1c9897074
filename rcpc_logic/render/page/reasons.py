"""What the page says of one claim, and of one cancellation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

from rcpc_logic.cancellation.results import Cancellation, Unfaithfulness, exact_text
from rcpc_logic.model.claims import Arrows
from rcpc_logic.model.results import MARKS, Conflict, Explanation, Report
from rcpc_logic.render import words
from rcpc_logic.render.figure import Figure, Line, figure_of
from rcpc_logic.render.page.argument import step_rows
from rcpc_logic.render.page.materials import Materials
from rcpc_logic.render.page.pairs import Place
from rcpc_logic.render.page.parts import Block, Group, Item, Marked
from rcpc_logic.render.page.witness import Comparison
from rcpc_logic.render.path_text import breach_sentences, cancellation_sentence

_PATHS_DRAWN = 8
_FACTS_SHOWN = 12
_GIVEN_SHOWN = 4  # a fact may be given all other variables
_OPEN = f"{words.OPEN_PATH} Two variables can be dependent only if an open path joins them."
_RIVALS_DRAWN = 2
_ANY_MARK = "A star stands for any mark. A *-> B says that B does not cause A, and A --* B that A causes B."


class Reasons:
    """On facts: an argument, or consistent graphs that disagree."""

    def __init__(self, report: Report, materials: Materials) -> None:
        self.report, self.materials = report, materials
        self.noun = f"consistent {report.graphs.noun}"
        self.meanings = {verdict: words.meaning(verdict, report.graphs) for verdict in words.MEANINGS}
        self.comparison = Comparison(report.pattern, "the graph checked")

    def header(self) -> tuple[str, str, list[str]]:
        """The page's question, its answer, and any further lines."""
        return f"Which {self.report.graphs.mark_noun}s can I trust, and why?", words.headline(self.report), []

    def figure(self) -> Figure:
        figure = figure_of(self.report)
        return replace(figure, lines=list(map(self._as_knowledge, figure.lines)))

    def _as_knowledge(self, line: Line) -> Line:
        is_known = line.claim and line.claim.kind == "arrow" and line.claim.nodes in self.materials.known
        return line._replace(style="knowledge") if is_known and line.style == "certified" else line

    def knowledge(self, items: list[Item]) -> Group:
        about = "The direction of each is your own input, and no finding."
        return Group("From your knowledge", items, about, tally="from your knowledge")

    def leading(self, lists: Mapping[str, list[Item]], amendments: list[Group], doubtful: list[Group]) -> list[Group]:
        """The lists of arrows, in the order in which they answer the question."""
        if self.report.status == "inconsistent":
            return []
        marks, drawn = f"{self.report.graphs.mark_noun}s", sum(claim.kind in MARKS for claim in self.report.claims)
        none = f"None of the {drawn:,} that the graph draws." if drawn else f"The graph draws no {marks}."
        blocks: list[Block] = [] if lists["trusted"] or lists["knowledge"] else [("aside", none)]
        return [
            *doubtful,
            *amendments,
            Group(f"Trust these {marks}", lists["trusted"], tally="to trust", blocks=blocks),
            self.knowledge(lists["knowledge"]),
        ]

    def item(self, place: Place) -> Item:
        item = Item(place.title(), place.paths, place.style, list(place.sentences(self.report.graphs)))
        claims = [pair for pair in place.claims if pair[0].kind != "edge" or not place.marks]  # a mark implies it
        for claim, verdict in claims:
            named = words.described(claim) if len(claims) > 1 or claim.kind in ("arrowhead", "tail") else ""
            style = place.style if claim is place.claims[0][0] else verdict
            item.blocks.append(("verdict", named, verdict, style, self.meanings[verdict]))
            if explanation := self.materials.explanations.get(claim.key):
                item.blocks += self._explained(explanation, verdict)
                routes = (route for routes in explanation.routes.values() for route in routes)
                near = (*((fact.x, fact.y, *fact.given[:_GIVEN_SHOWN]) for fact in explanation.facts), *routes)
                item.related = list(dict.fromkeys(chain(item.related, *near)))
            item.blocks.append(("ask", claim, explanation is not None))
        if any(claim.kind in ("arrowhead", "tail") for claim, _ in place.claims):
            item.blocks.append(("aside", _ANY_MARK))
        return item

    def _explained(self, explanation: Explanation, verdict: str) -> Iterator[Block]:
        yield from self.argument(explanation)
        for title, graph in self.graphs(explanation):
            if graph is not None:
                yield "heading", title
                yield from self.comparison.blocks(graph, explanation.nodes)
        if verdict != "missed" and (rule := words.RULES.get(self.report.pattern.rules.get(explanation.nodes, ""))):
            yield "aside", f"The algorithm drew it by {rule}."

    def argument(self, explanation: Explanation) -> Iterator[Block]:
        if steps := explanation.argument:
            yield "heading", "Why"
            yield "argument", list(step_rows(explanation))
        facts = words.reason_lines(explanation) + [(f"knowledge: {rule}", "") for rule in explanation.knowledge]
        facts += [(axiom, "") for axiom in explanation.axioms]
        if facts:
            yield "heading", "The facts used" if steps else "Why: these facts leave no other way"
            yield "facts", facts[:_FACTS_SHOWN]
            if rest := facts[_FACTS_SHOWN:]:
                yield "folded", words.counted(len(rest), "more fact"), "; ".join(fact for fact, _ in rest)
            yield "aside", minimality(explanation, "Fewer might do.")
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


def minimality(facts: Explanation | Conflict, otherwise: str) -> str:
    given = "The edges and the gaps are taken as given. " if facts.skeleton_given else ""
    return given + ("None can be dropped." if facts.minimal else otherwise)


def cancellation_item(cancellation: Cancellation, model: Unfaithfulness) -> Item:
    drawn = replace(cancellation, paths=cancellation.paths[:_PATHS_DRAWN])
    routes = [path.nodes for path in drawn.paths]
    names = {*cancellation.fact.given, *(name for route in routes for name in route)}
    figure = figure_of(replace(model, unfaithful=(drawn,))).restricted(names)
    blocks: list[Block] = [("figure", Marked(figure)), ("aside", "These are arrows of the model's own DAG.")]
    if amounts := [f"{path} adds {exact_text(path.amount)}" for path in drawn.paths if path.amount is not None]:
        blocks += [("heading", "Shares of the covariance"), ("bullets", amounts)]
    blocks += [("paragraph", sentence) for sentence in breach_sentences(cancellation.breaks)]
    blocks.append(("aside", f"{_OPEN} `rcpc paths` lists every cancellation."))
    return Item(str(cancellation.fact), routes, blocks=[("paragraph", cancellation_sentence(cancellation)), *blocks])
