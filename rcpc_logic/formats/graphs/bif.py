"""The DAG of a BIF network. Its probabilities are not read."""

from __future__ import annotations

import re

from rcpc_logic.formats.graphs.edges import MarkedEdge, pattern_of
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.names import quote
from rcpc_logic.model.pattern import Pattern

_REMARK = re.compile(r"(?<!\S)//[^\n]*|/\*.*?\*/|(?<![\w\"])property\s[^;\n]*;", re.DOTALL)
_NAME = re.compile(r'"([^"]*)"|([^\s,|"]+)')


def parse(text: str) -> Pattern:
    text = _REMARK.sub(" ", text)
    variables = [name for head in re.findall(r"\bvariable\s+([^{};]+)\{", text, re.IGNORECASE) for name in _names(head)]
    families = [_names(head) for head in re.findall(r"\bprobability\s*\(([^)]+)\)", text, re.IGNORECASE)]
    if lacking := set(variables).difference(family[0] for family in families if family):
        raise InputError(
            f"{quote(min(lacking))} has no 'probability' block, so its parents are unknown; is the file cut short?"
        )
    edges: list[MarkedEdge] = [(parent, "tail", "head", family[0]) for family in families for parent in family[1:]]
    return pattern_of(variables, edges)


def _names(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _NAME.findall(text)]
