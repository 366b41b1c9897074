"""Variable names, and the notation in which users write statements and arrows."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.errors import InputError, LimitError, not_among, shown
from rcpc_logic.model.graphs import from_arrows

MAX_VARIABLES = 10_000  # a matrix over all pairs must fit in memory

_SPELLINGS = {
    "_||_": ["_||_", "⊥⊥", "⊥", "⟂", "⫫"],
    "<->": ["<->"],
    "->": ["-->", "->", "→"],
    "<-": ["<--", "<-", "←"],
    "-/-": ["-/-"],
    "-": ["---", "--", " - "],
    "|": ["|"],
    ",": [","],
}
_SIGNS = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings}
_PARTS_OF_WORDS = "\u200c\u200d\u200e\u200f"  # joiners and direction marks, which Persian, Hindi and emoji need
_PLAIN = re.compile(r"\w([\w.]|-(?=\w))*")


def printable(text: str) -> str:
    """`text` with nothing left in it that a terminal would obey, or that would reorder the text around it."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _PARTS_OF_WORDS else json.dumps(c)[1:-1] for c in text)


def quote(name: str) -> str:
    """A name as it is written in a statement."""
    return name if _PLAIN.fullmatch(name) else printable(json.dumps(name, ensure_ascii=False))


def joined(names: Iterable[str], sign: str = ", ") -> str:
    return sign.join(map(quote, names))


@cache
def _notation(more: frozenset[str]) -> tuple[re.Pattern[str], dict[str, str]]:
    """A further sign that could end a name, as the o of "o->" could, counts only after a space."""
    further = sorted(more.difference(_SPELLINGS), key=len, reverse=True)
    signs = {(f" {sign}" if sign[0] in "o*" else sign): sign for sign in further} | _SIGNS
    return re.compile(r'("(?:[^"\\]|\\.)*"|' + "|".join(map(re.escape, signs)) + ")", re.DOTALL), signs


def split(text: str, more: frozenset[str] = frozenset()) -> tuple[list[str], list[str]]:
    """The names in `text`, and the signs between them: those of statements and arrows, and any `more`."""
    if not isinstance(text, str):
        raise InputError(f"found {shown(text)}, expected text in quotes")
    slots: list[list[str]] = [[]]
    signs = []
    tokens, spellings = _notation(more)
    for position, token in enumerate(tokens.split(text)):
        if position % 2 and token in spellings:
            signs.append(spellings[token])
            slots.append([])
        elif position % 2:
            slots[-1].append(_unquote(token))
        elif token.strip():
            slots[-1].append(token.strip())
    if any(len(slot) > 1 for slot in slots):
        raise InputError(f"found {shown(text)}, expected a sign or a comma between every two names")
    return [slot[0] if slot else "" for slot in slots], signs


def _unquote(token: str) -> str:
    try:
        return str(json.loads(token, strict=False))
    except ValueError:  # a backslash that starts no escape stands for itself
        return token[1:-1]


def parse_arrow(arrow: str | Sequence[str]) -> tuple[str, str]:
    """The tail and head of "A -> B", "B <- A" or ("A", "B")."""
    if isinstance(arrow, str):
        names, signs = split(arrow)
        if signs not in (["->"], ["<-"]) or not all(names):
            raise InputError(f'found {shown(arrow)}, expected an arrow such as "A -> B"')
        tail, head = names if signs == ["->"] else names[::-1]
    elif isinstance(arrow, list | tuple) and len(arrow) == 2:
        tail, head = map(str, arrow)
    else:
        raise InputError(f'found {shown(arrow)}, expected an arrow such as "A -> B"')
    if tail == head:
        raise InputError(f"found an arrow from {quote(tail)} to itself, expected two different variables")
    return tail, head


def parse_statement(text: str) -> tuple[list[str], list[str], list[str]]:
    """The left side, right side and conditioning set of "A, B _||_ C | D"."""
    names, signs = split(text)
    if signs[-1:] == ["|"] and names[-1] in ("", "{}", "∅"):
        names, signs = names[:-1], signs[:-1]
    if [sign for sign in signs if sign != ","] not in (["_||_"], ["_||_", "|"]) or not all(names):
        raise InputError(f'found {shown(text)}, expected a statement such as "A _||_ B | C, D"')
    middle = signs.index("_||_") + 1
    end = signs.index("|") + 1 if "|" in signs else len(names)
    return names[:middle], names[middle:end], names[end:]


def listed(value: object) -> list[Any]:
    """`value` as a list. Text is refused, since it would be taken letter by letter."""
    if isinstance(value, str | bytes | dict) or not isinstance(value, Iterable):
        raise InputError(f"found {shown(value)}, expected a list")
    return list(value)


class Names:
    """Numbers the variables in order of name, so that no result depends on the order they came in."""

    def __init__(self, variables: Iterable[object]) -> None:
        given = listed(variables)
        for name in given:
            if name == "" or name is None or isinstance(name, list | dict | bool | float):
                raise InputError(f"found {shown(name)} among the variables, expected a name")
        self.variables = tuple(map(str, given))
        if not self.variables:
            raise InputError("found no variables, expected at least one")
        if len(self.variables) > MAX_VARIABLES:
            raise LimitError(f"found {len(self.variables):,} variables; the limit is {MAX_VARIABLES:,}")
        self.sorted = tuple(sorted(self.variables))
        self.index = {name: number for number, name in enumerate(self.sorted)}
        for number, name in enumerate(self.sorted):
            if self.index[name] != number:
                raise InputError(f"the variable {quote(name)} is named twice; names must differ")

    def __len__(self) -> int:
        return len(self.sorted)

    def __getitem__(self, number: int) -> str:
        return self.sorted[number]

    def number(self, name: object) -> int:
        try:
            return self.index[str(name)]
        except KeyError:
            raise not_among("variable", name, self.variables) from None

    def numbers(self, names: Iterable[object]) -> tuple[int, ...]:
        return tuple(map(self.number, names))

    def mask(self, names: Iterable[object]) -> int:
        return mask_of(map(self.number, names))

    def of(self, mask: int) -> tuple[str, ...]:
        return self.at(members(mask))

    def at(self, numbers: Iterable[int]) -> tuple[str, ...]:
        return tuple(map(self.sorted.__getitem__, numbers))

    def arrow(self, arrow: str | Sequence[str]) -> tuple[int, int]:
        tail, head = parse_arrow(arrow)
        return self.number(tail), self.number(head)

    def graph(self, arrows: Iterable[str | Sequence[str]]) -> list[int]:
        """The parents of each vertex. The inverse of `arrows`."""
        return from_arrows(len(self), map(self.arrow, arrows))

    def arrows(self, parents: Sequence[int]) -> tuple[tuple[str, str], ...]:
        names = self.sorted
        return tuple(
            sorted((names[tail], head) for head, mask in zip(names, parents, strict=True) for tail in members(mask))
        )
