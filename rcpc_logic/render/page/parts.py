"""What a page is made of: groups of items, each with blocks that say more. `panel.js` shows them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rcpc_logic.model.claims import Claim
from rcpc_logic.render.figure import Figure

Paths = Sequence[Sequence[str]]
"""What to mark in a picture: the variables of each, and the edges from one to the next."""

BlockKind = Literal["heading", "paragraph", "aside", "bullets", "argument", "facts", "folded", "figure", "items"]
Block = tuple[BlockKind, *tuple[object, ...]]
"""A kind, and what its function in `panel.js` takes: text, lists of it, a `Marked` figure or items."""


class Marked(NamedTuple):
    figure: Figure
    paths: Paths
    left_out: Mapping[str, int]
    """How many of each variable's edges are not drawn."""


@dataclass(eq=False)
class Item:
    """A row of a list. `style` colours its `verdict`; `meaning` stands in for that verdict's usual one."""

    text: str
    paths: Paths = ()
    verdict: str = ""
    style: str = ""
    meaning: str = ""
    note: str = ""
    claim: Claim | None = None
    explained: bool = False
    related: Sequence[str] = ()
    blocks: list[Block] = field(default_factory=list)


class Group(NamedTuple):
    """A large graph opens on its `findings`. On paper, only `troubles` come with their reasons."""

    title: str
    items: Sequence[Item] = ()
    about: str = ""
    open: bool = True
    findings: bool = False
    troubles: bool = False
    tally: tuple[str, str] | None = None
    """The words after its count at the top of the panel, and their style."""
    blocks: Sequence[Block] = ()
