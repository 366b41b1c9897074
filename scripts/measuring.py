"""Times and peak memory, and the rows of the tables that show them.

Run as a script, it runs a command and prints its CPU seconds, peak megabytes and exit code. A process inherits its
parent's peak, so only one as small as this can measure another.
"""

import json
import resource
import subprocess
import sys
import time

UNITS_IN_A_MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)


def run_command(*arguments) -> tuple[float, float, int]:
    """The CPU seconds, peak megabytes and exit code of `rcpc` with these arguments."""
    launcher = [sys.executable, __file__, sys.executable, "-m", "rcpc_logic", *map(str, arguments)]
    return tuple(json.loads(subprocess.run(launcher, check=True, capture_output=True).stdout))


def timed(function, *arguments):
    """The CPU seconds that a call takes, and its result."""
    began = time.process_time()
    result = function(*arguments)
    return time.process_time() - began, result


def figure(number: float) -> str:
    """Two digits, or the whole number."""
    return f"{number:,.0f}" if number >= 9.95 else f"{number:#.2g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds)} s" if seconds >= 0.9995 else f"{figure(1000 * seconds)} ms"


def print_row(*cells) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


if __name__ == "__main__":
    code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(json.dumps([usage.ru_utime + usage.ru_stime, usage.ru_maxrss / UNITS_IN_A_MEGABYTE, code]))
