"""The size of an effect, as estimated from data."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

Interval = tuple[float, float]


@dataclass(frozen=True)
class Contrast:
    """The change in the outcome when the cause is set to `level` in place of `reference`; without those, for each
    unit. Where the outcome is a category, it is the change in the probability of `event`.

    `robustness` is the share of the remaining variance of both that a hidden cause would have to explain, in order to
    bring the estimate to 0 (Cinelli and Hazlett 2020).
    """

    estimate: float
    interval: Interval
    robustness: float
    level: str | float | None = None
    reference: str | float | None = None
    event: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None} | {"interval": [*self.interval]}
