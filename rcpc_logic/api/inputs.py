"""The arguments that all the functions share, in the forms that users give them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rcpc_logic.formats.files import PathLike
from rcpc_logic.formats.tables.sources import is_table
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.own import as_oracle

KnowledgeLike = Knowledge | Mapping[str, Any] | PathLike | None


def read_oracle(oracle: object) -> Oracle:
    """The one door for whatever a user gives as an oracle."""
    if is_table(oracle):
        from rcpc_logic.formats.tables.frames import from_data

        return from_data(oracle)
    return as_oracle(oracle)


def read_inputs(oracle: object, knowledge: KnowledgeLike) -> tuple[Oracle, Knowledge | None]:
    source = read_oracle(oracle)
    own, reading = source.knowledge, getattr(source, "reading", None)
    if knowledge is None:
        return source, own
    from rcpc_logic.formats.knowledge import as_knowledge

    given = as_knowledge(knowledge, source.variables, reading)
    return source, given | own if given and own else given or own
