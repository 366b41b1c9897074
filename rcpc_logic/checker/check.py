"""Checking a whole certificate."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import dratify

from rcpc_logic.checker.claims import holds, to_prove
from rcpc_logic.checker.dags import Dag, Questions
from rcpc_logic.checker.lemmas import check_lemma
from rcpc_logic.checker.premises import Premises
from rcpc_logic.checker.result import Check
from rcpc_logic.checker.steps import Invalid, item, items, require, step
from rcpc_logic.model.clock import checkpoint
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.pattern import EDGE_KEYS, Pattern

if TYPE_CHECKING:
    from rcpc_logic.oracles.base import Oracle

Certificate = Mapping[str, Any]
KnowledgeOf = Callable[[Sequence[str]], Knowledge | None]
"""The knowledge that the user expects, over these variables: a Tetrad file's wildcards need them."""


def check(certificate: Certificate, against: Oracle | None = None, knowledge: KnowledgeOf | None = None) -> Check:
    try:
        return _check(certificate, against, knowledge)
    except Invalid as error:
        return Check(False, str(error))


def _check(certificate: Certificate, against: Oracle | None, knowledge: KnowledgeOf | None) -> Check:
    premises = Premises(certificate)
    if knowledge is not None and (expected := knowledge(premises.names.variables)) is not None:
        with step("knowledge"):
            require(expected.known_arrows(premises.names) == premises.known, "it is not the knowledge given")
    lemmas = _each(certificate, "lemmas", "lemma", lambda lemma: check_lemma(premises, lemma))
    follows = _unit_propagation(lemmas)
    steps = _each(certificate, "proof", "proof step", lambda clause: follows(premises.clause(clause)))
    questions = Questions.of(premises)

    def consistent(arrows: object) -> Dag:
        dag = Dag(premises, arrows)
        dag.check_facts(questions, premises.faithful)
        return dag

    def judge(claim: Mapping[str, Any], verdict: str) -> str:
        require(verdict in ("certified", "unsupported", "contradicted", "undecided", "assumed"), "unknown verdict")
        for clause in to_prove(premises, claim, verdict) if verdict in ("certified", "contradicted") else ():
            follows(clause)
        if verdict in ("unsupported", "contradicted"):
            require(not holds(premises, claim, item(dags, claim["witness"])), "it holds in its witness")
        if verdict == "unsupported":
            require(holds(premises, claim, item(dags, claim["example"])), "it fails in its example")
        if verdict == "assumed":
            require(
                premises.data and claim["kind"] in ("edge", "gap") and holds(premises, claim, dags[0]),
                "it is not assumed",
            )
        return verdict

    dags = _each(certificate, "dags", "DAG", consistent)
    verdicts = Counter(_each(certificate, "claims", "claim", lambda claim: judge(claim, claim["verdict"])))
    missed = _each(certificate, "missed", "missed claim", lambda claim: judge(claim, "certified"))
    with step("status"):
        if certificate["status"] == "inconsistent":
            require(not verdicts and not missed, "an inconsistent oracle certifies nothing")
            follows([])
        else:
            require(dags, "there is no consistent DAG, so the claims might be vacuous")
            require(certificate["status"] == _status(premises, certificate, verdicts), "the verdicts give another")
    if against is not None:
        from rcpc_logic.checker.against import check_against

        check_against(premises, dags, against)
    claims = ", ".join(f"{count:,} {verdict}" for verdict, count in (verdicts + Counter(missed=len(missed))).items())
    checked = [
        f"{len(lemmas):,} lemmas, each re-derived from its reason",
        f"{len(steps):,} proof steps, each by unit propagation",
        f"the claims: {claims or 'none'}" if dags else "that the lemmas contradict one another",
        f"{len(dags):,} consistent DAG{'s' * (len(dags) != 1)}, against {'the input' if against else 'those facts'}",
    ]
    facts = f"{len(premises.facts):,} facts" + " and the gaps in bulk" * (
        premises.moral is not None or bool(premises.data)
    )
    trusted = [*premises.assumptions, "that nothing else was missed"] if dags else list(premises.assumptions)
    if against is None:
        trusted.insert(0, f"that its {facts} are true, and that no other fact rules out its DAGs (see --against)")
    checked.insert(0, f"{facts}, {'each asked of the input' if against else 'for their form only'}")
    return Check(True, None, certificate["status"], tuple(checked if dags else checked[:-1]), tuple(trusted))


def _each(certificate: Certificate, key: str, name: str, check_one: Callable[[Any], Any]) -> list[Any]:
    results: list[Any] = []
    with step(key):
        entries = items(certificate[key])
    try:
        for entry in entries:
            checkpoint(key, len(results), len(entries))
            results.append(check_one(entry))
    except Exception:
        with step(f"{name} {len(results)}"):
            raise
    return results


def _unit_propagation(lemmas: Sequence[Sequence[int]]) -> Callable[[Sequence[int]], None]:
    """RAT steps are refused: they keep a formula satisfiable, but do not follow from it."""
    formula = dratify.CNF()
    for clause in lemmas:
        formula.add(map(dratify.from_dimacs, clause))
    checker = dratify.DRATChecker(formula, check_rat=False)

    def follows(clause: Sequence[int]) -> None:
        require(checker.check_step("a", list(map(dratify.from_dimacs, clause))), "it does not follow from the lemmas")

    return follows


def _status(premises: Premises, certificate: Certificate, verdicts: Counter[str]) -> str:
    """The status that the verdicts give, once every claim of the pattern is seen to have one."""
    pattern = Pattern.from_dict(certificate["pattern"])
    require(pattern.names.sorted == premises.names.sorted, "the pattern is over other variables")
    drawn = {frozenset(pair) for key in EDGE_KEYS for pair in getattr(pattern, key)}
    open_pairs = {
        frozenset(premises.names.at((tail, head))) for head, tails in enumerate(premises.parents) for tail in tails
    }
    judged = {(claim["kind"], tuple(claim["nodes"])) for claim in certificate["claims"]}
    stated = {(claim.kind, claim.nodes) for claim in pattern.claims()}
    gaps = {("gap", tuple(sorted(pair))) for pair in open_pairs - drawn}
    require(stated | gaps <= judged, "a claim of the pattern has no verdict")
    require(
        all(kind == "gap" and frozenset(nodes) not in drawn for kind, nodes in judged - stated),
        "a claim is not the pattern's",
    )
    if verdicts["unsupported"] or verdicts["contradicted"] or pattern.faults:
        return "unsound"
    return "undecided" if verdicts["undecided"] else "sound"
