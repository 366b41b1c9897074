"""A report on data. It opens with what the data give: each arrow's size, its reason, how sure it is, and its doubts.

Whatever the terminal says too comes from `fit_words` and `effect_text`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.contrasts import Contrast
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.names import joined, quote
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.results import Explanation, Report
from rcpc_logic.render import effect_text, fit_words, plan_text, words
from rcpc_logic.render.figure import REFUTED, Figure, Line, place_of
from rcpc_logic.render.page.materials import Materials
from rcpc_logic.render.page.pairs import Place
from rcpc_logic.render.page.parts import Block, Group, Item, Plot
from rcpc_logic.render.page.plot import plot_svg
from rcpc_logic.render.page.reasons import Reasons
from rcpc_logic.render.page.witness import Comparison

# Words for a margin, by how many times it holds the least that an arrow needs.
_LEADS = {4: "far worse", 2: "clearly worse", 0: "worse, but not by much"}
_CONTRASTS_IN_A_ROW = 3
_SIZE_KEY = "+ raises, \N{MINUS SIGN} lowers: the change for one unit more of the cause"


class Findings(Reasons):
    def __init__(self, report: Report, fit: Fit, materials: Materials) -> None:
        super().__init__(report, materials)
        self.fit, self.meanings = fit, fit_words.MEANINGS
        self.comparison = Comparison(Pattern(report.pattern.variables, fit.best), "the best DAG")
        self._standing = {claim.key: claim for claim in fit.trusted}
        self._items: dict[tuple[str, ...], Item] = {}

    def header(self) -> tuple[str, str, list[str]]:
        """The verdict on the graph checked comes second."""
        noun = self.report.graphs.mark_noun
        answer = fit_words.found_title(self.fit, noun).removesuffix(fit_words.NEXT_STEP).strip(". ")
        known = f" {fit_words.known_title(self.fit, noun)}." if fit_words.found_and_known(self.fit)[1] else ""
        doubts = "".join(f" {title}." for title, _, _ in fit_words.doubt_sections(self.fit))
        verdict = f"The graph checked is {words.headline(self.report)}"
        return "What causes what, and how surely?", f"{answer}.{known}{doubts}", [verdict]

    def figure(self) -> Figure:
        """An effect that goes one way has its size written on its line."""
        figure = super().figure()
        lines = list(map(self._sized, figure.lines))
        keys = (Line((), ("tail", "head"), "drawn", _SIZE_KEY),) if lines != figure.lines else ()
        return replace(figure, lines=lines, keys=(*figure.keys, *keys))

    def _sized(self, line: Line) -> Line:
        if not line.claim or not (claim := self._standing.get(line.claim.key)) or claim.kind == "arrowhead":
            return line
        sizes = self._sizes(claim)
        if len(sizes) != 1 or sizes[0].level is not None or sizes[0].event or line.marks[1] == "circle":
            return line
        low, high = sizes[0].interval
        if low * high <= 0 or (claim.kind == "arrow" and (claim.sign or 0) * low <= 0):
            return line
        size = effect_text.number_text(abs(sizes[0].estimate))
        return line._replace(label=("+" if low > 0 else "\N{MINUS SIGN}") + size)

    def _sizes(self, claim: Claim) -> Sequence[Contrast]:
        """An arrow has its direct effect. A tail may stand for a path through hidden variables, and has the total."""
        if claim.kind == "arrow":
            return claim.contrasts
        causes = self.materials.causes.get(claim.nodes[1], ())
        return next((cause.total for cause in causes if cause.name == claim.nodes[0]), ())

    def item(self, place: Place) -> Item:
        item = self._items[place_of(place.lead.nodes)] = super().item(place)
        marks = [self._standing[claim.key] for claim in place.marks if claim.key in self._standing]
        item.notes += [
            f"{fit_words.refusal_text(self.fit, claim)}."
            for claim, verdict in place.claims
            if verdict in REFUTED and len(claim.nodes) > 1 and not marks
        ][:1]
        if not marks:
            return item
        cause = next((claim for claim in marks if claim.kind != "arrowhead"), None)
        item.notes += self._size_lines(cause) if cause else self._association_lines(marks)
        item.notes += dict.fromkeys(f"Why: {fit_words.reason_text(claim)}." for claim in marks if claim.reason)
        item.notes += self._sureness(marks)
        doubts = tuple(dict.fromkeys(doubt for claim in marks for doubt in self.fit.doubts_about(claim)))
        sections = list(fit_words.doubt_sections(replace(self.fit, doubts=doubts)))
        item.warnings += [f"Doubtful: {title.lower()}." for title, _, _ in sections]
        checks: list[Block] = [("paragraph", f"{title}. {advice}") for title, _, advice in sections]
        item.blocks = [*self._plot((cause or marks[0]).nodes), *item.blocks, *checks]
        return item

    def _size_lines(self, claim: Claim) -> Iterator[str]:
        sizes, (cause, effect) = self._sizes(claim), claim.nodes
        said = " ".join(effect_text.contrast_text(size, cause, effect) for size in sizes[:_CONTRASTS_IN_A_ROW])
        if more := sizes[_CONTRASTS_IN_A_ROW:]:
            said += f" `rcpc effect` has {words.counted(len(more), 'more comparison')}."
        held = [parent for parent, child in self.fit.best if child == effect and parent != cause]
        if claim.kind != "arrow":
            yield said or "The size of the effect cannot be told apart from what a hidden cause might add."
        elif said:
            yield said + (f" That is with {joined(held)} held fixed." if held else "")
        if sizes and claim.kind == "arrow" and not claim.sign and sizes[0].level is None:
            yield "The effect is not seen to go one way, so that slope is only an average."

    def _association_lines(self, marks: Sequence[Claim]) -> Iterator[str]:
        evidence, (other, head) = self.materials.evidence.get(marks[0].nodes), marks[0].nodes
        if (
            evidence
            and len(evidence.contrasts) == 1
            and (size := evidence.contrasts[0]).level is None
            and not size.event
        ):
            amount = effect_text.size_text(size.estimate, size.interval, "95% interval ")
            held = f", at equal {joined(evidence.held)}" if evidence.held else ""
            yield (
                f"One unit more of {quote(other)} goes with {amount} in {quote(head)}{held}. "
                "That is an association, and need not be an effect."
            )

    def _sureness(self, marks: Sequence[Claim]) -> Iterator[str]:
        margins = [claim.margin for claim in marks if claim.margin is not None]
        if margins and not all(claim.reason and claim.reason.is_knowledge for claim in marks):
            least, needed = min(margins), self.fit.margin
            lead = next((words for times, words in _LEADS.items() if least >= times * needed), _LEADS[0])
            graphs = "every graph" if self.fit.exhaustive else "every graph tried"
            yield f"How sure: {graphs} without it fits {lead} (margin {least:,.1f}, where {needed:g} is needed)."

    def _plot(self, nodes: tuple[str, ...]) -> Iterator[Block]:
        if (evidence := self.materials.evidence.get(nodes)) and evidence.means:
            cause, effect = nodes
            event = next((size.event for size in evidence.contrasts), None)
            what = effect if event is None else f"share of {effect} = {event}"
            held = f", with {joined(evidence.held)} held fixed" if evidence.held else ""
            caption = f"Means in groups of rows with like {quote(cause)}{held}. The bars are 95% intervals."
            if any(doubt.kind == "rows" for doubt in self.fit.doubts):
                caption += " They take the rows as independent, and so are too short here."
            yield "plot", Plot(plot_svg(evidence.means, cause, what)), caption

    def argument(self, explanation: Explanation) -> Iterator[Block]:
        lines = fit_words.explanation_lines(explanation, explanation.fit or self.fit)
        yield "bullets", [*lines, *map(str, explanation.facts)]

    def graphs(self, explanation: Explanation) -> Iterator[tuple[str, Arrows | None]]:
        yield "Its rival: the best DAG without it", explanation.witness
        if explanation.example != self.fit.best:
            yield "The best DAG with it", explanation.example

    def leading(self, lists: Mapping[str, list[Item]], amendments: list[Group], doubtful: list[Group]) -> list[Group]:
        found = fit_words.found_and_known(self.fit)[0]
        record: list[Block] = [("aside", fit_words.TRACK_RECORD)] if found else []
        known = "The direction of each is your own input, and no finding."
        return [
            Group(
                "What the data give", lists["trusted"], tally="from the data", blocks=record if lists["trusted"] else ()
            ),
            *(group._replace(blocks=record if group.items and not lists["trusted"] else ()) for group in amendments),
            Group("What to do next", blocks=[("bullets", list(self._next_steps()))]),
            self._checks(),
            Group("From your knowledge", lists["knowledge"], known, tally="from your knowledge"),
            *doubtful,
        ]

    def _next_steps(self) -> Iterator[str]:
        yield from (f"{title}. {advice}" for title, _, advice in fit_words.doubt_sections(self.fit))
        plan, found = self.materials.plan, fit_words.found_and_known(self.fit)[0]
        if not self.fit.best:
            yield "No two variables are clearly related. More rows would show fainter edges, if there are any."
        elif plan is None:
            yield fit_words.NEXT_STEP
        elif plan.experiments:
            yield from plan_text.advice_lines(plan)
        elif found:
            cause, effect = map(quote, found[-1].nodes)
            yield f"No direction is left open. To test the least sure arrow, set {cause} at random and measure {effect}."
        else:
            yield "No direction is left open. Run it without the knowledge, to see what the data give alone."

    def _checks(self) -> Group:
        """The signs that an assumption fails, each with every arrow that it bears on."""
        doubts, items = {doubt.finding: doubt for doubt in self.fit.doubts}, []
        for title, findings, advice in fit_words.doubt_sections(self.fit):
            arrows = dict.fromkeys(place_of(arrow) for finding in findings for arrow in doubts[finding].arrows)
            blocks: list[Block] = [("bullets", findings), ("paragraph", advice)]
            if concerned := [self._items[arrow] for arrow in arrows if arrow in self._items]:
                blocks += [("heading", "It bears on these"), ("items", concerned)]
            places = [*arrows, *((name,) for finding in findings for name in doubts[finding].variables)]
            more = f", and {len(findings) - 1:,} more" if len(findings) > 1 else ""
            items.append(Item(title, places, notes=[f"{findings[0]}{more}"], blocks=blocks))
        return Group("Checks of the assumptions", items, tally="doubts" if len(items) > 1 else "doubt")
