"""Proving that CPC's test of triples, followed by some rules, is sound or complete on every oracle up to a size."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from rcpc_logic.algorithms.parts import Rule, rule_name
from rcpc_logic.api.parts import algorithm_of, read_rules
from rcpc_logic.api.realisation import MAX_VARIABLES as MAX_REALISED
from rcpc_logic.api.realisation import realise
from rcpc_logic.api.stopping import within_limit
from rcpc_logic.api.verdicts import verify
from rcpc_logic.experiments.findings import REALISING_EFFORT, missed_lines, unsound_lines
from rcpc_logic.formats.case import case_text
from rcpc_logic.model.axioms import Axioms
from rcpc_logic.model.claims import arrow_text
from rcpc_logic.model.clock import limited, unlimited
from rcpc_logic.model.errors import LimitError, OutOfTime, not_among, whole_number
from rcpc_logic.model.facts import named
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import listed, printable
from rcpc_logic.model.plain import plain_fields
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.proving.prover import Failure, Prover, Unsettled, sound_at_every_size
from rcpc_logic.proving.world import World

MAX_VARIABLES = 12  # each further variable takes about four times as long
PROPERTIES = ("sound", "complete")
ASSUMPTIONS = ("adjacency-faithful", "faithful")
FAMILIES = ("semigraphoid", "gaussoid")


@dataclass(frozen=True)
class Counterexample:
    """`oracle` is a distribution if one was found, and carries the knowledge that the algorithm must be given.

    It has the d-separations of `dag`, and the further independences `cancellations`.
    """

    kind: str
    details: tuple[str, ...]
    oracle: Oracle
    dag: tuple[tuple[str, str], ...]
    cancellations: tuple[str, ...]
    knowledge: tuple[tuple[str, str], ...]
    family: str
    real_distribution: bool

    @property
    def variables(self) -> tuple[str, ...]:
        return self.oracle.variables

    @property
    def case(self) -> str:
        return case_text(self.oracle)

    def to_dict(self) -> dict[str, Any]:
        keys = ("kind", "family", "real_distribution", "case", "details", "cancellations", "variables")
        return plain_fields(self, *keys, "dag", "knowledge")


@dataclass(frozen=True)
class Proof:
    """The property is proved up to `variables`. `every_size` names the rules that are sound at any size.

    `unsettled` says why the proof, or the search for a counterexample with fewer edges, did not finish. `cnf` and
    `drup` are the formula for the largest size and its refutation, if they were asked for and `proved` is true.
    """

    algorithm: str
    property: str
    assume: str
    family: Axioms
    proved: bool = False
    variables: int = 1
    counterexample: Counterexample | None = None
    every_size: tuple[str, ...] = ()
    timed_out: bool = False
    unsettled: str | None = None
    cnf: str | None = field(default=None, repr=False)
    drup: str | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        return self.proved

    def to_dict(self) -> dict[str, Any]:
        keys = ("algorithm", "property", "assume", "family", "proved", "variables", "timed_out", "unsettled")
        return plain_fields(self, *keys, "every_size", "counterexample")

    def replay(self, file: str) -> str:
        """The command that shows the failure, once the counterexample's case is in this file."""
        assume = " --assume faithful" if self.assume == "faithful" else ""
        missed = self.counterexample is not None and self.counterexample.kind == "incomplete"
        return f"rcpc verify {file} --algorithm {self.algorithm}{assume}{' --require-complete' if missed else ''}"

    def __str__(self) -> str:
        lines = self._against(self.counterexample) if self.counterexample else self._in_favour()
        return "\n".join(map(printable, lines))

    def _in_favour(self) -> list[str]:
        oracles = "every oracle" if self.assume == "faithful" else f"every {self.family}"
        claim = f"{self.algorithm} is {self.property} on {oracles} of up to {self.variables} variables"
        scope = f"that is Markov and {self.assume} to a DAG"
        knowledge = "with any true knowledge" if self.property == "sound" else "with no knowledge"
        if not self.proved:
            so_far = [f"Proved so far: {claim}", f"{scope}, {knowledge}."] if self.variables > 1 else []
            return [f"UNDECIDED: {self.unsettled}.", *so_far]
        lines = [f"PROVED: {claim}", f"{scope}, {knowledge}."]
        if self.assume == "adjacency-faithful":
            covered = "regular Gaussian" if self.family == "gaussoid" else "distribution"
            lines[1] += f" Every {covered} gives a {self.family}."
        if self.every_size:
            lines.append(f"Sound at every size, from true marks: {', '.join(self.every_size)}.")
        return lines

    def _against(self, found: Counterexample) -> list[str]:
        lines = [
            f"COUNTEREXAMPLE: {self.algorithm} is {found.kind} on {len(found.variables)} variables, and on no fewer.",
            *(f"  - {line}" for line in found.details),
            f"The oracle has the d-separations of {arrow_text(found.dag)}"
            + (f", and also: {'; '.join(found.cancellations)}." if found.cancellations else "."),
        ]
        if found.knowledge:
            lines.append(f"The algorithm is told that {arrow_text(found.knowledge)}.")
        if found.real_distribution:
            lines.append(f"An exact {found.family} model has just these independences.")
        else:
            lines.append("No distribution with just these independences was found, and none may exist.")
        if found.kind == "unsound" and self.property == "complete":
            lines.append("Completeness is asked only of sound rules.")
        if self.unsettled:
            lines.append(f"One with fewer edges may exist: {self.unsettled}.")
        return lines


