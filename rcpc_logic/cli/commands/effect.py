"""`rcpc effect`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

import rcpc_logic as rl
from rcpc_logic.cli.options import TERMS, add_input, keywords, read_input
from rcpc_logic.cli.output import (
    Exit,
    check_outputs,
    check_suffix,
    show,
    show_inconsistent,
    write_certificate,
)
from rcpc_logic.formats.files import write_text
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.names import split


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("cause", metavar="CAUSE")
    parser.add_argument("outcome", metavar="OUTCOME")
    parser.add_argument("--adjust", metavar="A,B", action="append", help='judge this set; "" is the empty one')
    parser.add_argument("--reference", metavar="LEVEL", help="of a categorical cause, to compare the others with")
    parser.add_argument("--certificate", metavar="FILE", help="on exact facts, write a proof for `rcpc check`")
    parser.add_argument("--out", metavar="FILE", help="write the first effect's graph; .dagitty has the set too")


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.effects import graph_of
    from rcpc_logic.formats.graphs.files import format_to_write
    from rcpc_logic.render.effect_text import effects_text

    check_outputs((options.certificate, options.out), (options.input, options.knowledge))
    check_suffix("--certificate", options.certificate, (".json",))
    format = format_to_write(options.out, options.graph_format) if options.out else None
    oracle = read_input(options, format_is_taken=bool(options.out))
    adjust = options.adjust and [name for names in options.adjust for name in _names(names, oracle.variables)]
    settings = keywords(options, *TERMS, "cause", "outcome", "reference", "time_limit")
    try:
        result = rl.effect(oracle, adjust=adjust, certificate=bool(options.certificate), **settings)
    except rl.Inconsistent as error:
        return show_inconsistent(options, error, oracle)
    if format == "dagitty":
        write_text(options.out, rl.to_dagitty(result))
    elif format:
        rl.write_graph(graph_of(result), options.out, format)
    if options.certificate:
        write_certificate(options.certificate, result.certificate)
    show(options, result.to_dict, lambda: effects_text(result))
    return Exit.REFUTED if result.verdict in ("unsupported", "contradicted") else Exit.DONE


def _names(listed: str, variables: Sequence[str]) -> list[str]:
    if listed in variables:
        return [listed]
    if set(parts := [part.strip() for part in listed.split(",")]) <= set(variables):
        return parts
    names, signs = split(listed)
    if set(signs) - {","}:
        raise InputError(f"--adjust: found {shown(listed)}, expected names with commas between them")
    return [name for name in names if name not in ("", "{}")]
