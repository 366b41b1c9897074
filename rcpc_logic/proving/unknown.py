"""The graph on which a rule is proved: each word gives a formula, and any other use of a formula is refused."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import permutations, product
from typing import Any, NoReturn

from rcpc_logic.algorithms.vocabulary import Range, Truth, Turn, Vocabulary, is_statement, names_in
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import InputError, not_among, shown
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.model.graphs import Pair, Triple
from rcpc_logic.proving.circuit import FALSE, TRUE, Circuit
from rcpc_logic.proving.world import Marks, Unknowns

_INSTEAD = {
    "oracle": "ask graph.dependent(x, y, given) or graph.independent(x, y, given)",
    "triples": "ask graph.collider(a, b, c) and graph.noncollider(a, b, c)",
    "suppose": "write a test of the supposed graph, and make it a rule with @rl.ByContradiction",
}


class Unprovable(InputError):
    """A rule does something that has no meaning on an unknown graph."""


def _refusal(reason: str) -> Any:
    def refuse(*_: object) -> NoReturn:
        raise Unprovable(reason)

    return refuse


class UnknownTruth:
    """`picks` is the most variables that `some` picks to make it hold; infinite if more than marks are read."""

    __slots__ = ("circuit", "literal", "picks")

    def __init__(self, circuit: Circuit, literal: int, picks: float = 0) -> None:
        self.circuit, self.literal, self.picks = circuit, literal, picks

    def __and__(self, other: Truth) -> UnknownTruth:
        other = as_unknown(self.circuit, other)
        return UnknownTruth(self.circuit, self.circuit.all((self.literal, other.literal)), self.picks + other.picks)

    def __or__(self, other: Truth) -> UnknownTruth:
        other = as_unknown(self.circuit, other)
        return UnknownTruth(self.circuit, self.circuit.any((self.literal, other.literal)), max(self.picks, other.picks))

    __rand__, __ror__ = __and__, __or__
    __bool__ = _refusal(
        "it takes an unknown as true or false, as `and`, `or`, `not`, `if`, `any` and `all` do. "
        "Write `x & y`, `x | y`, graph.no(x), graph.some(range, test) and graph.every(range, test)"
    )
    __invert__ = _refusal("`~` does not negate a plain bool. Write graph.no(x)")
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __repr__ = _refusal(
        "it compares, stores or prints an unknown. Join unknowns with `&`, `|` and graph.no, "
        "and put brackets round a comparison beside them"
    )


class UnknownRange:
    """For each candidate, the literal that says whether it is a member."""

    __slots__ = ("circuit", "guards", "picks")

    def __init__(self, circuit: Circuit, guards: dict[Any, int], picks: float = 1) -> None:
        self.circuit, self.guards, self.picks = circuit, guards, picks

    def __and__(self, other: Range) -> UnknownRange:
        return self._combined(other, lambda ours, theirs: self.circuit.all((ours, theirs)))

    def __or__(self, other: Range) -> UnknownRange:
        return self._combined(other, lambda ours, theirs: self.circuit.any((ours, theirs)))

    def __sub__(self, other: Range) -> UnknownRange:
        return self._combined(other, lambda ours, theirs: self.circuit.all((ours, -theirs)))

    def __rsub__(self, other: Range) -> UnknownRange:
        return self._combined(other, lambda ours, theirs: self.circuit.all((-ours, theirs)))

    def _combined(self, other: Range, gate: Callable[[int, int], int]) -> UnknownRange:
        if not isinstance(other, UnknownRange | set | frozenset):
            raise Unprovable(f"it joins a range with a {type(other).__name__}, expected a range or a set")
        other = as_range(self.circuit, other)
        guards = {m: gate(self.guards.get(m, FALSE), other.guards.get(m, FALSE)) for m in self.guards | other.guards}
        return UnknownRange(self.circuit, guards, max(self.picks, other.picks))

    __rand__, __ror__ = __and__, __or__
    __bool__ = __iter__ = __len__ = __contains__ = __hash__ = __repr__ = _refusal(
        "it loops over an unknown range, counts it or looks into it. Write graph.some(range, test) or "
        "graph.every(range, test), and for `in`, a word such as graph.edge(a, b)"
    )
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refusal(
        "it compares an unknown range. Write graph.some(range, test) or graph.every(range, test)"
    )


def as_unknown(circuit: Circuit, truth: Truth) -> UnknownTruth:
    if truth is True or truth is False:
        return UnknownTruth(circuit, TRUE if truth else FALSE)
    if not isinstance(truth, UnknownTruth):
        found = (
            "a range" if isinstance(truth, UnknownRange) else "None" if truth is None else f"a {type(truth).__name__}"
        )
        raise Unprovable(
            f"it gives {found} where a truth is expected: True, False, or a word such as graph.arrow(a, b). "
            "A comparison beside `&` or `|` needs brackets"
        )
    _check_fresh(circuit, truth.circuit)
    return truth


def as_range(circuit: Circuit, among: Range) -> UnknownRange:
    if not isinstance(among, UnknownRange):
        # A set's order differs from run to run, and would lead the solver to different counterexamples.
        members = sorted(among, key=str) if isinstance(among, set | frozenset) else among
        return UnknownRange(circuit, dict.fromkeys(members, TRUE))
    _check_fresh(circuit, among.circuit)
    return among


def _check_fresh(circuit: Circuit, its_circuit: Circuit) -> None:
    if its_circuit is not circuit:
        raise Unprovable("it keeps an answer from an earlier call. A rule must depend on its arguments alone")


class UnknownGraph(Vocabulary):
    """`names[v]` is what the rule calls the vertex v."""

    def __init__(self, unknowns: Unknowns, marks: Marks, names: Sequence[str] | None = None) -> None:
        self._unknowns, self._marks = unknowns, marks
        self._names = unknowns.names.sorted if names is None else names
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._walks: dict[tuple[int, ...], dict[tuple[Pair, Pair], int]] = {}
        self.variables: Range = tuple(sorted(self._names))

    def __getattr__(self, name: str) -> NoReturn:
        instead = _INSTEAD.get(name, "docs/prove.md lists the words")
        raise Unprovable(f"graph.{name} is not among the words that can be proved: {instead}")

    def arrow(self, a: str, b: str) -> UnknownTruth:
        return self._truth(self._marks.arrows.get((self._number(a), self._number(b)), FALSE))

    def edge(self, a: str, b: str) -> UnknownTruth:
        return self._truth(self._unknowns.edge(self._number(a), self._number(b)))

    def collider(self, a: str, b: str, c: str) -> UnknownTruth:
        return self._truth(self._marks.colliders.get(self._triple(a, b, c), FALSE))

    def noncollider(self, a: str, b: str, c: str) -> UnknownTruth:
        return self._truth(self._marks.noncolliders.get(self._triple(a, b, c), FALSE))

    def leads(self, a: str, b: str) -> UnknownTruth:
        return self._truth(self._paths[self._number(a), self._number(b)], math.inf)

    def walk(self, start: str, second: str, end: str, turn: Turn) -> UnknownTruth:
        unknowns, names = self._unknowns, self._names
        edges = list(permutations(unknowns.vertices, 2))
        steps = {
            ((a, b), (b, c)): (self.edge(names[b], names[c]) & turn(names[a], names[b], names[c])).literal
            for (a, b), c in product(edges, unknowns.vertices)
            if c != b
        }
        if (key := tuple(steps.values())) not in self._walks:
            self._walks[key] = unknowns.closure(steps, edges)
        first, last = (self._number(start), self._number(second)), self._number(end)
        onward = [self._walks[key].get((first, (before, last)), FALSE) for before in unknowns.vertices]
        return self.edge(start, second) & self._truth(TRUE if second == end else unknowns.any(onward), math.inf)

    def connects(self, x: str, y: str, given: Range, surely: bool) -> UnknownTruth:
        return self._of_statement(x, y, given, self._marks.walks[surely].__getitem__)

    def dependent(self, x: str, y: str, given: Range = ()) -> UnknownTruth:
        return self._of_statement(x, y, given, self._unknowns.dependences.__getitem__)

    def independent(self, x: str, y: str, given: Range = ()) -> UnknownTruth:
        return self._of_statement(x, y, given, lambda statement: -self._unknowns.dependences[statement])

    def neighbours(self, variable: str) -> UnknownRange:
        return UnknownRange(self._unknowns, {other: self.edge(variable, other).literal for other in self._names})

    def parents(self, variable: str) -> UnknownRange:
        return UnknownRange(self._unknowns, {other: self.arrow(other, variable).literal for other in self._names})

    def children(self, variable: str) -> UnknownRange:
        return UnknownRange(self._unknowns, {other: self.arrow(variable, other).literal for other in self._names})

    def descendants(self, variable: str) -> UnknownRange:
        return self._reached(self._paths, variable)

    def possible_descendants(self, variable: str) -> UnknownRange:
        return self._reached(self._possible_paths, variable)

    def subsets(self, among: Range) -> UnknownRange:
        guards: dict[frozenset[str], int] = {frozenset(): TRUE}
        for name, member in as_range(self._unknowns, among).guards.items():
            self._number(name)
            if member != FALSE:
                guards |= {subset | {name}: self._unknowns.all((rest, member)) for subset, rest in guards.items()}
        return UnknownRange(self._unknowns, guards, math.inf)

    def some(self, among: Range, test: Callable[[Any], Truth]) -> UnknownTruth:
        checkpoint()
        circuit, among = self._unknowns, as_range(self._unknowns, among)
        found = [(guard, as_unknown(circuit, test(member))) for member, guard in among.guards.items() if guard != FALSE]
        literal = circuit.any([circuit.all((guard, truth.literal)) for guard, truth in found])
        return self._truth(literal, among.picks + max((truth.picks for _, truth in found), default=0))

    def no(self, truth: Truth) -> UnknownTruth:
        truth = as_unknown(self._unknowns, truth)
        return self._truth(-truth.literal, math.inf if truth.picks else 0)

    @cached_property
    def _paths(self) -> dict[Pair, int]:
        return self._unknowns.closure(self._marks.arrows, self._unknowns.vertices)

    @cached_property
    def _possible_paths(self) -> dict[Pair, int]:
        unknowns, arrows = self._unknowns, self._marks.arrows
        pairs = permutations(unknowns.vertices, 2)
        steps = {(u, v): unknowns.all([unknowns.edge(u, v), -arrows.get((v, u), FALSE)]) for u, v in pairs}
        return unknowns.closure(steps, unknowns.vertices)

    def _reached(self, paths: dict[Pair, int], variable: str) -> UnknownRange:
        guards = {name: paths[self._number(variable), vertex] for vertex, name in enumerate(self._names)}
        return UnknownRange(self._unknowns, guards | {variable: TRUE}, math.inf)

    def _of_statement(self, x: str, y: str, given: Range, literal_of: Callable[[Statement], int]) -> UnknownTruth:
        if isinstance(given, UnknownRange):
            return self.some(self._values(given), lambda value: self._of_statement(x, y, value, literal_of))
        given = names_in(given)
        statement = ordered((self._number(x), self._number(y), mask_of(map(self._number, given))))
        return self._truth(literal_of(statement) if is_statement(x, y, given) else FALSE, math.inf)

    def _values(self, among: UnknownRange) -> UnknownRange:
        """The range whose one member is the set `among`."""
        guards = {
            subset: self._unknowns.all([guard if name in subset else -guard for name, guard in among.guards.items()])
            for subset in self.subsets(among).guards
        }
        return UnknownRange(self._unknowns, guards, math.inf)

    def _triple(self, a: str, b: str, c: str) -> Triple:
        first, last = sorted((self._number(a), self._number(c)))
        return first, self._number(b), last

    def _number(self, name: str) -> int:
        if not isinstance(name, str):
            raise Unprovable(f"it gives {shown(name)} where the name of one variable is expected")
        if name not in self._numbers:
            raise not_among("variable", name, self._names)
        return self._numbers[name]

    def _truth(self, literal: int, picks: float = 0) -> UnknownTruth:
        return UnknownTruth(self._unknowns, literal, picks)
