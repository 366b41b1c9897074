"""Checking a certificate about data. Alone, it can only be checked against itself; with the data, costs are redone."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any, NamedTuple

from rcpc_logic.checker.fit_search import MAX_VARIABLES, AllDags
from rcpc_logic.checker.result import Check
from rcpc_logic.checker.steps import Invalid, items, require, step
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.graphs import arrows_of, closure, from_arrows
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import Names, joined
from rcpc_logic.model.pattern import EDGE_KEYS, Pattern
from rcpc_logic.stats.sample import Sample

if TYPE_CHECKING:
    from rcpc_logic.checker.fit_costs import Costs
    from rcpc_logic.oracles.base import Oracle

_LENGTHS = {"arrow": 2, "edge": 2, "gap": 2, "ancestor": 2, "collider": 3, "noncollider": 3}
_REFUTED = ("unsupported", "contradicted")
_ROUNDING = 2e-3  # margins have four decimals, and a cost is a sum of many terms that are scaled by the rows


class Entry(NamedTuple):
    """A verdict on a claim. An assumed gap's `rival` is a DAG that has the gap; any other is one without the claim."""

    label: str
    kind: str
    nodes: tuple[int, ...]
    verdict: str
    excess: float | None
    rival: list[int] | None


def check_fit(
    certificate: Mapping[str, Any],
    against: Oracle | None = None,
    knowledge: Callable[[Sequence[str]], Knowledge | None] | None = None,
) -> Check:
    try:
        with step("reading"):
            require(certificate["format"] == "rcpc-certificate" and certificate["version"] == 2, "unknown format")
            record = Record(certificate)
        if knowledge is not None and (expected := knowledge(record.names.variables)) is not None:
            with step("knowledge"):
                require(expected.known_arrows(record.names) == record.known, "it is not the knowledge given")
        with step("input"):
            require(against is None or against.names.sorted == record.names.sorted, "it has other variables")
        trusted = ["the background knowledge"] if any(map(any, record.known)) and knowledge is None else []
        if certificate["status"] == "inconsistent":
            with step("status"):
                require(not record.allows(record.known.required), "the knowledge does not contradict itself")
            return Check(True, None, "inconsistent", ("the knowledge contradicts itself",), tuple(trusted), True)
        return _check_verdicts(Entries(record, certificate), certificate, against, trusted)
    except Invalid as error:
        return Check(False, str(error))


class Record:
    """What every certificate about data has."""

    def __init__(self, certificate: Mapping[str, Any]) -> None:
        self.names = Names(items(certificate["variables"]))
        self.known = Knowledge(**certificate["knowledge"]).known_arrows(self.names)
        self.pattern = Pattern.from_dict(certificate["pattern"])
        require(self.pattern.names.sorted == self.names.sorted, "the pattern has other variables")
        require(not self.pattern.hidden_causes, "a certificate about data has no hidden causes")
        require(certificate["status"] in ("sound", "unsound", "inconsistent"), "unknown status")

    def allows(self, parents: Sequence[int]) -> bool:
        """Whether this is a DAG that agrees with the knowledge."""
        try:
            TopologicalSorter(dict(enumerate(map(members, parents)))).prepare()
        except CycleError:
            return False
        return not any(must & ~has or never & has for has, must, never in zip(parents, *self.known, strict=True))


