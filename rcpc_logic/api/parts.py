"""Building an algorithm from CPC's test of triples and some rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rcpc_logic.algorithms.parts import MEEK_RULES, RCPC_RULES, PartialGraph, Rule
from rcpc_logic.algorithms.procedures import Runs
from rcpc_logic.api.inputs import KnowledgeLike, read_inputs
from rcpc_logic.api.user_algorithms import Function, load_function
from rcpc_logic.model.errors import not_among
from rcpc_logic.model.pattern import Pattern

BASES: dict[str, tuple[str, ...]] = {"triples": (), "cpc": MEEK_RULES, "rcpc": RCPC_RULES}
"""The rules with which a name such as "cpc+module:function" may begin."""


def skeleton(
    oracle: object, *, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
) -> PartialGraph:
    """PC's skeleton, with the arrows that the knowledge gives. Every unshielded triple is still ambiguous."""
    return PartialGraph.of_skeleton(Runs(*read_inputs(oracle, knowledge), max_depth, start))


def read_rules(base: str, rules: Iterable[Rule]) -> list[Rule]:
    """Those of `base`, and then these: each a function, "module:function", or the name of one of RCPC's."""
    if base not in tuple(BASES):
        raise not_among("algorithm", base, BASES)
    return [*BASES[base], *map(_read_rule, rules)]


def algorithm_named(name: str) -> Function:
    """From a name such as "triples+R1+R2" or "rcpc+module:function"."""
    base, *rules = name.split("+")
    return algorithm_of(read_rules(base.lower(), rules))


def algorithm_of(rules: Sequence[Rule]) -> Function:
    def algorithm(
        oracle: object, knowledge: KnowledgeLike = None, max_depth: int | None = None, start: str | None = None
    ) -> Pattern:
        graph = skeleton(oracle, knowledge=knowledge, max_depth=max_depth, start=start)
        return graph.cpc_triples().close(rules).pattern()

    return algorithm


def _read_rule(rule: Rule) -> Rule:
    if callable(rule):
        return rule
    if isinstance(rule, str) and ":" in rule:
        return load_function(rule)
    if str(rule).upper() not in RCPC_RULES:
        raise not_among("rule", rule, (*RCPC_RULES, "module:function"))
    return rule.upper()
