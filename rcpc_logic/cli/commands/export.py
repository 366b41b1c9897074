"""`rcpc export`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from rcpc_logic.cli.output import Exit, check_outputs, show
from rcpc_logic.formats.files import parse_json, read_text, write_text
from rcpc_logic.model.claims import Claim, notation
from rcpc_logic.model.errors import located


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("certificate", metavar="CERTIFICATE")
    parser.add_argument("claim", nargs="?", help=f"{notation()}; none for an inconsistent oracle")
    parser.add_argument("--out", metavar="STEM", required=True, help="writes STEM.cnf and STEM.drup")


def run(options: Namespace) -> Exit:
    from rcpc_logic.formats import dimacs

    paths = [f"{options.out}.cnf", f"{options.out}.drup"]
    check_outputs(paths, [options.certificate])
    claim = None if options.claim is None else Claim.parse(options.claim)
    with located(options.certificate):
        texts = dimacs.export(parse_json(read_text(options.certificate)), claim)
    for path, content in zip(paths, texts, strict=True):
        write_text(path, content)
    show(options, lambda: {"formula": paths[0], "proof": paths[1]}, lambda: f"Wrote {paths[0]} and {paths[1]}.")
    return Exit.DONE
