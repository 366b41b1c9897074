"""Which of the arrows that all costs agree on have a visible reason. This repeats that rule, in its own code."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas
from scipy.stats import chi2
from scipy.stats import f as f_distribution

from rcpc_logic.checker.fit_costs import Costs, LinearCosts
from rcpc_logic.checker.fit_entries import Entries, Record
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.equivalence import reversible
from rcpc_logic.model.graphs import Pair, arrows_of, closure, from_arrows, skeleton_of
from rcpc_logic.oracles.arrays import Bools, Ints
from rcpc_logic.stats.sample import Sample

# These are part of the format: docs/plausible-dags.md has them.
_RATIO, _FAINTEST, _PLAIN, _WEIGHT_AGAINST = 2, 0.02, 0.06, 2
_CANCELLED_DEVIATIONS = 2
_RATIO_IN_VERSION_3, _PLAIN_IN_VERSION_3 = 3, 0.07
_OFF_TARGET_SHARE, _OFF_TARGET_P = 0.02, 1e-4
_CURVED_SHARE, _CURVED_P, _MULTIPLIED = 0.05, 1e-4, 8


def standing_arrows(costs: Costs, entries: Entries, agreed: Collection[Pair]) -> set[Pair]:
    """Those of the `agreed` arrows that have a reason. `costs` are the main cost's."""
    record, best, margin = entries.record, entries.best, entries.costs[0].margin
    known, near, turning = record.known, skeleton_of(best), reversible(tuple(best), costs.regimes)
    heads = {head for _, head in entries.agreed}
    curved = (v for v in heads if not best[v] & turning[v] and _is_curved(costs.for_child(v), v, best[v]))
    strict = closure(near, mask_of(curved))
    edges = [set(map(frozenset, arrows_of(cost.best))) for cost in entries.costs]
    disputed = closure(near, mask_of(v for edge in set.union(*edges) - set.intersection(*edges) for v in edge))
    discrete = entries.names.mask([*entries.costs[1].costing["categories"], *entries.costs[1].costing["short_scales"]])
    inexact = strict | disputed | closure(near, discrete)
    costing = entries.costs[0].costing
    is_mixed = entries.version > 3 and costing["model"] == "linear"
    mixed = closure(near, entries.names.mask(costing["categories"])) if is_mixed else 0
    limit = _FAINTEST + _CANCELLED_DEVIATIONS * costs.rows**-0.5
    unrelated = ((a, b) for a, b in arrows_of(best) if mixed >> a & 1 and costs.strength(a, b, 0) < limit)
    cancelled = {end for a, b in unrelated if costs.strength(a, b, best[b] & ~(1 << a)) > limit for end in (a, b)}

    def shows(a: int, b: int, strong: float, weak: float) -> bool:
        """Whether a correlation that changes so is a reason for a -> b."""
        strong -= costs.rows**-0.5
        if entries.version == 3:  # it asked for more just where the costs differ about an edge
            plain = (strict | disputed) >> b & 1
            return strong > (_RATIO_IN_VERSION_3 * weak + _PLAIN_IN_VERSION_3 if plain else weak)
        spare = strong - _RATIO * weak
        if not inexact >> b & 1:
            return spare > 0
        rises = (costs.strength(b, c, 1 << a) - costs.strength(b, c, 0) for c in _within_two_edges(near, a) - {b})
        return spare > _PLAIN or (spare > _FAINTEST and spare > _FAINTEST + _WEIGHT_AGAINST * max(rises, default=0))

    def belied(a: int, b: int, c: int) -> bool:
        return costs.strength(a, c, 1 << b) - _RATIO * costs.strength(a, c, 0) - costs.rows**-0.5 <= -_PLAIN

    def shown(a: int, b: int) -> bool:
        checkpoint("reasons")
        return b not in cancelled and any(
            shows(a, b, costs.strength(a, c, given | 1 << b), costs.strength(a, c, given))
            for c, given in _partners(best, near, a, b, bool(strict >> b & 1))
            if not (mixed >> b & 1 and belied(a, b, c))
        )

    def passes_on(c: int, a: int, b: int) -> bool:
        others = best[b] & ~(1 << a)
        return entries.version == 3 or shows(a, b, costs.strength(b, c, others), costs.strength(b, c, best[b]))

    def tried(a: int, b: int) -> bool:
        cost = costs.of_family
        return costs.regimes[a] != costs.regimes[b] and any(
            cost(a, rest | 1 << b) + cost(b, rest) - cost(a, rest) - cost(b, rest | 1 << a)
            > margin * costs.inflation[a, b]
            for rest in (0, 0 if strict >> b & 1 else best[b] & ~(1 << a))
        )

    def follows(a: int, b: int, into: Sequence[int]) -> bool:
        turned = [mask | 1 << b if vertex == a else mask for vertex, mask in enumerate(into)] if record.demands else ()
        if not all(demand.can_be_met(turned, near) for demand in record.demands):
            return True
        beside = members(into[b] & near[a])
        by_meek = (
            any(passes_on(c, a, b) for c in members(into[a] & ~near[b]))
            or any(not near[c] >> d & 1 for c, d in combinations(beside, 2))
            or any(into[d] & near[a] & ~near[b] for d in beside)
        )
        return bool(closure(into, 1 << b) >> a & 1 or (by_meek and not strict >> b & 1 and b not in cancelled))

    standing = {(a, b) for a, b in agreed if known.required[b] >> a & 1 or known.forbidden[a] >> b & 1 or shown(a, b)}
    standing |= {arrow for arrow in agreed if tried(*arrow)}
    while True:
        into = from_arrows(len(best), standing)
        if not (more := {arrow for arrow in agreed if arrow not in standing and follows(*arrow, into)}):
            return standing
        standing |= more


