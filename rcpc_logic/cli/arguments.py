"""The command line. Nothing heavy is imported here, so `--help` is instant."""

from __future__ import annotations

import argparse
import math
from collections.abc import Callable
from typing import Any, NoReturn

from rcpc_logic.model.errors import InputError

ALGORITHMS = ("sgs", "pc", "pc-1991", "cpc", "rcpc", "exact")
_EXITS = """\
exit codes:
  0  sound, valid, or no counterexample
  1  unsound, an invalid certificate, or a counterexample
  2  bad input or usage
  3  inconsistent: no DAG fits the facts
  4  undecided, and nothing shown unsound"""
_INPUT = "a case file (.toml), a data table, a covariance file, or a DAG in any graph format"
_FORMATS = "json, tetrad, dagitty, dot, bif, or a matrix convention: causal-learn, pcalg, adjacency, pcalg-pag"
_CLAIM = '"A -> B", "A - B" (edge), "A -/- B" (gap), "A -> B <- C" (collider) or "A - B - C" (non-collider)'


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"rcpc {version('rcpc-logic')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="rcpc",
        description="Certify which arrows of a causal graph follow from conditional-independence facts.",
        epilog=f"start with:\n  rcpc verify cases/twin-colliders.toml\n  rcpc discover data.csv\n\n{_EXITS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        sub.add_argument("--json", action="store_true", help="print JSON")
        return sub

    verify = _with_input(command("verify", "give a verdict on each claim of a graph, and say what it missed"))
    subject = verify.add_mutually_exclusive_group()
    _algorithm(subject, "the algorithm whose output is checked (default: rcpc)")
    subject.add_argument("--graph", metavar="FILE", help="check this graph instead")
    verify.add_argument(
        "--as-cpdag", action="store_true", help="read the graph's unlisted triples as colliders or non-colliders"
    )
    verify.add_argument("--require-complete", action="store_true", help="exit 1 also when something is missed")
    verify.add_argument("--certificate", metavar="FILE", help="write a proof that `rcpc check` can check")
    verify.add_argument("--report", metavar="FILE.html", help="write a self-contained page")
    verify.add_argument("--out", metavar="FILE.svg", help="write a picture of the verdicts")

    discover = _with_input(command("discover", "run an algorithm and print its pattern"))
    _algorithm(discover, "exact is all that the facts force (default: rcpc)")
    discover.add_argument(
        "--out", metavar="FILE", help="also write it: .json, .txt (Tetrad), .dagitty, .dot, .svg, or a matrix"
    )

    _with_input(command("compare", "put all the algorithms beside the exact pattern"))

    dags = _with_input(command("dags", "list or count the consistent DAGs"))
    dags.add_argument("--count", action="store_true", help="print only the number")
    dags.add_argument(
        "--classes", action="store_true", help="equivalence classes instead; in JSON an undirected edge is two arrows"
    )
    dags.add_argument("--limit", type=_whole(0), metavar="N", help="stop after N")

    explain = _with_input(command("explain", "show the facts that force a claim, or DAGs that disagree on it"))
    explain.add_argument("claim", help=_CLAIM)

    check = command("check", "check a certificate, without a SAT solver")
    check.add_argument("certificate", metavar="CERTIFICATE")
    check.add_argument("--against", metavar="INPUT", help="also check that its facts and DAGs are this input's")
    check.add_argument("--knowledge", metavar="FILE", help="also check that its knowledge is this file's")
    check.add_argument("--graph-format", metavar="NAME", help="the convention, if INPUT is a matrix")
    _data_options(check, "the certificate's")

    export = command("export", "write one claim of a certificate as DIMACS with a DRUP proof")
    export.add_argument("certificate", metavar="CERTIFICATE")
    export.add_argument("claim", nargs="?", help=f"{_CLAIM}; none for an inconsistent oracle")
    export.add_argument("--out", metavar="STEM", required=True, help="writes STEM.cnf and STEM.drup")

    hunt = _with_workers(command("hunt", "search for an oracle on which an algorithm is unsound or incomplete"))
    hunt.add_argument(
        "--algorithm", default="rcpc", metavar="NAME", help="a built-in one, or module:function (default: rcpc)"
    )
    hunt.add_argument("--property", choices=("sound", "complete"), default="sound", help="(default: sound)")
    hunt.add_argument(
        "--family", choices=("linear", "discrete", "semigraphoid"), action="append", help="may repeat (default: all)"
    )
    hunt.add_argument("--examples", type=_whole(1), default=5000, metavar="N", help="oracles to try (default: 5000)")
    hunt.add_argument("--max-variables", type=_whole(3), default=7, metavar="N", help="(default: 7)")
    hunt.add_argument("--seed", type=_whole(0), metavar="N", help="(default: a new one, which is printed)")
    hunt.add_argument("--out", metavar="FILE", help="write the counterexample as a case file")
    _time_limit(hunt)

    census = _with_workers(command("census", "judge algorithms on every consistent oracle of one size"))
    census.add_argument("--variables", type=_whole(1), metavar="N")
    models = census.add_mutually_exclusive_group(required=True)
    models.add_argument("--family", choices=("semigraphoid", "gaussoid"))
    models.add_argument(
        "--models", metavar="FILE", help="a list instead: one model a line, 0 where an independence holds"
    )
    census.add_argument(
        "--algorithm", action="append", metavar="NAME", help="built-in or module:function; may repeat (default: all)"
    )
    census.add_argument(
        "--checkpoint", metavar="FILE", help="where progress is kept until the end (default: in the user's cache)"
    )

    convert = command("convert", "turn a graph from one format into another")
    convert.add_argument("file", metavar="FILE")
    convert.add_argument(
        "--out", metavar="FILE", required=True, help=".json, .txt (Tetrad), .dagitty, .dot, .svg, or a matrix"
    )
    convert.add_argument("--graph-format", metavar="NAME", help=f"of FILE if it is a matrix, else of --out: {_FORMATS}")
    convert.add_argument("--out-format", metavar="NAME", help="of --out, when both files are matrices")
    return parser


