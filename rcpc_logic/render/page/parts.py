"""What a page is made of: groups of items, each with blocks that say more. `panel.js` shows them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rcpc_logic.render.figure import Figure

Paths = Sequence[Sequence[str]]
"""What to mark in a picture: the variables of each, and the edges from one to the next."""

BlockKind = Literal[
    "heading",
    "paragraph",
    "aside",
    "bullets",
    "argument",
    "facts",
    "folded",
    "figure",
    "plot",
    "items",
    "verdict",
    "ask",
]
Block = tuple[BlockKind, *tuple[object, ...]]
"""A kind, and what its function in `panel.js` takes: text, lists of it, a claim, a picture or items."""


class Marked(NamedTuple):
    """A figure with some paths marked, which the legend calls `marks`."""

    figure: Figure
    paths: Paths = ()
    marks: str = ""


class Plot(NamedTuple):
    svg: str


@dataclass(eq=False)
class Item:
    """A row of a list, with `notes` and `warnings` under its text. `style` is that of its line in the picture."""

    text: str
    paths: Paths = ()
    style: str = ""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    related: Sequence[str] = ()
    blocks: list[Block] = field(default_factory=list)


class Group(NamedTuple):
    """A large graph opens on its `findings`. Even the short print has the reasons of what is `printed`."""

    title: str
    items: Sequence[Item] = ()
    about: str = ""
    open: bool = True
    findings: bool = False
    printed: bool = False
    tally: str = ""
    """The words after its count at the top of the panel."""
    blocks: Sequence[Block] = ()
