"""Witnesses for claims about effects, on data.

A set can fail along any path, so there are too many ways to ask the search about each. Instead the set is tried in
the rivals that the search has: one without each doubtful arrow, one with each further plausible arrow, and those that
are equivalent to them. If it is valid in all of those, then each walk that could still spoil it is put to the search.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise, permutations

from rcpc_logic.fitting.arranging import patched, turning
from rcpc_logic.fitting.conditions import Condition, arrow_fails, has
from rcpc_logic.fitting.plausible import Plausible
from rcpc_logic.fitting.verdicts import FitVerdicts
from rcpc_logic.model.adjustment import AdjustmentSet
from rcpc_logic.model.bits import members, subsets
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.classes import DAGS
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.equivalence import reversible
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.graphs import (
    Dag,
    Pair,
    arrows_of,
    from_arrows,
    has_head,
    leads_to,
    minus,
    reverse,
    shortest_path,
    sort_vertices,
)
from rcpc_logic.model.kinds import KINDS
from rcpc_logic.model.memo import remembering
from rcpc_logic.model.walks import Sides

# Past these, a set that no rival refutes is supported and not certified.
_WALKS_TRIED = 200
_SETS_SEARCHED = 1 << 18  # a walk through several families takes a new search over all sets of variables
_LOOSE_EDGES = 8  # at the cause: each way for so many to point is tried, and for more, one edge at a time


class EffectWitnesses:
    def __init__(self, verdicts: FitVerdicts) -> None:
        self.verdicts, self.best, self.names = verdicts, verdicts.best, verdicts.names
        self._found: list[Dag] = []
        self._around = remembering(self._equivalents)
        self._against = remembering(self._witness)

    def claim(self, claim: Claim) -> Claim:
        """An adjustment set, with its verdict."""
        cause, outcome, given = claim.arguments(self.names)
        if given & (1 << cause | 1 << outcome):
            raise InputError(f'the set of "{claim}" holds the cause or the outcome, expected other variables only')
        witness, proved = self._against(adjustment := AdjustmentSet(DAGS, cause, outcome, given))
        if witness is None:
            return replace(claim, verdict="certified" if proved else "supported")
        example = next((dag for dag in self._rivals(cause) if adjustment.flaw(dag) is None), None)
        everywhere = self.verdicts.proven and adjustment.flaw(self.verdicts.standing) is not None
        return replace(
            claim,
            verdict="contradicted" if everywhere and example is None else "unsupported",
            witness=self.names.arrows(witness),
            example=None if example is None else self.names.arrows(example),
        )

    def example(self, holding: Sequence[Claim], failing: Sequence[Claim]) -> Dag | None:
        """For one claim, this is as thorough as its verdict. For several, only the rivals are tried."""
        if not (claims := [*holding, *failing]):
            return self.best
        tests = [partial(KINDS[claim.kind].holds, nodes=claim.arguments(self.names)) for claim in claims]
        cause, outcome, *given = claims[0].arguments(self.names)
        for dag in self._rivals(cause):
            checkpoint()
            if all(test(dag) == (at < len(holding)) for at, test in enumerate(tests)):
                return dag
        if len(claims) > 1:
            return None
        if given:
            return None if holding else self._against(AdjustmentSet(DAGS, cause, outcome, *given))[0]
        if holding:
            return self._acting(cause, outcome)
        objection = self.verdicts.objection("ancestor", (cause, outcome))
        return None if objection is None else objection.dag

    def _rivals(self, cause: int) -> list[Dag]:
        return [*self._around(cause), *self._found]

    @cached_property
    def _faint(self) -> list[Pair]:
        """Arrows that every plausible DAG has, but for no visible reason. So they may point either way."""
        return [arrow for arrow in self.verdicts.agreed if not has_head(self.verdicts.standing, *arrow)]

    @cached_property
    def _first_rivals(self) -> list[Dag]:
        verdicts = self.verdicts
        conditions = [arrow_fails(*arrow) for arrow in arrows_of(self.best)]
        if verdicts.proven:
            conditions += map(has, permutations(range(len(self.best)), 2))
        found = [rival for condition in conditions if (rival := verdicts.cheapest([condition])).plausible]
        dags = [self.best, *(rival.dag for rival in (*found, *verdicts.faint_rivals))]
        return list(dict.fromkeys([*dags, *filter(None, (self._turned([arrow[::-1]]) for arrow in self._faint))]))

    def _equivalents(self, cause: int) -> list[Dag]:
        """The rivals, and for each an equivalent DAG for each set of parents that the cause can have."""
        dags, seen = dict.fromkeys(self._first_rivals), set()
        for dag in self._first_rivals:
            checkpoint("effects")
            loose = reversible(dag, self.verdicts.score.model.regimes)
            near = members(edges := loose[cause])
            if edges and (key := (dag[cause] & ~edges, *((v, loose[v] & edges) for v in near))) not in seen:
                seen.add(key)
                for parents in subsets(edges) if len(near) <= _LOOSE_EDGES else (0, *(1 << v for v in near)):
                    arrows = [(cause, v) for v in members(edges & ~parents)] + [(v, cause) for v in members(parents)]
                    if (changed := turning(dag, loose, self.verdicts.known, arrows)) is None:
                        continue
                    other = patched(dag, changed)
                    if all(has_head(other, *arrow) for arrow in arrows_of(self.verdicts.standing)):
                        dags[other] = None
        return list(filter(self.verdicts.main.meets_clauses, dags))

    @cached_property
    def _possible(self) -> list[int]:
        """The arrows of any rival. Where the search is exhaustive, those of every plausible DAG are among them."""
        return from_arrows(len(self.best), {arrow for dag in self._first_rivals for arrow in arrows_of(dag)})

    def _acting(self, cause: int, outcome: int) -> Dag | None:
        """A plausible DAG with a path from the cause, or else one that turns some faint arrows to make it."""
        if not (path := list(pairwise(shortest_path(self._possible, cause, outcome)))):
            return None
        verdicts = self.verdicts
        if not verdicts.proven:
            if (found := verdicts.cheapest([has(*path)])).plausible:
                return found.dag
        else:
            for cost in (cost for cost in verdicts.costs if self._may_lead(cost, [outcome], cause)):
                if (found := cost.cheapest([Condition(paths=((cause, outcome),))])).plausible:
                    return found.dag
        turnable = from_arrows(len(self.best), [*arrows_of(self.best), *(arrow[::-1] for arrow in self._faint)])
        paths = (list(pairwise(shortest_path(turnable, cause, outcome))), path)
        turned = (self._turned(path) for path in paths if any(arrow[::-1] in self._faint for arrow in path))
        return next(filter(None, turned), None)

    def _may_lead(self, cost: Plausible, rest: list[int], cause: int) -> bool:
        """Whether possible arrows lead from the cause into `rest`, with each two variables in a plausible order.

        Those are cheap questions, and they spare most of the searches for a DAG with the whole path.
        """
        checkpoint()

        def may_precede(vertex: int, later: int) -> bool:
            return vertex == later or cost.cheapest([Condition(no_paths=((later, vertex),))]).plausible

        return rest[0] == cause or any(
            self._may_lead(cost, [parent, *rest], cause)
            for parent in members(self._possible[rest[0]])
            if parent not in rest and may_precede(cause, parent) and all(may_precede(parent, v) for v in rest)
        )

    def _witness(self, adjustment: AdjustmentSet) -> tuple[Dag | None, bool]:
        """A DAG in which the set fails; or else whether there is proved to be none.

        Each flaw among the possible arrows is either in a witness, or every witness lacks one of its arrows.
        """
        for rival in self._rivals(adjustment.cause):
            checkpoint()
            if adjustment.flaw(rival) is not None:
                return rival, True
        verdicts, proved, searches = self.verdicts, self.verdicts.proven, _SETS_SEARCHED >> len(self.best)
        pending = [self._possible]
        for _ in range(_WALKS_TRIED if proved else _WALKS_TRIED // 10):
            if not pending:
                break
            checkpoint("effects")
            parents = pending.pop()
            if (flaw := adjustment.flaw_among(Sides(parents, reverse(parents)))) is None:
                continue
            arrows = sorted({edge[:2] for _, edge in flaw if not has_head(verdicts.standing, *edge[:2])})
            dag: Dag | None = None
            if self._order_with(arrows) is None:
                pass
            elif any(arrow[::-1] in self._faint for arrow in arrows):
                dag, proved = self._turned(arrows), False
            elif verdicts.proven and (searches > 0 or len({head for _, head in arrows}) == 1):
                searches -= 1
                dag = found.dag if (found := verdicts.cheapest([has(*arrows)])).plausible else None
            else:
                proved = False
            if dag is not None and adjustment.flaw(dag) is not None:
                self._found.append(dag)
                return dag, True
            proved &= dag is None
            pending += ([mask & ~((head == v) << tail) for v, mask in enumerate(parents)] for tail, head in arrows)
        return None, proved and not pending

    def _order_with(self, arrows: Sequence[Pair]) -> list[int] | None:
        """An order with these arrows and those that stand, that keeps as many of the best DAG's as it can."""
        parents = [a | b for a, b in zip(self.verdicts.standing, self.verdicts.known.required, strict=True)]
        for tail, head in arrows:
            if leads_to(parents, tail, head):
                return None
            parents[head] |= 1 << tail
        for tail, head in arrows_of(minus(self.best, parents)):
            parents[head] |= (not leads_to(parents, tail, head)) << tail
        return sort_vertices(parents)[0]

    def _turned(self, arrows: Sequence[Pair]) -> Dag | None:
        """The best DAG's edges with these arrows, if the knowledge and the arrows that stand allow."""
        if (order := self._order_with(arrows)) is None:
            return None
        place = {vertex: at for at, vertex in enumerate(order)}
        edges = (*arrows_of(self.best), *arrows)
        dag = from_arrows(len(order), ((a, b) if place[a] < place[b] else (b, a) for a, b in edges))
        forbidden = any(map(int.__and__, dag, self.verdicts.known.forbidden))
        return None if forbidden or not self.verdicts.main.meets_clauses(dag) else tuple(dag)
