"""Knowledge files: TOML, or Tetrad's."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from rcpc_logic.formats.files import PathLike, parse_toml, read_text
from rcpc_logic.formats.graphs import tetrad_knowledge
from rcpc_logic.model.errors import check_keys, located
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import Names

_KEYS = ("required", "forbidden", "tiers")


def as_knowledge(source: Mapping[str, Any] | PathLike, variables: Sequence[str]) -> Knowledge:
    if not isinstance(source, str | os.PathLike):
        with located("knowledge"):
            return _from_table(source)
    with located(source):
        text = read_text(source)
        if tetrad_knowledge.HEADING.search(text):
            return tetrad_knowledge.parse(text, variables)
        knowledge = _from_table(parse_toml(text))
        knowledge.known_arrows(Names(variables))  # so that an unknown name is reported with the file's name
        return knowledge


def _from_table(table: Mapping[str, Any]) -> Knowledge:
    check_keys(table, _KEYS)
    return Knowledge(**table)
