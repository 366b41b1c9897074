"""What "certified" rests on, in words. Certificates store these words and are checked against them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rcpc_logic.model.knowledge import Knowledge

ASSUMPTIONS = ("adjacency-faithful", "faithful")


def in_words(
    assume: str, data: Mapping[str, Any] | None, proviso: bool, knowledge: Knowledge | None
) -> tuple[str, ...]:
    words = [
        "acyclic: the variables form a DAG, with no hidden common cause",
        "Markov: variables depend on each other only through an open path (a d-connection)",
    ]
    if data:
        words += [
            f"skeleton: the variables that are joined are those that the tests join at alpha {data['alpha']:g}",
            "tests: only very clear dependences count as facts (p below alpha / the number of tests)",
        ]
    elif assume == "faithful":
        words.append("faithful: every independence is a d-separation")
    else:
        words.append("adjacency-faithful: variables that some set makes independent are not adjacent")
    if proviso:
        words.append("some consistent DAG exists: separating sets were sought only where one would have them")
    if knowledge:
        counts = len(knowledge.required), len(knowledge.forbidden), len(knowledge.tiers)
        words.append("knowledge: {} required, {} forbidden, {} tiers".format(*counts))
    return tuple(words)
