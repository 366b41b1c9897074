"""Every feature, at a small size and a ten times larger one: CPU time as a command and in Python, and peak memory.

    python scripts/benchmark_features.py --seed 1 [--only TEXT]

The command is timed as a whole process. The Python call starts with the package imported and its input in memory:
an oracle that has not been asked anything, a certificate, a pattern or a pandas frame.
"""

import argparse
import gc
import importlib
import json
import pkgutil
import random
import shlex
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import cache, cached_property, partial
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import pandas

import models
import rcpc_logic as rl
import simulations
from measuring import duration, print_heading, print_row, run_command, timed
from rcpc_logic.cli.output import Exit
from rcpc_logic.formats import dimacs
from rcpc_logic.model.constants import MAX_EXHAUSTIVE
from rcpc_logic.testing import census, hunt

DEGREE = 3
ROWS = 5000
LEVELS = 3
MOST_RUNS = 3
REPEATED_WITHIN = 1  # second: a longer run varies little
ANSWERS = (Exit.DONE, Exit.REFUTED, Exit.INCONSISTENT, Exit.UNDECIDED)


def linear(size, rng):
    return rl.Linear(*models.planted_weights(size, DEGREE, rng))


def sparse_linear(size, rng):
    return rl.Linear(*models.planted_weights(size, 2, rng))


def graph(size, rng):
    return rl.Graph(*models.random_dag(size, DEGREE, rng))


def tree(size, rng):
    return rl.Graph([f"X{v}" for v in range(size)], [(f"X{rng.randrange(v)}", f"X{v}") for v in range(1, size)])


