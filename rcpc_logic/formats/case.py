"""Case files: an oracle in TOML."""

from __future__ import annotations

import json
from collections.abc import Iterable
from fractions import Fraction

from rcpc_logic.formats.files import parse_toml
from rcpc_logic.model.errors import InputError, check_keys, located, shown
from rcpc_logic.model.facts import Statement, named
from rcpc_logic.model.names import Names, joined
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.discrete import Discrete
from rcpc_logic.oracles.facts import Facts
from rcpc_logic.oracles.graph import Graph
from rcpc_logic.oracles.linear import Linear

KINDS = ("facts", "graph", "linear", "discrete")


def parse_case(text: str) -> Oracle:
    case = parse_toml(text)
    check_keys(case, ("variables", "title", "source", *KINDS), ("variables",))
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
    oracle.title, oracle.source = case.get("title"), case.get("source")
    return oracle


def case_text(oracle: Oracle) -> str:
    """A case file with the same answers. An oracle of no other kind is written as its facts."""
    head = [f"{key} = {_value(text)}" for key in ("title", "source") if (text := getattr(oracle, key))]
    return "\n".join([*head, f"variables = {_value(oracle.variables)}", "", *_body(oracle)]).rstrip() + "\n"


def _body(oracle: Oracle) -> Iterable[str]:
    names = oracle.names
    if isinstance(oracle, Linear):
        yield "[linear.weights]"
        for arrow in names.arrows(oracle.graph):
            tail, head = names.numbers(arrow)
            yield f"{_value(joined(arrow, ' -> '))} = {_value(oracle.weights[head][tail])}"
        if any(variance != 1 for variance in oracle.noise):
            yield "\n[linear.noise]"
            yield from (f"{_value(names[v])} = {_value(noise)}" for v, noise in enumerate(oracle.noise) if noise != 1)
    elif isinstance(oracle, Discrete):
        for name, parents, rows in zip(names.sorted, oracle.parents, oracle.rows, strict=True):
            key = name if name.isascii() and name.isalnum() else _value(name)
            yield f"[discrete.{key}]\nparents = {_value(names.at(parents))}\nrows = {_value(rows)}\n"
    elif isinstance(oracle, Graph):
        yield f"[graph]\nedges = {_value([joined(arrow, ' -> ') for arrow in names.arrows(oracle.graph)])}"
        if oracle.extra:
            yield _statements("also_independent", names, oracle.extra)
    else:
        table = oracle.table
        yield "[facts]"
        yield _statements("independent", names, table.known(True))
        if not table.complete:
            yield _statements("dependent", names, table.known(False))
        yield f"unlisted = {_value('dependent' if table.complete else 'unknown')}"


def _statements(key: str, names: Names, statements: Iterable[Statement]) -> str:
    facts = sorted((named(names, s, True) for s in statements), key=lambda f: (f.x, f.y, len(f.given), f.given))
    return "\n".join([f"{key} = [", *(f"  {_value(fact.statement)}," for fact in facts), "]"])


def _value(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, Fraction) and value.denominator == 1 and abs(value) < 2**63:
        return str(value)
    # TOML strings are JSON's, except that DEL must be escaped too.
    return json.dumps(str(value), ensure_ascii=False).replace("\x7f", "\\u007f")
