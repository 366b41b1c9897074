"""One claim of a certificate as an unsatisfiable DIMACS formula and its DRUP proof, for outside checkers."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rcpc_logic.checker.check import check
from rcpc_logic.checker.claims import to_prove
from rcpc_logic.checker.migration import migrated
from rcpc_logic.checker.premises import Premises
from rcpc_logic.model.claims import Claim
from rcpc_logic.model.errors import InputError
from rcpc_logic.model.kinds import KINDS


def export(certificate: Mapping[str, Any], claim: Claim | None) -> tuple[str, str]:
    """The lemmas with the denial of what was proved, and a refutation. With no claim, the lemmas alone."""
    if not (result := check(certificate)):
        raise InputError(f"the certificate is invalid: {result.problem}")
    certificate = migrated(certificate)
    if certificate["evidence"] == "fit":
        raise InputError("this certificate rests on the costs of DAGs, and has no clauses to export")
    goals = _goals(certificate, claim)
    atoms = certificate["atoms"]
    # Atom `fails` says that one goal clause is false; some goal clause is.
    fails = range(len(atoms) + 1, len(atoms) + 1 + len(goals))
    denial = [[-fail, -literal] for fail, goal in zip(fails, goals, strict=True) for literal in goal] + [list(fails)]
    clauses = [lemma["clause"] for lemma in certificate["lemmas"]] + denial
    legend = "".join(f"c {number} {json.dumps(atom)}\n" for number, atom in enumerate(atoms, 1))
    steps = certificate["proof"] + [[-fail] for fail in fails] + [[]]
    return f"{legend}p cnf {len(atoms) + len(goals)} {len(clauses)}\n{_lines(clauses)}", _lines(steps)


def _goals(certificate: Mapping[str, Any], claim: Claim | None) -> list[list[int]]:
    if (claim is None) != (certificate["status"] == "inconsistent"):
        raise InputError(
            "name a claim to export" if claim is None else "an inconsistent oracle has no claims; name none"
        )
    if claim is None:
        return [[]]
    spellings = [list(claim.nodes), list(claim.nodes[::-1] if KINDS[claim.kind].symmetric else claim.nodes)]
    for entry in (entry for key in ("claims", "further", "missed", "ancestors") for entry in certificate[key]):
        verdict = entry.get("verdict", "certified")
        same = entry["nodes"] in spellings and list(map(set, entry.get("sets", ()))) == list(map(set, claim.sets))
        if entry["kind"] == claim.kind and same and verdict in ("certified", "contradicted"):
            return to_prove(Premises(certificate), entry, verdict)
    raise InputError(f"the certificate has no proof for {claim}; expected a certified, contradicted or missed claim")


def _lines(clauses: Iterable[Sequence[int]]) -> str:
    return "".join(" ".join(map(str, [*clause, 0])) + "\n" for clause in clauses)
