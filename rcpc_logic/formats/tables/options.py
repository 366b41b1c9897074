"""What a user may say about a table: how to read it, and how to test it."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from rcpc_logic.model.constants import DEFAULT_ALPHA
from rcpc_logic.model.errors import InputError, check_keys, not_among, shown, whole_number
from rcpc_logic.model.names import listed, quote
from rcpc_logic.stats.choice import TESTS

_LISTS = ("columns", "ignore", "categorical", "continuous", "missing")
_NAMES = ("group", "intervened", "sheet")


class TableKeywords(TypedDict, total=False):
    columns: Iterable[object] | None
    ignore: Iterable[object] | None
    categorical: Iterable[object] | None
    continuous: Iterable[object] | None
    missing: Iterable[object] | Mapping[str, object] | None
    merge: Iterable[str] | Mapping[str, Iterable[object]] | None
    group: str | None
    intervened: str | None
    skip_rows: Iterable[int] | None
    sample_size: int | None


class FileKeywords(TableKeywords, total=False):
    sheet: str | None
    decimal: str | None
    complete_rows: bool


@dataclass(frozen=True)
class TableOptions:
    test: str | None = None
    alpha: float = DEFAULT_ALPHA
    columns: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    continuous: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    """Each is VALUE, or COLUMN=VALUE."""
    merge: dict[str, list[str]] = field(default_factory=dict)
    group: str | None = None
    intervened: str | None = None
    skip_rows: tuple[int, ...] = ()
    """Counted from 1, below the header, as errors count them."""
    sample_size: int | None = None
    sheet: str | None = None
    decimal: str | None = None
    complete_rows: bool = False

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> TableOptions:
        check_keys(dict(keywords), ["test", "alpha", *FileKeywords.__annotations__])
        given = {key: value for key, value in keywords.items() if value is not None}
        if "test" in given and given["test"] not in TESTS:
            raise not_among("test", given["test"], TESTS)
        if given.get("decimal", ".") not in (".", ","):
            raise InputError(f"found the decimal mark {shown(given['decimal'])}, expected '.' or ','")
        if isinstance(given.get("missing"), Mapping):
            given["missing"] = [
                f"{name}={code}"
                for name, codes in given["missing"].items()
                for code in (codes if isinstance(codes, list | tuple | set) else [codes])
            ]
        given |= {key: tuple(sorted(set(map(str, listed(given[key]))))) for key in _LISTS if key in given}
        given |= {key: str(given[key]) for key in _NAMES if key in given}
        given |= {"merge": _merges(given.get("merge", {})), "complete_rows": bool(given.get("complete_rows"))}
        given["skip_rows"] = tuple(sorted({whole_number("row", row, 1) for row in listed(given.get("skip_rows", ()))}))
        if "sample_size" in given:
            given["sample_size"] = whole_number("sample size", given["sample_size"], 1)
        if given.get("columns") == ():
            raise InputError("found an empty list of columns, expected at least one name")
        options = cls(**given)
        options._check_roles()
        return options

    def _check_roles(self) -> None:
        roles = {
            "categorical": set(self.categorical).difference(*self.merge.values()),
            "continuous": self.continuous,
            "the group": [self.group],
            "the list of interventions": [self.intervened],
            **{f"part of {quote(name)}": parts for name, parts in self.merge.items()},
        }
        role_of: dict[str, str] = {}
        for role, names in roles.items():
            for name in names:
                if name is not None and role_of.setdefault(name, role) != role:
                    raise InputError(f"column {quote(name)} is said to be both {role_of[name]} and {role}")

    def recorded(self) -> dict[str, Any]:
        """The keywords, but for alpha, that read a table this way again."""
        values = {key: getattr(self, key) for key in ("test", *FileKeywords.__annotations__)}
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in values.items()
            if value or value == ""
        }

    def refuse_sheet(self) -> None:
        if self.sheet is not None:
            raise InputError("--sheet is for a workbook, and this is none")

    @property
    def design(self) -> list[str]:
        """The columns that say how the rows were collected, and are no variables."""
        return [name for name in (self.group, self.intervened) if name is not None]

    def missing_in(self, name: str) -> tuple[str, ...]:
        """Another column's COLUMN=VALUE is left among them, and matches no cell."""
        return tuple(code.removeprefix(f"{name}=") for code in self.missing)

    def chosen(self, labels: Sequence[str]) -> list[int]:
        """The positions of the columns that are variables, or are to be merged into one."""
        known, parts = set(labels), [part for parts in self.merge.values() for part in parts]
        for name in (*self.categorical, *self.continuous, *self.design, *parts):
            if name not in known:
                raise not_among("column", name, labels)
        for name in sorted({*self.columns, *self.ignore} - known - self.merge.keys()):
            raise not_among("column", name, labels)
        for code in self.missing:
            name, sign, _ = code.partition("=")
            if sign and name[-1:].isalnum() and not code.startswith(tuple(f"{label}=" for label in labels)):
                raise not_among("column", name, labels)
        for name in sorted(set(parts) & set(self.ignore)):
            raise InputError(f"column {quote(name)} is said to be both merged and left out")
        wanted = {*(self.columns or labels), *parts} - {*self.ignore, *self.design}
        for name in sorted(self.merge.keys() & wanted - set(parts)):
            raise InputError(f"there is a column {quote(name)} already; give the merged one another name")
        return [at for at, label in enumerate(labels) if label in wanted]


def with_more(keywords: Mapping[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    """Lists and mappings grow, as options that repeat do."""
    result = dict(keywords)
    for key, value in more.items():
        if isinstance(value, list):
            value = list(dict.fromkeys([*result.get(key, ()), *value]))
        result[key] = result.get(key, {}) | value if isinstance(value, dict) else value
    return result


def _merges(given: Any) -> dict[str, list[str]]:
    """From a mapping, or from texts NAME=A,B in which a name with a comma is in double quotes."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        texts = (str(text).partition("=") for text in listed(given))
        pairs = [(name, next(csv.reader(parts.splitlines(), skipinitialspace=True), [])) for name, _, parts in texts]
    merges: dict[str, list[str]] = {}
    for name, parts in pairs:
        merges[str(name)] = sorted({*merges.get(str(name), ()), *map(str, listed(parts))})
    for name, parts in merges.items():
        if len(parts) < 2:
            raise InputError(f"found {len(parts)} columns to merge into {shown(name)}, expected NAME=A,B and so on")
    return merges
