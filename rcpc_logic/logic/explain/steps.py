"""A proof from lemmas, as an argument in sentences: suppose the opposite, and follow it to a contradiction."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from rcpc_logic.logic.solve.formula import Formula, Lemma
from rcpc_logic.model.facts import Statement, named
from rcpc_logic.model.kinds import Clause
from rcpc_logic.model.names import Names, joined, quote

_MOST_STEPS = 24  # a longer argument says less than its facts do
_MOST_CASES = 24  # tried, some of which turn out not to matter
_WAYS_TRIED = 16  # those of the shortest lemmas
_GOES_WITHOUT_SAYING = ("order", "cycle", "given", "edge", "gap", "path", "ancestral")

Trail = dict[int, Lemma | None]
"""The literals taken to be true, in order, each with the lemma that gave it; None if it is supposed."""
Argument = tuple[list[str], set[int]]
"""Sentences that end in a contradiction, and the earlier literals that they rely on."""


class _TooLong(Exception):
    pass


class Arguer:
    def __init__(self, formula: Formula, lemmas: Sequence[Lemma], names: Names) -> None:
        self.formula, self.names = formula, names
        self._lemmas = sorted(lemmas, key=lambda lemma: len(lemma.clause))
        self._with: dict[int, list[Lemma]] = defaultdict(list)
        for lemma in self._lemmas:
            for literal in lemma.clause:
                self._with[literal].append(lemma)
        edges = (lemma.clause for lemma in lemmas if lemma.kind in ("given", "edge") and len(lemma.clause) == 2)
        self._other_way = {-one: other for edge in edges for one, other in (edge, edge[::-1])}
        self._cases = 0

    def steps(self, goal: Sequence[Clause]) -> tuple[str, ...]:
        """An argument for each clause of the goal, or none at all if they are too long to follow."""
        found: list[str] = []
        try:
            for clause in goal:
                supposed = [-literal for literal in clause]
                sentences, _ = self._refute({}, supposed, self._lemmas)
                found += [f"Suppose {self._supposition(supposed)}.", *sentences]
        except _TooLong:
            return ()
        return tuple(found) if len(found) <= _MOST_STEPS else ()

    def _refute(self, earlier: Trail, supposed: Sequence[int], waiting: Sequence[Lemma] = ()) -> Argument:
        trail = earlier | dict.fromkeys(supposed)
        if (broken := self._propagate(trail, supposed, waiting)) is not None:
            sentences, relied_on = [self._contradiction(broken)], {-literal for literal in broken.clause}
        else:
            sentences, relied_on = self._by_cases(trail)
        for literal in reversed([literal for literal in trail if literal not in earlier]):
            if literal in relied_on and (lemma := trail[literal]) is not None:
                relied_on.update(-other for other in lemma.clause if other != literal)
                if lemma.kind not in _GOES_WITHOUT_SAYING:
                    sentences.insert(0, f"{self._because(lemma)}, so {self._says(literal)}.")
                elif lemma.kind == "path" and -literal in self.formula.arrow_at:
                    ends = joined(self.names.at((lemma.nodes[0], lemma.nodes[-1])), " to ")
                    sentences.insert(0, f"No directed path can lead from {ends}, so {self._says(literal)}.")
        return sentences, relied_on

    def _propagate(self, trail: Trail, supposed: Sequence[int], waiting: Sequence[Lemma]) -> Lemma | None:
        """Extends the trail, and returns a lemma that it breaks. The consequences of the supposition come first."""
        queue = [lemma for literal in supposed for lemma in self._with[-literal]] + list(waiting)
        for lemma in queue:
            if trail.keys().isdisjoint(lemma.clause):
                left = [literal for literal in lemma.clause if -literal not in trail]
                if not left:
                    return lemma
                if len(left) == 1:
                    trail[left[0]] = lemma
                    queue += self._with[-left[0]]
        return None

    def _by_cases(self, trail: Trail) -> Argument:
        """Split on a way for some fact to hold: if possible, one that fails at once, and whose opposite does too."""
        unmet = (lemma for lemma in self._lemmas if lemma.given is not None and trail.keys().isdisjoint(lemma.clause))
        ways = dict.fromkeys(literal for lemma in unmet for literal in lemma.clause if -literal not in trail)
        self._cases += 1
        if not ways or self._cases > _MOST_CASES:
            raise _TooLong

        def fails(literal: int) -> bool:
            return self._propagate(trail | {literal: None}, [literal], ()) is not None

        way = max(islice(ways, _WAYS_TRIED), key=lambda way: (fails(way) + fails(-way), way in self.formula.arrow_at))
        way = -way if fails(-way) else way
        sentences, relied_on = [], set()
        for opening, literal in (("If", way), ("If instead", -way)):
            argument, used = self._refute(trail, [literal])
            if literal not in used:
                return argument, used
            sentences += [f"{opening} {self._says(literal)}:", *(f"  {sentence}" for sentence in argument)]
            relied_on |= used
        return sentences, relied_on

    def _supposition(self, literals: Sequence[int]) -> str:
        return " and ".join(map(self._says, literals)) or "that it fails"

    def _says(self, literal: int) -> str:
        at, literal = self.names.at, self._other_way.get(literal, literal)
        if arrow := self.formula.arrow_at.get(abs(literal)):
            text = joined(at(arrow), " -> ")
        elif (meaning := self.formula.meanings.get(abs(literal))) is None:
            pair = next(pair for pair, order in self.formula.orders.items() if order == literal)
            return f"{joined(at(pair), ' comes before ')} in the causal order"
        elif meaning.kind in ("bidirected", "ancestor"):
            text = joined(at(meaning.nodes), " <-> " if meaning.kind == "bidirected" else " ~> ")
        else:
            raise _TooLong
        return text if literal > 0 else f"not {text}"

    def _fact(self, statement: Statement, independent: bool) -> str:
        return named(self.names, statement, independent).described(len(self.names))

    def _because(self, lemma: Lemma) -> str:
        names = self.names.at(lemma.nodes)
        if (statement := lemma.statement) is not None:
            fact = self._fact(statement, lemma.independent)
            return f"{fact}, and {'no' if lemma.independent else 'some'} path between them must be open"
        return {
            "required": "The knowledge requires it",
            "exit": f"A directed path must lead from {joined(names, ' to ')}",
            "maximal": f"No set could separate the ends of {joined(names, ' <-> ')}",
            "ancestral": f"{joined(names, ' <-> ')} would deny that {quote(names[0])} is a cause",
            "path": f"The arrows lead from {joined((names[0], names[-1]), ' to ')}",
        }.get(lemma.kind, f"{joined(names, ' and ')} are adjacent")

    def _contradiction(self, lemma: Lemma) -> str:
        if lemma.kind in ("cycle", "order"):
            return f"That closes a directed cycle through {joined(self.names.at(lemma.nodes))}."
        if (statement := lemma.statement) is not None:
            fact = self._fact(statement, lemma.independent)
            return f"But {fact}, and that leaves {'an' if lemma.independent else 'no'} open path between them."
        if lemma.kind == "required":
            return f"But the knowledge requires {joined(self.names.at(lemma.nodes), ' -> ')}."
        return f"{self._because(lemma)}, and that is now ruled out."