def _algorithm(parser: Any, help_text: str) -> None:
    parser.add_argument("--algorithm", choices=ALGORITHMS, type=str.lower, help=help_text)


def _with_input(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("input", metavar="INPUT", help=_INPUT)
    common = parser.add_argument_group("common options")
    common.add_argument(
        "--assume",
        choices=("adjacency-faithful", "faithful"),
        default="adjacency-faithful",
        help="(default: adjacency-faithful)",
    )
    common.add_argument(
        "--knowledge", metavar="FILE", help="required and forbidden arrows and tiers, in TOML or Tetrad's format"
    )
    _time_limit(common)
    common.add_argument(
        "--max-depth",
        type=_whole(0),
        metavar="N",
        help="the largest conditioning set of the algorithm, never of the verifier",
    )
    common.add_argument("--start", choices=("complete", "verma-pearl"), help="the graph that the algorithm thins")
    common.add_argument("--graph-format", metavar="NAME", help=f"of --graph or --out, or else of INPUT: {_FORMATS}")
    _data_options(parser, None)
    return parser


def _data_options(parser: argparse.ArgumentParser, default: str | None) -> None:
    data = parser.add_argument_group("for data")
    data.add_argument("--alpha", type=float, help=f"the level of each test (default: {default or 0.01})")
    data.add_argument(
        "--test", choices=("fisher-z", "g2", "chi2", "mixed"), help=f"(default: {default or 'chosen from the columns'})"
    )


def _with_workers(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("--triples", action="store_true", help="count a missed triple as incomplete too")
    parser.add_argument("--jobs", type=_whole(1), metavar="N", help="processes (default: all cores)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster")
    return parser


def _time_limit(parser: Any) -> None:
    def seconds(text: str) -> float:
        if not 0 <= (value := float(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"found {text}, expected 0 or more")
        return value

    parser.add_argument("--time-limit", type=seconds, metavar="SECONDS", help="then give what is settled, and exit 4")


def _whole(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not (text.isascii() and text.isdigit()) or int(text) < least:
            raise argparse.ArgumentTypeError(f"found {text!r}, expected a whole number, {least} or more")
        return int(text)

    return whole_number
