"""Checking a whole certificate."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import dratify

from rcpc_logic.checker import axioms
from rcpc_logic.checker.assumptions import ASSUMPTIONS, in_words
from rcpc_logic.checker.claims import holds, to_prove, verdicts_allowed
from rcpc_logic.checker.graphs import Graph, Questions, source_of_facts
from rcpc_logic.checker.knowledge import agrees, known
from rcpc_logic.checker.lemmas import ALWAYS, Lemma
from rcpc_logic.checker.migration import migrated
from rcpc_logic.checker.premises import Premises
from rcpc_logic.checker.result import Check
from rcpc_logic.checker.steps import Invalid, item, items, require, step
from rcpc_logic.model.classes import class_for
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
        if isinstance(certificate, Mapping) and certificate.get("evidence") == "fit":
            from rcpc_logic.checker.fit import check_fit

            return check_fit(certificate, against, knowledge, check)
        return _check(migrated(certificate), against, knowledge)
    except Invalid as error:
        return Check(False, str(error))


def _check(certificate: Certificate, against: Oracle | None, knowledge: KnowledgeOf | None) -> Check:
    premises = Premises(certificate)
    given = None if knowledge is None else knowledge(premises.names.variables)
    own = against.knowledge if against is not None and against.names.sorted == premises.names.sorted else None
    if given is not None or own is not None:
        with step("knowledge"):
            expected = (premises.knowledge if given is None else given) | (own or Knowledge())
            problem = "it lacks some of the input's own" if given is None else "it is not the knowledge given"
            require(_says(expected, premises) == _says(premises.knowledge, premises), problem)
    assumptions, questions = [ASSUMPTIONS[name] for name in premises.used], Questions.of(premises)
    kinds = ALWAYS | {"known": known} | axioms.LEMMAS[premises.axioms]
    kinds |= {kind: check for assumption in assumptions for kind, check in assumption.lemmas.items()}

    def markov(listed: object) -> Graph:
        graph = Graph(premises, listed)
        require(agrees(premises, graph), "it goes against the knowledge")
        require(graph.is_markov(questions), "it d-separates two variables that are dependent")
        return graph

    def derived(entry: Mapping[str, Any]) -> list[int]:
        require(entry["kind"] in kinds, "unknown kind of lemma, for this assumption")
        kinds[entry["kind"]](premises, lemma := Lemma(premises, entry, rivals))
        return lemma.clause

    def consistent(listed: object) -> Graph:
        graph = markov(listed)
        for demand in (demand for assumption in assumptions for demand in assumption.demands):
            demand(premises, graph, questions, follows)
        return graph

    def judge(claim: Mapping[str, Any], verdict: str) -> str:
        require(verdict in verdicts_allowed(premises, claim), "it cannot have that verdict")
        for clause in to_prove(premises, claim, verdict) if verdict in ("certified", "contradicted") else ():
            follows(clause)
        if verdict in ("unsupported", "contradicted"):
            require(not holds(premises, claim, item(graphs, claim["witness"])), "it holds in its witness")
        if verdict == "unsupported":
            require(holds(premises, claim, item(graphs, claim["example"])), "it fails in its example")
        return verdict

    with step("graph"):
        source = source_of_facts(premises, certificate["graph"]) if premises.evidence == "graph" else None
    rivals = _each(certificate, "rivals", "rival", markov)
    lemmas = _each(certificate, "lemmas", "lemma", derived)
    follows = _unit_propagation(lemmas)
    steps = _each(certificate, "proof", "proof step", lambda clause: follows(premises.clause(clause)))
    graphs = _each(certificate, "dags", "DAG", consistent)
    if premises.axioms != "none":
        axioms.check_graphs(premises, graphs, certificate)
    verdicts = Counter(_each(certificate, "claims", "claim", lambda claim: judge(claim, claim["verdict"])))
    verdicts.update(_each(certificate, "further", "further claim", lambda claim: judge(claim, claim["verdict"])))
    for key, name in (("missed", "missed claim"), ("ancestors", "ancestor")):
        verdicts[key] = len(_each(certificate, key, name, lambda claim: judge(claim, "certified")))
    with step("status"):
        if certificate["status"] == "inconsistent":
            require(not verdicts.total(), "an inconsistent oracle certifies nothing")
            require(not premises.by_way_of and premises.most_edges is None, "that needs a Markov DAG")
            follows([])
        else:
            require(graphs, "there is no consistent DAG, so the claims might be vacuous")
            require(certificate["status"] == _status(premises, certificate, verdicts), "the verdicts give another")
    if against is not None:
        from rcpc_logic.checker.against import check_against

        check_against(premises, graphs, source, against)
    proof = [
        f"{len(lemmas):,} lemmas, each re-derived from its reason",
        f"{len(steps):,} proof steps, each by unit propagation",
    ]
    return _valid(premises, certificate["status"], proof, +verdicts, len(graphs), against)


def _says(knowledge: Knowledge, premises: Premises) -> object:
    graphs = class_for(premises.hidden_causes)
    more = {claim.constraint for claim in knowledge.known_claims(premises.names, graphs) if not claim.only_arrows}
    return knowledge.known_arrows(premises.names, graphs), more


def _valid(
    premises: Premises, status: str, proof: list[str], verdicts: Counter[str], graphs: int, against: Oracle | None
) -> Check:
    asked, in_bulk = against is not None, premises.evidence != "facts"
    facts = f"{len(premises.facts):,} facts" + (" and the gaps in bulk" if in_bulk else "")
    if premises.evidence == "graph":
        facts = f"{len(premises.facts):,} facts and the graph's other separations and connections"
    facts += "" if premises.table is None else " and the whole table"
    checked = [f"{facts}, {'each asked of the input' if asked else 'for their form only'}", *proof]
    unseen = f"that its {facts} are true, and that no other fact, listed or implied, rules out its DAGs (see --against)"
    trusted = [] if asked else [unseen]
    if not asked and premises.by_way_of and premises.table is None:
        trusted.append("that the ends of each edge are dependent given every set, so that no Markov DAG is sparser")
    trusted += in_words(premises)
    if status == "inconsistent":
        return Check(
            True, None, status, (*checked, "that the lemmas contradict one another"), tuple(trusted), proved=True
        )
    if against is not None and _needs_axioms(premises, against):
        trusted.append("that its graphs fit some distribution: they were checked against the listed facts only")
    claims = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.items())
    noun = ("MAG" if premises.hidden_causes else "DAG") + ("" if graphs == 1 else "s")
    checked += [
        f"the claims: {claims or 'none'}",
        f"{graphs:,} consistent {noun}, against {'the input' if asked else 'those facts'}",
    ]
    return Check(True, None, status, tuple(checked), (*trusted, "that nothing else was missed"), proved=True)


def _needs_axioms(premises: Premises, oracle: Oracle) -> bool:
    """Whether it applies none to partial facts, where they could have ruled a witness out."""
    if premises.axioms != "none" or premises.evidence != "facts" or "faithful" in premises.used or oracle.semigraphoid:
        return False
    return not oracle.table.complete and any(oracle.table.independent)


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
    require(pattern.hidden_causes == premises.hidden_causes, "the pattern is of another kind of graph")
    drawn = {frozenset(pair) for key in EDGE_KEYS for pair in getattr(pattern, key)}
    possible = (premises.parents[head] | premises.spouses[head] for head in range(premises.size))
    open_pairs = {frozenset(premises.names.at((tail, head))) for head, tails in enumerate(possible) for tail in tails}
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
