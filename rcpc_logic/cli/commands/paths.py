"""`rcpc paths`."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace
from itertools import tee
from typing import Any

import rcpc_logic as rl
from rcpc_logic.cli.options import FORMATS, add_time_limit, whole
from rcpc_logic.cli.output import PICTURE_SUFFIXES, Exit, check_outputs, check_suffix, write_picture
from rcpc_logic.cli.progress import clear_bar
from rcpc_logic.model.clock import limited
from rcpc_logic.render import path_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a [graph], [linear] or [discrete] case file, or a DAG file")
    parser.add_argument(
        "statement", nargs="?", help='such as "A, B _||_ C | D", for its open paths (default: list the unfaithful ones)'
    )
    parser.add_argument("--limit", type=whole(0), metavar="N", help="stop after N statements, or N paths of one")
    add_time_limit(parser)
    parser.add_argument("--out", metavar="FILE", help="draw the DAG with these paths marked, as .svg or .tex")
    parser.add_argument("--graph-format", metavar="NAME", help=f"of INPUT: {FORMATS}")


def run(options: Namespace) -> Exit:

    check_outputs([options.out], [options.input])
    check_suffix("--out", options.out, PICTURE_SUFFIXES)
    oracle = rl.load(options.input, format=options.graph_format)
    with limited(options.time_limit):
        result = _list_unfaithful(oracle, options) if options.statement is None else _list_paths(oracle, options)
    if options.out:
        write_picture(options.out, result)
    return Exit.UNDECIDED if result.stopped == "time-limit" else Exit.DONE


def _list_unfaithful(oracle: object, options: Namespace) -> rl.Unfaithfulness:
    from rcpc_logic.api.cancellation import stream_unfaithful

    result, stream = stream_unfaithful(oracle, options.limit)
    found, kept = tee(stream)
    if options.json:
        _begin_json("unfaithful", found)
    else:
        _print(path_text.cancellation_lines(result, found))
    result = replace(result, unfaithful=tuple(kept), stopped=stream.stopped)
    _print([_end_json("unfaithful", result.to_dict())] if options.json else path_text.unfaithfulness_ending(result))
    return result


def _list_paths(oracle: object, options: Namespace) -> rl.Connection:
    from rcpc_logic.api.cancellation import stream_paths

    result, stream = stream_paths(oracle, options.statement, options.limit)
    paths, kept = tee(stream) if options.out else (stream, ())
    if options.json:
        _begin_json("paths", paths)
    else:
        _print(path_text.connection_opening(result))
        _print(line for path in paths for line in path_text.path_lines(path))
    result = replace(result, stopped=stream.stopped)
    _print(
        [_end_json("paths", result.to_dict())] if options.json else path_text.connection_ending(result, stream.count)
    )
    return replace(result, paths=tuple(kept))


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        clear_bar()
        print(line)


def _begin_json(key: str, items: Iterable[Any]) -> None:
    """One object, whose long list comes first, an item a line."""
    _print([f'{{"{key}": ['])
    _print(f"{',' if at else ' '}{json.dumps(item.to_dict())}" for at, item in enumerate(items))


def _end_json(key: str, result: dict[str, Any]) -> str:
    return "], " + json.dumps({name: value for name, value in result.items() if name != key}).removeprefix("{")
