"""The command line: a subcommand for each module of `commands`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from rcpc_logic.model.errors import InputError

_COMMANDS = (
    "verify",
    "discover",
    "compare",
    "dags",
    "explain",
    "effect",
    "plan",
    "paths",
    "check",
    "export",
    "prove",
    "hunt",
    "census",
    "realise",
    "convert",
)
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
    """Arguments that start with a command need only its module, and importing the others takes a while."""
    parser = _Parser(
        prog="rcpc",
        description="Certify which arrows of a causal graph follow from conditional-independence facts.",
        epilog=f"start with:\n  rcpc verify cases/twin-colliders.toml\n  rcpc verify data.csv\n\n{_EXITS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in arguments[:1] if arguments and arguments[0] in _COMMANDS else _COMMANDS:
        module = import_module(f"rcpc_logic.cli.commands.{name}")
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        command.add_argument("--json", action="store_true", help="print JSON")
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser
