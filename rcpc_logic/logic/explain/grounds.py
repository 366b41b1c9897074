"""What an argument may use: the facts, knowledge and rivals behind the lemmas of a proof, as rules."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from rcpc_logic.logic.explain.cores import Premise
from rcpc_logic.logic.explain.inferences import Acyclic, AtMost, OneOf, Rule
from rcpc_logic.logic.explain.paths import Paths
from rcpc_logic.logic.explain.reasons import Justification, statements
from rcpc_logic.logic.explain.unknowns import ABSENT, BIDIRECTED, FORWARD, YES, NoArgument, Unknown, Unknowns
from rcpc_logic.logic.solve.axioms import instance_of
from rcpc_logic.logic.solve.evidence import Evidence, Listed
from rcpc_logic.logic.solve.formula import Lemma, new_sat, switches_used
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.bits import mask_of
from rcpc_logic.model.claims import arrow_text
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.facts import Fact, Statement, named
from rcpc_logic.model.graphs import Pair, arrows_of, count_arrows, gaps_of, pairs_of
from rcpc_logic.model.kinds import Clause
from rcpc_logic.model.names import joined, quote
from rcpc_logic.model.results import Step

FEW_VARIABLES = 6
"""Up to here every fact is argued from its paths, and an argument is given however long it is."""
_STEPS_SPENT_ON_PATHS = 150  # on more variables, there are by then too many paths to read, or too long ones
_EDGES_SPELT_OUT = 15  # about two lines
_ABOUT_AN_EDGE = ("given", "edge")
_ABOUT_ANY_GRAPH = ("order", "cycle", "path", "exit", "ancestral", "open", "count")
"""The kinds of lemma that `Paths`, `Acyclic` and `AtMost` stand in for."""


class Grounds:
    """`start` is what the `opening` steps rule out, and `denials` what each way for the goal to fail does.

    Of the `rules`, those that are easiest to follow come first. May raise NoArgument.
    """

    def __init__(self, reason: Justification, evidence: Evidence, goal: Sequence[Clause]) -> None:
        self.names, self.formula, self.evidence = evidence.oracle.names, reason.formula, evidence
        self.unknowns = unknowns = Unknowns(reason.formula, self.names)
        self._few = evidence.size <= FEW_VARIABLES
        self.lemmas = reason.lemmas if self._few else _needed(reason.lemmas, goal)
        self.denials = list(map(self._values_of, goal))
        if not goal and not self._few:
            raise NoArgument
        for pair in pairs_of(self.formula.neighbours) if self._few else ():
            unknowns.edge(*pair)  # so that every forbidden arrow is stated, though no fact may speak of it
        self._edges = {
            kind: sorted({(min(lemma.nodes), max(lemma.nodes)) for lemma in self.lemmas if lemma.kind == kind})
            for kind in _ABOUT_AN_EDGE
        }
        self.start = reduce(or_, (unknowns.edge(*pair, ABSENT) for pairs in self._edges.values() for pair in pairs), 0)
        self.rules = self._rules()
        forbidden = [(x, y) for x, y in self._arrows() if (x, y) not in self.formula.arrows]
        if not all(evidence.known.forbidden[y] >> x & 1 for x, y in forbidden):
            raise NoArgument  # frugality on many variables rules arrows out by a search, which has no steps
        self.start |= sum(unknowns.edge(x, y, FORWARD) for x, y in forbidden)
        self.opening = list(self._opening(reason, forbidden))

    def _values_of(self, clause: Clause) -> int:
        return reduce(or_, map(self.unknowns.of_literal, clause), 0)

    def _arrows(self) -> list[Pair]:
        """Both ways along each edge that has been spoken of."""
        return [way for kind, (x, y, *_) in self.unknowns.all if kind == "edge" for way in ((x, y), (y, x))]

    def _rules(self) -> list[Rule]:
        unknowns = self.unknowns
        facts: dict[tuple[Statement, bool], Paths | None] = {}
        plain: list[Rule] = []
        for lemma in self.lemmas:
            statement = lemma.statement
            if statement is not None and lemma.kind != "fact" and (lemma.kind == "walk" or not lemma.independent):
                if (key := (statement, lemma.independent)) not in facts:
                    facts[key] = self._paths(Unknown("open", statement), named(self.names, *key))
            elif lemma.kind not in (*_ABOUT_ANY_GRAPH, *_ABOUT_AN_EDGE):
                plain += self._rules_of(lemma)
        # The list of unknowns grows meanwhile, since open paths speak of descendants.
        defined = [self._paths(unknown) for unknown in unknowns.all if unknown.kind in ("leads", "open")]
        by_paths = [*facts.values(), *defined]
        unread = (lemma for lemma in self.lemmas if lemma.statement or lemma.kind in (*_ABOUT_ANY_GRAPH, "markov"))
        spare = (
            [self._clause(lemma) for lemma in unread if lemma.kind not in ("count", "triangle", "unshielded")]
            if None in by_paths
            else []
        )
        cycles = [Acyclic(unknowns, x, y) for x, y in self._arrows()]
        distinct = {(rule.values, rule.because) if isinstance(rule, OneOf) else rule: rule for rule in plain}
        return [*distinct.values(), *cycles, *sorted(filter(None, by_paths), key=lambda rule: len(rule.ways)), *spare]

    def _paths(self, unknown: Unknown, fact: Fact | None = None) -> Paths | None:
        checkpoint()
        known = len(self.unknowns.all)
        try:
            return Paths(self.unknowns, unknown, math.inf if self._few else _STEPS_SPENT_ON_PATHS, fact)
        except NoArgument:
            self.unknowns.forget(known)
            return None

    def _opening(self, reason: Justification, forbidden: Sequence[Pair]) -> Iterator[Step]:
        """Which pairs may be adjacent, which are, and which arrows are forbidden."""
        neighbours, names = self.formula.neighbours, self.names

        def spelt(pairs: Sequence[Pair], sign: str = " - ") -> str:
            return ", ".join(joined(names.at(pair), sign) for pair in pairs)

        if not reason.skeleton_given:
            gaps = set(gaps_of(neighbours))
            for x, y, given in statements(reason.premises, "independent"):
                if (x, y) in gaps and not self.evidence.pairs[x] >> y & 1:
                    gaps.remove((x, y))
                    fact = named(names, (x, y, given), True)
                    yield Step(f"{fact.described(len(names))}, so they are not adjacent.", fact=fact)
            forbidden = [*forbidden, *gaps, *((y, x) for x, y in gaps)]
        elif 0 < len(pairs := pairs_of(neighbours)) <= _EDGES_SPELT_OUT:
            sure = pairs == self._edges["given"]
            yield Step(f"The edges {'are' if sure else 'can only be among'} {spelt(pairs)}.")
            if self._edges["given"] and not sure:
                yield Step(f"Of those, {spelt(self._edges['given'])} are taken as given.")
        if edges := self._edges["edge"]:
            yield Step(f"No set makes the ends of {spelt(edges)} independent, so they are adjacent.")
        if forbidden:
            yield Step(f"The knowledge rules out {spelt(sorted(forbidden), ' -> ')}.")

    def _rules_of(self, lemma: Lemma) -> Iterator[Rule]:
        unknowns = self.unknowns
        if lemma.kind in ("triangle", "unshielded") and lemma.given is not None:
            yield from self._closed_triple(lemma, lemma.given)
            return
        if lemma.kind == "markov":
            x, y, *given = self.formula.meanings[lemma.clause[0]].nodes
            values = self._values_of(lemma.clause[:1]) | unknowns.values(Unknown("open", (x, y, mask_of(given))), YES)
            yield OneOf(unknowns, values, self._because(lemma, None))
            return
        if lemma.rival is None or lemma.kind == "dominated":
            yield self._clause(lemma)
            return
        rival = f"The DAG {arrow_text(self.names.arrows(lemma.rival))} is Markov"
        if lemma.kind == "sparser":
            edges = count_arrows(lemma.rival)
            yield AtMost(unknowns, edges, f"{rival}, so a frugal one has at most {edges} edges")
            return
        lacks_one = sum(unknowns.edge(x, y, ~FORWARD) for x, y in arrows_of(lemma.rival))
        for x, y, _ in self.formula.pairs:
            if not unknowns.edge(x, y) & lacks_one:
                because = f"{rival}, so a minimal one with all those arrows has no more"
                yield OneOf(unknowns, lacks_one | unknowns.edge(x, y, ABSENT), because)

    def _closed_triple(self, lemma: Lemma, given: int) -> Iterator[Rule]:
        """The solver has a lemma for each way to direct the edges, where one step can speak of them all."""
        edge, (x, y, z) = self.unknowns.edge, lemma.nodes
        fact, heads = named(self.names, (x, z, given), True), FORWARD | BIDIRECTED
        other_shape = edge(x, z, ABSENT if lemma.kind == "triangle" else ~ABSENT)
        if given >> y & 1:
            clauses = [edge(x, y, ~heads) | edge(z, y, ~heads)]
        else:
            clauses = [edge(near, y, heads | ABSENT) | edge(far, y, ABSENT) for near, far in ((x, z), (z, x))]
        shape = "a triangle" if lemma.kind == "triangle" else "an unshielded triple"
        role = "no collider" if given >> y & 1 else "a collider"
        because = f"{fact.described(len(self.names))}, so in {shape} with them {quote(self.names[y])} is {role}"
        return (OneOf(self.unknowns, values | other_shape, because, fact) for values in clauses)

    def _clause(self, lemma: Lemma) -> OneOf:
        fact = None if lemma.statement is None else named(self.names, lemma.statement, lemma.independent)
        rule = OneOf(self.unknowns, self._values_of(lemma.clause), self._because(lemma, fact), fact)
        rule.goes_without_saying = lemma.kind in ("order", "cycle")
        return rule

    def _because(self, lemma: Lemma, fact: Fact | None) -> str:
        names, kind = self.names.at(lemma.nodes), lemma.kind
        if fact is not None:
            stated = fact.described(len(self.names))
            if kind in ("gap", "fact"):
                return stated
            return f"{stated}, so {'no' if fact.independent else 'some'} path between them is open"
        if (instance := instance_of(self.formula, lemma)) is not None:
            return f"B{instance.words(self.names)[1:]}"
        if kind == "known":
            claims = (
                c for c in self.evidence.beyond_arrows if lemma.clause in c.clauses(self.formula, len(self.names))
            )
            return f"By the knowledge, {next(claims).constraint}"
        if lemma.rival is not None:
            return (
                f"The DAG {arrow_text(self.names.arrows(lemma.rival))} is Markov, so a p-minimal one with an edge "
                "that it lacks has a separation that it lacks, of variables not known to be dependent"
            )
        return {
            "gap": "Variables that some set makes independent are not adjacent",
            "walk": "No path is open between independent variables",
            "triangle": "In a triangle, the path between two independent corners is closed",
            "unshielded": "An unshielded triple whose ends are independent is closed",
            "markov": "By the Markov condition, separated variables are independent",
            "order": "Causes come before their effects",
            "cycle": f"No cycle goes through {joined(names)}",
            "required": f"The knowledge requires {joined(names, ' -> ')}",
            "path": "A parent's ancestors are its child's too",
            "exit": f"A directed path from {joined(names, ' to ')} needs one of a few arrows",
            "maximal": f"In a MAG the ends of an inducing path, such as {joined(names, ' <-> ')}, are adjacent",
            "ancestral": "Neither end of a bidirected edge is an ancestor of the other",
        }.get(kind, f"The assumption rules some graphs out ({kind})")


def with_every_fact(reason: Justification, solver: Solver) -> Justification | None:
    """The reason with all else that is known of a few variables. A minimal set of facts can take a long argument."""
    evidence, formula = solver.evidence, solver.formula
    if not isinstance(evidence, Listed) or evidence.edges:
        return None
    dependences = sorted(evidence.table.known(False), key=lambda statement: (statement[2].bit_count(), statement))
    counts = Counter(statement[:2] for statement in dependences)
    lemmas = [
        Lemma("edge", formula.edge(*pair), pair) for pair, count in counts.items() if count == 1 << formula.size - 2
    ]
    lemmas += (Lemma("cut", (), (x, y), given) for x, y, given in dependences if counts[x, y] < 1 << formula.size - 2)
    rivals = {premise.about for premise in reason.premises if premise.kind == "rival"}
    lemmas += (
        lemma
        for lemma in formula.lemmas
        if lemma.kind != "edge"
        and (lemma.given is None or lemma.independent or lemma.kind == "fact")
        and lemma.rival in (None, *rivals)
    )
    premises = [Premise("independent", statement) for statement in evidence.independences(gaps_of(evidence.pairs))]
    return reason._replace(premises=premises, skeleton_given=False, formula=formula, lemmas=lemmas)


def _needed(lemmas: Sequence[Lemma], goal: Sequence[Clause]) -> list[Lemma]:
    """Of a large graph's lemmas, those that one proof of the goal uses, and the given edges beside them."""
    top = max(
        (abs(literal) for clause in (*goal, *(lemma.clause for lemma in lemmas)) for literal in clause), default=0
    )
    switches = dict(enumerate(lemmas, top + 1))
    sat = new_sat((*lemma.clause, -switch) for switch, lemma in switches.items())
    used = switches_used(sat, goal, list(switches)) or set()
    near = {vertex for switch in used for vertex in switches[switch].nodes}
    return [lemma for at, lemma in switches.items() if at in used or (lemma.kind == "given" and near & {*lemma.nodes})]
