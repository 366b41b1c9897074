"""Writes a certificate. docs/certificates.md gives the format."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rcpc_logic.logic.explain.reasons import edge_statements
from rcpc_logic.logic.goals import clauses_of, negation
from rcpc_logic.logic.solve.evidence import Evidence, gaps_of
from rcpc_logic.logic.solve.formula import Clause, new_sat, solve
from rcpc_logic.logic.solve.solver import Solver
from rcpc_logic.logic.verdicts import Judge
from rcpc_logic.model.claims import Arrows, Claim, arrow_lists
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.model.graphs import pairs_of
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.pattern import EDGE_KEYS, TRIPLE_KEYS
from rcpc_logic.model.results import Report


def certify(solver: Solver, report: Report, knowledge: Knowledge | None, assume: str) -> dict[str, Any]:
    evidence, formula = solver.evidence, solver.formula
    oracle, names = evidence.oracle, evidence.oracle.names
    facts: dict[tuple[Statement, bool], int] = {}

    def fact(statement: Statement, independent: bool) -> int:
        return facts.setdefault((ordered(statement), independent), len(facts))

    bulk = _gaps_in_bulk(evidence)
    for statement in _gap_statements(evidence):
        fact(statement, True)
    lemmas = []
    for lemma in formula.lemmas:
        entry: dict[str, Any] = {"kind": lemma.kind, "clause": list(lemma.clause)}
        if lemma.statement is not None:
            entry["fact"] = fact(lemma.statement, lemma.kind in ("gap", "walk"))
        if lemma.kind != "gap":
            entry["nodes"] = list(names.at(lemma.about if lemma.statement is None else lemma.about[:2]))
        if lemma.kind == "edge":
            for statement in edge_statements(formula, *lemma.about):
                fact(statement, False)
        lemmas.append(entry)

    claims: list[Claim] = []
    dags: dict[Arrows, int] = {}
    goals: list[Clause] = [()]
    if solver.dag is not None:
        judge = Judge(solver)
        claims = [judge.verdict(claim) for claim in judge.claims_of(report.pattern)]
        dags[names.arrows(solver.dag)] = 0
        goals = []
        for claim in (*claims, *report.missed):
            clauses = clauses_of(formula, claim.kind, names.numbers(claim.nodes))
            if claim.verdict in ("certified", "contradicted", None):
                goals += negation(clauses) if claim.verdict == "contradicted" else clauses

    def entry_of(claim: Claim) -> dict[str, Any]:
        shown = {key: dag for key, dag in (("witness", claim.witness), ("example", claim.example)) if dag is not None}
        numbers = {key: dags.setdefault(dag, len(dags)) for key, dag in shown.items()}
        return {"kind": claim.kind, "nodes": list(claim.nodes), "verdict": claim.verdict, **numbers}

    def fact_entry(statement: Statement, independent: bool) -> dict[str, Any]:
        x, y, given = statement
        rest = oracle.on_demand and given.bit_count() == oracle.size - 2
        return {
            "x": names[x],
            "y": names[y],
            "given": "rest" if rest else list(names.of(given)),
            "independent": independent,
        }

    atoms: list[list[str] | None] = [None] * formula.atoms
    for kind, table in (("arrow", formula.arrows), ("before", formula.orders)):
        for pair, literal in table.items():
            if literal > 0:
                atoms[literal - 1] = [kind, *names.at(pair)]
    pattern = report.pattern.to_dict()
    return {
        "format": "rcpc-certificate",
        "version": 1,
        "status": report.status,
        "variables": list(oracle.variables),
        "assume": assume,
        "proviso": oracle.on_demand and not oracle.faithful,
        "assumptions": list(report.assumptions),
        "knowledge": (knowledge or Knowledge()).to_dict(),
        **bulk,
        "facts": [fact_entry(*known) for known in facts],
        "pattern": {key: pattern[key] for key in ("variables", *EDGE_KEYS, *TRIPLE_KEYS) if key in pattern},
        "claims": [entry_of(claim) for claim in claims],
        "missed": [claim.to_dict() for claim in report.missed],
        "dags": [arrow_lists(dag) for dag in dags],
        "atoms": atoms,
        "lemmas": lemmas,
        "proof": _prove([lemma.clause for lemma in formula.lemmas], dict.fromkeys(goals)),
    }


def _gaps_in_bulk(evidence: Evidence) -> dict[str, Any]:
    oracle = evidence.oracle
    if oracle.data is not None:
        return {
            "data": dict(oracle.data),
            "skeleton": [list(oracle.names.at(pair)) for pair in pairs_of(evidence.pairs)],
        }
    if evidence.search is not None and evidence.search.start is not None:
        pairs = np.argwhere(np.triu(evidence.search.start)).tolist()
        return {"independent_given_rest_except": [list(oracle.names.at(pair)) for pair in pairs]}
    return {}


def _gap_statements(evidence: Evidence) -> list[Statement]:
    """An independence for each gap that the bulk leaves out."""
    search = evidence.search
    if evidence.oracle.data is not None:
        return []
    if search is not None and search.start is not None:
        gaps = [(x, y) for x, y in np.argwhere(np.triu(search.start & ~search.adjacent)).tolist()]
    else:
        gaps = gaps_of(evidence.pairs)
    return [(x, y, given or 0) for (x, y), given in zip(gaps, evidence.separators(gaps), strict=True)]


def _prove(lemmas: Sequence[Clause], goals: Iterable[Clause]) -> list[list[int]]:
    """Clauses, each following from the lemmas and those before it by unit propagation, as then does each goal."""
    sat = new_sat(lemmas, with_proof=True)
    try:
        for goal in goals:
            if solve(sat, [-literal for literal in goal]):
                raise RuntimeError("the lemmas do not prove a goal that the solver settled")
        steps = (tuple(map(int, line.split()[:-1])) for line in sat.get_proof() if not line.startswith("d"))
        # Glucose logs the empty clause whenever assumptions fail, though it does not follow.
        return [list(step) for step in dict.fromkeys(steps) if step]
    finally:
        sat.delete()
