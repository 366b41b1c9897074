"""`rcpc check`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from rcpc_logic.checker.result import Check
from rcpc_logic.cli.output import Exit, show
from rcpc_logic.cli.table_options import add_table_options, table_options
from rcpc_logic.formats.files import parse_json, read_text
from rcpc_logic.model.errors import InputError, located
from rcpc_logic.render import text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("certificate", metavar="CERTIFICATE")
    parser.add_argument("--against", metavar="INPUT", help="also check that its facts and DAGs are this input's")
    parser.add_argument("--knowledge", metavar="FILE", help="also check that its knowledge is this file's")
    parser.add_argument("--graph-format", metavar="NAME", help="the convention, if INPUT is a matrix")
    add_table_options(parser)


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.certificates import check_content

    with located(options.certificate):
        content = read_text(options.certificate)
    try:
        certificate = parse_json(content)
    except InputError as error:
        result = Check(False, f"reading: {error}")
    else:
        oracle = None
        if options.against:
            from rcpc_logic.formats.inputs import load_for_certificate

            oracle = load_for_certificate(
                options.against, certificate, format=options.graph_format, **table_options(options)
            )
        result = check_content(certificate, oracle, options.knowledge)
    show(options, result.to_dict, lambda: text.check_text(result))
    return Exit.DONE if result.valid else Exit.REFUTED
