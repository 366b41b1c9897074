"""The commands that work on a file alone, with no solver."""

from __future__ import annotations

from argparse import Namespace
from functools import partial

from rcpc_logic.cli.output import Exit, check_outputs, complain, show
from rcpc_logic.formats.files import parse_json, read_text, write_text
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.errors import InputError, located


def check(options: Namespace) -> Exit:
    from rcpc_logic.checker import check as checker
    from rcpc_logic.formats.knowledge import as_knowledge
    from rcpc_logic.render.text import check_text

    with located(options.certificate):
        content = read_text(options.certificate)
    try:
        certificate = parse_json(content)
    except InputError as error:
        result = checker.Check(False, f"reading: {error}")
    else:
        oracle = None
        if options.against:
            from rcpc_logic.formats.inputs import load_for_certificate

            oracle = load_for_certificate(
                options.against, certificate, options.test, options.alpha, options.graph_format
            )
        result = checker.check(
            certificate, oracle, partial(as_knowledge, options.knowledge) if options.knowledge else None
        )
    show(options, result.to_dict, lambda: check_text(result))
    return Exit.DONE if result.valid else Exit.REFUTED


def export(options: Namespace) -> Exit:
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


def convert(options: Namespace) -> Exit:
    from rcpc_logic.formats.graphs import format_of, parse_graph, write_graph

    check_outputs([options.out], [options.file])
    with located(options.file):
        content = read_text(options.file)
        announced = format_of(content, options.file)
        pattern = parse_graph(content, announced or options.graph_format)
    out_format = options.out_format or (options.graph_format if announced not in (None, options.graph_format) else None)
    if lost := write_graph(pattern, options.out, out_format):
        complain(lost)
    for fault in pattern.faults():
        complain(f"the graph has a {fault}")
    if options.json:
        show(options, pattern.to_dict, str)
    return Exit.DONE
