"""A report on data. It opens with what the data give: each arrow's size, its reason, how sure it is, and its doubts.

Whatever the terminal says too comes from `fit_words` and `effect_text`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rcpc_logic.effects.arrows import other_parents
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
_PLAINLY = {
    True: "Certified means that every graph which fits the data nearly as well as the best has the arrow.",
    False: "Supported means that a search found no good graph against it, but could not try them all.",
}
_CONTRASTS_IN_A_ROW = 3
_MINUS = "\N{MINUS SIGN}"
_KEYS = {
    ("+", _MINUS): f"+ raises, {_MINUS} lowers: the direct effect of one unit more of the cause",
    ("(",): f"(+) rise together, ({_MINUS}) move apart: a slope, which need not be an effect",
}


class ReasonsOnData(Reasons):
    def __init__(self, report: Report, fit: Fit, materials: Materials) -> None:
        super().__init__(report, materials)
        self.fit, self.meanings = fit, fit_words.MEANINGS
        self.comparison = Comparison(Pattern(report.pattern.variables, fit.best), "the best DAG")
        self._standing = {claim.key: claim for claim in fit.trusted}
        self._items: dict[tuple[str, ...], Item] = {}

    def header(self) -> tuple[str, str, list[str]]:
        """The verdict on the graph checked comes second, and only where it says more than the data's own answer."""
        report, noun = self.report, self.report.graphs.mark_noun
        found, known = fit_words.found_and_known(self.fit)
        answer = [fit_words.found_title(self.fit, noun).removesuffix(fit_words.NEXT_STEP).strip(". ")]
        if (edges := len({place_of(claim.nodes) for claim in found})) < len(found):
            answer.append(f"They lie on {words.counted(edges, 'edge')}: a mark says whether one end causes the other")
        answer += [fit_words.known_title(self.fit, noun)] if known else []
        if doubts := [title.lower() for title, _, _ in fit_words.doubt_sections(self.fit)]:
            answer.append(f"Doubtful: {'; '.join(doubts)}")
        further = [fit_words.caution(self.fit)] if found else []
        if report.status != "sound" or report.missed:
            further.append(f"The graph checked is {words.headline(report)}")
        return "What causes what, and how surely?", " ".join(f"{part}." for part in answer), further

    def figure(self) -> Figure:
        """What goes one way has its size written on its line. An association is in brackets."""
        figure = super().figure()
        lines = [line._replace(label=self._label(line)) for line in figure.lines]
        keys = (key for opening, key in _KEYS.items() if any(line.label.startswith(opening) for line in lines))
        return replace(
            figure, lines=lines, keys=(*figure.keys, *(Line((), ("tail", "tail"), "key", key) for key in keys))
        )

    def _label(self, line: Line) -> str:
        claim = line.claim and self._standing.get(line.claim.key)
        if not claim or line.marks[1] != "head" or (slope := self._slope(claim)) is None:
            return line.label
        low, high = slope.interval
        size = ("+" if low > 0 else _MINUS) + effect_text.number_text(float(f"{abs(slope.estimate):.2g}"))
        if low * high <= 0 or (claim.kind == "arrow" and (claim.sign or 0) * low <= 0):
            return ""
        return size if claim.kind == "arrow" else f"({size})"

    def _slope(self, claim: Claim) -> Contrast | None:
        """Where both ends are measurements."""
        evidence = self.materials.evidence.get(claim.nodes)
        sizes = evidence.contrasts if evidence else claim.contrasts
        return sizes[0] if len(sizes) == 1 and sizes[0].level is None and sizes[0].event is None else None

    def item(self, place: Place) -> Item:
        item = self._items[place_of(place.paths[0])] = super().item(place)
        marks = [self._standing[claim.key] for claim in place.marks if claim.key in self._standing]
        item.notes += [
            f"{fit_words.refusal_text(self.fit, claim)}."
            for claim, verdict in place.claims
            if verdict in REFUTED and len(claim.nodes) > 1 and not marks
        ][:1]
        if not marks:
            return item
        lead = next((claim for claim in marks if claim.kind != "tail"), marks[0])
        item.notes += self._effect_lines(lead) if lead.kind == "arrow" else self._association_lines(lead)
        item.notes += dict.fromkeys(f"Why: {fit_words.reason_text(claim)}." for claim in marks if claim.reason)
        item.notes += self._sureness(marks)
        doubts = tuple(dict.fromkeys(doubt for claim in marks for doubt in self.fit.doubts_about(claim)))
        sections = list(fit_words.doubt_sections(replace(self.fit, doubts=doubts)))
        item.warnings += [f"Doubtful: {title.lower()}." for title, _, _ in sections]
        checks: list[Block] = [("paragraph", f"{title}. {advice}") for title, _, advice in sections]
        item.blocks = [*self._plot(lead.nodes), *item.blocks, *checks]
        return item

    def _effect_lines(self, claim: Claim) -> Iterator[str]:
        sizes, (cause, effect) = claim.contrasts, claim.nodes
        said = [joined(claim.nodes, " raises " if claim.sign > 0 else " lowers ") + "."] if claim.sign else []
        said += [effect_text.contrast_text(size, cause, effect) for size in sizes[:_CONTRASTS_IN_A_ROW]]
        if more := sizes[_CONTRASTS_IN_A_ROW:]:
            said.append(f"`rcpc effect` has {words.counted(len(more), 'more comparison')}.")
        if sizes and (held := other_parents(self.fit.best, cause, effect)):
            said.append(f"That is with {joined(held)} held fixed.")
        if self._slope(claim) and not claim.sign:
            said.append("The effect is not seen to go one way, so that slope is only an average.")
        if said:
            yield " ".join(said)

    def _association_lines(self, claim: Claim) -> Iterator[str]:
        """A hidden cause may add to it, so it is not called an effect."""
        if slope := self._slope(claim):
            (other, head), held = map(quote, claim.nodes), self.materials.evidence[claim.nodes].held
            amount = effect_text.size_text(slope.estimate, slope.interval, "95% interval ")
            yield (
                f"One unit more of {other} goes with a change in {head} of {amount}"
                f"{f', at equal {joined(held)}' if held else ''}. That need not be the size of an effect."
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
        if explanation.claim.key in self._standing:  # its row has the reason and the sign
            lines = [line for line in lines if not line.startswith(("Why:", "In the best DAG"))]
        yield "bullets", [*lines, *map(str, explanation.facts)]

    def graphs(self, explanation: Explanation) -> Iterator[tuple[str, Arrows | None]]:
        yield "Its rival: the best DAG without it", explanation.witness
        if explanation.example != self.fit.best:
            yield "The best DAG with it", explanation.example

    def leading(self, lists: Mapping[str, list[Item]], amendments: list[Group], doubtful: list[Group]) -> list[Group]:
        about = _PLAINLY[self.fit.exhaustive]
        return [
            Group("What the data give", lists["trusted"], about, tally="from the data"),
            *amendments,
            Group("What to do next", blocks=[("bullets", list(self._next_steps()))]),
            self._checks(),
            self.knowledge(lists["knowledge"]),
            *doubtful,
        ]

    def _next_steps(self) -> Iterator[str]:
        yield from (f"{title}. {advice}" for title, _, advice in fit_words.doubt_sections(self.fit))
        plan, (found, known) = self.materials.plan, fit_words.found_and_known(self.fit)
        unsettled = {place_of(arrow) for arrow in self.fit.best} - {place_of(claim.nodes) for claim in self.fit.trusted}
        if not self.fit.best:
            yield "No two variables are clearly related. More rows would show fainter edges, if there are any."
        elif plan is None:
            yield fit_words.NEXT_STEP
        elif plan.experiments:
            yield from plan_text.advice_lines(plan)
        elif unsettled:
            yield f"The best DAG has {words.counted(len(unsettled), 'edge')} in doubt, which more rows may settle."
        if found and not (plan and plan.experiments):
            cause, effect = map(quote, found[-1].nodes)
            yield f"An experiment that sets {cause} at random and measures {effect} would test the least sure finding."
        elif known and not found and all(doubt.kind != "knowledge" for doubt in self.fit.doubts):
            yield "Run it without the knowledge, to see what the data give alone."

    def _checks(self) -> Group:
        """The signs that an assumption fails, each with every arrow that it bears on."""
        doubts, items = {doubt.finding: doubt for doubt in self.fit.doubts}, []
        for title, findings, advice in fit_words.doubt_sections(self.fit):
            arrows = dict.fromkeys(place_of(arrow) for finding in findings for arrow in doubts[finding].arrows)
            blocks: list[Block] = [("bullets", findings[1:]), ("paragraph", advice)]
            if concerned := [self._items[arrow] for arrow in arrows if arrow in self._items]:
                blocks += [("heading", "It bears on these"), ("items", concerned)]
            places = [*arrows, *((name,) for finding in findings for name in doubts[finding].variables)]
            more = f"And {len(findings) - 1:,} more." if len(findings) > 1 else ""
            items.append(Item(title, places, notes=[findings[0], more], blocks=blocks))
        return Group("Checks of the assumptions", items, tally="doubts" if len(items) > 1 else "doubt")
