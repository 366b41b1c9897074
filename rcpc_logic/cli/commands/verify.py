"""`rcpc verify`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

import rcpc_logic as rl
from rcpc_logic.cli.algorithm_options import ALGORITHM_HELP, algorithm_name
from rcpc_logic.cli.options import TERMS, add_input, add_search_options, input_arguments, keywords, read_input
from rcpc_logic.cli.output import (
    PICTURE_SUFFIXES,
    Exit,
    check_outputs,
    check_suffix,
    exit_for,
    show,
    write_certificate,
    write_picture,
)
from rcpc_logic.formats.files import write_text
from rcpc_logic.model.clock import limited
from rcpc_logic.render import text


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_search_options(parser)
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument(
        "--algorithm",
        type=algorithm_name,
        metavar="NAME",
        help=f"{ALGORITHM_HELP} (default: exact on data or with hidden causes, else rcpc)",
    )
    subject.add_argument("--graph", metavar="FILE", help="check this graph instead")
    parser.add_argument(
        "--as-cpdag", action="store_true", help="read the graph's unlisted triples as colliders or non-colliders"
    )
    parser.add_argument("--claim", action="append", default=[], help="judge this claim too; may repeat")
    parser.add_argument("--require-complete", action="store_true", help="exit 1 also when something is missed")
    parser.add_argument("--certificate", metavar="FILE", help="write a proof that `rcpc check` can check")
    parser.add_argument("--report", metavar="FILE.html", help="write a self-contained page")
    parser.add_argument("--out", metavar="FILE", help="write a picture of the verdicts: .svg, or .tex for TikZ")
    parser.add_argument(
        "--ancestors", action="store_true", help="also list each A ~> B, a directed path, that is forced"
    )


def run(options: Namespace) -> Exit:
    from rcpc_logic.api.judges import question_of
    from rcpc_logic.api.verdicts import default_algorithm, report_on, subject_of

    check_outputs((options.certificate, options.report, options.out), (options.input, options.graph, options.knowledge))
    check_suffix("--certificate", options.certificate, (".json",))
    check_suffix("--report", options.report, (".html", ".htm"))
    check_suffix("--out", options.out, PICTURE_SUFFIXES)
    oracle = read_input(options, format_is_taken=bool(options.graph))
    question = question_of(oracle, **keywords(options, *TERMS))
    graph: object = options.algorithm or default_algorithm(question)
    subject = f"{options.graph or graph} on {options.input}"
    if options.graph:
        graph = rl.read_graph(options.graph, options.graph_format, oracle.variables)
    with limited(options.time_limit):
        judge, pattern = subject_of(question, graph, options.max_depth, options.start, options.as_cpdag)
        report = report_on(
            judge, pattern, claims=options.claim, certificate=bool(options.certificate), ancestors=options.ancestors
        )
    if options.certificate:
        write_certificate(options.certificate, report.certificate)
    if options.report:
        from rcpc_logic.api.pages import report_page

        write_text(options.report, report_page(judge, report, subject, _explain_command(options, report.hidden_causes)))
    if options.out:
        write_picture(options.out, report)
    show(options, report.to_dict, lambda: text.report_text(report, subject))
    if options.require_complete and report.status != "inconsistent" and report.missed:
        return Exit.REFUTED
    if options.require_complete and report.status == "sound" and report.complete is None:
        return Exit.UNDECIDED
    return exit_for(report.status)


def _explain_command(options: Namespace, hidden_causes: bool) -> list[str]:
    """This run's command line, less what `explain` does not take, or would take as speaking of another file."""
    without = ["hidden_causes", "time_limit", *(["graph_format"] if options.graph else [])]
    return ["rcpc", "explain", *(["--hidden-causes"] if hidden_causes else []), *input_arguments(options, without)]
