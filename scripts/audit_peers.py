"""The soundness of other libraries with a perfect oracle, through the hooks in peer_hooks.py.

    python scripts/audit_peers.py pc [--models discrete-4.txt]
    python scripts/audit_peers.py fci
    python scripts/audit_peers.py scores [--examples 500] [--seed 1]
    python scripts/audit_peers.py seeds

Run it with a Python that has this package and the libraries. `--hook NAME` picks some of an audit's hooks, and
`--cases FOLDER` keeps each smallest failure as a case file.
"""

import argparse
import random
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

import peer_hooks
import rcpc_logic as rl
from rcpc_logic.experiments.generate.recipes import population
from rcpc_logic.model.bits import members
from rcpc_logic.oracles.arrays import DEPENDENT
from rcpc_logic.testing import census

PC = ("causal_learn_pc", "pgmpy_pc", "causal_learn_conservative", "pybnesian_conservative", "tigramite_conservative")
FCI = ("causal_learn_fci", "andrey_fci")
SCORES = ("causal_learn_ges", "causal_learn_boss", "boss_with_backward_search", "causal_learn_grasp", "grasp_repaired")
NESTED_ASSUMPTIONS = ("minimal", "p-minimal", "frugal")
KINDS = {"nothing": "faithful", "paths": "adjacency-faithful", "edges": "an edge cancels"}
FAINTEST_CORRELATION = 1e-3  # ten times what the hooks' penalty lets through


def print_row(*cells):
    print("| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else cell for cell in cells) + " |", flush=True)


def print_header(*cells):
    print_row(*cells)
    print("|---" * len(cells) + "|")


def keep(options, name, case):
    if options.cases:
        options.cases.mkdir(exist_ok=True)
        (options.cases / f"{name}.toml").write_text(case, encoding="utf-8")


def censuses(options, hooks, oracles):
    """`oracles` has the census's keywords under each label."""
    print_header("Oracles", "Count", "Hook", "Unsound", "False arrow or mark", "Incomplete", "Errors")
    for label, keywords in oracles.items():
        result = census(
            algorithms=[getattr(peer_hooks, hook) for hook in hooks], jobs=options.jobs, **keywords
        ).to_dict()
        for hook, row in result["algorithms"].items():
            counts = (row[key] for key in ("unsound", "unsound_arrow", "incomplete", "errors"))
            print_row(label, result["faithful"] + result["unfaithful"], f"`{hook}`", *counts)
            for fault, case in row["smallest"].items():
                keep(options, f"{hook}-{label}-{fault}", case)


def audit_pc(options):
    oracles = {"models": options.models} if options.models else {"variables": 4, "family": "semigraphoid"}
    censuses(options, options.hook or PC, {"listed" if options.models else "semigraphoid-4": oracles})


def audit_fci(options):
    rolls = [("graph", 4), ("graph", 5), ("semigraphoid", 4)]
    oracles = {
        f"{family}-{size}": {"variables": size, "family": family, "hidden_causes": True} for family, size in rolls
    }
    censuses(options, options.hook or FCI, oracles)


def audit_scores(options):
    """A result is one class of DAGs, so the fair question is whether that class is among the consistent ones."""
    hooks = options.hook or SCORES
    print_header("Models", "Hook", *(f"Not {assume}" for assume in NESTED_ASSUMPTIONS))
    for cancelled, label in KINDS.items():
        counts, smallest = Counter(), {}
        for model in linear_models(cancelled, options.examples, options.seed):
            classes = {name: set(rl.dag_arrows(model, classes=True, assume=name)) for name in NESTED_ASSUMPTIONS}
            for hook in hooks:
                found = tuple(sorted(rl.discover(model, getattr(peer_hooks, hook)).to_networkx().edges))
                counts.update((hook, assume) for assume in classes if found not in classes[assume])
                if found not in classes["p-minimal"]:
                    failure = model.size, len(model.dag.edges), rl.case_text(model)
                    smallest[hook] = min(failure, smallest.get(hook, failure))
        for hook in hooks:
            print_row(label, f"`{hook}`", *(counts[hook, assume] for assume in NESTED_ASSUMPTIONS))
        for hook, (*_, case) in smallest.items():
            keep(options, f"{hook}-{cancelled}", case)


def audit_seeds(options):
    """The two searches start from random orders, so try many on the smallest faithful models on which they fail."""
    print_header("Model", "Hook", "Seeds of 20 that miss its class")
    for arrows in (["B -> A", "C -> A", "D -> A"], ["C -> B", "D -> B", "B -> A", "D -> A"]):
        model = rl.Linear(list("ABCD"), dict(zip(arrows, ("1/2", "3/4", "1", "2/3"), strict=False)))
        truth = rl.exact(model, assume="faithful").as_cpdag()
        for hook in options.hook or SCORES[1:]:
            found = (rl.discover(model, partial(getattr(peer_hooks, hook), seed=seed)) for seed in range(20))
            print_row(", ".join(arrows), f"`{hook}`", sum(pattern.as_cpdag() != truth for pattern in found))


def linear_models(cancelled, count, seed):
    """As a hunt draws them, on 4 to 6 variables, but for those with a dependence too faint for a score to see."""
    rng, wanted = random.Random(seed), population("linear", [cancelled], 4, 6, most_hidden=0)
    while count:
        model = wanted.draw(rng.randrange).build()
        if model is not None and faintest_dependence(model) >= FAINTEST_CORRELATION:
            count -= 1
            yield model


def faintest_dependence(model):
    covariance, faintest = model.covariance().to_numpy(), 1.0
    for x, given, y in np.argwhere(model.answers == DEPENDENT).tolist():
        chosen = [x, y, *members(given)]
        precision = np.linalg.inv(covariance[np.ix_(chosen, chosen)])
        faintest = min(faintest, abs(precision[0, 1]) / np.sqrt(precision[0, 0] * precision[1, 1]))
    return faintest


if __name__ == "__main__":
    audits = {"pc": audit_pc, "fci": audit_fci, "scores": audit_scores, "seeds": audit_seeds}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("audit", choices=audits)
    parser.add_argument("--hook", action="append", choices=(*PC, *FCI, *SCORES), metavar="NAME")
    parser.add_argument("--models", type=Path, help="for pc (default: the semigraphoids on 4 variables)")
    parser.add_argument("--examples", type=int, default=500, help="for scores: models of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--cases", type=Path)
    chosen = parser.parse_args()
    audits[chosen.audit](chosen)
