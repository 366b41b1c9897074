"""The hunt: draw oracles until an algorithm fails on one, then shrink it."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from rcpc_logic.api.cancellation import cancellation_notes
from rcpc_logic.api.discovery import ALGORITHMS, Algorithm, name_of, runner_of
from rcpc_logic.api.realisation import realise
from rcpc_logic.api.user_algorithms import Function
from rcpc_logic.experiments.findings import REALISING_EFFORT, Finding, attempt
from rcpc_logic.experiments.generate.recipes import Population, Recipe, fewest_variables, population
from rcpc_logic.experiments.generate.specification import Cancelled
from rcpc_logic.experiments.properties import Property
from rcpc_logic.experiments.setting import CLASSES, Setting
from rcpc_logic.experiments.workers import in_order
from rcpc_logic.formats.case import case_text
from rcpc_logic.model.classes import class_for
from rcpc_logic.model.clock import checkpoint, limited
from rcpc_logic.model.errors import InputError, OutOfTime, whole_number
from rcpc_logic.model.plain import plain_fields
from rcpc_logic.oracles.base import Oracle

_FEWEST_VARIABLES = 3  # with fewer there is no triple
_ORACLES_A_TASK = 25  # about a tenth of a second, against a millisecond to send the task
_DRAWS_AT_A_SMALLER_SIZE = 400  # enough to meet a fault that one oracle in a hundred shows
_SEEDS_A_SIMPLIFICATION = 8
_OFTEN_REPEATED = 4  # variables. Up to here most tables have been drawn before, and above it few
_DRAWS_BEFORE_FAITHFUL = 40  # under the default assumption, nine draws in ten give an oracle


class _Failure(NamedTuple):
    recipe: Recipe
    finding: Finding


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
    beside: str | None = None

    def to_dict(self) -> dict[str, Any]:
        found = self.oracle and {
            **plain_fields(self, "kind", "details", "cancellations", "family"),
            "real_distribution": self.real,
            "variables": list(self.oracle.variables),
            "case": case_text(self.oracle),
        }
        keys = ("algorithm", "property", "beside", "seed", "examples", "timed_out")
        return plain_fields(self, *keys) | {"counterexample": found}


@dataclass(frozen=True)
class _Hunter:
    algorithm: Algorithm
    property: Property
    setting: Setting
    seed: int
    passed: set[tuple[str, bytes]] = field(default_factory=set)
    """The small tables, by family, on which all was well. A worker gets those that were known when it was sent."""

    def first(self, wanted: Population, numbers: range) -> tuple[int, _Failure | None]:
        """How many oracles were tried, and the failure on the last if there is one."""
        tried = 0
        with suppress(OutOfTime):  # the caller meets the limit next, and then knows how far this got
            for number in numbers:
                recipe, oracle = self._draw(wanted, number)
                if finding := self._examine_once(recipe.family, oracle):
                    return tried + 1, _Failure(recipe, finding)
                tried += 1
        return tried, None

    def examine(self, oracle: Oracle) -> Finding | None:
        question = self.setting.question(oracle)
        run = runner_of(question, None, None)
        if isinstance(pattern := attempt(run, self.algorithm), Finding):
            return pattern
        return self.property.of_pattern(question, run, name_of(self.algorithm), pattern)

    def smaller(self, failure: _Failure) -> _Failure | None:
        """A cancellation seldom survives the loss of a variable, so each simpler recipe gets several seeds, and
        smaller sizes are then searched afresh."""
        recipe = failure.recipe
        simpler = (
            r._replace(seed=r.seed + shift) for r in recipe.simpler() for shift in range(_SEEDS_A_SIMPLIFICATION)
        )
        kind = recipe.family, recipe.cancelled
        sizes = range(max(_FEWEST_VARIABLES, fewest_variables(*kind)), len(recipe.variables))
        populations = (Population((kind,), size, size, CLASSES[self.setting.graphs].most_hidden) for size in sizes)
        afresh = (next(self._recipes(wanted, n)) for wanted in populations for n in range(_DRAWS_AT_A_SMALLER_SIZE))
        for candidate in chain(simpler, afresh):
            checkpoint("shrinking")
            oracle = self._build(candidate)
            if oracle is not None and (finding := self.examine(oracle)) and finding.kind == failure.finding.kind:
                return _Failure(candidate, finding)
        return None

    def realised(self, failure: _Failure) -> Oracle | None:
        """A distribution with the same facts, on which the algorithm fails in the same way."""
        model = realise(failure.recipe.build(), effort=REALISING_EFFORT).model
        return model if model is not None and self.examine(model) == failure.finding else None

    def _examine_once(self, family: str, oracle: Oracle) -> Finding | None:
        """Built-in code reads only the table. A user's may read the model behind it, or draw random numbers."""
        built_in = self.algorithm in ALGORITHMS and self.property.beside in (None, *ALGORITHMS)
        if not built_in or self.property.is_own or oracle.size > _OFTEN_REPEATED:
            return self.examine(oracle)
        if (key := (family, oracle.answers.tobytes())) in self.passed:
            return None
        if (finding := self.examine(oracle)) is None:
            self.passed.add(key)
        return finding

    def _draw(self, wanted: Population, number: int) -> tuple[Recipe, Oracle]:
        """A strong assumption may allow few unfaithful oracles of these sizes, or none. Faithful ones then fill in."""
        faithful = wanted._replace(kinds=tuple((family, "nothing") for family, _ in wanted.kinds))
        recipes = chain(islice(self._recipes(wanted, number), _DRAWS_BEFORE_FAITHFUL), self._recipes(faithful, number))
        for recipe in islice(recipes, 2 * _DRAWS_BEFORE_FAITHFUL):
            if (oracle := self._build(recipe)) is not None:
                return recipe, oracle
        raise InputError("the assumption allows none of the oracles that a hunt draws; try a census")

    def _recipes(self, wanted: Population, number: int) -> Iterator[Recipe]:
        """Each number gives the same series in any process."""
        rng = random.Random(f"{self.seed} {wanted.max_variables} {number}")
        while True:
            checkpoint()
            yield wanted.draw(rng.randrange)

    def _build(self, recipe: Recipe) -> Oracle | None:
        """An assumption other than the default may allow no graph at all, and there is then nothing to judge."""
        oracle = recipe.build()
        return oracle if oracle and (self.setting.assume is None or self.setting.is_consistent(oracle)) else None


