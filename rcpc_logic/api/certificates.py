"""Checking a certificate."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from rcpc_logic.api.inputs import KnowledgeLike, read_oracle
from rcpc_logic.checker import check as checker
from rcpc_logic.checker.result import Check
from rcpc_logic.formats.files import PathLike, parse_json, read_text
from rcpc_logic.formats.inputs import load_for_certificate
from rcpc_logic.formats.knowledge import as_knowledge
from rcpc_logic.formats.tables.sources import is_table
from rcpc_logic.model.errors import InputError
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.render.data_words import option_lines


def check(
    certificate: Mapping[str, Any] | PathLike, against: object = None, *, knowledge: KnowledgeLike = None
) -> Check:
    """Check a certificate, or a file that has one. `against` is the oracle that its facts should come from."""
    try:
        content = parse_json(read_text(certificate)) if isinstance(certificate, str | os.PathLike) else certificate
    except InputError as error:
        return Check(False, f"reading: {error}")
    if is_table(against):  # it is read with the certificate's options, as a file is
        against = load_for_certificate(against, content)
    return check_content(content, None if against is None else read_oracle(against), knowledge)


def check_content(content: Any, oracle: Oracle | None, knowledge: KnowledgeLike) -> Check:
    data = content.get("data") if isinstance(content, Mapping) else None
    if oracle is not None:
        data = getattr(oracle, "reading", None)  # what was done counts, and not what the certificate says
    data = data if isinstance(data, Mapping) else {}
    expected = None if knowledge is None else partial(as_knowledge, knowledge, data=data)
    result = checker.check(content, oracle, expected)
    try:
        return replace(result, reading=_option_lines(data.get("options"))) if result.valid else result
    except InputError as error:
        return Check(False, f"the table's options: {error}")


def _option_lines(options: object) -> tuple[str, ...]:
    if not isinstance(options, dict):
        return ()
    from rcpc_logic.formats.tables.options import TableOptions

    return tuple(option_lines(TableOptions.of(options).recorded(), in_full=True))
