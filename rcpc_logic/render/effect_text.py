"""The answer of `effect`, as text for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.contrasts import Contrast
from rcpc_logic.model.names import joined, quote
from rcpc_logic.render import words
from rcpc_logic.render.blocks import listing, page, prose, wrapped
from rcpc_logic.render.data_words import data_lines

if TYPE_CHECKING:
    from rcpc_logic.effects.results import Effects, PossibleEffect

_ON_DATA = {"unsupported": "it fails in a DAG that the data do not rule out"}
_EFFECTS_SHOWN = 5
_LONGEST_FRACTION = 15  # characters


def effects_text(result: Effects) -> str:
    noun, several = result.graphs.noun, len(result.effects) > 1
    effects = [_effect_line(result, one, several) for one in result.effects]
    first = result.effects[0]
    curve = [contrast_text(contrast, result.cause, result.outcome) for contrast in first.curve]
    deciding = [joined(pair, " - ") for pair in result.deciding]
    return page(
        [
            _verdict(result),
            prose(_answer(result)),
            listing("The effect is clearly not a line, and the slope is only its average. At a few values", curve),
            listing("Possible effects", effects, _EFFECTS_SHOWN) if several else [],
            wrapped(effects[0]) if not several and not result.data and (first.acts or first.estimate) else [],
            [] if result.complete else [f"Other {noun}s may give further effects."],
            listing("What decides between them is whether each of these is an edge, and which way it points", deciding),
            data_lines(result.data),
            listing("Assuming", result.assumptions),
            listing("Notes", result.notes),
        ]
    )


def _answer(result: Effects) -> Iterator[str]:
    x, y = quote(result.cause), quote(result.outcome)
    graphs = f"{'plausible' if _is_fitted(result) else 'consistent'} {result.graphs.noun}"
    how_often = {"always": f"every {graphs}", "sometimes": f"some {graphs}s, but not in all", "never": f"no {graphs}"}
    answer = "NO EFFECT SHOWN" if result.data and result.causes == "never" else result.causes.upper()
    yield words.provided(f"{answer}: {x} acts on {y} in {how_often[result.causes]}.", result.proviso)
    # Where the DAGs disagree, the best one's estimate may be a tie-break among equals, so only the range is given.
    describe = _range_text if len(result.effects) > 1 else contrast_text
    yield from (describe(contrast, result.cause, result.outcome) for contrast in result.contrasts)
    if result.data and result.causes == "never":
        if result.contrasts and result.interval == (0, 0):
            yield f"That is for a {graphs} in which {y} acts on {x}, so that a path back would close a cycle."
        else:
            yield f"There may be an effect even so: {result.data['rows']:,} rows can be too few to show an edge."
    if result.adjustment is not None:
        found = "" if result.proved else " that the search found"
        yield f"Adjust for {_set(result.adjustment)}: that is valid in every {graphs}{found}."
    elif result.causes != "never":
        yield f"No set to adjust for is valid in every {graphs}."
    if not result.proved:
        yield "This is supported, not certified: the search could not try every DAG."
    if result.data and result.causes == "always":
        yield (
            f"This assumes no hidden common cause. One that explained {result.robustness:.0%} of the remaining "
            f"variance of both {x} and {y} could explain the effect away (the robustness value)."
        )
    elif result.data and result.causes == "sometimes":
        yield "This assumes no hidden common cause. The effect may be 0 even so: its robustness value is 0."


def contrast_text(contrast: Contrast, cause: str, outcome: str) -> str:
    return f"{_change(contrast, cause, outcome)} by {size_text(contrast.estimate, contrast.interval, '95% interval ')}."


def _range_text(contrast: Contrast, cause: str, outcome: str) -> str:
    low, high = map(number_text, contrast.interval)
    return f"{_change(contrast, cause, outcome)} by between {low} and {high} (95%, over all the effects below)."


def _change(contrast: Contrast, cause: str, outcome: str) -> str:
    x, y = quote(cause), quote(outcome)
    what = y if contrast.event is None else f"the probability of {y} = {quote(contrast.event)}"
    if contrast.level is None:
        return f"One unit more of {x} changes {what}"
    return f"{x} = {_level(contrast.level)}, in place of {_level(contrast.reference)}, changes {what}"


def direct_text(contrast: Contrast) -> str:
    """In a few words, to stand beside its arrow."""
    of = "a unit" if contrast.level is None else f"for {_level(contrast.level)} over {_level(contrast.reference)}"
    on = "" if contrast.event is None else f" on the risk of {quote(contrast.event)}"
    return (
        f"direct effect{on} {number_text(contrast.estimate)} {of} [{' to '.join(map(number_text, contrast.interval))}]"
    )


def size_text(estimate: float, interval: tuple[float, float], label: str = "") -> str:
    return f"{number_text(estimate)} ({label}{number_text(interval[0])} to {number_text(interval[1])})"


def _is_fitted(result: Effects) -> bool:
    """On data, the graphs may come from tests alone instead."""
    return result.data is not None and "test" not in result.data


def number_text(value: float, spelt_out_below: float = 1e12) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < spelt_out_below else f"{value:.3g}"


def _level(level: str | float | None) -> str:
    return quote(level) if isinstance(level, str) else f"{level:.6g}"


def _set(names: Sequence[str]) -> str:
    return joined(names) or "nothing"


def _exact(number: Fraction) -> str:
    return str(number) if len(str(number)) <= _LONGEST_FRACTION else f"about {float(number):.6g}"


def _effect_line(result: Effects, one: PossibleEffect, several: bool) -> str:
    x, y = quote(result.cause), quote(result.outcome)
    if not one.acts:
        line = "No effect"
    elif one.adjustment is None:
        line = "No set is valid, so adjustment cannot give the effect"
    elif isinstance(one.estimate, float) and one.interval:
        line = size_text(one.estimate, one.interval)
    elif isinstance(one.estimate, Fraction):
        line = f"One unit more of {x} changes {y} by {_exact(one.estimate)}"
    elif isinstance(one.estimate, tuple):
        shares = ("unknown" if row is None else ", ".join(map(_exact, row)) for row in one.estimate)
        line = f"The distribution of {y} is " + "; ".join(f"({p}) with {x} set to {n}" for n, p in enumerate(shares))
    else:
        line = "An effect" if several else "The input has no numbers, so the effect has no size"
    if not several:
        return f"{line}."
    adjusting = f", adjusting for {_set(one.adjustment)}" if one.acts and one.adjustment is not None else ""
    return f"{line}{adjusting}, as in: {_dag(result, one.dag)}"


def _dag(result: Effects, dag: Arrows) -> str:
    return words.dag_text(dag, Claim("ancestor", (result.cause, result.outcome)))


def _verdict(result: Effects) -> list[str]:
    if result.adjust is None or result.verdict is None:
        return []
    meaning = words.meaning(result.verdict, result.graphs).replace("holds", "it is valid")
    if _is_fitted(result):
        meaning = _ON_DATA.get(result.verdict, meaning.replace("consistent", "plausible"))
    lines = wrapped(f"Adjusting for {_set(result.adjust)} is {result.verdict.upper()}: {meaning}.", "", 2)
    if result.witness is None or result.flaw is None:
        return lines
    arrows, nodes = set(result.witness), result.flaw.path
    signs = {(True, False): " -> ", (False, True): " <- ", (True, True): " <-> "}
    path = quote(nodes[0]) + "".join(signs[(a, b) in arrows, (b, a) in arrows] + quote(b) for a, b in pairwise(nodes))
    reasons = {
        "mediator": f"{quote(nodes[-1])} passes the effect on, and should not be in the set",
        "descendant": f"{quote(nodes[-1])} descends from the outcome or a mediator, and should not be in the set",
        "open": "a path that is not causal stays open",
        "invisible": "a hidden cause could lie beside the first arrow of a causal path",
    }
    dag = wrapped(f"It fails in: {_dag(result, result.witness)}", "  ", 4)
    return [*lines, *dag, *wrapped(f"There, {reasons[result.flaw.kind]}: {path}", "  ", 4)]
