"""A user's own algorithm: loading it, calling it, and reading its result."""

from __future__ import annotations

import inspect
import os
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial, reduce
from importlib import import_module
from typing import Any

from rcpc_logic.api.stopping import printing_aside, within_limit
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.names import joined
from rcpc_logic.model.pattern import EDGE_KEYS, TRIPLE_KEYS, Pattern
from rcpc_logic.oracles.base import Oracle

Function = Callable[..., object]

_NAMES_IN_A_MESSAGE = 8


class AlgorithmError(InputError):
    """A user's function raised the exception that is this one's cause. `summary` has its type, text and place."""

    def __init__(self, message: str, summary: str = "") -> None:
        super().__init__(message)
        self.summary = summary


class UnreadableResult(AlgorithmError):
    """What a user's algorithm returned is no graph over the oracle's variables. `summary` says why."""


def load_function(name: str) -> Function:
    """From "module:function". The module may lie in the current folder."""
    module, _, function = name.partition(":")
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        with printing_aside():
            found: Any = reduce(getattr, function.split("."), import_module(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {name}: {type(error).__name__}: {error}") from None
    if not callable(found):
        raise InputError(f"{name} is a {type(found).__name__}, expected a function")
    return found


def run_function(name: str, function: Function | str, oracle: Oracle, options: Mapping[str, Any]) -> Pattern:
    """It gets each option that is set and that it has a parameter for. A note names any other that is set."""
    return within_limit(partial(_run, name, function, oracle, options))


def call(name: str, function: Function, *arguments: object, **keywords: object) -> object:
    """Its result, or an AlgorithmError with the type, text and place of its exception."""
    try:
        return function(*arguments, **keywords)
    except (Exception, SystemExit) as error:
        checkpoint()  # past our time limit, that is the cause. An OutOfTime before it is the function's own
        place = traceback.extract_tb(error.__traceback__)[-1]
        summary = f"{type(error).__name__}: {error} ({os.path.basename(place.filename)}, line {place.lineno})"
        raise AlgorithmError(f"{name} raised {summary}", summary) from error


def _run(name: str, given: Function | str, oracle: Oracle, options: Mapping[str, Any]) -> Pattern:
    function = load_function(given) if isinstance(given, str) else given
    chosen = {key: value for key, value in options.items() if value is not None}
    taken = {key: value for key, value in chosen.items() if key in inspect.signature(function).parameters}
    pattern = read_result(name, call(name, function, oracle, **taken), oracle)
    if notes := [f"{name} has no parameter `{key}`, and ran without it" for key in chosen if key not in taken]:
        return replace(pattern, notes=(*pattern.notes, *notes))
    return pattern


def read_result(name: str, result: object, oracle: Oracle) -> Pattern:
    try:
        pattern = read_pattern(result, oracle)
        if pattern is result:  # its constructor checks nothing
            Pattern.from_dict({key: getattr(pattern, key) for key in ("variables", *EDGE_KEYS, *TRIPLE_KEYS)})
    except InputError as error:
        raise UnreadableResult(f"the result of {name}: {error}", str(error)) from None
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
