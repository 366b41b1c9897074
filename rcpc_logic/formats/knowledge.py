"""Knowledge files: TOML, or Tetrad's."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import permutations
from typing import Any

from rcpc_logic.formats.files import PathLike, parse_toml, read_text
from rcpc_logic.model.errors import InputError, check_keys, located, not_among, shown
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import Names

_KEYS = ("required", "forbidden", "tiers")
_SECTIONS = {"requiredirect": "required", "forbiddirect": "forbidden", "addtemporal": "tiers"}


def as_knowledge(source: Mapping[str, Any] | PathLike, variables: Sequence[str]) -> Knowledge:
    if not isinstance(source, str | os.PathLike):
        with located("knowledge"):
            check_keys(source, _KEYS)
            return Knowledge(**source)
    with located(source):
        text = read_text(source)
        if re.search(rf"^\s*(/knowledge|{'|'.join(_SECTIONS)})\s*$", text, re.IGNORECASE | re.MULTILINE):
            return _parse_tetrad(text, variables)
        check_keys(table := parse_toml(text), _KEYS)
        knowledge = Knowledge(**table)
        knowledge.known_arrows(Names(variables))
        return knowledge


def _parse_tetrad(text: str, variables: Sequence[str]) -> Knowledge:
    arrows: dict[str, list[tuple[str, str]]] = {"required": [], "forbidden": []}
    tiers: dict[int, list[str]] = {}
    closed = set()
    section = None
    for number, line in enumerate(text.split("\n"), 1):
        words = line.split()
        with located(f"line {number}"):
            if not words or words[0].startswith("//") or words[0].lower() == "/knowledge":
                continue
            if len(words) == 1 and words[0].lower() in _SECTIONS:
                section = _SECTIONS[words[0].lower()]
            elif section == "tiers" and (tier := re.fullmatch(r"(\d{1,9})(\*?)", words[0])):
                tiers.setdefault(int(tier[1]), []).extend(
                    name for word in words[1:] for name in _matching(word, variables)
                )
                closed.update([int(tier[1])] * bool(tier[2]))
            elif section in arrows and len(words) == 2:
                causes, effects = (_matching(word, variables) for word in words)
                arrows[section] += [(a, b) for a in causes for b in effects if a != b or "*" not in line]
            else:
                expected = {"tiers": "a tier's number, then names", None: f"one of {', '.join(_SECTIONS)}"}
                raise InputError(
                    f"found {shown(line.strip())}, expected {expected.get(section, 'a cause and an effect')}"
                )
    inside = [arrow for tier in closed for arrow in permutations(set(tiers[tier]), 2)]
    return Knowledge(
        arrows["required"], arrows["forbidden"] + inside, [tiers[tier] for tier in sorted(tiers) if tiers[tier]]
    )


def _matching(word: str, variables: Sequence[str]) -> list[str]:
    if word in variables:
        return [word]
    wildcard = re.sub(r"([?\[])", r"[\1]", word)
    if found := [name for name in variables if fnmatchcase(name, wildcard)]:
        return found
    raise not_among("variable", word, variables)
