"""Background knowledge: arrows, tiers, claims that hold or fail, and variables that nothing causes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, combinations, product
from typing import Any, Literal, NamedTuple

from rcpc_logic.model.claims import Claim
from rcpc_logic.model.classes import DAGS, GraphClass
from rcpc_logic.model.errors import InputError, located
from rcpc_logic.model.graphs import Dag, Pair
from rcpc_logic.model.kinds import KINDS, Atoms, Clause, negation
from rcpc_logic.model.names import Names, joined, listed, parse_arrow, quote
from rcpc_logic.model.plain import filled_fields, plain_fields
from rcpc_logic.model.symbolic import SymbolicAtoms

ArrowLike = str | Sequence[str]
KNOWLEDGE_KEYS = ("required", "forbidden", "tiers", "holds", "fails", "exogenous")


class Constraint(NamedTuple):
    """One piece of knowledge. Tiers come down to forbidden arrows. `claim` is the kind of one that holds or fails."""

    kind: Literal["required", "forbidden", "holds", "fails", "exogenous"]
    nodes: tuple[str, ...]
    claim: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "kind", "nodes") | filled_fields(self, "claim")

    def __str__(self) -> str:
        if self.claim is not None:
            return f"{Claim(self.claim, self.nodes)} {self.kind}"
        return f"{joined(self.nodes, ' -> ')} is {self.kind}"


class KnownArrows(NamedTuple):
    """Knowledge by number: for each vertex, the parents that it must have and those that it must not."""

    required: list[int]
    forbidden: list[int]

    def adding(self, required: Iterable[Pair], forbidden: Iterable[Pair]) -> KnownArrows:
        known = KnownArrows(list(self.required), list(self.forbidden))
        for masks, arrows in zip(known, (required, forbidden), strict=True):
            for tail, head in arrows:
                masks[head] |= 1 << tail
        return known

    def with_arrows_of(self, claims: Sequence[KnownClaim]) -> KnownArrows:
        return self.adding(chain(*(claim.required for claim in claims)), chain(*(claim.forbidden for claim in claims)))


class KnownClaim(NamedTuple):
    """An entry of `holds`, `fails` or `exogenous` by number, with the arrows that it requires and forbids.

    `only_arrows` says that those are all that it means, in the class of graphs for which it was numbered.
    """

    constraint: Constraint
    nodes: tuple[int, ...]
    required: tuple[Pair, ...] = ()
    forbidden: tuple[Pair, ...] = ()
    only_arrows: bool = False

    def clauses(self, atoms: Atoms, size: int) -> list[Clause]:
        if (kind := self.constraint.claim) is None:
            (vertex,) = self.nodes
            return [(-atom,) for other in range(size) if other != vertex for atom in atoms.head(other, vertex)]
        clauses = KINDS[kind].clauses(atoms, self.nodes)
        return clauses if self.constraint.kind == "holds" else negation(clauses)

    def agrees_with(self, graph: Dag) -> bool:
        if (kind := self.constraint.claim) is None:
            return not graph[self.nodes[0]]
        return KINDS[kind].holds(graph, self.nodes) == (self.constraint.kind == "holds")


class Knowledge:
    """Required arrows, forbidden arrows, and tiers: no arrow goes from a later tier to an earlier one.

    An arrow is "A -> B" or ("A", "B"). Forbidding one direction leaves the other. `holds` and `fails` take claims,
    such as "A ~> B". Nothing causes an `exogenous` variable, and it shares no hidden cause.
    """

    def __init__(
        self,
        required: Iterable[ArrowLike] = (),
        forbidden: Iterable[ArrowLike] = (),
        tiers: Iterable[Iterable[str]] = (),
        *,
        holds: Iterable[str | Claim] = (),
        fails: Iterable[str | Claim] = (),
        exogenous: Iterable[str] = (),
    ) -> None:
        with located("required"):
            self.required = tuple(sorted({parse_arrow(arrow) for arrow in listed(required)}))
        with located("forbidden"):
            self.forbidden = tuple(sorted({parse_arrow(arrow) for arrow in listed(forbidden)}))
        with located("tiers"):
            self.tiers = tuple(tuple(map(str, listed(tier))) for tier in listed(tiers))
        with located("holds"):
            self.holds = tuple(sorted(set(map(_claim, listed(holds))), key=str))
        with located("fails"):
            self.fails = tuple(sorted(set(map(_claim, listed(fails))), key=str))
        with located("exogenous"):
            self.exogenous = tuple(sorted(set(map(str, listed(exogenous)))))
        placed: set[str] = set()
        for tier in self.tiers:
            if twice := placed.intersection(tier):
                raise InputError(f"tiers: {quote(min(twice))} is in two tiers, expected at most one")
            placed.update(tier)

    def __bool__(self) -> bool:
        return bool(self.required or self.forbidden or any(self.tiers) or self._further())

    def __or__(self, other: Knowledge) -> Knowledge:
        """All that either says. Two sets of tiers need not fit in one, so the second becomes forbidden arrows."""
        both: dict[str, Any] = {key: getattr(self, key) + getattr(other, key) for key in KNOWLEDGE_KEYS}
        if self.tiers and other.tiers:
            both["tiers"] = self.tiers
            for earlier, later in combinations(other.tiers, 2):
                both["forbidden"] += tuple(product(later, earlier))
        return Knowledge(**both)

    def __repr__(self) -> str:
        further = "".join(f", {key}={entries}" for key, entries in self._further().items())
        return f"Knowledge(required={self.required}, forbidden={self.forbidden}, tiers={self.tiers}{further})"

    @property
    def summary(self) -> str:
        counts = {"required": self.required, "forbidden": self.forbidden, "tiers": self.tiers}
        further = "".join(f", {len(entries)} under {key}" for key, entries in self._further().items())
        return ", ".join(f"{len(entries)} {key}" for key, entries in counts.items()) + further

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "required", "forbidden", "tiers") | self._further()

    def known_arrows(self, names: Names, graphs: GraphClass = DAGS) -> KnownArrows:
        """All the arrows that it requires or forbids. `known_claims` has whatever more it says."""
        with located("knowledge"):
            required, forbidden = names.graph(self.required), names.graph(self.forbidden)
            later = 0
            for tier in reversed(self.tiers):
                for vertex in names.numbers(tier):
                    forbidden[vertex] |= later
                later |= names.mask(tier)
        return KnownArrows(required, forbidden).with_arrows_of(self.known_claims(names, graphs))

    def known_claims(self, names: Names, graphs: GraphClass = DAGS) -> tuple[KnownClaim, ...]:
        constraints = (
            *(Constraint("holds", claim.nodes, claim.kind) for claim in self.holds),
            *(Constraint("fails", claim.nodes, claim.kind) for claim in self.fails),
            *(Constraint("exogenous", (name,)) for name in self.exogenous),
        )
        with located("knowledge"):
            return tuple(_numbered(constraint, names, graphs) for constraint in constraints)

    def _further(self) -> dict[str, list[str]]:
        entries = {key: list(map(str, getattr(self, key))) for key in ("holds", "fails", "exogenous")}
        return {key: texts for key, texts in entries.items() if texts}


def _claim(entry: str | Claim) -> Claim:
    claim = entry if isinstance(entry, Claim) else Claim.parse(entry)
    claim.check_shape()
    if type(claim) is not Claim or claim.kind not in KINDS or claim.sets:
        raise InputError(f'"{claim}" cannot be knowledge; expected an edge, a gap, a mark, a triple or an ancestor')
    return Claim(claim.kind, min(claim.nodes, claim.nodes[::-1]) if KINDS[claim.kind].symmetric else claim.nodes)


def _numbered(constraint: Constraint, names: Names, graphs: GraphClass) -> KnownClaim:
    """Its arrows are its clauses of one literal about an arrow, and the one that would go against a path."""
    known, atoms = KnownClaim(constraint, names.numbers(constraint.nodes)), SymbolicAtoms(graphs)
    clauses = known.clauses(atoms, len(names))
    units = {clause[0] for clause in clauses if len(clause) == 1}
    required, forbidden = atoms.pairs("arrow", units), atoms.pairs("arrow", (-unit for unit in units))
    only_arrows = len(required) + len(forbidden) == len(set(clauses))
    if constraint.claim == "ancestor":
        cause, effect = known.nodes
        forbidden += ((effect, cause) if constraint.kind == "holds" else (cause, effect),)
    return known._replace(required=required, forbidden=forbidden, only_arrows=only_arrows)
