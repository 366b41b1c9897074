"""What a result on data says of the DAGs fitted."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from rcpc_logic.model.claims import Arrows, Claim, arrow_lists


@dataclass(frozen=True)
class Costing:
    """A DAG's cost is -2 log likelihood on `rows` rows, plus a price for each parameter and one for each edge.

    The multinomial model has a price for each cell of a table that occurs, too. `categories` are the columns whose
    values are taken to have no order.
    """

    model: Literal["linear", "multinomial"]
    rows: int
    parameter_price: float
    edge_price: float
    cell_price: float = 0
    categories: tuple[str, ...] = ()

    @property
    def plain_edge_price(self) -> float:
        """Of an edge with one parameter."""
        return self.edge_price + self.parameter_price + self.cell_price


@dataclass(frozen=True)
class Doubt:
    """A sign that an assumption fails at these variables. `finding` and `advice` are in words."""

    kind: Literal["unexplained", "separable", "nonlinear", "knowledge"]
    variables: tuple[str, ...]
    finding: str
    advice: str


class Difference(NamedTuple):
    """How a DAG departs from the best one. `turned` has the arrows as the best one draws them."""

    dropped: Arrows
    turned: Arrows
    added: Arrows


@dataclass(frozen=True)
class Fit:
    """A DAG is plausible when it costs at most `margin` more than `best`, whose `cost` counts from the empty DAG's.

    `trusted` has the arrows of every plausible DAG, largest margin first, whatever graph was asked about. They are
    certified if the search was `exhaustive`, and otherwise supported. A margin is None where the knowledge leaves no
    rival. In an explanation, `example_excess` is how much more than the best the cheapest DAG with the claim costs.
    """

    margin: float
    exhaustive: bool
    costing: Costing
    best: Arrows
    cost: float
    trusted: tuple[Claim, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    example_excess: float | None = None
    hidden_causes: bool = False
    """With them, `trusted` has arrowheads and tails, and no search is exhaustive."""

    def difference(self, dag: Arrows) -> Difference:
        lost, gained = set(self.best).difference(dag), set(dag).difference(self.best)
        turned = {arrow for arrow in lost if arrow[::-1] in gained}
        added = {arrow for arrow in gained if arrow[::-1] not in turned}
        return Difference(tuple(sorted(lost - turned)), tuple(sorted(turned)), tuple(sorted(added)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "margin": self.margin,
            "exhaustive": self.exhaustive,
            **asdict(self.costing),
            "categories": list(self.costing.categories),
            "best": arrow_lists(self.best),
            "cost": self.cost,
            "trusted": [claim.to_dict() for claim in self.trusted],
            "doubts": [{**asdict(doubt), "variables": list(doubt.variables)} for doubt in self.doubts],
            **({} if self.example_excess is None else {"example_excess": self.example_excess}),
        }