def hunt(
    algorithm: Algorithm = "rcpc",
    property: str | Function = "sound",
    *,
    beside: Algorithm | None = None,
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
    """Search for an oracle on which the algorithm lacks the property, raises, or gives a result that cannot be read.

    The property is "sound", "complete", "same" or "refines" (of the algorithm `beside`), or a function of the oracle
    and the algorithm's report that is true where all is well. The oracles are as unfaithful as the assumption allows,
    unless `only_faithful`. The result depends on the seed, and not on the number of workers.
    """
    asked, setting = Property(property, beside, triples), Setting(assume, class_for(hidden_causes))
    if triples and property != "complete":
        raise InputError("--triples is for --property complete")
    whole_number("number of examples", examples, 1)
    cancelled: Sequence[Cancelled] = ["nothing"] if only_faithful else setting.cancelled
    fewest, most_hidden = min(_FEWEST_VARIABLES, max_variables), CLASSES[setting.graphs].most_hidden
    wanted = population(family, cancelled, fewest, max_variables, most_hidden)
    hunter = _Hunter(algorithm, asked, setting, random.randrange(10**6) if seed is None else seed)
    tasks = (range(start, min(start + _ORACLES_A_TASK, examples)) for start in range(0, examples, _ORACLES_A_TASK))
    tried, failure, distribution = 0, None, None
    with suppress(OutOfTime), limited(time_limit):
        asked.check_with(algorithm)
        with closing(in_order(partial(hunter.first, wanted), tasks, jobs, scheduler)) as results:
            for count, failure in results:
                tried += count
                if failure:
                    break
                checkpoint("oracles", tried, examples)
        while failure and (smaller := hunter.smaller(failure)):
            failure = smaller
        if failure and not failure.recipe.real:
            distribution = hunter.realised(failure)
    result = Hunt(name_of(algorithm), asked.name, hunter.seed, tried, beside=name_of(beside) if beside else None)
    if failure is None or (oracle := distribution or failure.recipe.build()) is None:
        return replace(result, timed_out=tried < examples)
    oracle.title = failure.finding.title
    return replace(
        result,
        oracle=oracle,
        family=failure.recipe.family,
        kind=failure.finding.kind,
        details=failure.finding.details,
        real=failure.recipe.real or distribution is not None,
        cancellations=cancellation_notes(oracle),
    )
