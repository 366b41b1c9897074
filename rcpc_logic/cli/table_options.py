"""The options that say how to read and test a table."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

_REPEATED = {
    "columns": ("--column", "NAME", "use only these columns"),
    "ignore": ("--ignore", "NAME", "leave this column out"),
    "categorical": ("--categorical", "NAME", "this column holds unordered categories"),
    "continuous": ("--continuous", "NAME", "this column holds measurements"),
    "missing": ("--missing", "VALUE", "one more spelling of a missing cell, such as -999"),
}


def add_table_options(parser: ArgumentParser) -> None:
    data = parser.add_argument_group("for data")
    data.add_argument("--alpha", type=float, help="the level of each test (default: 0.01)")
    data.add_argument(
        "--test",
        choices=("fisher-z", "g2", "chi2", "mixed"),
        help="this plain test, on the values as they are (default: chosen and adjusted to suit the columns)",
    )
    for keyword, (flag, placeholder, meaning) in _REPEATED.items():
        data.add_argument(flag, dest=keyword, action="append", metavar=placeholder, help=f"{meaning} (may repeat)")
    data.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ','; the other marks thousands")
    data.add_argument("--complete-rows", action="store_true", help="leave out every row that has a missing cell")


def table_options(options: Namespace) -> dict[str, Any]:
    """As the keywords of `load`."""
    return {keyword: getattr(options, keyword) for keyword in ("test", "alpha", *_REPEATED, "decimal", "complete_rows")}
