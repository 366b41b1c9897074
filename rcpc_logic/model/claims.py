"""The things that a pattern can assert."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rcpc_logic.model.contrasts import Contrast
from rcpc_logic.model.errors import InputError, shown
from rcpc_logic.model.kinds import KINDS, Kind, kind_of, own_kinds
from rcpc_logic.model.names import Names, joined, quote, split
from rcpc_logic.model.reasons import Reason

Verdict = Literal["certified", "supported", "unsupported", "contradicted", "undecided", "assumed"]
Arrows = tuple[tuple[str, str], ...]
"""A graph by name. In a MAG, two opposite arrows are a bidirected edge."""
ClaimKey = tuple[str, tuple[str, ...], tuple[tuple[str, ...], ...]]


@dataclass(frozen=True, slots=True)  # a hub has a claim for each two of its neighbours
class Claim:
    """A claim of some `Kind`, about these variables and any `sets` of them. A triple has its middle second.

    `witness` is a consistent graph in which the claim fails, and `example` one in which it holds. On data, `margin`
    is how much more than the best DAG the witness costs, and `sign` is that of an effect that goes one way, 1 or -1.
    `reason` says why an arrow stands there, or why a claim is refused although the main cost would allow it.
    """

    kind: str
    nodes: tuple[str, ...]
    verdict: Verdict | None = None
    witness: Arrows | None = None
    example: Arrows | None = None
    p: float | None = None
    margin: float | None = None
    sign: int | None = None
    sets: tuple[tuple[str, ...], ...] = ()
    reason: Reason | None = None
    contrasts: tuple[Contrast, ...] = ()
    """On data, the direct effect of an arrow that stands."""

    @classmethod
    def parse(cls, text: str, variables: Collection[str] = ()) -> Claim:
        """A user's own kinds are tried only if the text is no built-in claim about these `variables`."""
        claim = _parsed(text, KINDS.values())
        if claim is None or (variables and not set(claim.nodes).issubset(variables)):
            claim = _parsed(text, own_kinds().values()) or claim
        if claim is None:
            raise InputError(f"found {shown(text)}, expected a claim on different variables: {notation()}")
        return claim

    @classmethod
    def numbered(cls, kind: str, arguments: Sequence[int], names: Names) -> Claim:
        """The inverse of `arguments`."""
        count = len(arguments) - kind_of(kind).sets
        return cls(kind, names.at(arguments[:count]), sets=tuple(map(names.of, arguments[count:])))

    def arguments(self, names: Names) -> tuple[int, ...]:
        """As its kind takes them: the variables by number, and then a mask for each set."""
        self.check_shape()
        return (*names.numbers(self.nodes), *map(names.mask, self.sets))

    def check_shape(self) -> None:
        """One that a program built, rather than parsed, may have any variables."""
        kind = kind_of(self.kind)
        count = len(kind.signs) + 1 - kind.sets
        if not len(self.nodes) == len(set(self.nodes)) == count or len(self.sets) != kind.sets:
            sets = " and a set" * kind.sets
            raise InputError(f"found the {kind.noun} {shown(self.nodes)}, expected {count} different variables{sets}")

    @property
    def key(self) -> ClaimKey:
        """What it says, apart from any verdict."""
        return self.kind, self.nodes, self.sets

    def to_dict(self) -> dict[str, Any]:
        optional = {
            "verdict": self.verdict,
            "witness": None if self.witness is None else arrow_lists(self.witness),
            "p": self.p,
            "margin": self.margin,
            "sign": self.sign,
            "effect": self.contrasts[0].estimate if self.contrasts else None,
            "interval": list(self.contrasts[0].interval) if self.contrasts else None,
            "contrasts": [contrast.to_dict() for contrast in self.contrasts] or None,
            "reason": self.reason and self.reason.to_dict(),
            "sets": list(map(list, self.sets)) or None,
        }
        return {"kind": self.kind, "nodes": list(self.nodes)} | {k: v for k, v in optional.items() if v is not None}

    def __str__(self) -> str:
        first, *rest = *map(quote, self.nodes), *(joined(names) or "{}" for names in self.sets)
        return first + "".join(f" {sign} {text}" for sign, text in zip(kind_of(self.kind).signs, rest, strict=True))


def _parsed(text: str, kinds: Iterable[Kind]) -> Claim | None:
    by_signs = {kind.signs: kind for kind in list(kinds)[::-1]}
    if ("->",) in by_signs:
        by_signs |= {("<-",): KINDS["arrow"], ("o->",): KINDS["arrowhead"], ("o-o",): KINDS["edge"]}
    names, signs = split(text, frozenset(sign for signs in by_signs for sign in signs))
    arguments = [[names[0]]]
    for sign, name in zip(signs, names[1:], strict=True):
        arguments += [[name]] if sign != "," else [[*arguments.pop(), name]]
    if (kind := by_signs.get(tuple(sign for sign in signs if sign != ","))) is None:
        return None
    count = len(arguments) - kind.sets
    nodes = [name for argument in arguments[:count] for name in argument][:: -1 if signs == ["<-"] else 1]
    sets = tuple(() if names in ([""], ["{}"]) else tuple(sorted(set(names))) for names in arguments[count:])
    if len(nodes) != count or len(set(nodes)) != count or not all(nodes):
        return None
    return Claim(kind.name, tuple(nodes), sets=sets)


def notation() -> str:
    """An example of each built-in kind of claim."""
    examples = (
        Claim(kind.name, tuple("ABC"[: len(kind.signs) + 1 - kind.sets]), sets=(("X", "Y"),) * kind.sets)
        for kind in KINDS.values()
    )
    return ", ".join(f'"{claim}" ({KINDS[claim.kind].noun})' for claim in examples)


def arrow_lists(arrows: Arrows) -> list[list[str]]:
    return list(map(list, arrows))


def arrow_text(arrows: Arrows, both_ways: str = " <-> ") -> str:
    """`both_ways` is the sign for two opposite arrows."""
    mutual = {arrow[::-1] for arrow in arrows}.intersection(arrows)
    once = (arrow for arrow in arrows if arrow not in mutual or arrow[0] < arrow[1])
    return ", ".join(joined(arrow, both_ways if arrow in mutual else " -> ") for arrow in once) or "(no arrows)"
