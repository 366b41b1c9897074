"""The census: judge algorithms on every consistent oracle of one size."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any

from rcpc_logic.api.discovery import ALGORITHMS
from rcpc_logic.api.exact import dag_arrows
from rcpc_logic.api.judges import judge_for
from rcpc_logic.experiments.findings import missed
from rcpc_logic.experiments.resume import Progress
from rcpc_logic.experiments.structures import consistent_structures, oracle_of, relabelled, statements, structure_of
from rcpc_logic.experiments.subjects import IGNORE_NAMES, Algorithm, attempt, name_of, resolve
from rcpc_logic.experiments.workers import in_order
from rcpc_logic.formats.case import case_text
from rcpc_logic.formats.files import PathLike, read_text
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import InputError, LimitError, located, not_among, shown
from rcpc_logic.model.pattern import EDGE_KEYS, TRIPLE_KEYS, Pattern
from rcpc_logic.oracles.graph import Graph

MAX_VARIABLES = {"semigraphoid": 5, "gaussoid": 6}
MAX_LISTED_VARIABLES = 8
FAULTS = ("unsound", "incomplete", "errors")
_STRUCTURES_A_TASK = 10
_LISTED_A_TASK = 100


@dataclass
class Census:
    """Counts of labelled oracles, and for each algorithm and fault the structure with the fewest edges."""

    variables: int
    algorithms: tuple[str, ...]
    counts: Counter[str] = field(default_factory=Counter)
    smallest: dict[str, tuple[int, int, str]] = field(default_factory=dict)

    def add(self, counts: Mapping[str, int], smallest: Mapping[str, Sequence[Any]]) -> None:
        self.counts.update(counts)
        for key, (edges, independences, structure) in smallest.items():
            rank = edges, independences, structure
            self.smallest[key] = min(rank, self.smallest.get(key, rank))

    def to_dict(self) -> dict[str, Any]:
        totals = {key: self.counts[key] for key in ("faithful", "unfaithful", "inconsistent", "forced_arrows")}
        return {"variables": self.variables, **totals, "algorithms": {name: self._of(name) for name in self.algorithms}}

    def _of(self, name: str) -> dict[str, Any]:
        counts = {key: self.counts[f"{name} {key}"] for key in (*FAULTS, "unsound_arrow", "found_arrows")}
        cases = {}
        for fault in FAULTS:
            if rank := self.smallest.get(f"{name} {fault}"):
                oracle = oracle_of(self.variables, rank[2])
                oracle.title = f"{name} {'raises an error' if fault == 'errors' else f'is {fault}'}"
                oracle.source = "A census: a list of facts; a distribution with just these may not exist"
                cases[fault] = case_text(oracle)
        forced = self.counts["forced_arrows"]
        return {**counts, "share_found": counts["found_arrows"] / forced if forced else 1.0, "smallest": cases}


def census(
    variables: int | None = None,
    family: str | None = None,
    *,
    models: PathLike | None = None,
    algorithms: Sequence[Algorithm] | None = None,
    triples: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint_file: PathLike | None = None,
) -> Census:
    """Judge each algorithm on every consistent "semigraphoid" or "gaussoid", or on each oracle listed in `models`.

    With `checkpoint_file`, progress is kept there until the end, and a run of the same census resumes from it.
    """
    chosen = {name_of(algorithm): algorithm for algorithm in algorithms or ALGORITHMS[:-1]}
    if algorithms and len(chosen) < len(set(algorithms)):
        raise InputError("two of the algorithms have the same name")
    for algorithm in chosen.values():
        resolve(algorithm)
    if (family is None) == (models is None):
        raise InputError("give either a family or a list of models")
    listed = None if models is None else _read_models(models, variables)
    size = _size_of(listed[0]) if listed else _checked_size(variables, str(family))
    structures = iter(listed) if listed else consistent_structures(size, family == "gaussoid")
    step = _LISTED_A_TASK if listed else _STRUCTURES_A_TASK
    result = Census(size, tuple(chosen))
    if checkpoint_file is not None:  # so that whatever the algorithms import is loaded, and fingerprinted
        _judge(2, chosen, triples, False, ["1"])
    with Progress(checkpoint_file, json.dumps([size, family, listed, list(chosen), triples, step])) as progress:
        done, *saved = progress.state or (0, {}, {})
        result.add(*saved)
        tasks = islice(iter(lambda: list(islice(structures, step)), []), done, None)
        with closing(in_order(partial(_judge, size, chosen, triples, not listed), tasks, jobs, scheduler)) as parts:
            for part in parts:
                result.add(part.counts, part.smallest)
                done += 1
                progress.record([done, dict(result.counts), dict(result.smallest)])
                judged = sum(result.counts[key] for key in ("faithful", "unfaithful", "inconsistent"))
                checkpoint("oracles", judged, len(listed) if listed else None)
    return result


def _judge(
    size: int, algorithms: Mapping[str, Algorithm], triples: bool, relabel: bool, batch: Sequence[str]
) -> Census:
    part = Census(size, tuple(algorithms))
    for structure in batch:
        oracle = oracle_of(size, structure)
        copies = relabelled(size, structure) if relabel else {structure: tuple(range(size))}
        if (dag := next(dag_arrows(oracle), None)) is None:
            part.counts["inconsistent"] += len(copies)
            continue
        part.counts["faithful" if structure_of(Graph(oracle.variables, dag)) == structure else "unfaithful"] += len(
            copies
        )
        runs = list(_runs(size, structure, copies, algorithms))
        nothing = Pattern(oracle.variables)
        patterns = list(dict.fromkeys([nothing, *(result for *_, result in runs if result is not None)]))
        reports = dict(zip(patterns, judge_for(oracle).reports(patterns), strict=True))
        forced = len(reports[nothing].missed_arrows)
        part.counts["forced_arrows"] += forced * len(copies)
        for name, copy, weight, pattern in runs:
            tally = {"errors": 1}
            if pattern is not None:
                report = reports[pattern]
                tally = {
                    "unsound": report.status != "sound",
                    "unsound_arrow": any(claim.kind == "arrow" for claim in report.refuted),
                    "incomplete": bool(missed(report, triples)),
                    "found_arrows": forced - len(report.missed_arrows),
                }
            rank = len(dag), copy.count("0"), copy
            part.add(
                {f"{name} {key}": count * weight for key, count in tally.items()},
                {f"{name} {fault}": rank for fault in FAULTS if tally.get(fault)},
            )
    return part


def _runs(
    size: int, structure: str, copies: Mapping[str, Sequence[int]], algorithms: Mapping[str, Algorithm]
) -> Iterator[tuple[str, str, int, Pattern | None]]:
    """(algorithm, structure, how many oracles it stands for, the pattern in the first structure's names)."""
    for name, algorithm in algorithms.items():
        alone = algorithm in IGNORE_NAMES
        for copy, old in {structure: range(size)}.items() if alone else copies.items():
            oracle = oracle_of(size, copy)
            pattern = attempt(algorithm, oracle)
            yield name, copy, len(copies) if alone else 1, None if isinstance(pattern, str) else _renamed(pattern, old)


def _renamed(pattern: Pattern, old: Sequence[int]) -> Pattern:
    names = pattern.names.sorted
    was = dict(zip(names, pattern.names.at(old), strict=True))
    groups: dict[str, Any] = {}
    for key in EDGE_KEYS + TRIPLE_KEYS:
        moved = (tuple([was[name] for name in nodes]) for nodes in getattr(pattern, key))
        groups[key] = tuple(sorted(nodes if key == "directed" else min(nodes, nodes[::-1]) for nodes in moved))
    return replace(pattern, variables=names, **groups)


def _checked_size(variables: int | None, family: str) -> int:
    if family not in MAX_VARIABLES:
        raise not_among("family", family, MAX_VARIABLES)
    if variables is None or variables < 1:
        raise InputError("a census of a family needs --variables N, with N 1 or more")
    if variables > MAX_VARIABLES[family]:
        raise LimitError(f"a census of {family}s may have {MAX_VARIABLES[family]} variables; above that, use a hunt")
    return variables


def _size_of(structure: str) -> int:
    for size in range(2, MAX_LISTED_VARIABLES + 1):
        if len(statements(size)) == len(structure):
            return size
    raise InputError(
        f"found {len(structure)} characters, expected one per statement: 6, 24 or 80 for 3, 4 or 5 variables"
    )


def _read_models(path: PathLike, variables: int | None) -> list[str]:
    models: list[str] = []
    with located(path):
        for number, line in enumerate(read_text(path).split("\n"), 1):
            with located(f"line {number}"):
                model = re.sub(r'[\s,;"]', "", line)
                if (
                    not model
                    or model.startswith("#")
                    or (not models and any(map(str.isalpha, model)) and model[0] not in "01")
                ):
                    continue
                if model.strip("01"):
                    raise InputError(f"found {shown(line)}, expected only 0 (the independence holds) and 1")
                if _size_of(model) != (variables := variables or _size_of(model)):
                    raise InputError(f"found a model on {_size_of(model)} variables, expected {variables}")
                models.append(model)
        if not models:
            raise InputError("found no models, expected a line of 0 and 1 for each")
    return models
