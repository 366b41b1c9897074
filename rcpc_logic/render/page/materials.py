"""What a page shows beyond the report itself. `api/pages.py` works it out, within a budget."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from rcpc_logic.cancellation.results import Unfaithfulness
from rcpc_logic.effects.arrows import Cause, Evidence
from rcpc_logic.model.claims import ClaimKey
from rcpc_logic.model.plans import Plan
from rcpc_logic.model.results import Explanation


class Materials(NamedTuple):
    explanations: Mapping[ClaimKey, Explanation]
    model: Unfaithfulness | None
    """The cancellations worth showing."""
    causes: Mapping[str, Sequence[Cause]]
    evidence: Mapping[tuple[str, ...], Evidence]
    plan: Plan | None
    known: Collection[tuple[str, ...]]
    """The arrows that the knowledge requires, or whose reverse it forbids."""
