"""The ways in which CPC's test and some rules could fail on one number of variables, each as a literal.

Soundness is by induction: the first false mark of a run is drawn from true ones. Completeness is asked of sound rules
only, so that the run ends in true marks which are closed under the rules.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from rcpc_logic.algorithms import rules as defined
from rcpc_logic.algorithms.parts import MEEK_RULES, ByContradiction, Rule, rule_name
from rcpc_logic.model.graphs import Pair, Triple
from rcpc_logic.proving.audit import traced
from rcpc_logic.proving.circuit import FALSE, TRUE
from rcpc_logic.proving.unknown import UnknownGraph
from rcpc_logic.proving.walks import Walks
from rcpc_logic.proving.world import Marks, World

CPC_TEST = "CPC's test"


class Obligation(NamedTuple):
    """The rule fails if one of the `goals` can hold along with the `premise`, which is costly and often needless."""

    rule: str
    goals: list[int]
    premise: Callable[[], int] = lambda: TRUE


class Obligations:
    """`marks` is the pattern on which the rules are tried: any marks that are true."""

    def __init__(self, world: World, rules: Sequence[Rule]) -> None:
        self.world, self.marks = world, world.true_marks()
        self._rules, self._graph = list(rules), UnknownGraph(world, self.marks)
        self._walks = [Walks(world, self.marks, surely) for surely in (True, False)]
        groups = world.edges, self.marks.arrows, self.marks.colliders, self.marks.noncolliders
        self._pattern_atoms = [literal for group in groups for literal in group.values()]
        self._tested, self._closed = cache(self._test), cache(self._closed_under)
        self.fires = cache(self._fires)

    def soundness(self) -> Iterator[Obligation]:
        """The built-in rules run interleaved, so they get no premise. A user's rule waits for those before it."""
        yield Obligation(CPC_TEST, self._false_triples(defined.cpc_test))
        built_in = {rule for rule in self._rules if isinstance(rule, str)}
        if "R6" in built_in or any(isinstance(rule, ByContradiction) for rule in self._rules):
            built_in.update([*MEEK_RULES, "R6"])
        for name in sorted(built_in):
            yield Obligation(name, self._false_triples(defined.r5) if name == "R5" else self.false_arrows(name))
        for place, rule in enumerate(self._rules):
            if not isinstance(rule, str):
                yield Obligation(rule_name(rule), self.false_arrows(rule), partial(self.reached, place))

    def missed_arrows(self) -> Iterator[tuple[Pair, int]]:
        world, finished = self.world, self.reached(len(self._rules))
        for arrow, drawn in self.marks.arrows.items():
            yield arrow, world.all([finished, -drawn, world.forced(*arrow)])

    def false_arrows(self, rule: Rule) -> list[int]:
        world = self.world
        if not isinstance(rule, ByContradiction):
            return [world.all([self.undirected(a, b), self.fires(rule, a, b)]) for b, a in world.edges]
        supposed = {arrow: world.all([self.undirected(*arrow), world.atom()]) for arrow in world.edges}
        marks, follows = self._after_supposing(supposed, world.true_arrows())
        just_one = [world.any(supposed.values()), -world.at_least(supposed.values(), 2)]
        return [world.all([*just_one, follows, traced(rule.test, UnknownGraph(world, marks)).literal])]

    def reached(self, rules: int) -> int:
        """What holds of the marks once the first so many rules have nothing left to do.

        The triples are those of CPC's test, unless R5 may have added to them.
        """
        world, conditions = self.world, [self._closed(rule) for rule in self._rules[:rules]]
        for said, marked in self._said_and_marked(defined.cpc_test):
            conditions.append(world.any([-said, marked]) if "R5" in self._rules else -world.differ(said, marked))
        return world.all(conditions)

    def undirected(self, a: int, b: int) -> int:
        return self.world.all([self.world.edge(a, b), -self.marks.arrows[min(a, b), max(a, b)]])

    def solve(self, assumed: Sequence[int]) -> bool:
        """Whether these can hold, with every walk's atom right."""
        world = self.world
        for walks in self._walks:
            walks.bound()
        while world.solve(assumed):
            if not (corrections := self._corrections()):
                return True
            pattern = world.as_solved(self._pattern_atoms)
            # Most wrong atoms have no bearing on the question, so try the same pattern with them put right.
            while world.solve([*assumed, *pattern, *corrections]):
                if not (more := self._corrections()):
                    return True
                corrections += more
        return False

    def _corrections(self) -> list[int]:
        return [literal for walks in self._walks for literal in walks.corrections()]

    def _fires(self, rule: Rule, a: int, b: int) -> int:
        function = defined.r6 if rule == "R6" else defined.MEEK[rule] if isinstance(rule, str) else rule
        return traced(function, self._graph, *self.world.names.at((a, b))).literal

    def _test(self, test: defined.TripleTest) -> dict[Triple, list[int]]:
        """For each triple, whether it is unshielded and called a collider, and the same for a non-collider."""
        world = self.world
        return {
            triple: [
                world.all([world.unshielded(*triple), said.literal])
                for said in test(self._graph, *world.names.at(triple))
            ]
            for triple in world.triples
        }

    def _false_triples(self, test: defined.TripleTest) -> list[int]:
        world = self.world
        return [
            world.all([said, false])
            for triple, outcomes in self._tested(test).items()
            for said, false in zip(outcomes, (-world.collides(*triple), world.collides(*triple)), strict=True)
        ]

    def _said_and_marked(self, test: defined.TripleTest) -> Iterator[tuple[int, int]]:
        """For each triple, as a collider and as a non-collider: whether the test says so, and whether the marks do."""
        for triple, outcomes in self._tested(test).items():
            yield from zip(outcomes, (self.marks.colliders[triple], self.marks.noncolliders[triple]), strict=True)

    def _closed_under(self, rule: Rule) -> int:
        """That the rule draws no further true mark. That it draws no false one is a question of its own."""
        world = self.world
        if rule == "R5":
            return world.all([world.any([-said, marked]) for said, marked in self._said_and_marked(defined.r5)])
        clauses = []
        for a, b in world.edges:
            silent = self._survives(rule, b, a) if isinstance(rule, ByContradiction) else -self.fires(rule, a, b)
            clauses.append(world.any([-self.undirected(a, b), silent]))
        return world.all([*clauses, *map(self._closed, MEEK_RULES if rule == "R6" else ())])

    def _survives(self, rule: ByContradiction, tail: int, head: int) -> int:
        """Supposing this arrow leads to marks in which neither `contradictory()` nor the test finds fault."""
        world = self.world
        marks, follows = self._after_supposing({(tail, head): TRUE}, world.any_arrows())
        paths = world.closure(marks.arrows, world.vertices)
        faults = [paths[vertex, vertex] for vertex in world.vertices]
        for (a, b, c), noncollider in marks.noncolliders.items():
            faults.append(world.all([noncollider, marks.arrows[a, b], marks.arrows[c, b]]))
        return world.all([follows, -world.any(faults), -traced(rule.test, UnknownGraph(world, marks)).literal])

    def _after_supposing(self, supposed: dict[Pair, int], arrows: dict[Pair, int]) -> tuple[Marks, int]:
        """Marks with these arrows, and a literal that holds if they are what R1 to R4 and R6 make of the supposition.

        It also holds where arrows are drawn only for one another's sake. Such a solution fails to replay.
        """
        world, marks = self.world, self.marks._replace(arrows=arrows, walks=self.world.new_walks())
        self._walks += [Walks(world, marks, surely) for surely in (True, False)]
        self._pattern_atoms += arrows.values()
        graph, conditions = UnknownGraph(world, marks), []
        for arrow, drawn in arrows.items():
            given = world.any([self.marks.arrows.get(arrow, FALSE), supposed.get(arrow, FALSE)])
            derived = world.any(
                [rule(graph, *world.names.at(arrow)).literal for rule in (*defined.MEEK.values(), defined.r6)]
            )
            undirected = [world.edge(*arrow), -drawn, -arrows.get(arrow[::-1], FALSE)]
            conditions += [
                world.any([-given, drawn]),
                world.any([-drawn, given, derived]),
                -world.all([*undirected, derived]),
            ]
        return marks, world.all(conditions)
