"""The Bayesian Interchange Format. Commas and | count as white space, and a property runs to the next semicolon.

network NAME { property* }
variable NAME { (property | type discrete [ COUNT ] { STATE* } ;)* }
probability ( NAME PARENT* ) { (property | (table | default | ( STATE* )) NUMBER* ;)* }
"""

from __future__ import annotations

import re
from collections.abc import Container
from typing import NamedTuple

from rcpc_logic.formats.graphs.diagram import Diagram
from rcpc_logic.formats.graphs.tokens import C_COMMENT, Tokens, lexicon
from rcpc_logic.model.errors import InputError, not_among
from rcpc_logic.model.names import quote

# States as networks really have them, such as <5 and Asy/Patch, are more than the format's own words allow.
_WORD = re.compile(r'"[^"]*+"|(?:[^\s,|;"(){}\[\]/]++|/(?![/*]))+')
_LEXICON = lexicon(rf"[\s,|]++|{C_COMMENT}", _WORD.pattern)
_PROPERTY = re.compile(r'(?>(?:"[^"\n]*+"|[^;])*);')


class Family(NamedTuple):
    """`rows` has the probabilities as written, under the parents' states, or under "table" or "default"."""

    parents: list[str]
    rows: dict[tuple[str, ...] | str, list[str]]


class Network(NamedTuple):
    states: dict[str, list[str]]
    families: dict[str, Family]


def parse(text: str) -> Diagram:
    states, families = parse_network(text)
    return Diagram(
        list(states), [(parent, "tail", "head", name) for name in families for parent in families[name].parents]
    )


def parse_network(text: str) -> Network:
    tokens = Tokens(text, _LEXICON, "BIF")
    network = Network({}, {})
    while tokens.next:
        block = tokens.expect("network", "variable", "probability")
        if block == "network":
            _words(tokens, until="{")
            _skip_properties(tokens)
            tokens.expect("}")
        elif block == "variable":
            name = _new_name(tokens, block, taken=network.states)
            network.states[name] = _states(tokens)
        else:
            tokens.expect("(")
            name = _new_name(tokens, block, taken=network.families)
            network.families[name] = Family(_words(tokens, until=")"), _rows(tokens))
    for name, family in network.families.items():
        for member in (name, *family.parents):
            if member not in network.states:
                raise not_among("variable", member, network.states)
    if lacking := network.states.keys() - network.families.keys():
        raise InputError(
            f"{quote(min(lacking))} has no 'probability' block, so its parents are unknown; is the file cut short?"
        )
    return network


def _new_name(tokens: Tokens, block: str, taken: Container[str]) -> str:
    if (name := _word(tokens, "a name")) in taken:
        raise InputError(f"line {tokens.line}: {quote(name)} has a second {block!r} block, expected one")
    return name


def _states(tokens: Tokens) -> list[str]:
    tokens.expect("{")
    _skip_properties(tokens)
    states = []
    if tokens.skip("type"):
        _words(tokens, until="[")
        _words(tokens, until="]")
        tokens.expect("{")
        states = _words(tokens, until="}")
        tokens.skip(";")
        _skip_properties(tokens)
    tokens.expect("}")
    return states


def _rows(tokens: Tokens) -> dict[tuple[str, ...] | str, list[str]]:
    tokens.expect("{")
    rows: dict[tuple[str, ...] | str, list[str]] = {}
    _skip_properties(tokens)
    while (opening := tokens.expect("(", "table", "default", "}")) != "}":
        key = tuple(_words(tokens, until=")")) if opening == "(" else opening
        rows[key] = _words(tokens, until=";")
        _skip_properties(tokens)
    return rows


def _skip_properties(tokens: Tokens) -> None:
    while tokens.next.lower() == "property":
        if not (whole := _PROPERTY.match(tokens.text, tokens.start)):
            raise tokens.error("a ';' to end it")
        tokens.resume_at(whole.end())


def _words(tokens: Tokens, until: str) -> list[str]:
    words = []
    while not tokens.skip(until):
        words.append(_word(tokens, repr(until)))
    return words


def _word(tokens: Tokens, expected: str) -> str:
    if not _WORD.fullmatch(tokens.next):
        raise tokens.error(expected)
    return tokens.take().strip('"')
