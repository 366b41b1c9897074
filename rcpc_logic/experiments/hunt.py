"""The hunt: draw oracles until an algorithm fails on one, then shrink it."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from rcpc_logic.api.cancellation import cancellation_notes
from rcpc_logic.api.discovery import Algorithm, check_algorithm, name_of, runner
from rcpc_logic.api.exact import dag_arrows
from rcpc_logic.api.judges import Terms
from rcpc_logic.api.verdicts import verify
from rcpc_logic.experiments.findings import attempt, missed_lines, title_of, unsound_lines
from rcpc_logic.experiments.generate.recipes import Population, Recipe, cancelled_under, fewest_variables, population
from rcpc_logic.experiments.workers import in_order
from rcpc_logic.formats.case import case_text
from rcpc_logic.model.clock import checkpoint, limited
from rcpc_logic.model.errors import InputError, OutOfTime, not_among
from rcpc_logic.oracles.base import Oracle

PROPERTIES = ("sound", "complete")
_FEWEST_VARIABLES = 3  # with fewer there is no triple
_ORACLES_A_TASK = 25  # about a tenth of a second, against a millisecond to send the task
_DRAWS_AT_A_SMALLER_SIZE = 400  # enough to meet a fault that one oracle in a hundred shows
_SEEDS_A_SIMPLIFICATION = 8


class Finding(NamedTuple):
    recipe: Recipe
    kind: str
    """"unsound", "incomplete" or "error"."""
    lines: list[str]


@dataclass(frozen=True)
class Hunt:
    """`oracle` is the shrunk counterexample, or None. `real` says whether a distribution is known to have it."""

    algorithm: str
    property: str
    seed: int
    examples: int
    timed_out: bool = False
    oracle: Oracle | None = None
    family: str | None = None
    kind: str | None = None
    details: tuple[str, ...] = ()
    real: bool | None = None
    cancellations: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        found = self.oracle and {
            "kind": self.kind,
            "details": list(self.details),
            "cancellations": list(self.cancellations),
            "family": self.family,
            "real_distribution": self.real,
            "variables": list(self.oracle.variables),
            "case": case_text(self.oracle),
        }
        keys = ("algorithm", "property", "seed", "examples", "timed_out")
        return {**{key: getattr(self, key) for key in keys}, "counterexample": found}


@dataclass(frozen=True)
class _Hunter:
    algorithm: Algorithm
    property: str
    triples: bool
    terms: Terms
    seed: int

    def first(self, wanted: Population, numbers: range) -> tuple[int, Finding | None]:
        """How many oracles were tried, and the finding on the last if there is one."""
        for tried, (recipe, oracle) in enumerate(self._draws(wanted, numbers), 1):
            if finding := self._examine(recipe, oracle):
                return tried, finding
        return len(numbers), None

    def smaller(self, finding: Finding) -> Finding | None:
        """A cancellation seldom survives the loss of a variable, so each simpler recipe gets several seeds, and
        smaller sizes are then searched afresh."""
        recipe = finding.recipe
        simpler = (
            r._replace(seed=r.seed + shift) for r in recipe.simpler() for shift in range(_SEEDS_A_SIMPLIFICATION)
        )
        kind = recipe.family, recipe.cancelled
        sizes = range(max(_FEWEST_VARIABLES, fewest_variables(*kind)), len(recipe.variables))
        populations = (Population((kind,), size, size, bool(recipe.hidden)) for size in sizes)
        afresh = (drawn for wanted in populations for drawn in self._draws(wanted, range(_DRAWS_AT_A_SMALLER_SIZE)))
        return self._first_like(finding, ((r, self._build(r)) for r in simpler)) or self._first_like(finding, afresh)

    def _first_like(self, finding: Finding, candidates: Iterable[tuple[Recipe, Oracle | None]]) -> Finding | None:
        for recipe, oracle in candidates:
            checkpoint("shrinking")
            if oracle is not None and (found := self._examine(recipe, oracle)) and found.kind == finding.kind:
                return found
        return None

    def _draws(self, wanted: Population, numbers: range) -> Iterator[tuple[Recipe, Oracle]]:
        """Each number gives the same oracle in any process."""
        for number in numbers:
            rng, oracle = random.Random(f"{self.seed} {wanted.max_variables} {number}"), None
            while oracle is None:
                checkpoint()
                recipe = wanted.draw(rng.randrange)
                oracle = self._build(recipe)
            yield recipe, oracle

    def _build(self, recipe: Recipe) -> Oracle | None:
        """Where an edge cancels, the assumption may allow no DAG at all, and there is then nothing to judge."""
        oracle = recipe.build()
        if oracle and recipe.cancelled == "edges" and next(dag_arrows(oracle, **self.terms), None) is None:
            return None
        return oracle

    def _examine(self, recipe: Recipe, oracle: Oracle) -> Finding | None:
        if isinstance(pattern := attempt(runner(oracle, **self.terms), self.algorithm), str):
            return Finding(recipe, "error", [pattern])
        report = verify(oracle, pattern, **self.terms)
        if report.status == "inconsistent":
            raise RuntimeError(f"a generated oracle has no consistent DAG:\n{case_text(oracle)}")
        lines = unsound_lines(report) if self.property == "sound" else missed_lines(report, self.triples)
        return Finding(recipe, "unsound" if self.property == "sound" else "incomplete", lines) if lines else None


def hunt(
    algorithm: Algorithm = "rcpc",
    property: str = "sound",
    *,
    family: str | Sequence[str] | None = None,
    examples: int = 5000,
    max_variables: int = 7,
    seed: int | None = None,
    triples: bool = False,
    assume: str | None = None,
    hidden_causes: bool = False,
    only_faithful: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
) -> Hunt:
    """Search for an oracle on which the algorithm is not "sound", or not "complete", or raises an exception.

    The oracles are as unfaithful as the assumption allows, unless `only_faithful`. The result depends on the seed, and
    not on the number of workers.
    """
    if property not in PROPERTIES:
        raise not_among("property", property, PROPERTIES)
    if examples < 1:
        raise InputError(f"found {examples} examples, expected 1 or more")
    cancelled = cancelled_under("faithful" if only_faithful else assume)
    wanted = population(family, cancelled, min(_FEWEST_VARIABLES, max_variables), max_variables, hidden_causes)
    check_algorithm(algorithm)
    terms = Terms(assume=assume, hidden_causes=hidden_causes)
    hunter = _Hunter(algorithm, property, triples, terms, random.randrange(10**6) if seed is None else seed)
    tasks = (range(start, min(start + _ORACLES_A_TASK, examples)) for start in range(0, examples, _ORACLES_A_TASK))
    tried, finding = 0, None
    with suppress(OutOfTime), limited(time_limit):
        with closing(in_order(partial(hunter.first, wanted), tasks, jobs, scheduler)) as results:
            for count, finding in results:
                tried += count
                if finding:
                    break
                checkpoint("oracles", tried, examples)
        while finding and (smaller := hunter.smaller(finding)):
            finding = smaller
    header = name_of(algorithm), property, hunter.seed, tried
    if finding is None or (oracle := finding.recipe.build()) is None:
        return Hunt(*header, timed_out=tried < examples)
    oracle.title = title_of(name_of(algorithm), finding.kind)
    return Hunt(
        *header,
        oracle=oracle,
        family=finding.recipe.family,
        kind=finding.kind,
        details=tuple(finding.lines),
        real=finding.recipe.real,
        cancellations=cancellation_notes(oracle),
    )
