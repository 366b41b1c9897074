"""The hunt: draw unfaithful oracles until an algorithm fails on one, then shrink it."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from rcpc_logic.api.verdicts import verify
from rcpc_logic.experiments.findings import missed_lines, unsound_lines
from rcpc_logic.experiments.generate.recipes import Recipe, draw_recipe, fewest_variables, usable_families
from rcpc_logic.experiments.subjects import Algorithm, attempt, name_of, resolve
from rcpc_logic.experiments.workers import in_order
from rcpc_logic.formats.case import case_text
from rcpc_logic.model.clock import checkpoint, limited
from rcpc_logic.model.errors import InputError, OutOfTime, not_among
from rcpc_logic.oracles.base import Oracle

PROPERTIES = ("sound", "complete")
_ORACLES_A_TASK = 25
_DRAWS_AT_A_SMALLER_SIZE = 400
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

    def to_dict(self) -> dict[str, Any]:
        found = self.oracle and {
            "kind": self.kind,
            "details": list(self.details),
            "family": self.family,
            "real_distribution": self.real,
            "variables": list(self.oracle.variables),
            "case": case_text(self.oracle),
        }
        keys = ("algorithm", "property", "seed", "examples", "timed_out")
        return {**{key: getattr(self, key) for key in keys}, "counterexample": found}


@dataclass(frozen=True)
class _Quarry:
    algorithm: Algorithm
    property: str
    triples: bool
    seed: int

    def examine(self, recipe: Recipe, oracle: Oracle) -> Finding | None:
        if isinstance(pattern := attempt(self.algorithm, oracle), str):
            return Finding(recipe, "error", [pattern])
        report = verify(oracle, pattern)
        if report.status == "inconsistent":
            raise RuntimeError(f"a generated oracle has no consistent DAG:\n{case_text(oracle)}")
        lines = unsound_lines(report) if self.property == "sound" else missed_lines(report, self.triples)
        return Finding(recipe, "unsound" if self.property == "sound" else "incomplete", lines) if lines else None

    def draws(self, families: Sequence[str], sizes: tuple[int, int], numbers: range) -> Iterator[tuple[Recipe, Oracle]]:
        """Each number gives the same oracle in any process."""
        for number in numbers:
            rng, oracle = random.Random(f"{self.seed} {sizes} {number}"), None
            while oracle is None:
                checkpoint()
                oracle = (recipe := draw_recipe(rng.randrange, families, *sizes)).build()
            yield recipe, oracle

    def first(self, families: Sequence[str], sizes: tuple[int, int], numbers: range) -> tuple[int, Finding | None]:
        """How many oracles were tried, and the finding on the last if there is one."""
        for tried, (recipe, oracle) in enumerate(self.draws(families, sizes, numbers), 1):
            if finding := self.examine(recipe, oracle):
                return tried, finding
        return len(numbers), None

    def like(self, finding: Finding, candidates: Iterable[tuple[Recipe, Oracle | None]]) -> Finding | None:
        for recipe, oracle in candidates:
            checkpoint("shrinking")
            if oracle is not None and (found := self.examine(recipe, oracle)) and found.kind == finding.kind:
                return found
        return None

    def shrunk(self, finding: Finding) -> Iterator[Finding]:
        """Ever smaller findings. A cancellation seldom survives the loss of a variable, so each simpler recipe gets
        several seeds, and smaller sizes are then searched afresh."""
        while True:
            recipe = finding.recipe
            simpler = (
                r._replace(seed=r.seed + shift) for r in recipe.simpler() for shift in range(_SEEDS_A_SIMPLIFICATION)
            )
            sizes = range(fewest_variables(recipe.family), len(recipe.variables))
            afresh = (
                pair for n in sizes for pair in self.draws([recipe.family], (n, n), range(_DRAWS_AT_A_SMALLER_SIZE))
            )
            if not (smaller := self.like(finding, ((r, r.build()) for r in simpler)) or self.like(finding, afresh)):
                return
            yield (finding := smaller)


def hunt(
    algorithm: Algorithm = "rcpc",
    property: str = "sound",
    *,
    family: str | Sequence[str] | None = None,
    examples: int = 5000,
    max_variables: int = 7,
    seed: int | None = None,
    triples: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
) -> Hunt:
    """Search for an oracle on which the algorithm is not "sound", or not "complete", or raises an exception.

    The result depends on the seed, and not on the number of workers.
    """
    if property not in PROPERTIES:
        raise not_among("property", property, PROPERTIES)
    if examples < 1:
        raise InputError(f"found {examples} examples, expected 1 or more")
    families = usable_families(family, min(3, max_variables), max_variables)
    resolve(algorithm)
    quarry = _Quarry(algorithm, property, triples, random.randrange(10**6) if seed is None else seed)
    tasks = (range(start, min(start + _ORACLES_A_TASK, examples)) for start in range(0, examples, _ORACLES_A_TASK))
    tried, finding = 0, None
    with suppress(OutOfTime), limited(time_limit):
        with closing(in_order(partial(quarry.first, families, (3, max_variables)), tasks, jobs, scheduler)) as results:
            for count, finding in results:
                tried += count
                if finding:
                    break
                checkpoint("oracles", tried, examples)
        for smaller in quarry.shrunk(finding) if finding else ():
            finding = smaller
    header = name_of(algorithm), property, quarry.seed, tried
    if finding is None or (oracle := finding.recipe.build()) is None:
        return Hunt(*header, timed_out=tried < examples)
    oracle.title = f"{header[0]} {'raises an error' if finding.kind == 'error' else f'is {finding.kind}'}"
    used = finding.recipe.family
    return Hunt(*header, False, oracle, used, finding.kind, tuple(finding.lines), used != "semigraphoid")