def confounded_graph(size, rng):
    names, arrows = models.random_dag(size + size // 10, DEGREE, rng)
    return rl.Graph(names, arrows, hidden=models.hidden_causes_among(arrows, size // 10, rng))


def cancelled_edge(size, rng):
    return models.cancelled_edge_model(size, min(DEGREE, size / 2), rng)


def first_order_facts(size, rng):
    source = graph(size, rng)
    return rl.Facts(source.variables, *models.listed_facts(source, 1), unlisted="unknown")


def continuous(size, rng, rows=ROWS, cut_every=None):
    names, arrows = models.random_dag(size, DEGREE, rng)
    frame = pandas.DataFrame(models.gaussian_sample(names, arrows, rows, rng.randrange(2**32)).round(4), columns=names)
    for name in names[::cut_every] if cut_every else ():
        frame[name] = [f"level{level}" for level in pandas.qcut(frame[name], LEVELS, labels=False)]
    return frame


def categorical(size, rng):
    return continuous(size, rng, cut_every=1)


def mixed(size, rng):
    return continuous(size, rng, cut_every=2)


def long_mixed(rows, rng):
    return continuous(20, rng, rows, cut_every=2)


def with_experiments(size, rng):
    setting = simulations.Setting("gaussian", (size, DEGREE), ROWS, rng.randrange(2**32), experiments="randomised")
    return simulations.simulate(setting).frame.round(4)


def unfaithful_table(size, rng):
    """All the facts of a linear model in which an edge cancels, without the model."""
    source = cancelled_edge(size, rng)
    return rl.Facts(source.variables, models.listed_facts(source, size - 2)[0], unlisted="dependent")


def cpdag(size, rng):
    return rl.exact(graph(size, rng))


def number(size, rng):
    return size


class Workload:
    """One input. Its files lie in the current folder, and are made when a feature first needs them."""

    def __init__(self, make, size, seed):
        self.size, self.seed, self.stem = size, seed, f"{make.__name__}-{size}"
        self.made = make(size, random.Random(seed))

    @cached_property
    def file(self):
        if isinstance(self.made, pandas.DataFrame):
            self.made.to_csv(path := f"{self.stem}.csv", index=False)
        elif isinstance(self.made, rl.Pattern):
            rl.write_graph(self.made, path := f"{self.stem}.dot")
        else:
            Path(path := f"{self.stem}.toml").write_text(rl.case_text(self.made))
        return path

    def fresh(self):
        """An oracle remembers its answers, so each call gets a new one."""
        return rl.load(self.file) if isinstance(self.made, rl.Oracle) else self.made

    @cached_property
    def report(self):
        return rl.verify(self.made, certificate=True)

    @cached_property
    def pattern(self):
        return rl.discover(oracle_of(self.made))

    @cached_property
    def certificate_file(self):
        Path(path := f"{self.stem}.json").write_text(json.dumps(self.report.certificate))
        return path

    @cached_property
    def chain(self):
        """Three variables, with a forced arrow from each to the next."""
        arrows = self.pattern.directed
        return random.Random(self.seed).choice([(a, b, d) for a, b in arrows for c, d in arrows if b == c])

    @property
    def arrow(self):
        return " -> ".join(self.chain[:2])

    @property
    def open_arrow(self):
        """An edge whose direction is not forced, so that there is a witness to draw."""
        return " -> ".join(random.Random(self.seed).choice(self.pattern.undirected))

    @property
    def ancestor(self):
        return " ~> ".join(self.chain[::2])


class Feature(NamedTuple):
    command: str
    """With the `Workload` as w."""
    call: Callable
    """Takes the fresh input, and the `Workload`."""
    make: Callable
    sizes: tuple[int, int]


def verifying(options, make, sizes, **keywords):
    def call(source, _):
        return rl.verify(oracle_of(source), **keywords)

    return Feature(f"verify {{w.file}} {options}", call, make, sizes)


def assuming(name, make, sizes):
    return verifying(f"--algorithm exact --assume {name}", make, sizes, pattern="exact", assume=name)


def discovering(algorithm, make, sizes):
    def call(source, _):
        return rl.discover(oracle_of(source), algorithm)

    return Feature(f"discover {{w.file}} --algorithm {algorithm}", call, make, sizes)


def oracle_of(source):
    if not isinstance(source, pandas.DataFrame):
        return source
    return rl.from_data(source, intervened="did" if "did" in source else None)


def with_axioms(name, sizes):
    return verifying(f"--algorithm exact --axioms {name}", first_order_facts, sizes, pattern="exact", axioms=name)


def effect_on(make, sizes):
    def call(source, w):
        return rl.effect(oracle_of(source), *w.chain[::2])

    return Feature("effect {w.file} {w.chain[0]} {w.chain[2]}", call, make, sizes)


def plan_on(make, sizes):
    return Feature("plan {w.file}", lambda source, _: rl.plan(oracle_of(source)), make, sizes)


def realising(family, sizes):
    return Feature(f"realise {{w.file}} --family {family}", lambda x, _: rl.realise(x, family), unfaithful_table, sizes)


def on_linear(command, call):
    return Feature(command, call, linear, (100, 1000))


HIDDEN = {"pattern": "exact", "hidden_causes": True}
FEATURES = {
    "`verify`": verifying("", linear, (100, 1000)),
    "`verify --certificate`": verifying("--certificate out.json", linear, (100, 1000), certificate=True),
    "`verify --report`": on_linear("verify {w.file} --report out.html", lambda x, _: rl.to_html(x, rl.verify(x))),
    "`verify --ancestors`": verifying("--ancestors", linear, (100, 1000), ancestors=True),
    "`verify`, a plain graph": verifying("", graph, (1000, 10_000)),
    "`verify`, a tree with no colliders": verifying("", tree, (1000, 10_000)),
    "`verify`, facts up to order 1": verifying("--algorithm exact", first_order_facts, (5, 50), pattern="exact"),
    "`--axioms semigraphoid`, facts up to order 1": with_axioms("semigraphoid", (5, 12)),
    "`--axioms gaussoid`, facts up to order 1": with_axioms("gaussoid", (5, 8)),
    "`discover`": discovering("rcpc", linear, (100, 1000)),
    "`discover --algorithm rcpc-plus`": discovering("rcpc-plus", linear, (100, 1000)),
    "`discover --algorithm exact`": discovering("exact", linear, (100, 1000)),
    "`compare`": on_linear("compare {w.file}", lambda x, _: rl.compare(x)),
    "`dags --count`": on_linear("dags {w.file} --count", lambda x, _: rl.count_dags(x)),
    "`dags --limit 100`": on_linear("dags {w.file} --limit 100", lambda x, _: list(islice(rl.dag_arrows(x), 100))),
    "`explain`, an arrow": on_linear("explain {w.file} '{w.arrow}'", lambda x, w: rl.explain(x, w.arrow)),
    "`explain`, an ancestor": on_linear("explain {w.file} '{w.ancestor}'", lambda x, w: rl.explain(x, w.ancestor)),
    "`explain --out`, as SVG": on_linear(
        "explain {w.file} '{w.open_arrow}' --out out.svg", lambda x, w: rl.to_svg(rl.explain(x, w.open_arrow))
    ),
    "`effect`": effect_on(linear, (100, 1000)),
    "`plan`": plan_on(linear, (100, 1000)),
    "`check --against`": on_linear(
        "check {w.certificate_file} --against {w.file}", lambda x, w: rl.check(w.report.certificate, x)
    ),
    "`export`": on_linear(
        "export {w.certificate_file} '{w.arrow}' --out out",
        lambda _, w: dimacs.export(w.report.certificate, rl.Claim.parse(w.arrow)),
    ),
    "`paths --limit 100`": on_linear("paths {w.file} --limit 100", lambda x, _: rl.paths(x, limit=100)),
    "`convert`, DOT to Tetrad": Feature(
        "convert {w.file} --out out.txt",
        lambda _, w: rl.write_graph(rl.read_graph(w.file), "out.txt"),
        cpdag,
        (1000, 10_000),
    ),
    "`convert`, DOT to SVG": Feature(
        "convert {w.file} --out out.svg", lambda _, w: rl.to_svg(rl.read_graph(w.file)), cpdag, (100, 1000)
    ),
    "`--assume faithful`, a plain graph": assuming("faithful", graph, (100, 1000)),
    "`--assume frugal`": assuming("frugal", linear, (100, 1000)),
    "`--assume frugal`, a cancelled edge": assuming("frugal", cancelled_edge, (4, 16)),
    "`--assume p-minimal`, a cancelled edge": assuming("p-minimal", cancelled_edge, (4, 8)),
    "`--assume minimal`, a cancelled edge": assuming("minimal", cancelled_edge, (4, 8)),
    "`--assume triangle-faithful`, a cancelled edge": assuming("triangle-faithful", cancelled_edge, (4, 8)),
    "`--hidden-causes`, degree 2": verifying("--algorithm exact --hidden-causes", sparse_linear, (10, 100), **HIDDEN),
    "`--hidden-causes`, a graph with hidden variables": verifying(
        "--algorithm exact", confounded_graph, (100, 1000), **HIDDEN
    ),
    "`discover`, continuous data": discovering("rcpc", continuous, (100, 1000)),
    "`discover`, categorical data": discovering("rcpc", categorical, (20, 200)),
    "`discover`, mixed data": discovering("rcpc", mixed, (20, 200)),
    "`discover`, rows of 20 mixed columns": discovering("rcpc", long_mixed, (30_000, 300_000)),
    "`verify`, continuous data": verifying("", continuous, (10, 100)),
    "`verify`, categorical data": verifying("", categorical, (10, 100)),
    "`verify`, mixed data": verifying("", mixed, (10, 100)),
    "`verify --hidden-causes`, continuous data": verifying(
        "--algorithm exact --hidden-causes", continuous, (10, 100), **HIDDEN
    ),
    "`verify --intervened`, a third of the variables set": verifying("--intervened did", with_experiments, (10, 100)),
    "`effect`, continuous data": effect_on(continuous, (10, 100)),
    "`plan`, continuous data": plan_on(continuous, (10, 100)),
    "`prove`, that RCPC is sound": Feature(
        "prove --variables {w.size}", lambda size, _: rl.prove(variables=size), number, (4, 7)
    ),
    "`realise --family linear`, a cancelled edge": realising("linear", (6, 10)),
    "`realise --family discrete`, a cancelled edge": realising("discrete", (4, 6)),
    "`hunt`, oracles tried": Feature(
        "hunt --examples {w.size} --seed {w.seed} --jobs 1",
        lambda size, w: hunt(examples=size, seed=w.seed, jobs=1),
        number,
        (200, 2000),
    ),
    "`census --family gaussoid --algorithm rcpc`": Feature(
        "census --family gaussoid --algorithm rcpc --variables {w.size} --jobs 1 --checkpoint progress",
        lambda size, _: census(size, "gaussoid", algorithms=["rcpc"], jobs=1),
        number,
        (4, 5),
    ),
}


def best_of_several(run):
    results = [run()]
    while len(results) < MOST_RUNS and results[0][0] < REPEATED_WITHIN:
        results.append(run())
    return min(results)


def measure(feature, workload):
    arguments = shlex.split(feature.command.format(w=workload))
    seconds, peak, code = best_of_several(partial(run_command, *arguments))
    if code not in ANSWERS:
        raise SystemExit(f"rcpc {shlex.join(arguments)}: exit {code}")

    def call():
        source = workload.fresh()
        gc.collect()
        return timed(feature.call, source, workload)[:1]

    size = f"{workload.size:,}{', gives up' * (code == Exit.UNDECIDED)}"
    return size, duration(seconds), f"{peak:,.0f} MB", duration(*best_of_several(call))


def warm_up():
    """Import everything, and compile the loops on data: those of the search for wide tables too."""
    for module in pkgutil.walk_packages(rl.__path__, "rcpc_logic."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    for make, size in product((continuous, categorical, mixed, with_experiments), (6, MAX_EXHAUSTIVE + 1)):
        rl.verify(oracle_of(make(size, random.Random(0))))


def main(seed, only):
    warm_up()
    workload = cache(partial(Workload, seed=seed))
    print_heading("Feature", *["Size", "Command", "Peak", "Python"] * 2)
    for label, feature in FEATURES.items():
        if only in label:
            small, large = (measure(feature, workload(feature.make, size)) for size in feature.sizes)
            print_row(label, *small, *large)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", metavar="TEXT", help="the rows whose first cell has this text")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main(options.seed, options.only)
