"""The lemmas that are known before any graph is proposed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rcpc_logic.logic.solve.evidence import Evidence
from rcpc_logic.logic.solve.formula import Formula
from rcpc_logic.logic.solve.on_demand import OnDemand
from rcpc_logic.model.bits import first, members, others, subsets, union
from rcpc_logic.model.facts import Statement
from rcpc_logic.model.graphs import Pair, arrows_of, blocks, from_arrows, pairs_of, skeleton_of
from rcpc_logic.oracles.arrays import unpack
from rcpc_logic.search.skeleton import ends_of, neighbour_pools, separating_sets

_TRIANGLES_SEEDED = 50_000  # past this, it is quicker to add those that proposals run into
_NEIGHBOURS_FOR_AN_EDGE_LEMMA = 16  # 65,536 facts
_SETS_A_PROPOSAL = 2**7  # asking about so many costs as much as one round of the solver


def formula_for(evidence: Evidence) -> Formula:
    """With the knowledge, the edges that are given, and the shortest cycles."""
    formula = Formula(evidence.pairs, evidence.forbidden, evidence.graphs)
    for arrow in arrows_of(evidence.known.required):
        formula.add("required", formula.arrow(*arrow), arrow)
    for claim in evidence.beyond_arrows:
        for clause in claim.clauses(formula, formula.size):
            formula.add("known", clause, claim.nodes)
            formula.known += clause if len(clause) == 1 else ()
    for pair in pairs_of(evidence.edges):
        formula.add("given", formula.edge(*pair), pair)
    neighbours = formula.neighbours
    thirds = [(x, y, (neighbours[x] & neighbours[y]) >> y << y) for x, y, _ in formula.pairs]
    if sum(mask.bit_count() for _, _, mask in thirds) <= _TRIANGLES_SEEDED:
        for x, y, mask in thirds:
            formula.forbid_triangles(x, y, mask)
    return formula


def seed_colliders(evidence: Evidence, formula: Formula) -> list[int]:
    """In a DAG, two variables dependent given all others are adjacent or share a child. Returns the arrows forced."""
    settled = [mask & allowed for mask, allowed in zip(evidence.known.required, formula.parents, strict=True)]
    for x, mask in enumerate(evidence.dependent_given_rest()):
        for y in members(mask):
            shared = members(formula.children[x] & formula.children[y])
            clause = (*formula.edge(x, y), *(formula.arrows[x, child] for child in shared))
            formula.add("cut", clause, (x, y), others(formula.size, x, y))
            if len(clause) == 1:
                tail, head = formula.arrow_at[clause[0]]
                settled[head] |= 1 << tail
    return settled


def seed_bridges(evidence: Evidence, formula: Formula) -> list[int]:
    """Where two edges on no cycle meet, their far ends are dependent only if an arrow leads out of the middle.

    That settles a tree at once, where a hub has too many families to seed. Returns the pairs of such ends.
    """
    if not isinstance(evidence, OnDemand):
        return [0] * formula.size
    ends = (members(block) for block in blocks(formula.neighbours) if block.bit_count() == 2)
    bridges = skeleton_of(from_arrows(formula.size, ((x, y) for x, y in ends)))
    far_ends = [union(bridges, mask) & ~(1 << x) for x, mask in enumerate(bridges)]
    asked = [x for x, mask in enumerate(far_ends) if mask >> x]
    dependents = evidence.dependents([(x, 0) for x in asked], (far_ends[x] >> x << x for x in asked))
    for x, mask in zip(asked, dependents, strict=True):
        for y in members(mask):
            middle = first(bridges[x] & bridges[y])
            formula.add("cut", formula.arrow(middle, x) + formula.arrow(middle, y), (x, y), 0)
    return far_ends


def seed_edges(evidence: Evidence, formula: Formula) -> list[Pair]:
    """Two variables that nothing separates are adjacent. Returns the pairs that are left for the solver to prove."""
    if evidence.edges or not evidence.one_skeleton:
        return []
    proved = pairs_of(evidence.pairs)
    unproved: list[Pair] = []
    if isinstance(evidence, OnDemand):
        proved, unproved = ([], proved) if any(formula.spouses) else _tested_in_triangles(evidence)
    for pair in proved:
        formula.add(evidence.edge_lemma, formula.edge(*pair), pair)
    return unproved


def edge_statements(formula: Formula, x: int, y: int) -> Iterator[Statement]:
    """The dependences behind an edge lemma: given each set that would separate the ends if they were not adjacent.

    In a DAG that is the parents of one of them, and in a MAG their ancestors.
    """
    ends = 1 << x | 1 << y
    pools = formula.graphs.separator_pools(formula.parents, x, y)
    return ((x, y, given) for pool in pools for given in subsets(pool & ~ends))


def _tested_in_triangles(evidence: OnDemand) -> tuple[list[Pair], list[Pair]]:
    """The edges that no set of either end's neighbours separates, and the rest. `seed_colliders` proves all others."""
    oracle, neighbours = evidence.oracle, evidence.pairs
    in_triangles = [(x, y) for x, y in pairs_of(neighbours) if neighbours[x] & neighbours[y]]
    proved = [pair for pair in in_triangles if _subsets_are_cheaper(neighbours, *pair)]
    doubtful = set(proved if evidence.untried is None else evidence.untried)
    if asked := [pair for pair in proved if pair in doubtful]:
        pools = neighbour_pools(oracle, unpack(neighbours, evidence.size), *ends_of(asked))
        found = (separating_sets(oracle, pools, length)[0] for length in range(pools.largest + 1))
        separated = {asked[number] for numbers in found for number in numbers.tolist()}
        proved = [pair for pair in proved if pair not in separated]
    return proved, sorted(set(in_triangles).difference(proved))


def _subsets_are_cheaper(neighbours: Sequence[int], x: int, y: int) -> bool:
    """There are 2 ** degree subsets. The solver needs some 4 ** shared rounds: two ways for each shared neighbour's
    two edges."""
    degree = max(neighbours[x].bit_count(), neighbours[y].bit_count())
    shared = (neighbours[x] & neighbours[y]).bit_count()
    return degree <= _NEIGHBOURS_FOR_AN_EDGE_LEMMA and 2**degree <= _SETS_A_PROPOSAL * 4**shared
