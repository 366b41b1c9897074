"""`rcpc hunt`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

import rcpc_logic as rl
from rcpc_logic.cli.algorithm_options import ALGORITHM_HELP, EXPERIMENT_OPTIONS, add_experiment_options, algorithm_name
from rcpc_logic.cli.options import add_time_limit, keywords, whole
from rcpc_logic.cli.output import (
    Exit,
    check_outputs,
    check_suffix,
    show,
)
from rcpc_logic.formats.files import write_text
from rcpc_logic.model.classes import class_for
from rcpc_logic.model.names import printable
from rcpc_logic.render.words import counted

if TYPE_CHECKING:
    from rcpc_logic.experiments.hunt import Hunt


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment_options(parser, default_property="sound")
    parser.add_argument(
        "--algorithm", type=algorithm_name, default="rcpc", metavar="NAME", help=f"{ALGORITHM_HELP} (default: rcpc)"
    )
    parser.add_argument(
        "--family", choices=("linear", "discrete", "semigraphoid"), action="append", help="may repeat (default: all)"
    )
    parser.add_argument("--only-faithful", action="store_true", help="draw only oracles in which nothing cancels")
    parser.add_argument("--examples", type=whole(1), default=5000, metavar="N", help="oracles to try (default: 5000)")
    parser.add_argument("--max-variables", type=whole(3), default=7, metavar="N", help="(default: 7)")
    parser.add_argument("--seed", type=whole(0), metavar="N", help="(default: a new one, which is printed)")
    parser.add_argument("--out", metavar="FILE", help="write the counterexample as a case file")
    add_time_limit(parser)


def run(options: Namespace) -> Exit:
    from rcpc_logic.experiments.hunt import hunt

    check_outputs([options.out])
    check_suffix("--out", options.out, [".toml"])
    search = keywords(options, "family", "examples", "max_variables", "seed", "only_faithful", "time_limit")
    result = hunt(options.algorithm, options.property or "sound", **search, **keywords(options, *EXPERIMENT_OPTIONS))
    show(options, result.to_dict, lambda: _hunt_text(result, options))
    if result.oracle is None:
        return Exit.UNDECIDED if result.timed_out else Exit.DONE
    if options.out:
        write_text(options.out, rl.case_text(result.oracle))
    return Exit.REFUTED


def _hunt_text(result: Hunt, options: Namespace) -> str:
    from rcpc_logic.experiments.setting import Setting

    tried = f"{counted(result.examples, 'oracle')} (seed {result.seed})"
    if result.oracle is None:
        if not result.examples:
            return "UNDECIDED: the time limit came before any oracle was judged."
        stopped = " The time limit came first." if result.timed_out else ""
        held = {
            "sound": "was sound",
            "complete": "was complete",
            "same": f"made the same claims as {result.beside}",
            "refines": f"made every claim of {result.beside}",
        }.get(result.property, f"satisfied {result.property}")
        return (
            f"No counterexample: {printable(f'{result.algorithm} {held}')} on {tried} of up to {options.max_variables} "
            f"variables.{stopped}\nThat is evidence, not proof; `rcpc census` covers every oracle of a small size."
        )
    lines = [
        f"COUNTEREXAMPLE: {result.oracle.title}. Found after {tried}, and shrunk to {result.oracle.size} variables.",
        *(f"  - {line}" for line in result.details),
        *result.cancellations,
        "A real distribution has these facts."
        if result.real
        else "It is abstract: no distribution with it was found, and none may exist. `rcpc realise` tries harder.",
    ]
    file, terms = options.out or "FILE", Setting(options.assume, class_for(options.hidden_causes)).options
    if result.beside:
        lines.append(f"`rcpc discover {file} --algorithm NAME` gives each one's pattern.")
    else:
        lines.append(f"`rcpc verify {file} --algorithm {result.algorithm}{terms}` replays it.")
    if result.cancellations:
        lines[-1] += f" `rcpc paths {file}` lists all that cancels."
    return "\n".join(map(printable, lines)) + f"\n\n{rl.case_text(result.oracle).rstrip()}"
