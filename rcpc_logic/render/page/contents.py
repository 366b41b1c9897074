"""A page's parts as the JSON that its scripts read, and the drawings that it refers to. All go by number."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Sequence
from subprocess import list2cmdline
from typing import Any

from rcpc_logic.model.claims import Claim
from rcpc_logic.model.names import printable, quote
from rcpc_logic.render.figure import ROLES, STYLES, Figure, Line, place_of
from rcpc_logic.render.page.parts import Group, Item, Marked, Plot
from rcpc_logic.render.scene import Box, Scene, sample_stroke, scene_of
from rcpc_logic.render.svg import scene_svg

_SIGNS = {
    "<->": "↔",
    "->": "→",
    "<-": "←",
    "*->": "*→",
    "<-*": "←*",
    "--*": "—*",
    "o->": "○→",
    "o-o": "○—○",
    "--o": "—○",
}
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|(?<![^\s(])(?:[<*>-]{2,3}|o->|o-o|--o)(?![^\s)])|\w(?:[\w.]*\w|-(?=\w))*\.*')
_SAMPLE = 48, 20  # the size of a legend's sample


class Contents:
    """`command` is the start of a command line that explains a claim, if the report came from one."""

    def __init__(self, variables: Sequence[str], groups: Sequence[Group], command: Sequence[str] | None) -> None:
        self.groups, self.command = groups, command
        self.drawings: dict[str, int] = {}
        """Each SVG once, with its number."""
        self._variables = {name: number for number, name in enumerate(variables)}
        self._items = {item: number for number, item in enumerate(item for group in groups for item in group.items)}
        self._at = {place_of(tuple(item.paths[0])): at for item, at in reversed(self._items.items()) if item.style}
        self._samples: dict[Line | str, tuple[int, str]] = {}
        # The isolates keep a right-to-left name from turning the signs beside it round.
        unusual = (name for name in variables if quote(name) != name or not name.isascii() or name in _SIGNS)
        self._shown = _SIGNS | {quote(name): f"\u2068{printable(name)}\u2069" for name in unusual}

    def to_json(self, graph: Figure, whole: bool, close_ups: Sequence[Figure], views: dict[str, Any]) -> str:
        """`whole` says whether to draw the graph in one piece. `views` has further blocks for some variables."""
        contents = {
            "variables": list(map(printable, self._variables)),
            "graph": self._figure(graph, clickable=True, drawn=whole),
            "closeUps": [self._figure(figure, clickable=True) for figure in close_ups],
            "groups": [{key: self._part(value) for key, value in group._asdict().items()} for group in self.groups],
            "items": list(map(self._item, self._items)),
            "views": {self._variables[name]: self._part(blocks) for name, blocks in views.items()},
            "command": f"{_shell(self.command)} " if self.command else "",
            "labels": {name: style.label for name, style in STYLES.items()},
        }
        return json.dumps(contents, separators=(",", ":")).replace("<", "\\u003c")  # nothing can end the element

    def _prose(self, text: str) -> str:
        """Names as they were typed, without the quotes and escapes that statements need, and arrows as arrows."""
        return _TOKEN.sub(lambda match: self._token(match[0]), printable(text))

    def _token(self, token: str) -> str:
        word = token if token in self._shown else token.rstrip(".")  # a full stop may be the sentence's
        return self._shown.get(word, word) + token[len(word) :]

    def _item(self, item: Item) -> dict[str, Any]:
        parts = {
            key: self._part(value) for key in ("text", "notes", "warnings", "blocks") if (value := getattr(item, key))
        }
        related = {"related": self._numbers(item.related)} if item.related else {}
        return parts | related | {"style": item.style, "paths": list(map(self._numbers, item.paths))}

    def _part(self, part: Any) -> Any:
        if isinstance(part, str):
            return part if part.isalpha() and part.isascii() else self._prose(part)
        if isinstance(part, Item):
            return self._items[part]
        if isinstance(part, Claim):
            return _shell([str(part)]) if self.command else f"rl.explain(oracle, {str(part)!r})"
        if isinstance(part, Marked):
            return self._figure(part.figure) | {"paths": list(map(self._numbers, part.paths)), "marks": part.marks}
        if isinstance(part, Plot):
            return self._drawing(part.svg)
        return list(map(self._part, part)) if isinstance(part, list | tuple) else part

    def _figure(self, figure: Figure, clickable: bool = False, drawn: bool = True) -> dict[str, Any]:
        samples, roles = figure.legend()
        return {
            "drawing": self._drawing(scene_svg(scene_of(figure, legend=False))) if drawn else None,
            "nodes": self._numbers(figure.names),
            "lines": [self._numbers(line.nodes) for line in figure.lines],
            "items": [self._at.get(place_of(line.nodes)) for line in figure.lines if clickable],
            "legend": [*map(self._sample, samples), *map(self._sample, roles)],
            "cut": bool(figure.left_out),
        }

    def _sample(self, entry: Line | str) -> tuple[int | None, str]:
        """The drawing and the words for a line or a role. A key to the labels has words alone."""
        if isinstance(entry, Line) and entry.style == "key":
            return None, entry.title
        if entry not in self._samples:
            width, height = _SAMPLE
            scene = Scene([], [], [], [], width, height, [])
            if isinstance(entry, Line):
                scene.strokes.append(sample_stroke(entry, 2, height / 2))
            else:
                scene.boxes.append(Box("", (width / 2, height / 2), (width - 12, height - 5), entry))
            words = entry.title if isinstance(entry, Line) else ROLES[entry].label
            self._samples[entry] = self._drawing(scene_svg(scene)), words
        return self._samples[entry]

    def _drawing(self, svg: str) -> int:
        return self.drawings.setdefault(svg, len(self.drawings))

    def _numbers(self, names: Sequence[str]) -> list[int]:
        return [self._variables[name] for name in names]


def _shell(arguments: Sequence[str]) -> str:
    """For the shell of the system on which the report is written."""
    return list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)
