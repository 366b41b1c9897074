"""An argument in steps: suppose the opposite of the claim, and follow it to a contradiction, by cases if need be.

The solver's lemmas speak of cuts and orders, which are hard to check by eye. So each fact that they rest on is argued
afresh from the paths between its two variables. Its lemmas serve only where those paths are too many.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rcpc_logic.logic.explain.grounds import FEW_VARIABLES, Grounds, with_every_fact
from rcpc_logic.logic.explain.inferences import CONTRADICTION, Rule
from rcpc_logic.logic.explain.reasons import Justification, statements
from rcpc_logic.logic.explain.switchboard import Goal
from rcpc_logic.logic.explain.unknowns import ABSENT, NoArgument
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.model.bits import members
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.errors import OutOfTime
from rcpc_logic.model.results import Step

_SHORT_ENOUGH = 20  # steps: beyond that, further facts are tried for a shorter argument
_FURTHER_FACTS = "Fewer facts would do, but these make the argument shorter."
# Work counts the times that a rule is tried, so that results are the same on any machine. The first amount takes some
# tenths of a second. If that finds no argument on a few variables, the second is allowed, which takes some seconds.
_WORK, _WORK_ON_FEW = 20_000, 500_000
_BRIEF_WORK, _BRIEF_FACTS = 2000, 8  # for a caller that explains many claims of a large graph
_MOST_STEPS = 40  # on more variables, a longer argument says less than its facts do
_SPLITS_TRIED = 12  # those that the most pressing facts turn on


class Inference(NamedTuple):
    """The rule rules out `gained`. With all that the search knew by then, that made `known`."""

    rule: Rule
    gained: int
    known: int = 0


class Case(NamedTuple):
    """With these values ruled out, the `proof` ends in a contradiction. So one of them holds."""

    supposed: int
    proof: Proof


Proof = list[Inference | Case]


def argument(reason: Justification, solver: Solver, goal: Goal, conclusion: str, brief: bool) -> tuple[Step, ...]:
    """Empty if it is too long to follow. `brief` gives up sooner."""

    def argued(reason: Justification, work: int) -> tuple[Step, ...]:
        try:
            return Arguer(Grounds(reason, solver.evidence, goal(reason.formula)), work).steps(conclusion)
        except (NoArgument, OutOfTime):  # the verdict and its facts stand without one
            return ()

    if solver.evidence.size > FEW_VARIABLES:
        dependences = len(statements(reason.premises, "dependent"))
        if dependences > (_BRIEF_FACTS if brief else _MOST_STEPS):
            return ()
        found = argued(reason, _BRIEF_WORK if brief else _WORK)
        return found if len(found) <= _MOST_STEPS else ()
    found = argued(reason, _WORK)
    if found and (brief or len(found) <= _SHORT_ENOUGH):
        return found
    work = _WORK if brief else _WORK_ON_FEW
    if (wider := with_every_fact(reason, solver)) is None:
        return found or argued(reason, work)
    other = argued(wider, work)
    return (Step(_FURTHER_FACTS), *other) if other and (not found or len(other) + 1 < len(found)) else found


class Arguer:
    def __init__(self, grounds: Grounds, work: int) -> None:
        self.grounds, self.unknowns = grounds, grounds.unknowns
        self._work_left = work
        self._memo: dict[tuple[Rule, int], int] = {}

    def steps(self, conclusion: str) -> tuple[Step, ...]:
        """An argument against each way for the goal to fail. Raises NoArgument if that takes too much work."""
        found, start = list(self.grounds.opening), self.grounds.start
        for denied in (denied for denied in self.grounds.denials if not self._exhausts(start, denied)):
            supposed = self.unknowns.says(denied, start | denied) if denied else "that it fails"
            found.append(self._step(f"Suppose {supposed}.", 0, start | denied, denied))
            found += self._worded(self._refute(start | denied)[0], start | denied, denied, 1)
        return (*found, self._step(f"Therefore {conclusion}.", 0, start, 0)) if found else ()

    def _exhausts(self, out: int, values: int) -> bool:
        """Whether ruling these out too would leave some unknown with no value."""
        return any(not self.unknowns.values(unknown) & ~values & ~out for unknown in self.unknowns.among(values))

    def _rules_out(self, rule: Rule, out: int) -> int:
        if (found := self._memo.get(key := (rule, out & rule.scope))) is None:
            self._work_left -= 1
            found = self._memo[key] = rule.rules_out(out)
        return found

    def _propagate(self, out: int) -> tuple[list[Inference], int]:
        """In rounds, so that the shortest way to a contradiction is the one found."""
        trail: list[Inference] = []
        while True:
            checkpoint()
            useful = [(rule, found) for rule in self.grounds.rules if (found := self._rules_out(rule, out)) & ~out]
            if not useful:
                return trail, out
            for rule, _ in sorted(useful, key=lambda pair: pair[1] != CONTRADICTION):
                if (found := self._rules_out(rule, out)) == CONTRADICTION:
                    return [*trail, Inference(rule, found)], found
                if gained := found & ~out:
                    if self._exhausts(out, gained):  # then the rule meets its contradiction in the next round
                        gained &= -gained
                    out |= gained
                    trail.append(Inference(rule, gained, out))

    def _refute(self, earlier: int) -> tuple[Proof, int]:
        """A proof with no idle step, and the part of `earlier` that it relies on."""
        trail, out = self._propagate(earlier)
        proof, needed = ([], 0) if out == CONTRADICTION else self._by_cases(out)
        states = [earlier]
        for inference in trail[:-1]:
            states.append(states[-1] | inference.gained)
        for (rule, gained, known), before in zip(trail[::-1], states[::-1], strict=False):
            if wanted := gained if gained == CONTRADICTION else gained & needed:
                proof.insert(0, Inference(rule, wanted, known))
                needed = needed & ~gained | self._relied_on(rule, wanted, before, needed & before, states)
        return proof, needed

    def _relied_on(self, rule: Rule, wanted: int, before: int, free: int, states: Sequence[int]) -> int:
        """Enough of what was known `before` for the rule to rule out `wanted`. What came last is dropped first."""
        kept, free = before & rule.scope, free | self.grounds.start
        for later, sooner in zip(states[::-1], [*states[-2::-1], 0], strict=True):
            for place in members(kept & later & ~sooner & ~free):
                if self._rules_out(rule, kept ^ 1 << place) & wanted == wanted:
                    kept ^= 1 << place
        return kept

    def _by_cases(self, out: int) -> tuple[Proof, int]:
        """The shorter case is set apart, and the argument goes on with the other."""
        if self._work_left < 0 or not (splits := list(islice(self._splits(out), _SPLITS_TRIED))):
            raise NoArgument

        def promise(values: int) -> tuple[int, int]:
            ends = [self._propagate(out | side) for side in (values, self.unknowns.others(values))]
            failed = [len(trail) for trail, end in ends if end == CONTRADICTION]
            if len(failed) == 2:
                return 2, -sum(failed)
            first, second = ((end & ~out).bit_count() for _, end in ends)
            return (1, (ends[0][1] & ends[1][1] & ~out).bit_count()) if failed else (0, first * second)

        values = max(splits, key=promise)
        cases = []
        for side in sorted((values, self.unknowns.others(values)), key=lambda side: self._propagate(out | side)[1]):
            proof, needed = self._refute(out | side)
            if not needed & side & ~out:
                return proof, needed
            cases.append((_length(proof), side & ~out, proof, needed))
        (_, supposed, aside, first), (_, _, rest, second) = sorted(cases, key=lambda case: case[0])
        same_unknown = self.unknowns.whole(values)
        return [Case(supposed, aside), *rest], (first | second | same_unknown) & out

    def _splits(self, out: int) -> Iterator[int]:
        """Values still in doubt, first those that the facts with the fewest options need."""
        unknowns = self.unknowns
        weights: Counter[int] = Counter()
        for rule in self.grounds.rules:
            ways, needing = rule.options(out)
            weights.update({value: 1_000_000 * count // ways**2 + 1 for value, count in needing.items() if count})
        for value in list(weights):
            if (unknown := unknowns.among(value)[0]).kind == "edge":
                weights[unknowns.values(unknown, ABSENT)] += weights[value]
        return (value for value, _ in weights.most_common() if value & ~out and unknowns.others(value) & ~out)

    def _worded(self, proof: Proof, out: int, supposed: int, depth: int) -> Iterator[Step]:
        unknowns = self.unknowns
        for part in proof:
            if isinstance(part, Case):
                inner, also = out | part.supposed, supposed | part.supposed
                yield self._step(f"If {unknowns.says(part.supposed, inner)}:", depth, inner, also)
                yield from self._worded(part.proof, inner, also, depth + 1)
                out |= unknowns.others(part.supposed)
                yield self._step(f"So {unknowns.says(part.supposed, out)}.", depth, out, supposed)
                continue
            rule, gained, known = part
            if gained != CONTRADICTION:
                if not gained & ~out:
                    continue
                # It reads better to say all that is found of an edge, "A -> B", than the part needed, "not B -> A".
                gained = self._rules_out(rule, out) & unknowns.whole(gained) & known & ~out
                if rule.goes_without_saying and unknowns.among(gained)[0].kind == "before":
                    out |= gained
                    continue
            text, paths, closed = rule.words(out, gained)
            out |= 0 if gained == CONTRADICTION else gained
            step = self._step(text, depth, out, supposed)
            yield step._replace(fact=rule.fact, paths=tuple(map(unknowns.names.at, paths)), closed=tuple(closed))

    def _step(self, text: str, depth: int, out: int, supposed: int) -> Step:
        unknowns, index = self.unknowns, self.unknowns.names
        about = {unknown.about for unknown in unknowns.among(supposed) if unknown.kind == "edge"}
        heads = sorted(unknowns.heads(out))
        return Step(
            text,
            depth,
            supposed=tuple((index[x], index[y]) for x, y in heads if (min(x, y), max(x, y)) in about),
            arrows=tuple((index[x], index[y]) for x, y in heads),
        )


def _length(proof: Proof) -> int:
    return sum(2 + _length(part.proof) if isinstance(part, Case) else 1 for part in proof)
