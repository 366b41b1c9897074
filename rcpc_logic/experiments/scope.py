"""Which oracles a census covers: all those of a family and a size, or those in a file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rcpc_logic.experiments.setting import CLASSES, Setting
from rcpc_logic.experiments.structures import all_structures, oracle_of, relabelled, statements
from rcpc_logic.formats.files import PathLike, read_text
from rcpc_logic.model.classes import GraphClass, class_for
from rcpc_logic.model.errors import InputError, LimitError, located, not_among, shown
from rcpc_logic.oracles.base import Oracle

# The most variables where no graph need be adjacency-faithful, so that a census covers the whole family.
_WHOLE_FAMILY = {"semigraphoid": 4, "gaussoid": 5}
MAX_LISTED_VARIABLES = 8  # a line of 1,792 characters


class Scope(NamedTuple):
    """A family's scope has one structure for each set of relabellings. A list's has what the file has."""

    size: int
    family: str | None = None
    markov_to: GraphClass | None = None
    listed: Sequence[str] = ()

    def structures(self) -> Iterator[str]:
        return all_structures(self.size, self.family, self.markov_to) if self.family else iter(self.listed)

    def copies(self, structure: str) -> Mapping[str, Sequence[int]]:
        """The labelled structures that this one stands for, with the old vertex that each new one was."""
        return relabelled(self.size, structure) if self.family else {structure: range(self.size)}


def scope_of(variables: int | None, family: str | None, models: PathLike | None, setting: Setting) -> Scope:
    if (family is None) == (models is None):
        raise InputError("give either a family or a list of models")
    if models is not None:
        listed = _read_models(models, variables)
        return Scope(_size_of(listed[0]), listed=listed)
    limits = CLASSES[setting.graphs].census_variables
    if family is None or family not in limits:
        raise not_among("family", family, limits)
    if variables is None or variables < 1:
        raise InputError("a census of a family needs --variables N, with N 1 or more")
    covered = "graph" if setting.cancelled == ("nothing",) else family
    if "edges" in setting.cancelled and covered in _WHOLE_FAMILY:
        scope, most = Scope(variables, covered), _WHOLE_FAMILY[covered]
    else:
        scope, most = Scope(variables, covered, setting.graphs), limits[covered]
    if variables > most:
        raise LimitError(f"this census of {family}s may have {most} variables, not {variables}; above that, use a hunt")
    return scope


def census_oracles(
    variables: int | None = None,
    family: str | None = None,
    *,
    models: PathLike | None = None,
    labelled: bool = True,
    assume: str | None = None,
    hidden_causes: bool = False,
) -> Iterator[Oracle]:
    """The consistent oracles of a census. Unless `labelled`, a family gives one of each set of relabellings."""
    setting = Setting(assume, class_for(hidden_causes))
    scope = scope_of(variables, family, models, setting)
    return (
        oracle_of(scope.size, copy)
        for structure in scope.structures()
        if setting.is_consistent(oracle_of(scope.size, structure))
        for copy in (scope.copies(structure) if labelled else [structure])
    )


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
                if not model or model.startswith("#") or (not models and _is_header(model)):
                    continue
                if model.strip("01"):
                    raise InputError(f"found {shown(line)}, expected only 0 (the independence holds) and 1")
                variables = variables or _size_of(model)
                if _size_of(model) != variables:
                    raise InputError(f"found a model on {_size_of(model)} variables, expected {variables}")
                models.append(model)
        if not models:
            raise InputError("found no models, expected a line of 0 and 1 for each")
    return models


def _is_header(line: str) -> bool:
    """A run of bits marks a model with a bad cell, which must not be passed over."""
    return any(map(str.isalpha, line)) and line[0] not in "01" and not re.search("[01]{5}", line)
