"""Asking once: all of a table's problems in one error, with the options that get past them.

Each problem comes with options that get past it. The table is read again with those until nothing is left to refuse,
so a problem that another one hid is found too, and the options that are offered are known to work.
"""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from rcpc_logic.formats.tables.options import TableOptions, with_more
from rcpc_logic.model.errors import InputError, LimitError, located
from rcpc_logic.model.names import quote
from rcpc_logic.stats.sample import Sample

_PROBLEMS_SHOWN = 12  # half a screen; the options cover the rest too
Before = TypeVar("Before")
After = TypeVar("After")


class Problem(InputError):
    """With `keywords` added to those that were given, the table is read in spite of it."""

    def __init__(self, message: str, **keywords: Any) -> None:
        super().__init__(message)
        self.keywords = keywords


class Refusal(InputError):
    """`keywords`, added to those that were given, get past all the `problems`. It is empty if no options can."""

    def __init__(self, message: str, problems: Sequence[InputError] = (), keywords: Mapping[str, Any] = {}) -> None:
        super().__init__(message)
        self.problems, self.keywords = problems, keywords

    def __str__(self) -> str:
        keywords = ", ".join(f"{key}={value!r}" for key, value in self.keywords.items())
        return "\n".join([*self.lines(), *([f"To go on, add: {keywords}"] if keywords else [])])

    def lines(self) -> list[str]:
        if len(self.problems) == 1:
            return [self.args[0]]
        more = [f"  and {len(self.problems) - _PROBLEMS_SHOWN:,} more"] if self.problems[_PROBLEMS_SHOWN:] else []
        return [self.args[0], *(f"  {problem}" for problem in self.problems[:_PROBLEMS_SHOWN]), *more]


def refuse(problems: Iterable[InputError], keywords: Mapping[str, Any] = {}) -> None:
    if found := list(problems):
        raise Refusal(str(found[0]) if len(found) == 1 else f"the table has {len(found):,} problems", found, keywords)


def for_each_column(columns: Mapping[str, Before], step: Callable[[str, Before], After]) -> dict[str, After]:
    """Goes on past a column that is refused. Unless its problem names a remedy, that is to leave it out."""
    results, problems = {}, []
    for name, column in columns.items():
        try:
            with located(f"column {quote(name)}"):
                results[name] = step(name, column)
        except LimitError:
            raise
        except InputError as error:
            problems.append(error if isinstance(error, Problem) else Problem(str(error), ignore=[name]))
    refuse(problems)
    return results


def asking_once(read: Callable[[TableOptions], Sample], options: TableOptions) -> Sample:
    found: dict[str, InputError] = {}
    added: dict[str, Any] = {}
    while True:
        try:
            result = read(TableOptions.of(with_more(options.recorded(), added) | {"alpha": options.alpha}))
            if found and not options.test:
                _try_a_score(result)
        except InputError as error:
            if not found and not hasattr(error, "keywords"):
                raise
            problems, before = error.problems if isinstance(error, Refusal) else [error], added
            for problem in problems:
                found[str(problem)] = problem
                added = with_more(added, getattr(problem, "keywords", {}))
            if added == before:
                refuse(found.values())
        else:
            refuse(found.values(), added)
            return result


def _try_a_score(sample: Sample) -> None:
    """Verdicts ask more of a table than tests do, and the options that are offered must serve for both."""
    from rcpc_logic.stats.scores.choice import Table

    if sample.columns is not None:
        Table(sample).models()


def option(flag: str, value: object) -> str:
    """As it is typed in a shell. A value that begins with a dash would be taken for an option of its own."""
    text = str(value)
    return f"{flag}{'=' if text.startswith('-') and not text[1:].isdigit() else ' '}{shlex.quote(text)}"
