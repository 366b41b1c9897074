"""The entry point: run a command, and turn each way of stopping into a message and an exit code."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from rcpc_logic.cli.arguments import build_parser
from rcpc_logic.cli.output import Exit, complain
from rcpc_logic.cli.progress import progress_bar
from rcpc_logic.model.errors import InputError, OutOfTime

_MODULES = {"hunt": "searches", "census": "searches", "check": "files", "export": "files", "convert": "files"}


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = build_parser().parse_args(arguments)
        module = import_module(f"rcpc_logic.cli.{_MODULES.get(options.command, 'questions')}")
        with progress_bar():
            code = int(getattr(module, options.command)(options))
        sys.stdout.flush()
        return code
    except InputError as error:
        complain(str(error))
        return Exit.BAD_INPUT
    except OutOfTime:
        complain("undecided: the time limit came before the answer")
        return Exit.UNDECIDED
    except MemoryError:
        complain("out of memory")
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        complain("interrupted")
        return Exit.INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.BROKEN_PIPE
