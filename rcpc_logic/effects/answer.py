"""The answer to `effect`: the possibilities that the graphs leave, each with its size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from rcpc_logic.effects.estimation import estimate, reference_of, widened
from rcpc_logic.effects.exact import exact_effect
from rcpc_logic.effects.flaws import flaw_in
from rcpc_logic.effects.regression import NotEstimable
from rcpc_logic.effects.results import Effects, PossibleEffect
from rcpc_logic.effects.search import EffectSearch, Possibility
from rcpc_logic.effects.sets import on_causal_paths
from rcpc_logic.judging.engine import Subject
from rcpc_logic.judging.judge import Judge
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.contrasts import Contrast
from rcpc_logic.model.errors import InputError, located
from rcpc_logic.model.graphs import leads_to
from rcpc_logic.model.names import joined, quote
from rcpc_logic.stats.sample import Sample

MAX_EFFECTS = 100  # nobody reads more, and each takes a further search
_NO_HIDDEN_CAUSE = (
    "no hidden common cause of any two columns; the robustness value says how strong one would have to be"
)


def effects_of(
    judge: Judge, cause: str, outcome: str, adjust: Sequence[str] | None, reference: str | None, certificate: bool
) -> Effects:
    """May raise Inconsistent or OutOfTime."""
    engine, oracle, names = judge.engine, judge.oracle, judge.oracle.names
    x, y = names.numbers([cause, outcome])
    own = None if adjust is None else names.mask(adjust)
    _refuse(judge, x, y, own, reference, certificate)
    engine.settle(Subject())
    search = EffectSearch(engine, x, y)
    judged = None if own is None else search.judged(own)
    common = own if judged and judged.verdict in ("certified", "supported") else search.common_set
    proved = (engine.fit is None or engine.fit.exhaustive) and (
        common is None or search.judged(common).verdict == "certified"
    )
    found = list(islice(search.possibilities(common), MAX_EFFECTS + 1))
    complete = len(found) <= MAX_EFFECTS and not (found[-1].acts and found[-1].given is None)
    del found[MAX_EFFECTS:]
    deciding = tuple((names[a], names[b]) for a, b in search.deciding(found))
    # On data the best DAG's effect comes first, and elsewhere no effect comes last.
    found.sort(key=lambda one: one.graph != search.likeliest if oracle.data else not one.acts)
    between = 0
    for one in found if isinstance(oracle, Sample) else ():
        between |= on_causal_paths(search.graphs.sides(one.graph), x, y)
    result = Effects(
        names[x],
        names[y],
        "never" if search.acting is None else "always" if search.idle is None else "sometimes",
        None if common is None else list(names.of(common)),
        tuple(_sized(search, one, between, reference) for one in found),
        oracle.variables,
        judge.graphs,
        judge.assumptions(),
        proved=proved,
        complete=complete,
        deciding=deciding,
        notes=(*oracle.notes, *engine.notes),
        proviso=judge.proviso(),
        data=engine.data,
    )
    if judged is not None and own is not None:
        witness = None if judged.witness is None else tuple(names.graph(judged.witness))
        flaw = None if witness is None else flaw_in(witness, search.adjustment(own), names)
        result = replace(result, adjust=list(names.of(own)), verdict=judged.verdict, witness=judged.witness, flaw=flaw)
    if certificate:
        claims = [search.acts, *(search.claim(given) for given in dict.fromkeys((own, common)) if given is not None)]
        [report] = judge.reports([judge.exact()], claims=claims, certificate=True)
        result = replace(result, certificate=report.certificate)
    return _covering(result, judge) if isinstance(oracle, Sample) else result


def _refuse(judge: Judge, x: int, y: int, own: int | None, reference: str | None, certificate: bool) -> None:
    oracle = judge.oracle
    if x == y:
        raise InputError(
            f"{quote(oracle.names[x])} is both the cause and the outcome, expected two different variables"
        )
    if own and (ends := own & (1 << x | 1 << y)):
        raise InputError(f"--adjust has {joined(oracle.names.of(ends))}, expected neither the cause nor the outcome")
    if not isinstance(oracle, Sample):
        if reference is not None:
            raise InputError("--reference is for data; a discrete model gives the outcome under every setting")
        return
    reference_of(oracle, oracle.names[x], reference)
    if judge.graphs.hidden_causes:
        raise InputError(
            "on data, no effect can be supported with hidden causes. Leave out --hidden-causes: the answer then says "
            "how strong one would have to be to explain the effect away"
        )
    if certificate:
        raise InputError("an effect has a certificate only on exact facts, not on data")


def _sized(search: EffectSearch, one: Possibility, between: int, reference: str | None) -> PossibleEffect:
    """On data, `between` has the variables that pass the effect on in any of the possibilities."""
    checkpoint("effects")
    oracle, names, x, y = search.engine.question.oracle, search.names, search.cause, search.outcome
    given = None if one.given is None else list(names.of(one.given))
    effect = PossibleEffect(one.acts, given, names.arrows(one.graph))
    if not isinstance(oracle, Sample):
        if one.acts and given is None:
            return effect
        return replace(effect, estimate=exact_effect(oracle, names[x], names[y], given if one.acts else None))
    try:
        with located(f"the effect of {quote(names[x])} on {quote(names[y])} cannot be estimated"):
            adjusted = names.of(one.graph[x] & ~(1 << y)) if given is None else given
            size = estimate(oracle, names[x], names[y], adjusted, reference, between)
    except NotEstimable:
        if one.acts:
            raise
        return replace(effect, estimate=0.0, interval=(0.0, 0.0), robustness=0.0)
    contrasts, rows, curve = widened(size, oracle, search.engine.fit)
    if not one.acts:
        # Data cannot prove a gap, so the interval allows for a faint path, unless that would close a cycle.
        reverse = leads_to(one.graph, x, y)
        spans = ((0.0,) if reverse else (0.0, *contrast.interval) for contrast in contrasts)
        zeros = zip(contrasts, spans, strict=True)
        contrasts = tuple(replace(c, estimate=0.0, interval=(min(s), max(s)), robustness=0.0) for c, s in zeros)
        curve = ()
    first = contrasts[0]
    sizes = replace(effect, estimate=first.estimate, interval=first.interval, robustness=first.robustness)
    return replace(sizes, rows=rows, contrasts=contrasts, curve=curve)


def _covering(result: Effects, judge: Judge) -> Effects:
    def cover(same: Sequence[Contrast]) -> Contrast:
        ends = [end for contrast in same for end in contrast.interval]
        ends += [] if result.causes == "always" else [0.0]
        one_sign = len({contrast.estimate > 0 for contrast in same}) == 1 and result.causes == "always"
        robustness = min(contrast.robustness for contrast in same) if one_sign else 0.0
        return replace(same[0], interval=(min(ends), max(ends)), robustness=robustness)

    contrasts = tuple(map(cover, zip(*(one.contrasts for one in result.effects if one.contrasts), strict=True)))
    doubts = () if (fit := judge.engine.fit) is None else fit.doubts
    ends = {result.cause, result.outcome}
    return replace(
        result,
        contrasts=contrasts,
        interval=contrasts[0].interval if contrasts else (0.0, 0.0),
        robustness=contrasts[0].robustness if contrasts else 0.0,
        assumptions=(*result.assumptions, _NO_HIDDEN_CAUSE),
        notes=(*result.notes, *(f"{d.finding}. {d.advice}" for d in doubts if ends.intersection(d.variables))),
    )
