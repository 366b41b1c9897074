"""The proof for one number of variables. A solution is a counterexample only if the real algorithm fails on it."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Literal, NamedTuple

from rcpc_logic.algorithms.parts import ByContradiction, PartialGraph, Rule, rule_name
from rcpc_logic.algorithms.procedures import Runs
from rcpc_logic.algorithms.rules import MEEK
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import LimitError
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.pattern import Pattern
from rcpc_logic.oracles.graph import Graph
from rcpc_logic.proving.audit import Function, audit, blaming, refusal, traced, variables_read
from rcpc_logic.proving.circuit import TRUE
from rcpc_logic.proving.obligations import Obligation, Obligations
from rcpc_logic.proving.unknown import UnknownGraph
from rcpc_logic.proving.world import World

MOST_EXCLUDED = 2000  # solutions that do not replay, at one size. They can be astronomically many
_GRAPHS_COMPARED = 12  # for each rule and size: a tenth of a second on 7 variables

Arrows = Sequence[tuple[str, str]]


class Failure(NamedTuple):
    """The algorithm fails on this oracle when it is told the `known` arrows."""

    kind: Literal["unsound", "incomplete"]
    oracle: Graph
    known: Arrows = ()


class Unsettled(LimitError):
    """Too many solutions did not replay."""


class Prover:
    """`failure` is the counterexample with the fewest edges so far. `refuted` has the literals shown impossible."""

    def __init__(self, world: World, rules: Sequence[Rule]) -> None:
        self.world, self._rules = world, rules
        self.failure: Failure | None = None
        self.refuted: list[int] = []
        self._obligations = Obligations(world, rules)
        self._fewer_edges = TRUE
        self._excluded = 0

    def settle(self, completeness: bool) -> None:
        for rule in self._rules:
            if callable(rule):
                audit(rule, self.world.size)
                self._compare_with_real_graphs(rule)
        not_excluded = self.world.atom()
        for obligation in self._obligations.soundness():
            self._ask(obligation, not_excluded, self._false_mark)
        if completeness and self.failure is None:
            for arrow, goal in self._obligations.missed_arrows():
                replay = partial(self._missed, self.world.names.at(arrow))
                self._ask(Obligation("completeness", [goal]), self.world.atom(), replay)

    def _ask(self, obligation: Obligation, not_excluded: int, replay: Callable[[], Failure | None]) -> None:
        world, solve = self.world, self._obligations.solve
        for done, goal in enumerate(obligation.goals):
            checkpoint(f"{obligation.rule} on {world.size} variables", done, len(obligation.goals))
            if solve([goal, self._fewer_edges]):
                goal = world.all([goal, obligation.premise(), not_excluded])
                while solve([goal, self._fewer_edges]):
                    if failure := replay():
                        self._keep_simplest(failure, goal, replay)
                    else:
                        self._exclude(obligation.rule, not_excluded)
            self.refuted.append(goal)

    def _keep_simplest(self, failure: Failure | None, goal: int, replay: Callable[[], Failure | None]) -> None:
        """Take away what independences can go, and from now on look only for fewer edges."""
        world = self.world
        dag = world.as_solved(world.edges.values())
        self._fewer_edges = -world.at_least(world.edges.values(), sum(literal > 0 for literal in dag))
        while failure:
            self.failure = failure
            kept = [literal for literal in world.dependences.values() if world.holds(literal)]
            one_more = world.any([literal for literal in world.dependences.values() if not world.holds(literal)])
            failure = replay() if self._obligations.solve([goal, *dag, *kept, one_more]) else None

    def _exclude(self, rule: str, not_excluded: int) -> None:
        self._excluded += 1
        if self._excluded > MOST_EXCLUDED:
            raise Unsettled(
                f"on {self.world.size} variables, {rule} fails on patterns that no run reached, for over "
                f"{MOST_EXCLUDED:,} oracles. Make the rules right from any true marks, or take a census"
            )
        solved = self.world.as_solved([*self.world.edges.values(), *self.world.dependences.values()])
        self.world.require([-not_excluded, *(-literal for literal in solved)])

    def _false_mark(self) -> Failure | None:
        """None only if no true knowledge at all leads the algorithm to a mark that is false in the solution's DAG."""
        world = self.world
        oracle, dag = world.oracle(), world.drawn(world.edges)

        def fails(known: Arrows) -> bool:
            pattern = self._run(oracle, known)
            return bool(pattern.bidirected or set(pattern.directed) - set(dag)) or any(
                (a, b) in dag and (c, b) in dag for a, b, c in pattern.noncolliders
            )

        def candidates() -> Iterator[Arrows]:
            yield from ((), world.drawn(self._obligations.marks.arrows))
            for size in range(1, len(dag) + 1):
                yield from combinations(dag, size)

        if (known := next(filter(fails, candidates()), None)) is None:
            return None
        for arrow in known:
            if fails(fewer := [other for other in known if other != arrow]):
                known = fewer
        return Failure("unsound", oracle, known)

    def _missed(self, arrow: tuple[str, ...]) -> Failure | None:
        oracle = self.world.oracle()
        return None if arrow in self._run(oracle, ()).directed else Failure("incomplete", oracle)

    def _run(self, oracle: Graph, known: Arrows) -> Pattern:
        checkpoint()
        rules = [rule if isinstance(rule, str) else partial(_run_blaming, rule) for rule in self._rules]
        return PartialGraph.of_skeleton(Runs(oracle, Knowledge(known))).cpc_triples().close(rules).pattern()

    def _compare_with_real_graphs(self, rule: Function) -> None:
        """The last guard: on some graphs, the function itself must say what its formula says."""
        world, obligations, rng = self.world, self._obligations, random.Random(0)
        formulas: dict[tuple[str, ...], int]
        if isinstance(rule, ByContradiction):
            function, formulas = rule.test, {(): traced(rule.test, UnknownGraph(world, obligations.marks)).literal}
        else:
            pairs = [pair for a, b in world.edges for pair in ((a, b), (b, a))]
            function, formulas = rule, {world.names.at(pair): obligations.fires(rule, *pair) for pair in pairs}
        for _ in range(_GRAPHS_COMPARED):
            obligations.solve(self._random_pattern(rng))
            graph = self._real_graph()
            for names, formula in formulas.items():
                if not names or names[1] in graph.undirected(names[0]):
                    with blaming(function):
                        answer = bool(function(graph.copy(), *names))
                    if answer != world.holds(formula):
                        raise refusal(
                            function,
                            "on a real graph it answers otherwise than its words say. "
                            "It must use only the words, and keep no state",
                        )

    def _random_pattern(self, rng: random.Random) -> list[int]:
        """Literals that fix a DAG, some of its arrows, and most of its non-colliders."""
        world, marks = self.world, self._obligations.marks
        dag = {pair for pair in world.edges if rng.random() < 2 / 3}
        skeleton = dag | {(v, u) for u, v in dag}
        chosen = {literal: pair in dag for pair, literal in world.edges.items()}
        chosen |= {literal: pair in dag and rng.random() < 1 / 2 for pair, literal in marks.arrows.items()}
        for (a, b, c), literal in marks.noncolliders.items():
            unshielded = {(a, b), (b, c)} <= skeleton and (a, c) not in skeleton
            chosen[literal] = unshielded and c > b and rng.random() < 3 / 4
        return [literal if holds else -literal for literal, holds in chosen.items()]

    def _real_graph(self) -> PartialGraph:
        """With the marks of the last solution."""
        world, marks = self.world, self._obligations.marks
        graph = PartialGraph.of_skeleton(Runs(world.oracle(), Knowledge(world.drawn(marks.arrows))))
        for triple in world.triples:
            if world.holds(marks.colliders[triple]) or world.holds(marks.noncolliders[triple]):
                graph.mark(*world.names.at(triple), collider=world.holds(marks.colliders[triple]))
        return graph


def sound_at_every_size(rules: Sequence[Rule], audited_size: int) -> list[str]:
    """Those that only pick k variables and read their marks, and that are sound on k variables from any true marks.

    A failure on a larger graph would still be one on the k variables that were picked.
    """
    names = []
    for rule in rules:
        function = MEEK.get(rule) if isinstance(rule, str) else rule
        if function and (size := variables_read(function, audited_size)):
            obligations = Obligations(World(size, True, "semigraphoid"), [])
            if not any(obligations.solve([goal]) for goal in obligations.false_arrows(rule)):
                names.append(rule_name(rule))
    return names


def _run_blaming(rule: Function, graph: PartialGraph, a: str, b: str) -> object:
    with blaming(rule):
        return rule(graph, a, b)
