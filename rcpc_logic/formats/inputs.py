"""Any INPUT: a case file, a DAG, a covariance file or a data table."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from rcpc_logic.formats.case import parse_case
from rcpc_logic.formats.files import PathLike, read_text
from rcpc_logic.model.errors import InputError, located
from rcpc_logic.oracles.base import Oracle


def load(path: PathLike, *, test: str | None = None, alpha: float | None = None, format: str | None = None) -> Oracle:
    """The oracle in a file. `test` and `alpha` (0.01) are for data; `format` is for a DAG given as a matrix."""
    with located(path):
        text = read_text(path)
        oracle: Oracle
        if Path(path).suffix.lower() == ".toml" or re.search(r"^variables\s*=", text[:20_000], re.MULTILINE):
            oracle = parse_case(text)
        else:
            from rcpc_logic.formats.graphs import files as graphs
            from rcpc_logic.formats.tables import covariance
            from rcpc_logic.formats.tables import text as tables

            if (format := format or graphs.format_of(text, path)) is None:
                parse = covariance.parse if covariance.is_covariance(text) else tables.parse
                return parse(text, test, 0.01 if alpha is None else alpha)
            oracle = graphs.parse_oracle(text, format)
        if test is not None or alpha is not None:
            raise InputError("--test and --alpha are for data, and this input is exact")
        return oracle


def load_for_certificate(
    path: PathLike,
    certificate: object,
    *,
    test: str | None = None,
    alpha: float | None = None,
    format: str | None = None,
) -> Oracle:
    """Data are tested as the certificate says they were, unless the user says otherwise."""
    data = certificate.get("data") if isinstance(certificate, dict) else None
    if isinstance(data, dict):
        with suppress(InputError):  # then the input is not the certificate's, as the checker will say
            return load(path, test=test or data.get("test"), alpha=alpha or data.get("alpha"), format=format)
    return load(path, test=test, alpha=alpha, format=format)
