"""Knowledge files: TOML, or Tetrad's."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from rcpc_logic.formats.files import PathLike, parse_toml, read_text
from rcpc_logic.formats.graphs import tetrad_knowledge
from rcpc_logic.model.errors import check_keys, located
from rcpc_logic.model.knowledge import KNOWLEDGE_KEYS, Knowledge
from rcpc_logic.model.names import Names, listed


def as_knowledge(
    source: Knowledge | Mapping[str, Any] | PathLike, variables: Sequence[str], data: Mapping[str, Any] | None = None
) -> Knowledge:
    """What it says of a column that the table's `data` list as left out is passed over."""
    left_out = set(map(str, listed((data or {}).get("left_out", ())))).difference(variables)
    if not isinstance(source, str | os.PathLike):
        with located("knowledge"):
            return _without(source if isinstance(source, Knowledge) else _from_table(source), left_out)
    with located(source):
        text = read_text(source)
        if tetrad_knowledge.HEADING.search(text):
            return _without(tetrad_knowledge.parse(text, [*variables, *sorted(left_out)]), left_out)
        knowledge = _without(_from_table(parse_toml(text)), left_out)
        knowledge.known_arrows(Names(variables))  # so that an unknown name is reported with the file's name
        return knowledge


def _without(knowledge: Knowledge, names: set[str]) -> Knowledge:
    if not names:
        return knowledge
    table = knowledge.to_dict()
    for key in ("required", "forbidden"):
        table[key] = [arrow for arrow in table[key] if names.isdisjoint(arrow)]
    table["tiers"] = [[name for name in tier if name not in names] for tier in table["tiers"]]
    for key in ("holds", "fails"):
        table[key] = [claim for claim in getattr(knowledge, key) if names.isdisjoint(claim.nodes)]
    table["exogenous"] = [name for name in knowledge.exogenous if name not in names]
    return Knowledge(**table)


def _from_table(table: Mapping[str, Any]) -> Knowledge:
    check_keys(table, KNOWLEDGE_KEYS)
    return Knowledge(**table)
