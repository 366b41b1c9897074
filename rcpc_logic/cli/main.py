"""The entry point: run a command, and turn each way of stopping into a message and an exit code."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence

from rcpc_logic.cli.arguments import build_parser
from rcpc_logic.cli.output import Exit, complain
from rcpc_logic.cli.progress import progress_bar
from rcpc_logic.model.errors import InputError, OutOfTime


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = build_parser().parse_args(arguments)
        with progress_bar():
            code = int(options.run(options))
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
