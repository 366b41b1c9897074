"""What a result on data says of the DAGs fitted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rcpc_logic.model.claims import Arrows, Claim
from rcpc_logic.model.plain import plain_fields


@dataclass(frozen=True)
class Costing:
    """A DAG's cost is -2 log likelihood on `rows` rows, plus a price for each parameter and one for each edge.

    The multinomial model has a price for each cell of a table that occurs, too. `categories` are the columns whose
    values are taken to have no order, and `normal_scores` those that enter a line by these. `slack` is a further price
    for an edge whose direction the knowledge leaves open; it is larger at the `short_scales`.
    """

    model: Literal["linear", "curved", "multinomial"]
    rows: float
    parameter_price: float
    edge_price: float
    cell_price: float = 0
    categories: tuple[str, ...] = ()
    normal_scores: tuple[str, ...] = ()
    slack: float = 0
    short_scales: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, *vars(self))

    @property
    def plain_edge_price(self) -> float:
        """Of an edge with one parameter."""
        return self.edge_price + self.parameter_price + self.cell_price + self.slack


@dataclass(frozen=True)
class Doubt:
    """A sign that an assumption fails at these variables. `finding` and `advice` are in words.

    `arrows` are the ones that it bears on.
    """

    kind: Literal["unexplained", "separable", "nonlinear", "knowledge", "rows", "off-target"]
    variables: tuple[str, ...]
    finding: str
    advice: str
    arrows: Arrows = ()

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, *vars(self))


class FurtherCost(NamedTuple):
    """A cost that must agree with the main one, and the margin under it."""

    costing: Costing
    margin: float


class Difference(NamedTuple):
    """How a DAG departs from the best one. `turned` has the arrows as the best one draws them."""

    dropped: Arrows
    turned: Arrows
    added: Arrows


@dataclass(frozen=True)
class Fit:
    """A DAG is plausible when it costs at most `margin` more than `best`, whose `cost` counts from the empty DAG's.

    That is under the main cost. A DAG that is as good under one of the `further_costs` is plausible too.

    `trusted` has the arrows of every plausible DAG that have a visible reason, largest margin first, whatever graph was
    asked about; with hidden causes, it has marks. They are certified if the search was `exhaustive`, and otherwise
    supported. A margin is None where the knowledge leaves no rival. In an explanation, `example_excess` is how much
    more than the best the cheapest DAG with the claim costs.
    """

    margin: float
    exhaustive: bool
    costing: Costing
    best: Arrows
    cost: float
    trusted: tuple[Claim, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    example_excess: float | None = None
    further_costs: tuple[FurtherCost, ...] = ()

    def doubts_about(self, claim: Claim) -> list[Doubt]:
        return [doubt for doubt in self.doubts if claim.nodes in doubt.arrows]

    def difference(self, dag: Arrows) -> Difference:
        lost, gained = set(self.best).difference(dag), set(dag).difference(self.best)
        turned = {arrow for arrow in lost if arrow[::-1] in gained}
        added = {arrow for arrow in gained if arrow[::-1] not in turned}
        return Difference(tuple(sorted(lost - turned)), tuple(sorted(turned)), tuple(sorted(added)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "margin": self.margin,
            "exhaustive": self.exhaustive,
            **self.costing.to_dict(),
            "further_costs": [{**costing.to_dict(), "margin": margin} for costing, margin in self.further_costs],
            **plain_fields(self, "best", "cost", "trusted", "doubts"),
            **({} if self.example_excess is None else {"example_excess": self.example_excess}),
        }
