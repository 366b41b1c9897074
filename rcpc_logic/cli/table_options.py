"""The options that say how to read and test a table."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any


def add_table_options(parser: ArgumentParser) -> None:
    data = parser.add_argument_group("for data")
    data.add_argument("--alpha", type=float, help="the level of each test (default: 0.01)")
    data.add_argument("--test", choices=("fisher-z", "g2", "chi2", "mixed"), help="(default: chosen from the columns)")


def table_options(options: Namespace) -> dict[str, Any]:
    """As the keywords of `load`."""
    return {"test": options.test, "alpha": options.alpha}
