"""What a claim means, as clauses and in a DAG."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product
from typing import Any

from rcpc_logic.checker.dags import Dag
from rcpc_logic.checker.premises import Premises
from rcpc_logic.checker.steps import Invalid, require


def meaning(premises: Premises, claim: Mapping[str, Any]) -> list[list[int]]:
    """Clauses that all hold in just the DAGs where the claim does."""
    kind, nodes, any_of = claim["kind"], premises.vertices(claim["nodes"]), premises.any_of
    require(len(nodes) == (3 if kind in ("collider", "noncollider") else 2), "it has the wrong number of variables")
    a, b, c = nodes[0], nodes[1], nodes[-1]
    apart = [[-literal] for literal in any_of([(a, c), (c, a)])]
    if kind == "arrow":
        return [any_of([(a, b)])]
    if kind == "edge":
        return [any_of([(a, b), (b, a)])]
    if kind == "gap":
        return apart
    if kind == "collider":
        return [any_of([(a, b)]), any_of([(c, b)]), *apart]
    if kind == "noncollider":
        into = any_of([(a, b), (c, b)])
        not_both = [[-literal for literal in into]] if len(into) == 2 else []
        return [any_of([(a, b), (b, a)]), any_of([(c, b), (b, c)]), *not_both, *apart]
    raise Invalid("unknown kind of claim")


def to_prove(premises: Premises, claim: Mapping[str, Any], verdict: str) -> list[list[int]]:
    """The clauses that a certified claim asserts, or those that deny a contradicted one."""
    clauses = meaning(premises, claim)
    return clauses if verdict == "certified" else [[-literal for literal in choice] for choice in product(*clauses)]


def holds(premises: Premises, claim: Mapping[str, Any], dag: Dag) -> bool:
    return all(
        any((premises.arrow_at[abs(literal)] in dag.arrows) == (literal > 0) for literal in clause)
        for clause in meaning(premises, claim)
    )
