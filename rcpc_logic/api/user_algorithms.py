"""A user's own algorithm: loading it, calling it, and reading its result."""

from __future__ import annotations

import inspect
import os
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from functools import reduce
from importlib import import_module
from typing import Any

from rcpc_logic.model.errors import InputError, OutOfTime, located
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.base import Oracle

Function = Callable[..., object]

_NAMES_IN_A_MESSAGE = 8


class AlgorithmError(InputError):
    """A user's algorithm raised the exception that is this one's cause. `summary` has its type, text and place."""

    summary = ""


def load_function(name: str) -> Function:
    """From "module:function". The module may lie in the current folder."""
    module, _, function = name.partition(":")
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        with redirect_stdout(sys.stderr):
            found: Any = reduce(getattr, function.split("."), import_module(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load the algorithm {name}: {type(error).__name__}: {error}") from None
    if not callable(found):
        raise InputError(f"{name} is a {type(found).__name__}, expected a function that takes an oracle")
    return found


def run_function(name: str, function: Function, oracle: Oracle, options: Mapping[str, Any]) -> Pattern:
    """It gets each option that is set and that it has a parameter for. A note names any other that is set."""
    chosen = {key: value for key, value in options.items() if value is not None}
    taken = {key: value for key, value in chosen.items() if key in inspect.signature(function).parameters}
    try:
        with redirect_stdout(sys.stderr):  # standard output is for results
            result = function(oracle, **taken)
    except OutOfTime:
        raise
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        summary = f"{type(error).__name__}: {error} ({os.path.basename(place.filename)}, line {place.lineno})"
        failure = AlgorithmError(f"{name} raised {summary}")
        failure.summary = summary
        raise failure from error
    with located(f"the result of {name}"):
        pattern = read_pattern(result, oracle)
    if notes := [f"{name} has no parameter `{key}`, and ran without it" for key in chosen if key not in taken]:
        return replace(pattern, notes=(*pattern.notes, *notes))
    return pattern


def read_pattern(graph: object, oracle: Oracle) -> Pattern:
    """A graph of any library, which must be over the oracle's variables."""
    from rcpc_logic.formats.graphs.objects import as_pattern

    pattern = as_pattern(graph, oracle.variables)
    ours, theirs = set(oracle.variables), set(pattern.variables)
    sides = {"only in the graph": sorted(theirs - ours), "only in the input": sorted(ours - theirs)}
    if differences := [
        f"{side}: {joined(names[:_NAMES_IN_A_MESSAGE])}{', ...' if len(names) > _NAMES_IN_A_MESSAGE else ''}"
        for side, names in sides.items()
        if names
    ]:
        raise InputError(f"the graph is over other variables than the input ({'; '.join(differences)})")
    return pattern
