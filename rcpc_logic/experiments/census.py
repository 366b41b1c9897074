"""The census: judge algorithms on every consistent oracle of one size."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from rcpc_logic.algorithms.procedures import PROCEDURES
from rcpc_logic.api.discovery import Algorithm, check_algorithm, name_of
from rcpc_logic.api.realisation import Realisation, realise
from rcpc_logic.api.user_algorithms import Function
from rcpc_logic.experiments.findings import REALISING_EFFORT
from rcpc_logic.experiments.properties import VERDICTS, Property
from rcpc_logic.experiments.resume import Progress
from rcpc_logic.experiments.scope import scope_of
from rcpc_logic.experiments.setting import Setting
from rcpc_logic.experiments.structures import oracle_of
from rcpc_logic.experiments.tallies import Failure, Tallier
from rcpc_logic.experiments.workers import in_order
from rcpc_logic.formats.case import case_text
from rcpc_logic.formats.files import PathLike, write_text
from rcpc_logic.model.classes import class_for
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import InputError

# Each about a tenth of a second. Most listed models are inconsistent, and cost little.
_STRUCTURES_A_TASK = 10
_LISTED_A_TASK = 100
_COUNTS = ("unsound", "incomplete", "failed", "errors")


@dataclass
class Census:
    """Counts of labelled oracles, and for each algorithm and fault the failure with the fewest edges."""

    variables: int
    algorithms: tuple[str, ...]
    property: str | None = None
    counts: Counter[str] = field(default_factory=Counter)
    smallest: dict[tuple[str, str], Failure] = field(default_factory=dict)
    realisations: dict[str, Realisation] = field(default_factory=dict)
    """For the structure of each smallest failure, a distribution that has it, if one was found."""

    def add(self, counts: Mapping[str, int], failures: Iterable[Failure]) -> None:
        self.counts.update(counts)
        for failure in failures:
            key = failure.algorithm, failure.fault
            self.smallest[key] = min(failure, self.smallest.get(key, failure))

    def smallest_of(self, name: str) -> list[Failure]:
        return [self.smallest[name, fault] for fault in _COUNTS if (name, fault) in self.smallest]

    def case_of(self, failure: Failure) -> str:
        oracle = oracle_of(self.variables, failure.structure)
        oracle.title = failure.summary
        oracle.source = "A census: a list of facts. `rcpc realise` looks for a distribution with just these"
        return case_text(oracle)

    def to_dict(self) -> dict[str, Any]:
        totals = {key: self.counts[key] for key in ("faithful", "unfaithful", "inconsistent", "forced_arrows")}
        rows = {name: self._of(name) for name in self.algorithms}
        return {"variables": self.variables, "property": self.property, **totals, "algorithms": rows}

    def _of(self, name: str) -> dict[str, Any]:
        counts = {key: self.counts[f"{name} {key}"] for key in (*_COUNTS, "unsound_arrow", "found_arrows")}
        forced, failures = self.counts["forced_arrows"], self.smallest_of(name)
        return {
            **counts,
            "share_found": counts["found_arrows"] / forced if forced else 1.0,
            "smallest": {failure.fault: self.case_of(failure) for failure in failures},
            "distributions": {failure.fault: self.realisations[failure.structure].case for failure in failures},
            "details": {failure.fault: list(failure.details) for failure in failures},
            "error": next((failure.details[0] for failure in failures if failure.fault == "errors"), None),
        }


def census(
    variables: int | None = None,
    family: str | None = None,
    *,
    models: PathLike | None = None,
    algorithms: Sequence[Algorithm] | None = None,
    property: str | Function | None = None,
    beside: Algorithm | None = None,
    triples: bool = False,
    assume: str | None = None,
    hidden_causes: bool = False,
    ignores_names: bool = False,
    out: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint_file: PathLike | None = None,
) -> Census:
    """Judge each algorithm on every consistent "semigraphoid", "gaussoid" or "graph", or on each oracle in `models`.

    `property` and `beside` are as in `hunt`. With a property, only its failures and errors are listed and written.
    `ignores_names` promises that renaming the variables only renames the result of each function of your own. `out` is
    a new or empty folder, which gets a case file for each failure. With `checkpoint_file`, progress is kept there
    until the end, and a run of the same census resumes from it.
    """
    setting = Setting(assume, class_for(hidden_causes))
    asked = None if property is None and beside is None else Property(property or "sound", beside, triples)
    chosen = _by_name(algorithms or (list(PROCEDURES) if property in (None, *VERDICTS) else ["rcpc"]))
    if asked:
        asked.check_with()
    scope = scope_of(variables, family, models, setting)
    tallier = Tallier(scope._replace(listed=()), chosen, asked, setting, triples, ignores_names)
    result = Census(scope.size, tuple(chosen), asked.name if asked else None)
    if checkpoint_file is not None:  # so that whatever the algorithms import is loaded, and fingerprinted
        tallier.warm_up()
    place = None if out is None else Path(out).resolve()
    names = [*chosen, result.property, beside and name_of(beside)]
    options = [scope.size, scope.family, scope.listed, names, setting.options, triples, ignores_names, place]
    with Progress(checkpoint_file, json.dumps(options, default=str)) as progress:
        files = 0 if out is None else _files_in(out, resuming=progress.state is not None)
        # Saved at once, since the folder's files are now this census's own. If some were removed, it starts again.
        if progress.state is None or files < progress.state["files"]:
            progress.save({"tasks": 0, "files": 0, "counts": {}, "smallest": []})
        done = progress.state["tasks"]
        result.add(progress.state["counts"], map(Failure._make, progress.state["smallest"]))
        structures, step = scope.structures(), _LISTED_A_TASK if scope.listed else _STRUCTURES_A_TASK
        tasks = islice(iter(lambda: list(islice(structures, step)), []), done, None)
        with closing(in_order(tallier.tally, tasks, jobs, scheduler)) as parts:
            for counts, failures in parts:
                result.add(counts, failures)
                if out is not None:
                    for failure in failures:
                        path = Path(out, _file_name(failure))
                        files += not path.exists()
                        write_text(path, result.case_of(failure))
                done += 1
                smallest = list(result.smallest.values())
                progress.record({"tasks": done, "files": files, "counts": dict(result.counts), "smallest": smallest})
                judged = sum(result.counts[key] for key in ("faithful", "unfaithful", "inconsistent"))
                checkpoint("oracles", judged, len(scope.listed) or None)
        result.smallest = {key: tallier.with_details(failure) for key, failure in result.smallest.items()}
        for structure in {failure.structure for failure in result.smallest.values()}:
            result.realisations[structure] = realise(oracle_of(scope.size, structure), effort=REALISING_EFFORT)
    return result


def _by_name(algorithms: Sequence[Algorithm]) -> dict[str, Algorithm]:
    if isinstance(algorithms, str) or callable(algorithms):
        raise InputError("algorithms: found a single algorithm, expected a list of them")
    chosen = {name_of(algorithm): algorithm for algorithm in algorithms}
    if len(chosen) < len(set(algorithms)):
        raise InputError("two of the algorithms have the same name")
    for algorithm in algorithms:
        check_algorithm(algorithm)
    return chosen


def _files_in(path: PathLike, resuming: bool) -> int:
    """Make the folder if need be. An earlier census's files would pass for this one's failures."""
    try:
        Path(path).mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot make this folder: {error.strerror}") from None
    if (files := sum(1 for _ in Path(path).iterdir())) and not resuming:
        raise InputError(f"{path}: found files there, expected a new or empty folder")
    return files


def _file_name(failure: Failure) -> str:
    """Sorted by name, an algorithm's smallest failures of a kind come first."""
    name = re.sub(r"[^\w-]+", "_", failure.algorithm)
    digest = hashlib.sha256(f"{failure.algorithm} {failure.structure}".encode()).hexdigest()[:12]
    return f"{name}-{failure.fault}-{failure.edges:02}-edges-{digest}.toml"
