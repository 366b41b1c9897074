"""Any INPUT: a case file, a DAG, a covariance file or a data table."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from rcpc_logic.formats.case import parse_case
from rcpc_logic.formats.files import PathLike, read_text
from rcpc_logic.model.errors import InputError, located
from rcpc_logic.oracles.base import Oracle

if TYPE_CHECKING:
    from rcpc_logic.formats.tables.options import FileKeywords

_KEYS_OF_RELEASE_0_1 = ("test", "alpha", "rows", "rows_dropped")
_NOT_TEXT = (".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".pq", ".feather", ".arrow", ".dta", ".sav", ".zsav")


def load(
    path: PathLike,
    *,
    test: str | None = None,
    alpha: float | None = None,
    format: str | None = None,
    **keywords: Unpack[FileKeywords],
) -> Oracle:
    """The oracle in a file. `format` is for a DAG given as a matrix. The rest is for data, as in `from_data`."""
    return _load(path, format, _given({"test": test, "alpha": alpha, **keywords}))


def load_for_certificate(path: Any, certificate: object, *, format: str | None = None, **keywords: Any) -> Oracle:
    """Data are read and tested as the certificate says they were, unless the user says otherwise.

    `path` may also be a table in memory.
    """
    read = partial(_load, path, format) if isinstance(path, str | os.PathLike) else partial(_from_memory, path)
    data = certificate.get("data") if isinstance(certificate, dict) else None
    given = _given(keywords)
    if not isinstance(data, dict):
        return read(given)
    with suppress(InputError):  # then the input is not the certificate's, as the checker will say
        if isinstance(recorded := data.get("options"), dict):
            # An earlier release let through some tables that are now refused.
            screened = isinstance(certificate, dict) and certificate.get("version") not in (1, 2)
            return read(_given({"alpha": data.get("alpha"), **recorded, **given}), screened)
        as_in_0_1 = {"test": data.get("test"), "alpha": data.get("alpha"), "complete_rows": True}
        oracle = read(as_in_0_1 | given, screened=False)
        oracle.data = {key: value for key, value in (oracle.data or {}).items() if key in _KEYS_OF_RELEASE_0_1}
        return oracle
    return read(given)


def _given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keywords.items() if value is not None and value is not False}


def _from_memory(table: object, keywords: Mapping[str, Any], screened: bool = True) -> Oracle:
    from rcpc_logic.formats.tables.frames import table_oracle
    from rcpc_logic.formats.tables.options import TableOptions
    from rcpc_logic.formats.tables.sources import labelled

    return table_oracle(*labelled(table, None), TableOptions.of(keywords), screened)


def _load(path: PathLike, format: str | None, keywords: Mapping[str, Any], screened: bool = True) -> Oracle:
    with located(path):
        if Path(path).suffix.lower() in _NOT_TEXT:
            if format:
                raise InputError("--graph-format reads a matrix from a text file; save this one as CSV")
            from rcpc_logic.formats.tables import binary

            return binary.load(path, keywords, screened)
        text = read_text(path)
        oracle: Oracle
        if Path(path).suffix.lower() == ".toml" or re.search(r"^variables\s*=", text[:20_000], re.MULTILINE):
            if format:
                raise InputError("--graph-format is for a file with a graph, and this is a case file; leave it out")
            oracle = parse_case(text)
        else:
            from rcpc_logic.formats.graphs import files as graphs

            if (format := format or graphs.format_of(text, path)) is None:
                return _parse_data(text, keywords, screened)
            oracle = graphs.parse_oracle(text, format)
        if keywords:
            raise InputError("--test, --alpha and the options about columns are for data, and this input is exact")
        return oracle


def _parse_data(text: str, keywords: Mapping[str, Any], screened: bool) -> Oracle:
    from rcpc_logic.formats.graphs.tetrad_knowledge import HEADING
    from rcpc_logic.formats.tables import covariance
    from rcpc_logic.formats.tables import text as tables
    from rcpc_logic.formats.tables.options import TableOptions
    from rcpc_logic.formats.tables.problems import asking_once

    options = TableOptions.of(keywords)
    options.refuse_sheet()
    knowledge = HEADING.search(text)
    if not covariance.is_covariance(matrix := text[: knowledge.start()] if knowledge else text):
        return asking_once(partial(tables.parse, text, screened=screened), options)
    oracle = asking_once(partial(covariance.parse, matrix, screened=screened), options)
    if knowledge:
        oracle.notes += ("the file's knowledge section is used only if the same file is given to --knowledge",)
    return oracle