def unspoilt(sample: Sample, costs: Costs, best: Sequence[int], record: Record, agreed: Collection[Pair]) -> set[Pair]:
    """The arrows that the knowledge directs, or whose ends no experiment on other variables changed."""
    if (was_set := sample.intervened) is None:
        return set(agreed)
    experiments = np.unique(np.packbits(was_set, axis=0), axis=1, return_inverse=True)[1].ravel()
    changed = {
        vertex
        for vertex in {end for arrow in agreed for end in arrow}
        if _is_changed(sample, costs.for_child(vertex), [vertex, *members(best[vertex])], experiments, ~was_set[vertex])
    }
    required, forbidden = record.known
    return {(a, b) for a, b in agreed if required[b] >> a & 1 or forbidden[a] >> b & 1 or not {a, b} & changed}


def _is_changed(sample: Sample, costs: Costs, family: list[int], experiments: Ints, left_alone: Bools) -> bool:
    """An analysis of variance, between experiments, of what the parents leave of the first of the family."""
    checkpoint("checks")
    assert sample.columns is not None
    columns = [sample.columns[name] for name in sample.names.at(family)]
    table = pandas.DataFrame(np.transpose([column.values for column in columns]))[left_alone].dropna()
    rows, freedom = table.index.to_numpy(), len(set(experiments[table.index])) - 1
    if freedom < 1 or not costs.rows:
        return False
    if isinstance(costs, LinearCosts) and costs.features is not None:
        blocks = [costs.features[costs.owners == v][:, rows].T for v in family]
        blocks = [
            (block - block.mean(axis=0)) / np.where(np.ptp(block, axis=0), block.std(axis=0), np.inf)
            for block in blocks
        ]
        powers = [
            b**k for v, b in zip(family[1:], blocks[1:], strict=True) for k in (1, 2, 3) if k == 1 or v in costs.numeric
        ]
        basis = np.hstack([np.ones((len(rows), 1)), *powers])
        left = pandas.DataFrame(blocks[0] - basis @ np.linalg.lstsq(basis, blocks[0], 1e-6)[0])
    elif columns[0].kind == "continuous":
        return False
    else:
        levels = pandas.get_dummies(table[0], dtype=float)
        left = levels - levels.groupby([np.zeros(len(rows)), *(table[at] for at in table.columns[1:])]).transform(
            "mean"
        )
    between, total = (
        (part.to_numpy() ** 2).sum() for part in (left.groupby(experiments[rows]).transform("mean"), left)
    )
    worth, share = min(len(rows), costs.rows), between / total if total > 1e-6 else 0
    return bool(share - freedom / worth > _OFF_TARGET_SHARE and chi2.sf(worth * share, freedom) < _OFF_TARGET_P)


def _partners(best: Sequence[int], near: Sequence[int], a: int, b: int, strict: bool) -> Iterator[tuple[int, int]]:
    """Each variable that may show the collider at b together with a, and a set that may be held fixed."""
    for c in members(0 if strict else best[b] & ~near[a] & ~(1 << a)):
        yield c, best[b] & ~(1 << a | 1 << c)
        yield from ((c, best[x]) for x, y in ((a, c), (c, a)) if not closure(best, 1 << y) >> x & 1)
    yield from ((c, 0) for c in sorted(_within_two_edges(near, b) - {a}, key=lambda c: not best[b] >> c & 1))


def _within_two_edges(near: Sequence[int], vertex: int) -> set[int]:
    return {c for neighbour in members(near[vertex]) for c in (neighbour, *members(near[neighbour]))} - {vertex}


def _is_curved(costs: Costs, vertex: int, parents: int) -> bool:
    """An F test of the squares, cubes and products of the numeric parents."""
    if not isinstance(costs, LinearCosts) or costs.features is None or vertex not in costs.numeric:
        return False
    checkpoint("checks")
    numeric = [parent for parent in members(parents) if parent in costs.numeric]
    others = [parent for parent in members(parents) if parent not in costs.numeric]
    table = np.concatenate([costs.features[costs.owners == v] for v in (vertex, *numeric, *others)])
    table = table[:, ~np.isnan(table).any(axis=0) & costs.counted]
    extra = 2 * len(numeric) + math.comb(min(len(numeric), _MULTIPLIED), 2)
    if not numeric or (freedom := min(table.shape[1], costs.rows) - len(table) - extra) <= extra:
        return False
    table = (table - table.mean(axis=1, keepdims=True)) / table.std(axis=1, keepdims=True).clip(1e-300)
    inputs, line = table[1 : 1 + len(numeric)], [np.ones(table.shape[1]), *table[1:]]
    curve = [*line, *inputs**2, *inputs**3, *(x * y for x, y in combinations(inputs[:_MULTIPLIED], 2))]
    straight, curved = (
        ((table[0] - basis @ np.linalg.lstsq(basis, table[0])[0]) ** 2).sum() + 1e-12
        for basis in map(np.transpose, (line, curve))
    )
    p = f_distribution.sf((straight / curved - 1) * freedom / extra, extra, freedom)
    return bool(1 - curved / straight > _CURVED_SHARE and p < _CURVED_P)
