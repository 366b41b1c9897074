"""Checking that a DAG is consistent with a set of facts."""

from __future__ import annotations

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import NamedTuple

from rcpc_logic.checker.premises import Arrow, Premises
from rcpc_logic.checker.steps import Invalid, items, require


class Questions(NamedTuple):
    """Many facts at once. Bit q of `starts[v]` and of `open_at[v]` says that question q starts at v, and that it
    does not condition on v. Bit q of `dependent[v]` or `independent[v]` gives the answer for v."""

    starts: Sequence[int]
    open_at: Sequence[int]
    dependent: Sequence[int]
    independent: Sequence[int]

    @classmethod
    def of(cls, premises: Premises) -> Questions:
        starts, listed, dependent, independent = ([0] * premises.size for _ in range(4))
        bits: dict[object, int] = {}
        given_rest = 0
        for x, y, given, holds in premises.facts:
            key = (x, y if given is None else given)
            if key not in bits:
                bit = bits[key] = 1 << len(bits)
                starts[x] |= bit
                given_rest |= bit if given is None else 0
                for vertex in (x, y) if given is None else given:
                    listed[vertex] |= bit
            (independent if holds else dependent)[y] |= bits[key]
        ordinary = (1 << len(bits)) - 1 ^ given_rest
        return cls(starts, [ordinary ^ mask for mask in listed], dependent, independent)


class Dag:
    def __init__(self, premises: Premises, arrows: object) -> None:
        self.arrows: set[Arrow] = {(tail, head) for tail, head in map(premises.vertices, items(arrows))}
        self.parents: list[set[int]] = [set() for _ in range(premises.size)]
        for tail, head in self.arrows:
            require(tail in premises.parents[head], "it has an arrow that a gap or the knowledge rules out")
            self.parents[head].add(tail)
        require(premises.required <= self.arrows, "it lacks a required arrow")
        require(
            all(self.adjacent(*pair) for pair in premises.skeleton or ()), "it lacks an edge of the assumed skeleton"
        )
        try:
            self.order = list(TopologicalSorter(dict(enumerate(self.parents))).static_order())
        except CycleError:
            raise Invalid("it has a cycle") from None
        if premises.faithful and premises.moral is not None:
            married = (pair for parents in self.parents for pair in combinations(parents, 2))
            require(premises.moral.issuperset(married), "it connects two variables that are independent given the rest")

    def adjacent(self, x: int, y: int) -> bool:
        return (x, y) in self.arrows or (y, x) in self.arrows

    def check_facts(self, questions: Questions, faithful: bool) -> None:
        arrows = [(tail, head) for head in self.order for tail in self.parents[head]]
        open_at = questions.open_at
        by_tail, by_head = list(questions.starts), [0] * len(open_at)  # how each walk has entered each vertex
        before = None
        while before != (before := (by_tail[:], by_head[:])):
            for tail, head in reversed(arrows):
                by_tail[tail] |= by_tail[head] & open_at[head] | by_head[head] ^ by_head[head] & open_at[head]
            for tail, head in arrows:
                by_head[head] |= (by_tail[tail] | by_head[tail]) & open_at[tail]
        for vertex, (up, down) in enumerate(zip(by_tail, by_head, strict=True)):
            require(not questions.dependent[vertex] & ~(up | down), "it d-separates two variables that are dependent")
            require(not (faithful and questions.independent[vertex] & (up | down)), "it d-connects an independence")