class Entries:
    """The certificate's entries, each checked against its own DAGs and figures."""

    def __init__(self, record: Record, certificate: Mapping[str, Any]) -> None:
        self.record, self.names = record, record.names
        with step("terms"):
            self.margin, self.cost = _number(certificate["margin"]), _number(certificate["cost"])
            self.exhaustive = certificate["exhaustive"]
            require(self.margin >= 0 and isinstance(self.exhaustive, bool), "expected a margin and true or false")
            too_wide = self.exhaustive and len(self.names) > MAX_VARIABLES
            require(not too_wide, f"no search of over {MAX_VARIABLES} variables is exhaustive")
            self.terms = _terms(certificate["costing"], self.margin)
        with step("best DAG"):
            self.best = from_arrows(len(self.names), map(self.names.arrow, items(certificate["best"])))
            require(record.allows(self.best), "it has a cycle, or goes against the knowledge")
        with step("claims"):
            claims, forced = (list(map(self._entry, items(certificate[key]))) for key in ("claims", "forced"))
            require(all(entry.verdict in ("certified", "supported") for entry in forced), "a forced one is refuted")
            require(Counter(entry[1:3] for entry in claims) == Counter(self._due()), "they are not the pattern's")
        with step("status"):
            unsound = record.pattern.faults or any(entry.verdict in _REFUTED for entry in claims)
            require(
                certificate["status"] == ("unsound" if unsound else "sound"), "it does not follow from the verdicts"
            )
        self.entries = claims + forced

    def _due(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """The pattern's claims, with those of its gaps that the best DAG does not have."""
        pattern = self.record.pattern
        yield from ((claim.kind, self.names.numbers(claim.nodes)) for claim in pattern.claims())
        drawn = {frozenset(self.names.numbers(pair)) for key in EDGE_KEYS for pair in getattr(pattern, key)}
        yield from (("gap", tuple(sorted(arrow))) for arrow in arrows_of(self.best) if frozenset(arrow) not in drawn)

    def _entry(self, entry: Mapping[str, Any]) -> Entry:
        checkpoint("claims")
        kind, verdict, nodes = entry["kind"], entry["verdict"], self.names.numbers(items(entry["nodes"]))
        require(len(set(nodes)) == len(nodes) == _LENGTHS[kind], "a claim has the wrong number of variables")
        with step(label := f"{kind} {joined(self.names.at(nodes))}"):
            trusted = "certified" if self.exhaustive else "supported"
            allowed = {"assumed" if kind == "gap" else trusted, "unsupported"}
            if self.exhaustive:
                allowed.add("contradicted")
            require(verdict in allowed, f"it cannot be {verdict} by this search")
            if verdict in (trusted, "contradicted"):
                require(_holds(kind, nodes, self.best) == (verdict == trusted), "the best DAG says otherwise")
            if "witness" not in entry:
                require(verdict == trusted and "margin" not in entry, "it has no witness")
                return Entry(label, kind, nodes, verdict, None, None)
            rival, excess = list(self.best), _number(entry["margin"])
            for name, parents in entry["witness"].items():
                rival[self.names.number(name)] = self.names.mask(items(parents))
            require(self.record.allows(rival), "its witness has a cycle, or goes against the knowledge")
            require(_holds(kind, nodes, rival) == (verdict == "assumed"), "its witness does not bear out the verdict")
            require(
                excess >= self.margin if verdict == trusted else 0 <= excess <= self.margin,
                f"at that margin it is not {verdict}",
            )
        return Entry(label, kind, nodes, verdict, excess, rival)


def _check_verdicts(
    verdicts: Entries, certificate: Mapping[str, Any], against: Oracle | None, trusted: list[str]
) -> Check:
    checked = [
        "each claim of the pattern has a verdict, which agrees with its margin, and the status follows",
        "the best DAG and each rival are acyclic, agree with the knowledge, and bear out their verdicts",
    ]
    trusted.append(verdicts.terms)
    if against is None:
        trusted.append("every cost and margin, and so every verdict: give --against with the data to recompute them")
    else:
        from rcpc_logic.checker.fit_costs import costs_on

        with step("input"):
            if not isinstance(against, Sample):
                raise Invalid("the certificate is about data, and this is not")
            costs = costs_on(against, certificate)
        _check_costs(verdicts, costs)
        checked.append("the cost of the best DAG and of each rival, recomputed from the data")
        trusted += costs.trusted
        if verdicts.exhaustive:
            _check_search(verdicts, costs)
            checked.append("no DAG costs less than the best, and no rival less than its margin says: searched anew")
    if not verdicts.exhaustive:
        trusted.append("that no cheaper DAG or rival exists: the search was not exhaustive, so nothing is certified")
    proved = against is not None and verdicts.exhaustive
    return Check(True, None, certificate["status"], tuple(checked), tuple(trusted), proved)


def _check_costs(verdicts: Entries, costs: Costs) -> None:
    with step("best DAG"):
        _require_equal(costs.of_dag(verdicts.best), verdicts.cost, "it costs")
    for entry in verdicts.entries:
        if entry.rival is not None and entry.excess is not None:
            with step(entry.label):
                families = enumerate(zip(entry.rival, verdicts.best, strict=True))
                excess = sum(
                    costs.of_family(v, new) - costs.of_family(v, old) for v, (new, old) in families if new != old
                )
                _require_equal(excess, entry.excess, "its witness loses by")


def _check_search(verdicts: Entries, costs: Costs) -> None:
    with step("best DAG"):
        dags = AllDags(costs.of_every_set(), verdicts.record.known)
        _require_equal(dags.least, verdicts.cost, "the cheapest of all DAGs costs")
    limit = dags.least + verdicts.margin
    for entry in verdicts.entries:
        with step(entry.label):
            if entry.verdict != "assumed":
                margin = dags.failing(entry.kind, entry.nodes) - dags.least
                _require_equal(margin, math.inf if entry.excess is None else entry.excess, "its margin is")
            if entry.verdict == "contradicted":
                holding = dags.holding(entry.kind, entry.nodes, limit)
                require(holding > limit - _ROUNDING, "it holds in a plausible DAG")
            elif entry.verdict == "unsupported" and not _holds(entry.kind, entry.nodes, verdicts.best):
                holding = dags.holding(entry.kind, entry.nodes, limit + _ROUNDING)
                require(holding <= limit + _ROUNDING, "it holds in no plausible DAG")


def _holds(kind: str, nodes: Sequence[int], parents: Sequence[int]) -> bool:
    """A triple is judged by its two edges alone."""
    a, b, c = nodes[0], nodes[1], nodes[-1]
    a_into, c_into = bool(parents[b] >> a & 1), bool(parents[b] >> c & 1)
    a_joined, c_joined = a_into or bool(parents[a] >> b & 1), c_into or bool(parents[c] >> b & 1)
    if kind == "ancestor":
        return bool(closure(parents, 1 << b) >> a & 1)
    return {
        "arrow": a_into,
        "edge": a_joined,
        "gap": not a_joined,
        "collider": a_into and c_into,
        "noncollider": a_joined and c_joined and not (a_into and c_into),
    }[kind]


def _terms(costing: Mapping[str, Any], margin: float) -> str:
    require(costing["model"] in ("linear", "multinomial"), "unknown model")
    parameter, cell, edge = (_number(costing[key]) for key in ("parameter_price", "cell_price", "edge_price"))
    require(parameter > 0 and cell >= 0 and edge >= 0, "a price is not positive")
    return (
        f"that the terms suit the data: a {costing['model']} model on {_number(costing['rows']):,.0f} rows with "
        f"{len(items(costing['categories']))} columns as categories; prices of {parameter:g} a parameter, {cell:g} a "
        f"cell and {edge:g} an edge; margin {margin:g}"
    )


def _number(value: Any) -> float:
    require(type(value) in (int, float) and math.isfinite(value), "expected a finite number")
    return float(value)


def _require_equal(found: float, recorded: float, what: str) -> None:
    close = math.isclose(found, recorded, rel_tol=1e-8, abs_tol=_ROUNDING)
    require(close, f"{what} {found:,.3f}, and not {recorded:,.3f}")
