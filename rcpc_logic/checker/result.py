"""What a check finds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rcpc_logic.model.plain import plain_fields


@dataclass(frozen=True)
class Check:
    """`problem` names the first bad step of an invalid certificate. `status` is what a valid one records.

    `proved` is false where a verdict itself, and not only its premises, is among what is `trusted`.
    `reading` names each option that changed the table. The verdicts are about what those left of it.
    """

    valid: bool
    problem: str | None = None
    status: str | None = None
    checked: tuple[str, ...] = ()
    trusted: tuple[str, ...] = ()
    proved: bool = False
    reading: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.valid

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, *vars(self))
