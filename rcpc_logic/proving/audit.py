"""Running a user's rule on an unknown graph, and refusing one that would mean something else on a real graph.

The unknowns refuse most misuses themselves. This file looks for what Python does not let them see: `is`, tests of type,
caught exceptions, state, and dependence on the variables' names, which the proof treats as interchangeable.
"""

from __future__ import annotations

import dis
import gc
import inspect
import linecache
import math
import os
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise, permutations
from types import CodeType, FrameType
from typing import Any

from rcpc_logic.algorithms.parts import ByContradiction, rule_name
from rcpc_logic.algorithms.vocabulary import Vocabulary
from rcpc_logic.model.errors import InputError, OutOfTime
from rcpc_logic.proving.circuit import TRUE
from rcpc_logic.proving.unknown import UnknownGraph, UnknownRange, UnknownTruth, Unprovable
from rcpc_logic.proving.world import Unknowns

Function = Callable[..., Any]

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_STANDARD = sysconfig.get_path("stdlib") + os.sep
_CALLERS_OF_RULES = (__file__, inspect.getfile(UnknownGraph), inspect.getfile(Vocabulary))
_INSPECTING = ("isinstance", "type", "id", "hasattr")
_CHANGING = ("append", "extend", "insert", "add", "update", "setdefault", "pop", "remove", "discard", "clear")
_ODD_NAMES = ("x10", "x9", "blood pressure", "Z")
_MOST_WORDS_TRIED = 40  # of the strings that a rule holds. Each few cost one more run of it


def traced(function: Function, graph: UnknownGraph, *names: str) -> UnknownTruth:
    with blaming(function):
        return graph.no(False) & function(graph, *names)  # `&` refuses all but truths


@contextmanager
def blaming(function: Function) -> Iterator[None]:
    """Turn any error into one that names the rule and its line."""
    try:
        yield
    except (OutOfTime, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        reason = str(error) if isinstance(error, InputError) else f"it raised {type(error).__name__}: {error}"
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_users(frame.filename)]
        place = (frames[-1].filename, frames[-1].lineno) if frames else None
        raise refusal(function, reason, place) from error


def refusal(function: Function, reason: str, place: tuple[str, int | None] | None = None) -> Unprovable:
    if place is None and (code := getattr(inspect.unwrap(function), "__code__", None)):
        place = code.co_filename, code.co_firstlineno
    where = ""
    if place is not None:
        source = linecache.getline(place[0], place[1] or 0).strip()
        where = f"{os.path.basename(place[0])}, line {place[1]}" + (f", `{source}`: " if source else ": ")
    return Unprovable(f"cannot prove {rule_name(function)}: {where}{reason}")


def audit(rule: Function, size: int) -> None:
    """Refuse the rule unless its code is plain, and it gives the same formula however the variables are named.

    A swap and a rotation generate every order of the names. Other names are only sampled.
    """
    function = rule.test if isinstance(rule, ByContradiction) else rule
    unknowns = Unknowns(size)
    marks, names = unknowns.any_marks(), unknowns.names.sorted
    arguments = [()] if isinstance(rule, ByContradiction) else list(permutations(unknowns.vertices, 2))

    def formulas(called: tuple[str, ...], listed_backwards: bool = False) -> list[int]:
        graph = UnknownGraph(unknowns, marks, called)
        graph.variables = graph.variables[:: -1 if listed_backwards else 1]
        return [traced(function, graph, *(called[vertex] for vertex in pair)).literal for pair in arguments]

    with _watching() as held:
        expected = formulas(names)
    for code in held:
        _check_code(function, code)
    words = [*sorted(set().union(*held.values()))[:_MOST_WORDS_TRIED], *_ODD_NAMES]
    renamings = [tuple(dict.fromkeys([*words[start:], *names]))[:size] for start in range(0, len(words), size)]
    trials = [((names[1], names[0], *names[2:]), False), ((*names[1:], names[0]), False)]
    for called, backwards in trials + [(called, True) for called in renamings]:
        if unknowns.solve([unknowns.any(list(map(unknowns.differ, expected, formulas(called, backwards))))]):
            raise refusal(
                function,
                "its answer depends on the names of the variables, on their order, or on earlier calls. "
                "It must treat all variables alike",
            )


