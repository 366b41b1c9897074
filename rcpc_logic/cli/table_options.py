"""The options that say how to read and test a table."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

_REPEATED = {
    "columns": ("--column", "NAME", "use only these columns"),
    "ignore": ("--ignore", "NAME", "leave this column out"),
    "categorical": ("--categorical", "NAME", "this column holds unordered categories"),
    "continuous": ("--continuous", "NAME", "this column holds measurements"),
    "missing": ("--missing", "[COLUMN=]VALUE", "one more spelling of a missing cell, such as -999"),
    "merge": ("--merge", "NAME=A,B", "make one categorical column of these indicator columns"),
}
_SINGLE = {
    "group": ("--group", "COLUMN", "rows with the same value here are repeated measures of one subject"),
    "intervened": ("--intervened", "COLUMN", "its cells name the variables that the experimenter set, joined by +"),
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
    for flag, placeholder, meaning in _SINGLE.values():
        data.add_argument(flag, metavar=placeholder, help=meaning)
    data.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ','; the other marks thousands")
    data.add_argument("--complete-rows", action="store_true", help="leave out every row that has a missing cell")


def table_options(options: Namespace) -> dict[str, Any]:
    """As the keywords of `load`."""
    keywords = ("test", "alpha", *_REPEATED, *_SINGLE, "decimal", "complete_rows")
    return {keyword: getattr(options, keyword) for keyword in keywords}
