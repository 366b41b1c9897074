"""Which paths cancel."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Generic, TypeVar, overload

from rcpc_logic.api.inputs import read_oracle
from rcpc_logic.cancellation.analysis import Analysis, whole_model, with_new_paths
from rcpc_logic.cancellation.results import Cancellation, Connection, Path, Stop, Unfaithfulness
from rcpc_logic.model.clock import limited
from rcpc_logic.model.errors import OutOfTime, whole_number
from rcpc_logic.model.names import parse_statement
from rcpc_logic.oracles.facts import read_statements
from rcpc_logic.render.path_text import cancellation_sentence

Item = TypeVar("Item")

_NOTES = 2


class Stream(Generic[Item]):
    """Items as they are found, up to `limit` or the time limit. Afterwards, `stopped` says which came first, if any."""

    def __init__(self, items: Iterable[Item], limit: int | None) -> None:
        self.items, self.limit = items, None if limit is None else whole_number("limit", limit, 0)
        self.count = 0
        self.stopped: Stop | None = None

    def __iter__(self) -> Iterator[Item]:
        try:
            for item in self.items:
                if self.count == self.limit:
                    self.stopped = "limit"
                    return
                self.count += 1
                yield item
        except OutOfTime:
            self.stopped = "time-limit"


@overload
def paths(
    oracle: object, statement: None = None, *, limit: int | None = None, time_limit: float | None = None
) -> Unfaithfulness: ...
@overload
def paths(
    oracle: object, statement: str, *, limit: int | None = None, time_limit: float | None = None
) -> Connection: ...
def paths(
    oracle: object, statement: str | None = None, *, limit: int | None = None, time_limit: float | None = None
) -> Unfaithfulness | Connection:
    """The model's unfaithful independences and their cancelled paths, or the open paths of one "A, B _||_ C | D".

    Either list can be exponentially long. At `limit` items or at the time limit it is cut short, and `stopped` says so.
    """
    with limited(time_limit):
        if statement is None:
            model, cancellations = stream_unfaithful(oracle, limit)
            return replace(model, unfaithful=tuple(cancellations), stopped=cancellations.stopped)
        connection, found = stream_paths(oracle, statement, limit)
        return replace(connection, paths=tuple(found), stopped=found.stopped)


def stream_unfaithful(oracle: object, limit: int | None) -> tuple[Unfaithfulness, Stream[Cancellation]]:
    result, cancellations = Analysis(read_oracle(oracle)).unfaithfulness()
    return result, Stream(cancellations, limit)


def stream_paths(oracle: object, statement: str, limit: int | None) -> tuple[Connection, Stream[Path]]:
    source = read_oracle(oracle)
    analysis = Analysis(source)
    left, right, given = parse_statement(statement)
    next(read_statements(source.names, [statement]))  # refuses a name that is unknown, hidden or used twice
    result, found = analysis.connection(left, right, given)
    return result, Stream(found, limit)


def cancellation_notes(oracle: object, nodes: Sequence[str] = ()) -> tuple[str, ...]:
    """A sentence each on the simplest cancellations: the model's, or those between the ends of `nodes`.

    There are none for an oracle without a DAG of its own.
    """
    source = read_oracle(oracle)
    if whole_model(source) is None:
        return ()
    _, found = Analysis(source).unfaithfulness((*nodes[:1], *nodes[-1:]))
    return tuple(map(cancellation_sentence, islice(with_new_paths(found), _NOTES)))
