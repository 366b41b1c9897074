"""`rcpc prove`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

import rcpc_logic as rl
from rcpc_logic.cli.options import add_time_limit, keywords, whole
from rcpc_logic.cli.output import (
    Exit,
    check_outputs,
    check_suffix,
    show,
)
from rcpc_logic.formats.files import write_text
from rcpc_logic.model.names import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--algorithm", metavar="NAME", help="cpc, rcpc, or rules such as cpc+R6 (default: rcpc, unless --rule is given)"
    )
    parser.add_argument(
        "--rule", action="append", default=[], metavar="NAME", help="R1 to R6, or module:function; may repeat"
    )
    parser.add_argument("--property", choices=("sound", "complete"), default="sound", help="(default: sound)")
    parser.add_argument("--variables", type=whole(2), default=7, metavar="N", help="the largest size (default: 7)")
    for option, choices in ("--assume", ("adjacency-faithful", "faithful")), ("--family", ("semigraphoid", "gaussoid")):
        parser.add_argument(
            option, choices=choices, type=str.lower, default=choices[0], help=f"(default: {choices[0]})"
        )
    parser.add_argument("--out", metavar="FILE", help="write the counterexample as a case file")
    parser.add_argument("--cnf", metavar="STEM", help="write the largest size's formula and proof: STEM.cnf, STEM.drup")
    add_time_limit(parser)


def run(options: Namespace) -> Exit:

    proof_files = [f"{options.cnf}.cnf", f"{options.cnf}.drup"] if options.cnf else []
    check_outputs([options.out, *proof_files])
    check_suffix("--out", options.out, [".toml"])
    settings = keywords(options, "rule", "variables", "assume", "family", "time_limit")
    proof = rl.prove(options.algorithm, options.property, cnf=bool(options.cnf), **settings)
    lines = [str(proof)]
    if proof.counterexample and options.out:
        write_text(options.out, proof.counterexample.case)
        lines.append(printable(f"`{proof.replay(options.out)}` replays it."))
    elif proof.counterexample:
        lines.append("`--out FILE.toml` writes it as a case file.")
    if proof.cnf and proof.drup:
        for path, text in zip(proof_files, (proof.cnf, proof.drup), strict=True):
            write_text(path, text)
        lines.append(printable(f"Wrote {' and '.join(proof_files)}, for {proof.variables} variables."))
    show(options, proof.to_dict, lambda: "\n".join(lines))
    return Exit.DONE if proof.proved else Exit.REFUTED if proof.counterexample else Exit.UNDECIDED
