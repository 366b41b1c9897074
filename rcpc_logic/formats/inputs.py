"""Any INPUT: a case file, a DAG, a covariance file or a data table."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from rcpc_logic.formats.case import parse_case
from rcpc_logic.formats.files import PathLike, read_text
from rcpc_logic.model.errors import InputError, located
from rcpc_logic.oracles.base import Oracle

if TYPE_CHECKING:
    from rcpc_logic.formats.tables.options import TableKeywords

_KEYS_OF_RELEASE_0_1 = ("test", "alpha", "rows", "rows_dropped")


def load(
    path: PathLike,
    *,
    test: str | None = None,
    alpha: float | None = None,
    format: str | None = None,
    **keywords: Unpack[TableKeywords],
) -> Oracle:
    """The oracle in a file. `format` is for a DAG given as a matrix. The rest is for data, as in `from_data`."""
    return _load(path, format, _given({"test": test, "alpha": alpha, **keywords}))


def load_for_certificate(path: PathLike, certificate: object, *, format: str | None = None, **keywords: Any) -> Oracle:
    """Data are read and tested as the certificate says they were, unless the user says otherwise."""
    data = certificate.get("data") if isinstance(certificate, dict) else None
    given = _given(keywords)
    if not isinstance(data, dict):
        return _load(path, format, given)
    with suppress(InputError):  # then the input is not the certificate's, as the checker will say
        if isinstance(recorded := data.get("options"), dict):
            return _load(path, format, {"alpha": data.get("alpha"), **recorded, **given})
        as_in_0_1 = {"test": data.get("test"), "alpha": data.get("alpha"), "complete_rows": True}
        oracle = _load(path, format, as_in_0_1 | given, screened=False)
        oracle.data = {key: value for key, value in (oracle.data or {}).items() if key in _KEYS_OF_RELEASE_0_1}
        return oracle
    return _load(path, format, given)


def _given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keywords.items() if value is not None and value is not False}


def _load(path: PathLike, format: str | None, keywords: Mapping[str, Any], screened: bool = True) -> Oracle:
    with located(path):
        text = read_text(path)
        oracle: Oracle
        if Path(path).suffix.lower() == ".toml" or re.search(r"^variables\s*=", text[:20_000], re.MULTILINE):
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

    options = replace(TableOptions.of(keywords), screened=screened)
    knowledge = HEADING.search(text)
    if not covariance.is_covariance(matrix := text[: knowledge.start()] if knowledge else text):
        return tables.parse(text, options)
    oracle = covariance.parse(matrix, options)
    if knowledge:
        oracle.notes += ("the file's knowledge section is used only if the same file is given to --knowledge",)
    return oracle
