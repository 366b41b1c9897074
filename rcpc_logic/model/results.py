"""What the verifier returns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rcpc_logic.model import notebook
from rcpc_logic.model.claims import Arrows, Claim, Verdict
from rcpc_logic.model.classes import DAGS, GraphClass
from rcpc_logic.model.facts import Fact
from rcpc_logic.model.fit import Fit
from rcpc_logic.model.knowledge import Constraint
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.model.plain import filled_fields, plain_fields

Status = Literal["sound", "unsound", "inconsistent", "undecided"]
MARKS = ("arrow", "arrowhead", "tail")
"""The kinds of claim that say which way an edge points."""


FRUGAL_PROVISO = "some adjacency-faithful DAG exists"
"""If this one fails, other DAGs are the frugal ones. If any other does, fewer graphs are consistent."""


def what_is_final(proviso: str) -> str:
    return "every verdict rests on that" if proviso == FRUGAL_PROVISO else "only a certified verdict is final"


@dataclass(frozen=True)
class Conflict:
    """Facts and knowledge that no DAG satisfies, of which none can be dropped."""

    facts: tuple[Fact, ...]
    knowledge: tuple[Constraint, ...] = ()
    skeleton_given: bool = False
    minimal: bool = True
    """False where the search for facts to drop was cut short."""
    axioms: tuple[str, ...] = ()
    """The instances of the axioms that it needs, in words."""

    @property
    def variables(self) -> tuple[str, ...]:
        """The variables tested or constrained. Those that are only conditioned on are left out."""
        tested = {name for fact in self.facts for name in (fact.x, fact.y)}
        return tuple(sorted(tested.union(*(constraint.nodes for constraint in self.knowledge))))

    def to_dict(self) -> dict[str, Any]:
        keys = "facts", "knowledge", "variables", "skeleton_given", "minimal"
        return plain_fields(self, *keys) | filled_fields(self, "axioms")

    def __str__(self) -> str:
        return "; ".join(map(str, (*self.facts, *self.knowledge, *self.axioms)))


class Inconsistent(Exception):
    """No graph is consistent with the facts and the knowledge. `notes` say what may give an answer."""

    def __init__(self, conflicts: Sequence[Conflict] = (), notes: Sequence[str] = ()) -> None:
        super().__init__(conflicts, notes)
        self.conflicts, self.notes = tuple(conflicts), tuple(notes)

    def __str__(self) -> str:
        lines = ["no DAG is consistent with the facts", *(f"  {conflict}" for conflict in self.conflicts), *self.notes]
        return "\n".join(lines)


@dataclass(frozen=True)
class Report:
    """A verdict on each claim of `pattern`, and the forced things that it lacks.

    `gaps` counts, by verdict, the gaps that `claims` leaves out. `complete` is None when the oracle is
    inconsistent, or when the time limit came before anything was found missed. `proviso` is what the verdicts take
    for granted beyond the assumptions. `ancestors` has the forced ones, if they were asked for.
    """

    pattern: Pattern
    status: Status
    assumptions: tuple[str, ...]
    complete: bool | None = None
    claims: tuple[Claim, ...] = ()
    gaps: Mapping[str, int] = field(default_factory=dict)
    missed: tuple[Claim, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    unexplained: tuple[Fact, ...] = ()
    faults: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    data: Mapping[str, Any] | None = None
    timed_out: bool = False
    proviso: str | None = None
    ancestors: tuple[Claim, ...] | None = None
    fit: Fit | None = None
    certificate: dict[str, Any] | None = field(default=None, repr=False, compare=False)

    @property
    def graphs(self) -> GraphClass:
        return self.pattern.graphs

    @property
    def hidden_causes(self) -> bool:
        return self.graphs.hidden_causes

    @property
    def refuted(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.verdict in ("unsupported", "contradicted")]

    @property
    def missed_arrows(self) -> list[Claim]:
        """With hidden causes, the missed marks."""
        return [claim for claim in self.missed if claim.kind in MARKS]

    def _repr_svg_(self) -> str | None:
        return notebook.picture(self, len(self.pattern.variables))

    def tally(self) -> Counter[tuple[str, str]]:
        """The number of claims of each kind and verdict, with "missed" as one more verdict."""
        counts: Counter[tuple[str, str]] = Counter((claim.kind, str(claim.verdict)) for claim in self.claims)
        counts.update((claim.kind, "missed") for claim in self.missed)
        counts.update({("gap", verdict): count for verdict, count in self.gaps.items()})
        return counts

    def to_dict(self) -> dict[str, Any]:
        return {
            **plain_fields(self, "status", "complete", "assumptions", "claims", "gaps", "missed", "conflicts"),
            **plain_fields(self, "unexplained", "faults", "notes", "timed_out"),
            **filled_fields(self, "data", "proviso", "hidden_causes"),
            **({} if self.ancestors is None else plain_fields(self, "ancestors")),
            **filled_fields(self, "fit"),
        }


class Step(NamedTuple):
    """One step of an argument, which holds within `depth` suppositions.

    `arrows` are all that are known by then, and `supposed` those of them that were supposed. `paths` are those of which
    one must be open for the `fact`, or that would be open against it, or the directed path that the step turns on.
    `closed` says why the other paths are closed.
    """

    text: str
    depth: int = 0
    supposed: Arrows = ()
    arrows: Arrows = ()
    paths: tuple[tuple[str, ...], ...] = ()
    closed: tuple[str, ...] = ()
    fact: Fact | None = None

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, *self._fields)


@dataclass(frozen=True)
class Explanation:
    """Why a claim has its verdict.

    `facts` and `knowledge` force a certified claim, or the opposite of a contradicted one, and none can be
    dropped. `witness` and `example` are consistent DAGs in which it fails and holds. For an edge whose
    direction is open, `orientations` has a DAG for each way. `rivals` are the Markov DAGs that an assumption such as
    frugality compares others with. `argument` leads from the facts to the verdict, and `steps` are its sentences.
    """

    claim: Claim
    verdict: Verdict | Literal["inconsistent"]
    variables: tuple[str, ...]
    assumptions: tuple[str, ...]
    facts: tuple[Fact, ...] = ()
    knowledge: tuple[Constraint, ...] = ()
    skeleton_given: bool = False
    minimal: bool = True
    routes: Mapping[Fact, tuple[tuple[str, ...], ...]] = field(default_factory=dict, repr=False)
    witness: Arrows | None = None
    example: Arrows | None = None
    orientations: tuple[Arrows, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    rule: str | None = None
    notes: tuple[str, ...] = ()
    data: Mapping[str, Any] | None = None
    argument: tuple[Step, ...] = field(default=(), repr=False)
    rivals: tuple[Arrows, ...] = ()
    axioms: tuple[str, ...] = ()
    proviso: str | None = None
    graphs: GraphClass = field(default=DAGS, repr=False)
    fit: Fit | None = None

    @property
    def hidden_causes(self) -> bool:
        return self.graphs.hidden_causes

    @property
    def steps(self) -> tuple[str, ...]:
        """Each is indented under the supposition within which it holds."""
        return tuple(
            "  " * step.depth + line
            for step in self.argument
            for line in (step.text, *(f"  {reason}" for reason in step.closed))
        )

    @property
    def kind(self) -> str:
        return self.claim.kind

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.claim.nodes

    @property
    def margin(self) -> float | None:
        return self.claim.margin

    def to_dict(self) -> dict[str, Any]:
        grounds = () if self.verdict == "unsupported" else ("facts", "knowledge", "skeleton_given", "minimal")
        graphs = (key for key in ("witness", "example") if getattr(self, key) is not None)
        return {
            **self.claim.to_dict(),
            **plain_fields(self, "verdict", *grounds, *graphs),
            **filled_fields(self, "orientations", "conflicts", "rule", "assumptions", "notes", "data", "steps"),
            **filled_fields(self, "argument", "axioms", "rivals", "proviso", "hidden_causes", "fit"),
        }
