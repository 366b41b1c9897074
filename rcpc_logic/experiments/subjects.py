"""The algorithm under test: a built-in one, `module:function`, or a function."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache, partial, reduce
from importlib import import_module
from typing import Any

from rcpc_logic.api.discovery import ALGORITHMS, discover
from rcpc_logic.formats.graphs.objects import as_pattern
from rcpc_logic.model.errors import InputError, OutOfTime, not_among
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.base import Oracle

Algorithm = str | Callable[[Any], object]

IGNORE_NAMES = ("sgs", "pc-1991", "cpc", "rcpc", "rcpc-plus", "exact")
"""These give the same pattern under any relabelling. PC does not: it breaks ties between sets by name."""


def name_of(algorithm: Algorithm) -> str:
    return algorithm if isinstance(algorithm, str) else getattr(algorithm, "__name__", repr(algorithm))


def resolve(algorithm: Algorithm) -> Callable[[Any], object]:
    return _by_name(algorithm) if isinstance(algorithm, str) else algorithm


@cache
def _by_name(name: str) -> Callable[[Any], object]:
    if name in ALGORITHMS:
        return partial(discover, algorithm=name)
    module, colon, function = name.partition(":")
    if not colon:
        raise not_among("algorithm", name, (*ALGORITHMS, "module:function"))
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


def attempt(algorithm: Algorithm, oracle: Oracle) -> Pattern | str:
    """The algorithm's pattern, or the exception that it raised, in words."""
    function = resolve(algorithm)
    try:
        with redirect_stdout(sys.stderr):  # standard output is for results
            result = function(oracle)
    except OutOfTime:
        raise
    except (Exception, SystemExit) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__}: {error} ({os.path.basename(frame.filename)}, line {frame.lineno})"
    try:
        pattern = as_pattern(result, oracle.variables)
    except InputError as error:
        return f"its result is not a pattern: {error}"
    return pattern if pattern.names.sorted == oracle.names.sorted else "its result is over other variables"
