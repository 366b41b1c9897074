"""Exit codes, and what goes to which stream."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from pathlib import Path
from typing import Any

import rcpc_logic as rl
from rcpc_logic.cli.progress import clear_bar
from rcpc_logic.formats.files import write_text
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.names import printable
from rcpc_logic.render.pictures import PICTURES, picture_text

PICTURE_SUFFIXES = tuple(f".{name}" for name in PICTURES)


class Exit(IntEnum):
    DONE = 0
    REFUTED = 1
    FAILED = 2
    INCONSISTENT = 3
    UNDECIDED = 4
    INTERRUPTED = 130
    BROKEN_PIPE = 141


def exit_for(status: str) -> Exit:
    codes = {"unsound": Exit.REFUTED, "inconsistent": Exit.INCONSISTENT, "undecided": Exit.UNDECIDED}
    return codes.get(status, Exit.DONE)


def show(options: Namespace, as_json: Callable[[], object], as_text: Callable[[], str]) -> None:
    clear_bar()
    print(json.dumps(as_json()) if options.json else as_text())


def show_inconsistent(options: Namespace, error: rl.Inconsistent, source: rl.Oracle | rl.Pattern) -> Exit:
    from rcpc_logic.model.classes import class_for
    from rcpc_logic.render.text import inconsistent_text

    has_hidden = source.hidden_causes if isinstance(source, rl.Pattern) else bool(source.hidden)
    conflicts, notes, graphs = error.conflicts, error.notes, class_for(options.hidden_causes or has_hidden)
    result = {"status": "inconsistent", "conflicts": [conflict.to_dict() for conflict in conflicts], "notes": notes}
    show(
        options, lambda: result, lambda: inconsistent_text(conflicts, len(source.variables), source.data, notes, graphs)
    )
    return Exit.INCONSISTENT


def complain(message: str, *more_lines: str) -> None:
    clear_bar()
    if sys.stderr is not None:
        try:
            print(*map(printable, [f"rcpc: {message}", *more_lines]), sep="\n", file=sys.stderr, flush=True)
        except OSError:  # the exit code must still be the command's own
            sys.stderr = None


def write_picture(path: str, result: Any) -> None:
    write_text(path, picture_text(result, Path(path).suffix[1:].lower() or "svg"))


def write_certificate(path: str, certificate: object) -> None:
    if certificate is None:
        complain(f"{path} is not written: the time limit came before anything was proved")
    else:
        write_text(path, json.dumps(certificate, separators=(",", ":")) + "\n")


def check_suffix(option: str, name: str | None, suffixes: Sequence[str]) -> None:
    """A name that says another format is most likely a slip, and the file one that should not be replaced."""
    if name and (suffix := Path(name).suffix.lower()) and suffix not in suffixes:
        raise InputError(f"{name}: {option} writes a {' or '.join(suffixes)} file, not {suffix}; choose another name")


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str | None] = ()) -> None:
    """Refuse, before any long work, a file that cannot be written or that would replace another of this run."""
    taken = {Path(name).resolve() for name in inputs if name}
    for name in filter(None, outputs):
        path = Path(name).resolve()
        if path in taken:
            raise InputError(f"{name} is also an input or another output of this command; choose another name")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(
                f"{name}: cannot write it: {'it is a folder' if path.is_dir() else 'its folder does not exist'}"
            )
        taken.add(path)
