"""A proof as a regression test."""

from __future__ import annotations

from typing import Any

from rcpc_logic.proving.proofs import Proof, prove


def assert_proved(algorithm: str | None = None, property: str = "sound", **options: Any) -> Proof:
    """Fail unless `rl.prove` proves this, which it does not if time runs out. A failure prints its case file."""
    __tracebackhide__ = True
    proof = prove(algorithm, property, **options)
    if proof.counterexample:
        replay = f"Replay it with `{proof.replay('case.toml')}` and this file."
        raise AssertionError(f"{proof}\n\n{replay}\n\n# case.toml\n{proof.counterexample.case}")
    if not proof.proved:
        raise AssertionError(str(proof))
    return proof
