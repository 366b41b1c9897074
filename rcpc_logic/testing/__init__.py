"""Oracles that attack an algorithm, and assertions, hunts and a census that use them."""

from rcpc_logic.experiments.census import census
from rcpc_logic.experiments.hunt import hunt
from rcpc_logic.experiments.scope import census_oracles
from rcpc_logic.testing.assertions import assert_complete, assert_refines, assert_same, assert_sound
from rcpc_logic.testing.proofs import assert_proved
from rcpc_logic.testing.strategies import dags, faithful_oracles, partial_facts, unfaithful_oracles

__all__ = [
    "assert_complete",
    "assert_proved",
    "assert_refines",
    "assert_same",
    "assert_sound",
    "census",
    "census_oracles",
    "dags",
    "faithful_oracles",
    "hunt",
    "partial_facts",
    "unfaithful_oracles",
]
