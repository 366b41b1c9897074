"""Writes a certificate. docs/certificates.md gives the format."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.logic.remarks import proviso_of
from rcpc_logic.logic.solve.claims import ClaimSolver
from rcpc_logic.logic.solve.formula import Formula, Lemma, new_sat, solve
from rcpc_logic.logic.solve.on_demand import OnDemand
from rcpc_logic.logic.solve.seeds import edge_statements
from rcpc_logic.model.claims import Arrows, Claim, arrow_lists
from rcpc_logic.model.facts import Statement, ordered
from rcpc_logic.model.kinds import Clause, negation
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import Names
from rcpc_logic.model.pattern import EDGE_KEYS, TRIPLE_KEYS
from rcpc_logic.model.results import Report


def certify(verdicts: ClaimSolver, report: Report, knowledge: Knowledge, assumption: Assumption) -> dict[str, Any]:
    solver, evidence, names = verdicts.solver, verdicts.evidence, verdicts.names
    its_keys = assumption.certificate_keys(solver)
    in_bulk, gaps = evidence.premises()
    facts = {(statement, True): number for number, statement in enumerate(gaps)}
    graphs: dict[Arrows, int] = {}
    rivals: dict[Arrows, int] = {}

    def fact(statement: Statement, independent: bool) -> int:
        return facts.setdefault((ordered(statement), independent), len(facts))

    def lemma_entry(lemma: Lemma) -> dict[str, Any]:
        entry: dict[str, Any] = {"kind": lemma.kind, "clause": list(lemma.clause)}
        if lemma.nodes:
            entry["nodes"] = list(names.at(lemma.nodes))
        if lemma.statement is not None:
            entry["fact"] = fact(lemma.statement, lemma.independent)
        if lemma.rival is not None:
            entry["rival"] = rivals.setdefault(verdicts.arrows(lemma.rival), len(rivals))
        for statement in edge_statements(solver.formula, *lemma.nodes) if lemma.kind == "edge" else ():
            fact(statement, False)
        return entry

    def claim_entry(claim: Claim) -> dict[str, Any]:
        shown = {key: dag for key, dag in (("witness", claim.witness), ("example", claim.example)) if dag is not None}
        numbers = {key: graphs.setdefault(dag, len(graphs)) for key, dag in shown.items()}
        sets = {"sets": list(map(list, claim.sets))} if claim.sets else {}
        return {"kind": claim.kind, "nodes": list(claim.nodes), **sets, "verdict": claim.verdict, **numbers}

    def fact_entry(statement: Statement, independent: bool) -> dict[str, Any]:
        x, y, given = statement
        rest = isinstance(evidence, OnDemand) and given.bit_count() == evidence.size - 2
        return {
            "x": names[x],
            "y": names[y],
            "given": "rest" if rest else list(names.of(given)),
            "independent": independent,
        }

    claims: list[Claim] = []
    further: list[Claim] = []
    goals: list[Clause] = [()]
    if solver.graph is not None:
        graphs[names.arrows(solver.graph)] = 0
        claims, goals = list(map(verdicts.of, verdicts.claims_of(report.pattern))), []
        stated = {claim.key for claim in claims}
        further = [verdicts.of(claim) for claim in report.claims if claim.key not in stated]
        for claim in (*claims, *further, *report.missed, *(report.ancestors or ())):
            if claim.verdict in ("certified", "contradicted", None):
                goals += (
                    negation(verdicts.clauses(claim)) if claim.verdict == "contradicted" else verdicts.clauses(claim)
                )
    claim_entries, further_entries = list(map(claim_entry, claims)), list(map(claim_entry, further))
    numbered = [tuple(names.graph(graph)) for graph in graphs]
    for graph in numbered:
        goals += assumption.obligations(solver, graph)
    if evidence.axioms == "gaussoid" and (axioms := solver.loop.axioms):
        chosen = (axioms.choices[graph] for graph in numbered)
        its_keys["gaussoids"] = [[[names[x], names[y], *names.of(s)] for x, y, s in each] for each in chosen]
    lemmas = list(map(lemma_entry, solver.formula.lemmas))
    pattern = report.pattern.to_dict()
    return {
        "format": "rcpc-certificate",
        "version": 3,
        "status": report.status,
        "variables": list(names.variables),
        "assume": assumption.name if len(assumption.parts) == 1 else [part.name for part in assumption.parts],
        "axioms": evidence.axioms or "none",
        "hidden_causes": evidence.graphs.hidden_causes,
        "proviso": proviso_of(assumption, solver) is not None,
        "assumptions": list(report.assumptions),
        "knowledge": knowledge.to_dict(),
        **its_keys,
        **in_bulk,
        "facts": [fact_entry(*known) for known in facts],
        "pattern": {
            key: pattern[key] for key in ("variables", "hidden_causes", *EDGE_KEYS, *TRIPLE_KEYS) if key in pattern
        },
        "claims": claim_entries,
        "further": further_entries,
        "missed": [claim.to_dict() for claim in report.missed],
        "ancestors": [claim.to_dict() for claim in report.ancestors or ()],
        "dags": list(map(arrow_lists, graphs)),
        "rivals": list(map(arrow_lists, rivals)),
        "atoms": _atoms(solver.formula, names),
        "lemmas": lemmas,
        "proof": _prove([lemma.clause for lemma in solver.formula.lemmas], dict.fromkeys(goals)),
    }


def _atoms(formula: Formula, names: Names) -> list[list[Any] | None]:
    """None for one that the solver used for itself, in no lemma."""
    atoms: list[list[Any] | None] = [None] * formula.atoms
    for kind, table in (("arrow", formula.arrows), ("before", formula.orders)):
        for pair, literal in table.items():
            if literal > 0:
                atoms[literal - 1] = [kind, *names.at(pair)]
    for (kind, nodes, number), atom in formula.defined.items():
        atoms[atom - 1] = [kind, *names.at(nodes), *([] if number is None else [number])]
    return atoms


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
