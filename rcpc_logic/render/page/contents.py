"""A page's parts as the JSON that its scripts read. Variables and items go by number."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Sequence
from subprocess import list2cmdline
from typing import Any

from rcpc_logic.model.names import printable, quote
from rcpc_logic.render import sizes
from rcpc_logic.render.figure import ROLES, STYLES, Figure, Line, place_of
from rcpc_logic.render.page.parts import Block, Group, Item, Marked

_SIGNS = {"<->": "↔", "->": "→", "<-": "←", "*->": "*→", "<-*": "←*", "--*": "—*"}
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\w(?:[\w.]*\w|-(?=\w))*\.*|(?<![^\s(])[<*>-]{2,3}(?![^\s)])')


class Contents:
    """`command` is the start of a command line that explains a claim, if the report came from one."""

    def __init__(self, variables: Sequence[str], groups: Sequence[Group], command: Sequence[str] | None) -> None:
        self.groups, self.command = groups, command
        self._variables = {name: number for number, name in enumerate(variables)}
        self._items = {item: number for number, item in enumerate(item for group in groups for item in group.items)}
        self._at: dict[tuple[str, ...], int] = {}
        self._claims = {item.claim: number for item, number in self._items.items()}
        for item, number in self._items.items():
            if len(item.paths) == 1:
                self._at.setdefault(place_of(tuple(item.paths[0])), number)
        # The isolates keep a right-to-left name from turning the signs beside it round.
        unusual = (name for name in variables if quote(name) != name or not name.isascii())
        self._shown = _SIGNS | {quote(name): f"\u2068{printable(name)}\u2069" for name in unusual}

    def to_json(self, graph: Figure, meanings: dict[str, str]) -> str:
        contents = {
            "variables": [{"name": printable(name), "width": round(sizes.box_width(name))} for name in self._variables],
            "graph": self._figure(graph, clickable=True),
            "groups": [self._group(group) for group in self.groups],
            "items": [self._item(item) for item in self._items],
            "meanings": meanings,
            "command": f"{_shell(self.command)} " if self.command else "",
            "styles": {name: {"label": s.label, "badge": s.badge, "lacking": s.lacking} for name, s in STYLES.items()},
            "roles": {name: {"label": role.label} for name, role in ROLES.items()},
            "sizes": {
                "boxHeight": sizes.BOX_HEIGHT,
                "markSize": sizes.MARK_SIZE,
                "badgeRadius": sizes.BADGE_RADIUS,
            },
        }
        return json.dumps(contents, separators=(",", ":")).replace("<", "\\u003c")  # nothing can end the element

    def _prose(self, text: str) -> str:
        """Names as they were typed, without the quotes and escapes that statements need, and arrows as arrows."""
        return _TOKEN.sub(lambda match: self._token(match[0]), printable(text))

    def _token(self, token: str) -> str:
        word = token if token in self._shown else token.rstrip(".")  # a full stop may be the sentence's
        return self._shown.get(word, word) + token[len(word) :]

    def _group(self, group: Group) -> dict[str, Any]:
        items = [self._items[item] for item in group.items]
        return group._asdict() | {
            "about": self._prose(group.about),
            "items": items,
            "blocks": self._blocks(group.blocks),
        }

    def _item(self, item: Item) -> dict[str, Any]:
        optional = {
            "verdict": item.verdict,
            "style": item.style,
            "meaning": self._prose(item.meaning),
            "note": self._prose(item.note),
            "related": self._numbers(item.related),
            "blocks": self._blocks(item.blocks),
            "explained": item.explained,
            "command": item.claim and self._ending(str(item.claim)),
        }
        always = {"text": self._prose(item.text), "paths": list(map(self._numbers, item.paths))}
        return always | {key: value for key, value in optional.items() if value}

    def _ending(self, claim: str) -> str:
        return _shell([claim]) if self.command else f"rl.explain(oracle, {claim!r})"

    def _blocks(self, blocks: Sequence[Block]) -> list[Any]:
        return [[kind, *map(self._part, parts)] for kind, *parts in blocks]

    def _part(self, part: Any) -> Any:
        if isinstance(part, str):
            return self._prose(part)
        if isinstance(part, Item):
            return self._items[part]
        if isinstance(part, Marked):
            more = {self._variables[name]: count for name, count in part.left_out.items()}
            return self._figure(part.figure) | {"paths": list(map(self._numbers, part.paths)), "more": more}
        return list(map(self._part, part))

    def _figure(self, figure: Figure, clickable: bool = False) -> dict[str, Any]:
        lines = []
        for line in figure.lines:
            optional = {"half": line.half or None, "item": self._item_of(line) if clickable else None}
            always = {"nodes": self._numbers(line.nodes), "marks": line.marks, "style": line.style}
            lines.append(always | {key: value for key, value in optional.items() if value is not None})
        roles = {self._variables[name]: role for name, role in figure.roles.items()}
        return {"nodes": self._numbers(figure.names), "lines": lines, "roles": roles}

    def _item_of(self, line: Line) -> int | None:
        return self._claims[line.claim] if line.claim else self._at.get(place_of(line.nodes))

    def _numbers(self, names: Sequence[str]) -> list[int]:
        return [self._variables[name] for name in names]


def _shell(arguments: Sequence[str]) -> str:
    """For the shell of the system on which the report is written."""
    return list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)
