"""The command line: a subcommand for each module of `commands`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from rcpc_logic.model.errors import InputError

_COMMANDS = {
    "verify": "give a verdict on each claim of a graph, and say what it missed",
    "discover": "run an algorithm and print its pattern",
    "compare": "put all the algorithms beside the exact pattern, or all the assumptions side by side",
    "dags": "list or count the consistent DAGs, or those that extend a partly directed graph",
    "explain": "show the facts that force a claim, or DAGs that disagree on it",
    "effect": "say how much one variable acts on another, and what to adjust for",
    "plan": "say which experiments would settle the open directions",
    "paths": "show which paths cancel in a model that has its own DAG",
    "check": "check a certificate, without a SAT solver",
    "export": "write one claim of a certificate as DIMACS with a DRUP proof",
    "prove": "prove rules sound or complete on every oracle up to a size, or find the smallest counterexample",
    "hunt": "search for an oracle on which an algorithm is unsound, is incomplete, or lacks another property",
    "census": "judge algorithms on every consistent oracle of one size",
    "realise": "find an exact distribution that has just the independences of a complete table",
    "convert": "turn a graph from one format into another",
}
_EXITS = """\
exit codes:
  0  sound, valid, proved, or no counterexample
  1  unsound, an invalid certificate, or a counterexample
  2  bad input or usage, or any failure of the command itself
  3  inconsistent: no DAG fits the facts
  4  undecided, and nothing shown unsound"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"rcpc {version('rcpc-logic')}")
        parser.exit()


def build_parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    """Only a command that is named gets its options, since importing all the commands takes a while."""
    parser = _Parser(
        prog="rcpc",
        description="Certify which arrows of a causal graph follow from conditional-independence facts.",
        epilog=f"start with:\n  rcpc verify cases/twin-colliders.toml\n  rcpc verify data.csv\n\n{_EXITS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in arguments[:1] if arguments and arguments[0] in _COMMANDS else _COMMANDS:
        command = commands.add_parser(name, help=_COMMANDS[name], description=_COMMANDS[name])
        if name in arguments:
            module = import_module(f"rcpc_logic.cli.commands.{name}")
            command.add_argument("--json", action="store_true", help="print JSON")
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    return parser
