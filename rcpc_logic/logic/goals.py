"""Claims as clauses over arrows."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from rcpc_logic.logic.solve.formula import Clause, Formula


def clauses_of(formula: Formula, kind: str, nodes: Sequence[int]) -> list[Clause]:
    """Clauses that all hold in just the DAGs where the claim does. A triple claims to be unshielded too."""
    a, c = nodes[0], nodes[-1]
    if kind == "arrow":
        return [formula.any_of([(a, c)])]
    if kind == "edge":
        return [formula.edge(a, c)]
    apart: list[Clause] = [(-literal,) for literal in formula.edge(a, c)]
    if kind == "gap":
        return apart
    b = nodes[1]
    if kind == "collider":
        return [formula.any_of([(a, b)]), formula.any_of([(c, b)]), *apart]
    return [formula.edge(a, b), formula.edge(b, c), *formula.not_all([(min(a, c), b), (max(a, c), b)]), *apart]


def negation(clauses: Sequence[Clause]) -> list[Clause]:
    """Clauses that all hold just where some of these fails."""
    choices = ({-literal for literal in choice} for choice in product(*clauses))
    return list(dict.fromkeys(tuple(sorted(clause)) for clause in choices if not any(-lit in clause for lit in clause)))
