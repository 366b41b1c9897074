"""Why a claim on data has its verdict, beyond its margin. `render/fit_words.py` puts each reason into words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

ReasonKind = Literal[
    "required",
    "knowledge",
    "claim",
    "experiment",
    "collider",
    "chain",
    "cycle",
    "meek",
    "slack",
    "curves",
    "faint",
    "unseen",
    "nonlinear",
    "cancelling",
    "off-target",
    "together",
]


@dataclass(frozen=True)
class Reason:
    """An arrow A -> B stands for one of these reasons:

    required   The knowledge requires it.
    knowledge  The data give the edge, and the knowledge forbids B -> A.
    claim      Among the edges of the best DAG, B -> A would go against what is `known` of a path or a triple.
    experiment The rows in which those in `set` were set fit this direction, and not the reverse.
    collider   A and `other` correlate at `before`, and at `after` once B is held fixed.
    chain      `other` -> A stands. `other` and B correlate at `before`, and at `after` once A is held fixed.
    cycle      Arrows that stand lead from A to B, the last of them from `other`.
    meek       B -> A would make a collider that is not there, beside `other` -> B (Meek's rules 3 and 4).

    The variables `given` are held fixed in both correlations. A claim that the main cost would allow is refused for:

    slack      Its witness is plausible under the cost with slack.
    curves     Its witness is plausible under the cost with curves.
    faint      It needs an arrow that has none of the reasons above.
    unseen     It needs an edge that the data do not show. They cannot prove one absent.
    nonlinear  It needs an arrow whose reason counts only where effects are straight, and a curve was found.
    cancelling It needs an arrow into B, and B is unrelated to its neighbour `other` unless more is held fixed.
    off-target It needs an arrow at a variable that experiments on others changed directly.
    together   No plausible DAG has all these `gaps`, although each alone is in one.
    """

    kind: ReasonKind
    other: str | None = None
    given: tuple[str, ...] = ()
    before: float | None = None
    after: float | None = None
    gaps: tuple[tuple[str, ...], ...] = ()
    set: tuple[str, ...] = ()
    known: str | None = None

    @property
    def is_knowledge(self) -> bool:
        """Whether the direction is the user's own."""
        return self.kind in ("required", "knowledge", "claim")

    def to_dict(self) -> dict[str, Any]:
        fields = vars(self) | {"given": list(self.given), "set": list(self.set), "gaps": list(map(list, self.gaps))}
        return {key: value for key, value in fields.items() if value not in (None, [])}
