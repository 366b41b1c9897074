"""Cancelled paths in words. Lists come a line at a time, since they can be exponentially long."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from rcpc_logic.cancellation.results import (
    Breach,
    Cancellation,
    Condition,
    Connection,
    Path,
    Stop,
    Unfaithfulness,
    exact_text,
)
from rcpc_logic.model.names import joined
from rcpc_logic.render.blocks import more
from rcpc_logic.render.words import counted, some

_PATHS_A_SENTENCE = 3
_PATHS_A_STATEMENT = 8
_PLACES_A_LINE = 6
_ASSUMPTIONS = ("adjacency-faithfulness", "orientation-faithfulness", "triangle-faithfulness")
_STOPS = {"limit": "--limit", "time-limit": "the time limit"}


def cancellation_sentence(cancellation: Cancellation) -> str:
    statement, paths = cancellation.fact.statement, list(map(str, cancellation.paths[:_PATHS_A_SENTENCE]))
    if len(cancellation.paths) == 1:
        return f"{statement} holds although the model's path {paths[0]} is open: it cancels itself."
    if len(cancellation.paths) > len(paths):
        paths.append("others")
    return (
        f"{statement} holds although the model's paths {', '.join(paths[:-1])} and {paths[-1]} are open: they cancel."
    )


def cancellation_lines(result: Unfaithfulness, cancellations: Iterable[Cancellation]) -> Iterator[str]:
    first_with: dict[object, str] = {}
    for cancellation in cancellations:
        if not first_with:
            yield "UNFAITHFUL: these independences hold although the model's DAG has open paths. Simplest first."
            yield from _tried(result)
        statement, paths = cancellation.fact.statement, cancellation.paths
        earlier = first_with.setdefault((cancellation.routes, cancellation.breaks), statement)
        if earlier != statement:
            yield f"\n{statement}: as for {earlier}"
            continue
        number = f"{'over ' if cancellation.more_paths else ''}{counted(len(paths), 'path')}"
        yield f"\n{statement}: {'one path cancels itself' if len(paths) == 1 else f'{number} cancel'}"
        for path in paths[:_PATHS_A_STATEMENT]:
            yield from path_lines(path, whole_too=False)
        if len(paths) > _PATHS_A_STATEMENT:
            yield "  ... give this statement to `rcpc paths` for them all"
        yield from (f"  {sentence}" for sentence in breach_sentences(cancellation.breaks))


def unfaithfulness_ending(result: Unfaithfulness) -> Iterator[str]:
    found = counted(len(result.unfaithful), "unfaithful independence")
    if result.unfaithful:
        yield ""
    if result.stopped:
        yield _stop_line(result.stopped, found)
    elif result.unfaithful:
        yield f"In all, {found}."
    elif result.tried:
        yield "No unfaithful independence was found."
        yield from _tried(result)
    else:
        yield "FAITHFUL: every independence of the model is a d-separation in its DAG, so no paths cancel."
    if result.unfaithful:
        unbroken = "not broken by any of these" if result.stopped or result.tried else "holds"
        for assumption in _ASSUMPTIONS:
            places = _places(result.breaks, assumption)
            yield f"  {assumption}: {f'broken at {places}' if places else unbroken}"


def connection_opening(result: Connection) -> Iterator[str]:
    fact = result.fact
    if result.d_separated:
        yield f"INDEPENDENT: {fact}. No path between them is open."
    elif fact.independent:
        yield f"UNFAITHFUL: {fact}, although the model's DAG has an open path."
    else:
        yield f"DEPENDENT: {fact}."
    yield f"  d-separated:  {'yes' if result.d_separated else 'no'}"
    yield f"  UF-separated: {_uf_separation(result)}"
    yield from breach_sentences(result.breaks)
    for condition in result.theorem_a2[:_PLACES_A_LINE]:
        yield from _condition_lines(condition)
    yield from more(result.theorem_a2, _PLACES_A_LINE)
    if not result.theorem_a2_exhaustive:
        yield "There are too many paths or sets to try them all for Theorem A.2."
    if not result.d_separated:
        yield "\nOpen paths:"


def _uf_separation(result: Connection) -> str:
    if result.independent:
        return "yes"
    if not result.uf_separated:
        return "no, so the converse of Theorem A.1 holds here." if result.distribution else "no"
    if result.theorem_a1_fails:
        return "yes, since every open path has a cancelled part. Theorem A.1 fails here."
    return (
        "yes, since every open path has a cancelled part.\n"
        "This model is only a table, and Theorem A.1 speaks of distributions. `rcpc realise` looks for one."
    )


def _condition_lines(condition: Condition) -> Iterator[str]:
    facts = " and ".join(fact.statement for fact in condition.facts)
    if not condition.y:
        yield f"Theorem A.2's second condition applies at {joined(condition.x)}: {facts}."
        return
    yield f"Theorem A.2's first condition applies: {facts}, and every open path has one of its cancelled paths."
    yield f"  {'All' if condition.all_along else 'Not all'} of those cancelled paths lie along the open paths."


def connection_ending(result: Connection, count: int) -> Iterator[str]:
    if result.stopped:
        yield _stop_line(result.stopped, counted(count, "path"))
    elif count and result.covariance is not None:
        yield f"The amounts sum to the covariance, {exact_text(result.covariance)}."


def path_lines(path: Path, whole_too: bool = True) -> Iterator[str]:
    remarks = [] if path.amount is None else [f"amount {exact_text(path.amount)}"]
    if whole_too and path.nodes in path.cancelled:
        remarks.append("cancelled")
    yield f"  {path}    ({', '.join(remarks)})" if remarks else f"  {path}"
    parts = sorted((part for part in path.cancelled if part != path.nodes), key=len)
    yield from (f"    cancelled part: {path.text_of(part)}" for part in parts[:_PLACES_A_LINE])
    yield from (f"  {line}" for line in more(parts, _PLACES_A_LINE))


def _tried(result: Unfaithfulness) -> Iterator[str]:
    if result.tried:
        yield f"The model is too large to try every set. Tried: {result.tried}."


def _stop_line(stop: Stop, found: str) -> str:
    return f"Stopped by {_STOPS[stop]}, after {found}."


def breach_sentences(breaches: Sequence[Breach]) -> list[str]:
    return [f"It breaks {name} at {places}." for name in _ASSUMPTIONS if (places := _places(breaches, name))]


def _places(breaches: Sequence[Breach], assumption: str) -> str:
    places = [joined(breach.nodes, " - ") for breach in breaches if breach.assumption == assumption]
    return some(places, _PLACES_A_LINE)
