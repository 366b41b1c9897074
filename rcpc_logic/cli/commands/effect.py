"""`rcpc effect`."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from rcpc_logic.cli.options import add_input, read_input
from rcpc_logic.cli.output import Exit, check_outputs, check_suffix, complain, show, show_inconsistent
from rcpc_logic.formats.files import write_text
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.names import split
from rcpc_logic.model.results import Inconsistent

SUMMARY = "say how much one variable acts on another, and what to adjust for"


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("cause", metavar="CAUSE")
    parser.add_argument("outcome", metavar="OUTCOME")
    parser.add_argument("--adjust", metavar="A,B", action="append", help='judge this set; "" is the empty one')
    parser.add_argument("--reference", metavar="LEVEL", help="of a categorical cause, to compare the others with")
    parser.add_argument("--certificate", metavar="FILE", help="on exact facts, write a proof for `rcpc check`")
    parser.add_argument("--out", metavar="FILE", help="write the first effect's graph; .dagitty has the set too")


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.effects import effect, graph_of, to_dagitty
    from rcpc_logic.api.judges import question_of
    from rcpc_logic.formats.graphs.files import format_to_write, write_graph
    from rcpc_logic.render.effect_text import effects_text

    check_outputs((options.certificate, options.out), (options.input, options.knowledge))
    check_suffix("--certificate", options.certificate, (".json",))
    format = format_to_write(options.out, options.graph_format) if options.out else None
    oracle, terms = read_input(options, format_is_taken=bool(options.out))
    adjust = options.adjust and [name for names in options.adjust for name in _names(names, oracle.variables)]
    try:
        result = effect(
            oracle,
            options.cause,
            options.outcome,
            adjust=adjust,
            reference=options.reference,
            certificate=bool(options.certificate),
            time_limit=options.time_limit,
            **terms,
        )
    except Inconsistent as error:
        return show_inconsistent(options, error, oracle, question_of(oracle, **terms).graphs)
    if format == "dagitty":
        write_text(options.out, to_dagitty(result))
    elif format:
        write_graph(graph_of(result), options.out, format)
    if options.certificate and result.certificate is None:
        complain(f"{options.certificate} is not written: the time limit came first")
    elif options.certificate:
        write_text(options.certificate, json.dumps(result.certificate, separators=(",", ":")) + "\n")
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
