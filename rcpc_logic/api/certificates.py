"""Checking a certificate."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial
from typing import Any

from rcpc_logic.api.inputs import KnowledgeLike, knowledge_of, read_oracle
from rcpc_logic.checker import check as checker
from rcpc_logic.checker.result import Check
from rcpc_logic.formats.files import PathLike, parse_json, read_text
from rcpc_logic.model.errors import InputError


def check(
    certificate: Mapping[str, Any] | PathLike, against: object = None, *, knowledge: KnowledgeLike = None
) -> Check:
    """Check a certificate, or a file that has one. `against` is the oracle that its facts should come from."""
    try:
        content = parse_json(read_text(certificate)) if isinstance(certificate, str | os.PathLike) else certificate
    except InputError as error:
        return Check(False, f"reading: {error}")
    oracle = None if against is None else read_oracle(against)
    return checker.check(content, oracle, None if knowledge is None else partial(knowledge_of, knowledge))
