"""What a user may say about a table: how to read it, and how to test it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from rcpc_logic.model.errors import InputError, check_keys, not_among, shown
from rcpc_logic.model.names import listed, quote
from rcpc_logic.stats.choice import TESTS

DEFAULT_ALPHA = 0.01
_LISTS = ("columns", "ignore", "categorical", "continuous", "missing")


class TableKeywords(TypedDict, total=False):
    columns: Iterable[object] | None
    ignore: Iterable[object] | None
    categorical: Iterable[object] | None
    continuous: Iterable[object] | None
    missing: Iterable[object] | None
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
    decimal: str | None = None
    complete_rows: bool = False
    screened: bool = True
    """Whether to refuse what is likely a slip. A certificate of release 0.1 is about the table as that read it."""

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> TableOptions:
        check_keys(dict(keywords), ["test", "alpha", *TableKeywords.__annotations__])
        test, alpha = keywords.get("test"), keywords.get("alpha")
        if test is not None and test not in TESTS:
            raise not_among("test", test, TESTS)
        if keywords.get("decimal") not in (None, ".", ","):
            raise InputError(f"found the decimal mark {shown(keywords['decimal'])}, expected '.' or ','")
        lists: dict[str, Any] = {
            key: tuple(sorted(set(map(str, listed(keywords[key]))))) for key in _LISTS if keywords.get(key) is not None
        }
        if lists.get("columns") == ():
            raise InputError("found an empty list of columns, expected at least one name")
        options = cls(
            test,
            DEFAULT_ALPHA if alpha is None else alpha,
            decimal=keywords.get("decimal"),
            complete_rows=bool(keywords.get("complete_rows")),
            **lists,
        )
        for name in sorted(set(options.categorical) & set(options.continuous)):
            raise InputError(f"column {quote(name)} is said to be both categorical and continuous")
        return options

    def recorded(self) -> dict[str, Any]:
        """The keywords, but for alpha, that read a table this way again."""
        values = {key: getattr(self, key) for key in ("test", *TableKeywords.__annotations__)}
        return {key: list(value) if key in _LISTS else value for key, value in values.items() if value}

    def chosen(self, labels: Sequence[str]) -> list[int]:
        """The positions of the columns to use."""
        known = set(labels)
        for name in (*self.columns, *self.ignore, *self.categorical, *self.continuous):
            if name not in known:
                raise not_among("column", name, labels)
        wanted = set(self.columns or labels) - set(self.ignore)
        return [at for at, label in enumerate(labels) if label in wanted]