def prove(
    algorithm: str | None = None,
    property: str = "sound",
    *,
    rule: Rule | Iterable[Rule] = (),
    variables: int = 7,
    assume: str = "adjacency-faithful",
    family: Axioms = "semigraphoid",
    time_limit: float | None = None,
    cnf: bool = False,
) -> Proof:
    """Prove the property up to so many variables, or find a counterexample with the fewest variables and then edges.

    The rules are those of `algorithm`, such as "cpc" or "cpc+R6", and then `rule`: one or a list, each a function, "R1"
    to "R6", or "module:function". With neither, they are RCPC's.

    With `cnf`, the result has the formula and its proof.
    """
    _check(property, variables, assume, family)
    added = [rule] if isinstance(rule, str) or callable(rule) else listed(rule)
    base, *own_rules = str(("triples" if added else "rcpc") if algorithm is None else algorithm).split("+")
    base, added = base.lower(), [*own_rules, *added]
    work = _Work(Proof("+".join([base, *map(_importable_name, added)]), property, assume, family))
    with limited(time_limit):
        try:
            within_limit(partial(work.run, base, added, variables, cnf), shares_objects=True)
            proof = work.proof
        except OutOfTime:
            proof = replace(work.proof, timed_out=True, unsettled="the time limit came first")
        except Unsettled as error:
            proof = replace(work.proof, unsettled=str(error))
        if work.prover is not None and (failure := work.prover.failure):
            return replace(proof, counterexample=_replayed(failure, work.rules, proof))
    return proof


@dataclass
class _Work:
    """Goes up one size at a time. What it has settled is here when the time limit stops it."""

    proof: Proof
    rules: Sequence[Rule] = ()
    prover: Prover | None = None

    def run(self, base: str, added: Sequence[Rule], largest: int, cnf: bool) -> None:
        # Formulas are cached by rule, and a callable dataclass has no hash.
        self.rules = [rule if isinstance(rule, Hashable) else partial(rule) for rule in read_rules(base, added)]
        for size in range(2, largest + 1):
            world = World(size, self.proof.assume == "faithful", self.proof.family, cnf and size == largest)
            self.prover = prover = Prover(world, self.rules)
            prover.settle(completeness=self.proof.property == "complete")
            if prover.failure:
                return
            self.proof = replace(self.proof, variables=size)
        formula, refutation = world.dimacs(prover.refuted) if cnf else (None, None)
        self.proof = replace(self.proof, proved=True, cnf=formula, drup=refutation)
        self.proof = replace(self.proof, every_size=tuple(sound_at_every_size(self.rules, largest)))


def _check(property: str, variables: int, assume: str, family: str) -> None:
    choices = ("property", property, PROPERTIES), ("assumption", assume, ASSUMPTIONS), ("family", family, FAMILIES)
    for what, found, expected in choices:
        if found not in expected:
            raise not_among(what, found, expected)
    whole_number("number of variables", variables, 2)
    if variables > MAX_VARIABLES:
        raise LimitError(f"a proof may have {MAX_VARIABLES} variables, not {variables}; above that, use a hunt")


def _importable_name(rule: Rule) -> str:
    if isinstance(rule, str):
        return rule if ":" in rule else rule.upper()
    return f"{getattr(rule, '__module__', '?')}:{rule_name(rule)}"


def _replayed(failure: Failure, rules: Sequence[Rule], proof: Proof) -> Counterexample:
    """The verifier, which shares nothing with the encoding, names the failing claim and its witness."""
    graph = failure.oracle
    model = realise(graph, effort=REALISING_EFFORT) if graph.size <= MAX_REALISED else None
    oracle = model.model if model and model.model else graph
    oracle.title = f"{proof.algorithm} is {failure.kind}"
    oracle.knowledge = Knowledge(failure.known) if failure.known else None
    with unlimited():
        report = verify(oracle, algorithm_of(rules), assume=proof.assume)
    details = unsound_lines(report) if failure.kind == "unsound" else missed_lines(report, triples=False)
    if not details:
        raise RuntimeError(f"the verifier does not confirm this counterexample: {case_text(graph)}")
    cancellations = [named(graph.names, statement, True).statement for statement in graph.extra]
    return Counterexample(
        failure.kind,
        tuple(details),
        oracle,
        graph.names.arrows(graph.graph),
        tuple(sorted(cancellations, key=lambda text: (len(text), text))),
        tuple(failure.known),
        model.family if model and model.family else proof.family,
        oracle is not graph,
    )
