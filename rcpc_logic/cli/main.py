"""The entry point: run a command, and turn each way of stopping into a message and an exit code."""

from __future__ import annotations

import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress

from rcpc_logic.api.stopping import in_a_process
from rcpc_logic.cli.arguments import build_parser
from rcpc_logic.cli.output import Exit, complain
from rcpc_logic.cli.progress import progress_bar
from rcpc_logic.cli.table_options import command_line
from rcpc_logic.model.errors import InputError, OutOfTime

_OBJECTS_A_COLLECTION = 50_000  # at Python's own 700, a large case spends an eighth of its time on garbage


def main(arguments: Sequence[str] | None = None) -> int:
    """Python exits with 1 on an exception, and here that means "unsound". So no exception may get out."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return _run(arguments)
    except InputError as error:
        complain(*_error_lines(error, arguments))
    except OutOfTime:
        complain("undecided: the time limit came before the answer")
        return Exit.UNDECIDED
    except MemoryError:
        complain("out of memory")
    except KeyboardInterrupt:
        complain("interrupted")
        return Exit.INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        _discard_output()
        return Exit.BROKEN_PIPE
    except OSError as error:
        _discard_output()
        complain(f"{error.filename or 'standard output'}: {error.strerror or error}")
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{os.path.basename(frame.filename)}, line {frame.lineno}"
        complain(f"failed with {type(error).__name__}: {error} ({place}). This is no verdict on the input")
    return Exit.FAILED


def _error_lines(error: InputError, arguments: Sequence[str]) -> list[str]:
    """A refused table has several problems, and a command that gets past them."""
    lines, keywords = error.lines() if hasattr(error, "lines") else [str(error)], getattr(error, "keywords", {})
    return [*lines, *(["To go on:", f"  {command_line(arguments, keywords)}"] if keywords else [])]


def _run(arguments: Sequence[str]) -> int:
    if sys.stdout is None:
        raise InputError("standard output is closed, so there is nowhere to put the answer")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = build_parser(arguments).parse_args(arguments)
        with progress_bar(), in_a_process():
            return int(options.run(options))
    finally:
        sys.stdout.flush()


def _discard_output() -> None:
    """Python would fail again when it flushes at exit."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
