"""What a page shows beyond the report itself. `api/pages.py` works it out, within a budget."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from rcpc_logic.cancellation.results import Unfaithfulness
from rcpc_logic.model.claims import ClaimKey
from rcpc_logic.model.contrasts import Contrast
from rcpc_logic.model.plans import Plan
from rcpc_logic.model.results import Explanation
from rcpc_logic.render.page.plot import Mean


class Cause(NamedTuple):
    """A variable that acts on another. `total` is its whole effect, estimated on data with this `adjustment`."""

    name: str
    direct: bool
    adjustment: Sequence[str] | None
    total: Sequence[Contrast] = ()


class Evidence(NamedTuple):
    """How an edge's head goes with its other end, with the `held` variables fixed."""

    means: Sequence[Mean]
    held: Sequence[str]
    contrasts: Sequence[Contrast]


class Materials(NamedTuple):
    explanations: Mapping[ClaimKey, Explanation]
    model: Unfaithfulness | None
    """The cancellations worth showing."""
    causes: Mapping[str, Sequence[Cause]]
    evidence: Mapping[tuple[str, ...], Evidence]
    plan: Plan | None
    known: Collection[tuple[str, ...]]
    """The arrows that the knowledge requires, or whose reverse it forbids."""
