"""The options that say how to read and test a table."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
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
    "sheet": ("--sheet", "NAME", "of a workbook"),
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
    data.add_argument(
        "--skip-rows",
        type=row_numbers,
        action="extend",
        metavar="N,N",
        help="leave these out; the first case is 1",
    )
    data.add_argument(
        "--sample-size", type=int, metavar="N", help="the rows behind a matrix of correlations or covariances"
    )
    data.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ','; the other marks thousands")
    data.add_argument("--complete-rows", action="store_true", help="leave out every row that has a missing cell")


def row_numbers(text: str) -> list[int]:
    return list(map(int, text.split(",")))


def command_line(arguments: Sequence[str], keywords: Mapping[str, Any]) -> str:
    """The command that was given, with the options that stand for these keywords of `load`."""
    from rcpc_logic.formats.tables.problems import option

    more = []
    for keyword, value in keywords.items():
        flag = _REPEATED[keyword][0] if keyword in _REPEATED else f"--{keyword.replace('_', '-')}"
        if keyword == "merge":
            value = [f"{name}={','.join(map(_as_cell, parts))}" for name, parts in value.items()]
        elif keyword == "skip_rows":
            value = ",".join(map(str, sorted(value)))
        more += [flag] if value is True else [option(flag, one) for one in (value if type(value) is list else [value])]
    end = arguments.index("--") if "--" in arguments else len(arguments)  # what follows that is no option
    return " ".join(["rcpc", *map(shlex.quote, arguments[:end]), *more, *map(shlex.quote, arguments[end:])])


def _as_cell(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name


def table_options(options: Namespace) -> dict[str, Any]:
    """As the keywords of `load`."""
    keywords = ("test", "alpha", *_REPEATED, *_SINGLE, "skip_rows", "sample_size", "decimal", "complete_rows")
    return {keyword: getattr(options, keyword) for keyword in keywords}