def variables_read(rule: Function, at_most: int) -> int | None:
    """k, if the rule only picks k variables, a and b among them, and reads their marks, however large the graph is.

    With `graph.variables` hidden in a range, a rule can tell the variables apart only by comparing those that it has
    picked. So once a graph has one to spare, a larger graph shows the rule nothing new.
    """
    for size in range(3, at_most + 2):
        unknowns = Unknowns(size)
        graph, names = UnknownGraph(unknowns, unknowns.any_marks()), unknowns.names.sorted
        graph.variables = UnknownRange(unknowns, dict.fromkeys(names, TRUE))
        try:
            read = 2 + max(traced(rule, graph, a, b).picks for a, b in permutations(names, 2))
        except Unprovable:
            return None
        if read == math.inf:
            return None
        if read < size:
            return int(read)
    return None


@contextmanager
def _watching() -> Iterator[dict[CodeType, set[str]]]:
    """The user's code that runs inside, each with the strings that it holds, which may be names that it looks for."""
    held: dict[CodeType, set[str]] = {}

    def note(frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        if event != "call" or code in held or not _is_users(code.co_filename):
            return
        callers = (caller.f_code for caller, _ in traceback.walk_stack(frame.f_back))
        caller = next(caller for caller in callers if not _is_standard(caller.co_filename))
        if caller in held or caller.co_filename in _CALLERS_OF_RULES:  # and not the solver, or a progress bar
            constants = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_CONST"]
            outer = [frame.f_globals.get(name) for name in code.co_names]
            held[code] = set(_strings([*constants, *outer, *frame.f_locals.values()], depth=3))

    profiler, collecting = sys.getprofile(), gc.isenabled()
    gc.disable()  # a finaliser would seem to be called by the rule
    sys.setprofile(note)
    try:
        yield held
    finally:
        sys.setprofile(profiler if callable(profiler) else None)
        if collecting:
            gc.enable()


def _strings(values: Iterable[object], depth: int) -> Iterator[str]:
    for value in values if depth else ():
        if isinstance(value, str) and value:
            yield value
        elif isinstance(value, dict):
            yield from _strings([*value, *value.values()], depth - 1)
        elif isinstance(value, list | tuple | set | frozenset):
            yield from _strings(value, depth - 1)
        elif _is_users_object(value):
            yield from _strings(getattr(value, "__dict__", {}).values(), depth - 1)


def _check_code(function: Function, code: CodeType) -> None:
    outer_names = set()  # where each use of a variable from outside the function begins
    for before, step in pairwise(dis.get_instructions(code)):
        kind, name, reason = step.opname, step.argval, None
        line, _, column, _ = step.positions or (None,) * 4
        is_outer = kind.endswith("_GLOBAL") or (kind.endswith("_DEREF") and name in code.co_freevars)
        if is_outer:
            outer_names.add((line, column))
        changes = kind == "STORE_SUBSCR" or (kind in ("LOAD_METHOD", "LOAD_ATTR") and name in _CHANGING)
        if kind == "IS_OP" and (before.opname, before.argval) != ("LOAD_CONST", None):
            reason = "`is` cannot see an unknown's value. Use the truth itself, and `==` for names"
        elif kind == "MATCH_CLASS" or (kind == "LOAD_GLOBAL" and name in _INSPECTING):
            reason = "it tests the type of a value, which differs between a real graph and an unknown one"
        elif kind == "PUSH_EXC_INFO":
            reason = "`try` and `with` could hide a misuse of an unknown. Leave them out"
        elif (
            kind == "STORE_ATTR"
            or (is_outer and kind.startswith("STORE"))
            or (changes and (line, column) in outer_names)
        ):
            reason = "it changes a variable outside itself. A rule must depend on its arguments alone"
        if reason:
            raise refusal(function, reason, (code.co_filename, line or code.co_firstlineno))


def _is_users_object(value: object) -> bool:
    return type(value).__module__.partition(".")[0] not in ("builtins", "rcpc_logic")


@cache
def _is_users(file: str) -> bool:
    return not _is_standard(file) and not file.startswith(_PACKAGE)


def _is_standard(file: str) -> bool:
    return file.startswith((_STANDARD, "<frozen")) and "-packages" not in file
