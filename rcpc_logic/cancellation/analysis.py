"""The cancelled parts of a model's open paths, and what follows from them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations, islice, pairwise, product
from math import prod

import numpy as np

from rcpc_logic.cancellation.open_paths import Route, open_paths
from rcpc_logic.cancellation.propagation import Propagation, independent
from rcpc_logic.cancellation.results import Breach, Cancellation, Connection, Path, Unfaithfulness, fact_of
from rcpc_logic.cancellation.search import UnfaithfulStatements
from rcpc_logic.model.bits import mask_of, members
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.facts import Statement, named, ordered
from rcpc_logic.model.graphs import has_head, reverse, skeleton_of
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.base import Oracle
from rcpc_logic.oracles.graph import Graph, Structural
from rcpc_logic.oracles.linear import Linear

PATHS_A_CANCELLATION = 200  # in a list of statements; asking about the one statement gives them all


def whole_model(oracle: Oracle) -> Structural | None:
    """The model with its hidden variables, if it has a DAG of its own."""
    model = getattr(oracle, "model", oracle)
    return model if isinstance(model, Structural) else None


def with_new_paths(cancellations: Iterable[Cancellation]) -> Iterator[Cancellation]:
    seen = set()
    for cancellation in cancellations:
        if (routes := cancellation.routes) not in seen:
            seen.add(routes)
            yield cancellation


class CancelledPairs:
    """Which d-connected pairs are independent given one set. The model is asked about each pair once."""

    def __init__(self, model: Structural, given: int) -> None:
        self.model, self.given = model, given
        self._asked: dict[int, int] = defaultdict(int)
        self._partners: dict[int, int] = defaultdict(int)

    def along(self, paths: Sequence[Route]) -> dict[int, int]:
        """For each vertex of these open paths, those on a path with it that it is independent of."""
        pairs = []
        for path in paths:
            free = mask_of(path) & ~self.given  # a part that ends at a given collider belongs to no statement
            for a in path:
                if (new := free & ~self._asked[a]) and free >> a & 1:
                    pairs += [(a, b) for b in members(new & (1 << a) - 1)]
                    self._asked[a] |= free
        if pairs:
            x, y = np.array(pairs, np.intp).T
            given = np.tile(np.array(members(self.given), np.intp), (len(x), 1))
            for at in np.flatnonzero(self.model.cancels(y, x, given)):
                a, b = pairs[at]
                self._partners[a] |= 1 << b
                self._partners[b] |= 1 << a
        return self._partners

    def parts(self, path: Route) -> list[Route]:
        partners, on_path = self.along([path]), mask_of(path)
        ends = [at for at, vertex in enumerate(path) if partners[vertex] & on_path]
        return [path[i : j + 1] for i, j in combinations(ends, 2) if partners[path[i]] >> path[j] & 1]


class Analysis:
    """Vertices are numbered as in the whole model."""

    def __init__(self, oracle: Oracle) -> None:
        if (model := whole_model(oracle)) is None:
            raise InputError(
                "paths need a model with a DAG of its own: a [graph], [linear] or [discrete] case, or a DAG file. "
                "Listed facts and data have none; `rcpc verify` says which arrows follow from them"
            )
        self.model, self.names = model, model.names
        self.observed = self.names.mask(oracle.variables)
        self.children, self.neighbours = reverse(model.graph), skeleton_of(model.graph)
        self._pairs_given = lru_cache(maxsize=1)(partial(CancelledPairs, model))  # statements come set by set
        self.dag = Pattern(model.variables, self.names.arrows(model.graph))
        self.hidden = self.names.of(self.names.mask(model.variables) ^ self.observed)

    def unfaithfulness(self, among: Sequence[str] = ()) -> tuple[Unfaithfulness, Iterator[Cancellation]]:
        """The result with its list still empty, and the list. With `among`, only pairs of those are tested."""
        search = UnfaithfulStatements(self.model, self.observed, self.names.mask(among) or self.observed)
        return Unfaithfulness(dag=self.dag, hidden=self.hidden, tried=search.tried()), map(self._cancellation, search)

    def connection(
        self, left: Sequence[str], right: Sequence[str], given: Sequence[str]
    ) -> tuple[Connection, Iterator[Path]]:
        """The result with its list still empty, and the list."""
        model = self.model
        u, t, z = map(self.names.mask, (left, right, given))
        holds, pairs = independent(model, u, t, z), self._pairs_given(z)
        routes = partial(open_paths, model.graph, self.children, u, t, z)
        d_separated = not any(routes())
        uf_separated = holds or not any(routes(lambda start: not pairs.parts(start)))
        propagation = Propagation(model, u, t, z, pairs.parts)
        conditions = list(propagation.along_paths()) if uf_separated and not d_separated else []
        if not d_separated and (holds or not model.semigraphoid):  # in a distribution, this condition implies `holds`
            conditions += propagation.by_independences()
        ends = list(product(members(u), members(t)))
        linear = self._linear(z) if len(ends) == 1 else None
        result = Connection(
            dag=self.dag,
            hidden=self.hidden,
            fact=fact_of(self.names, u, t, z, holds),
            distribution=not isinstance(model, Graph) or model.faithful,
            d_separated=d_separated,
            uf_separated=uf_separated,
            breaks=tuple(breach for x, y in ends if holds for breach in self._breaches((x, y, z))),
            theorem_a2=tuple(conditions),
            theorem_a2_exhaustive=propagation.exhaustive,
            covariance=linear.partial_covariance(*ends[0]) if linear else None,
        )
        return result, (self._path(route, pairs) for route in routes())

    def _cancellation(self, statement: Statement) -> Cancellation:
        x, y, given = statement
        every = open_paths(self.model.graph, self.children, 1 << x, 1 << y, given)
        routes, pairs = list(islice(every, PATHS_A_CANCELLATION + 1)), self._pairs_given(given)
        pairs.along(routes)  # in one batch
        paths = [self._path(route, pairs) for route in sorted(routes, key=len)[:PATHS_A_CANCELLATION]]
        fact = named(self.names, statement, True)
        return Cancellation(fact, tuple(paths), tuple(self._breaches(statement)), len(routes) > len(paths))

    def _path(self, route: Route, pairs: CancelledPairs) -> Path:
        forward = tuple(has_head(self.model.graph, a, b) for a, b in pairwise(route))
        linear = self._linear(pairs.given)
        amount = _amount(linear, route, forward) if linear else None
        return Path(self.names.at(route), forward, tuple(map(self.names.at, pairs.parts(route))), amount)

    def _linear(self, given: int) -> Linear | None:
        """The model, if its paths have amounts. Given a set, only whole systems of paths do."""
        return self.model if isinstance(self.model, Linear) and not given else None

    def _breaches(self, independence: Statement) -> Iterator[Breach]:
        """A triple breaks its assumption when the set leaves the path through its middle open."""
        x, y, given = ordered(independence)
        adjacent = self.neighbours[x] >> y & 1
        if adjacent:
            yield Breach("adjacency-faithfulness", self.names.at((x, y)))
        colliders = self.children[x] & self.children[y]
        for middle in members(colliders & given | self.neighbours[x] & self.neighbours[y] & ~colliders & ~given):
            triple = self.names.at((x, middle, y))
            yield Breach("triangle-faithfulness" if adjacent else "orientation-faithfulness", triple)


def _amount(model: Linear, route: Route, forward: Sequence[bool]) -> Fraction:
    """Wright's rule: the product of the weights, times the whole variance of the top, not that of its noise alone."""
    edges = zip(pairwise(route), forward, strict=True)
    factors = [model.weights[b][a] if onward else model.weights[a][b] for (a, b), onward in edges]
    top = route[forward.count(False)]
    factors.append(model.partial_covariance(top, top))
    return Fraction(prod(f.numerator for f in factors), prod(f.denominator for f in factors))  # reduced only once
