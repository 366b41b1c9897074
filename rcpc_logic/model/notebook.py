"""What Jupyter shows for a result."""

import rcpc_logic

_MOST_VARIABLES = 150  # above this, the names are too small to read


def picture(result: object, variables: int) -> str | None:
    """Drawing is a higher floor's work, so it goes through the public function, which is loaded on first use."""
    return rcpc_logic.to_svg(result) if variables <= _MOST_VARIABLES else None  # type: ignore[arg-type]
