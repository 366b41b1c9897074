"""What a result on data says of the DAGs fitted."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Fit:
    """A DAG is plausible when it costs at most `margin` more than the best."""

    margin: float

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
