"""Case files: an oracle in TOML."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from rcpc_logic.formats.files import parse_toml
from rcpc_logic.model.errors import InputError, check_keys, located, shown
from rcpc_logic.model.facts import Statement, named
from rcpc_logic.model.knowledge import KNOWLEDGE_KEYS, Knowledge
from rcpc_logic.model.names import Names, joined
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.discrete import Discrete
from rcpc_logic.oracles.facts import Facts
from rcpc_logic.oracles.graph import Graph
from rcpc_logic.oracles.linear import Linear
from rcpc_logic.oracles.marginal import Marginal

KINDS = ("facts", "graph", "linear", "discrete")
_FLAT_LIST = re.compile(r'\[\n((?: +(?:".*"|-?\d+),\n)+) *\]')  # tomli_w gives each item a line
_SHORT_LIST = 80  # characters


def parse_case(text: str) -> Oracle:
    case = parse_toml(text)
    check_keys(case, ("variables", "hidden", "title", "source", "knowledge", *KINDS), ("variables",))
    kinds = [kind for kind in KINDS if kind in case]
    if len(kinds) != 1:
        found = " and ".join(f"[{kind}]" for kind in kinds) or "no model"
        raise InputError(f"found {found}, expected exactly one of [facts], [graph], [linear] and [discrete]")
    for key in ("title", "source"):
        if not isinstance(case.get(key, ""), str):
            raise InputError(f"{key}: found {shown(case[key])}, expected text in quotes")
    with located("variables"):
        variables = Names(case["variables"]).variables
    kind, body = kinds[0], case[kinds[0]]
    oracle: Oracle
    with located(f"[{kind}]"):
        if kind == "facts":
            check_keys(body, ("independent", "dependent", "unlisted"))
            if "unlisted" not in body:
                raise InputError('the key \'unlisted\' is missing; expected "dependent" or "unknown"')
            oracle = Facts(variables, **body)
        elif kind == "graph":
            check_keys(body, ("edges", "also_independent"), ("edges",))
            oracle = Graph(variables, **body)
        elif kind == "linear":
            check_keys(body, ("weights", "noise"), ("weights",))
            oracle = Linear(variables, **body)
        else:
            oracle = Discrete(variables, body)
    if case.get("hidden", []) != []:
        if kind == "facts":
            raise InputError("hidden: facts speak only of observed variables; leave it out, and give --hidden-causes")
        oracle = Marginal(oracle, case["hidden"])
    oracle.title, oracle.source = case.get("title"), case.get("source")
    if "knowledge" in case:
        with located("[knowledge]"):
            check_keys(case["knowledge"], KNOWLEDGE_KEYS)
            oracle.knowledge = Knowledge(**case["knowledge"])
        oracle.knowledge.known_arrows(oracle.names)  # refuses an unknown name
    return oracle


def case_text(oracle: Oracle) -> str:
    """A case file with the same answers. An oracle of no other kind is written as its facts."""
    import tomli_w

    model = oracle.model if isinstance(oracle, Marginal) else oracle
    head: dict[str, Any] = {
        "title": oracle.title,
        "source": oracle.source,
        "variables": model.variables,
        "hidden": oracle.hidden,
    }
    if oracle.knowledge:
        arrows = {key: getattr(oracle.knowledge, key) for key in ("required", "forbidden")}
        written = {key: [joined(arrow, " -> ") for arrow in found] for key, found in arrows.items()}
        head["knowledge"] = {key: found for key, found in (oracle.knowledge.to_dict() | written).items() if found}
    text = tomli_w.dumps({key: value for key, value in head.items() if value} | _model(model), indent=2)
    return _FLAT_LIST.sub(_on_one_line, text)


def _on_one_line(listing: re.Match[str]) -> str:
    line = "[" + re.sub(r"\n +", " ", listing[1].strip()).removesuffix(",") + "]"
    return line if len(line) <= _SHORT_LIST else listing[0]


def _model(oracle: Oracle) -> dict[str, Any]:
    names = oracle.names
    if isinstance(oracle, Linear):
        arrows = {joined(arrow, " -> "): names.numbers(arrow) for arrow in names.arrows(oracle.graph)}
        weights = {text: _number(oracle.weights[head][tail]) for text, (tail, head) in arrows.items()}
        noise = {names[vertex]: _number(variance) for vertex, variance in enumerate(oracle.noise) if variance != 1}
        return {"linear": {"weights": weights, **({"noise": noise} if noise else {})}}
    if isinstance(oracle, Discrete):
        tables = (
            {"parents": names.at(parents), "rows": [list(map(_number, row)) for row in rows]}
            for parents, rows in zip(oracle.parents, oracle.rows, strict=True)
        )
        return {"discrete": dict(zip(names.sorted, tables, strict=True))}
    if isinstance(oracle, Graph):
        extra = {"also_independent": _statements(names, oracle.extra)} if oracle.extra else {}
        return {"graph": {"edges": [joined(arrow, " -> ") for arrow in names.arrows(oracle.graph)], **extra}}
    table = oracle.table
    facts = {"independent": _statements(names, table.known(True))}
    if table.complete:
        return {"facts": {**facts, "unlisted": "dependent"}}
    return {"facts": {**facts, "dependent": _statements(names, table.known(False)), "unlisted": "unknown"}}


def _statements(names: Names, statements: Iterable[Statement]) -> list[str]:
    facts = sorted((named(names, s, True) for s in statements), key=lambda f: (f.x, f.y, len(f.given), f.given))
    return [fact.statement for fact in facts]


def _number(value: Fraction) -> int | str:
    """TOML's integers have 64 bits."""
    return int(value) if value.denominator == 1 and abs(value) < 2**63 else str(value)
