"""What Jupyter shows for a result. Drawing is a higher floor's work, so the package sets `draw` when it is imported."""

from collections.abc import Callable
from typing import Any

_MOST_VARIABLES = 150  # above this, the names are too small to read

draw: Callable[[Any], str] | None = None


def picture(result: object, variables: int) -> str | None:
    return draw(result) if draw and variables <= _MOST_VARIABLES else None
