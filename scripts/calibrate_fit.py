"""How many true arrows the verdicts on data find, and how many of those that they draw are wrong.

    python scripts/calibrate_fit.py [--tuning] [--kinds gaussian ...] [--widest 25] [--peers]

"Found" is the share of the true equivalence class's arrows; "wrong" is that of those drawn that the true DAG lacks.
With hidden causes both count marks, against the true PAG and against who causes whom. The standard networks need
pgmpy; --peers needs flopsearch and andrey-core.
"""

import argparse
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import product

import networkx as nx
import numpy as np

import rcpc_logic as rl
from measuring import print_heading, print_row
from rcpc_logic.model.equivalence import cpdag
from rcpc_logic.model.graphs import directed_part
from simulations import Setting, simulate

KINDS = [
    *("gaussian", "exponential", "heavy-tailed", "log-normal", "outliers"),
    *("categorical", "networks", "mixed", "missing", "categorical, missing"),
    *("ratings", "rounded", "non-linear", "hidden"),
]
BOOTSTRAP_RUNS = 100
CPC_DEPTH = 6  # or a hub would pass its limit of tests


def settings(kind, tuning):
    """The two sets share no seed, shape or network."""
    if tuning:
        shapes, rows, repeats = [(10, 2), (10, 4), (14, 3), (14, 5), (24, 3)], [300, 2000, 20_000], 4
    else:
        shapes, rows, repeats = [(8, 2), (12, 4), (16, 6), (25, 2), (40, 4)], [200, 500, 1000, 5000, 100_000], 2
    if kind == "networks":
        shapes = ["child", "insurance", "water", "alarm"] if tuning else ["sachs", "hailfinder", "hepar2", "win95pts"]
    if kind == "gaussian" and not tuning:
        shapes, rows = [*shapes, (30, 6), (100, 3)], [100, *rows]
    if kind in ("categorical", "networks", "mixed", "categorical, missing") and not tuning:
        rows = [500, 1000, 5000, 20_000]
    if kind == "categorical":  # its wrong arrows come many at a time
        repeats = 4
    cases = product(shapes, rows, range(repeats))
    return [Setting(kind, shape, count, seed) for seed, (shape, count, _) in enumerate(cases, 0 if tuning else 50_000)]


def oracle_of(table):
    try:
        return rl.from_data(table.frame)
    except rl.InputError:  # in some standard networks, a variable is determined by others
        return rl.from_data(table.frame.astype("category"), "chi2")


def ours(table, hidden):
    return {"plausible DAGs": marks(rl.exact(oracle_of(table), hidden_causes=hidden), hidden)}


def peers(table, hidden, numbers=None):
    """`numbers` stands in for the table where a method takes no categories."""
    import andrey

    if hidden:
        ends = andrey.fci(table.frame.to_numpy(), alpha=0.01).structure.to_numpy()
        heads, tails = named(table, ends.T == 2), named(table, ends == 1)
        return {"FCI": {("arrowhead", *pair) for pair in heads} | {("tail", *pair) for pair in tails}}
    found = {"CPC": marks(rl.cpc(oracle_of(table), max_depth=CPC_DEPTH), hidden)}
    numbers = table.frame if numbers is None else numbers
    if numbers.dtypes.eq(float).all() and not numbers.isna().any(axis=None):
        ends = andrey.boss(numbers.to_numpy(), lambda_value=2, seed=0).structure.to_numpy()
        found["BOSS"] = named(table, (ends == 1) & (ends.T == 2))
        votes = bootstrap(numbers.to_numpy())
        found |= {f"FLOP, in {least} of 100": named(table, votes >= least) for least in (80, 90, 95)}
    return found


def bootstrap(values):
    import flopsearch

    rng = np.random.default_rng(0)
    votes = np.zeros((values.shape[1],) * 2, int)
    for _ in range(BOOTSTRAP_RUNS):
        with suppress(RuntimeError):  # FLOP fails on a resample in which a column is constant
            votes += flopsearch.flop(values[rng.integers(len(values), size=len(values))], 2.0, restarts=0) == 1
    return votes


def named(table, matrix):
    return {tuple(table.frame.columns[pair]) for pair in np.argwhere(matrix)}


def marks(pattern, hidden):
    if hidden:
        return {(claim.kind, *claim.nodes) for claim in pattern.claims() if claim.kind in ("arrowhead", "tail")}
    return set(pattern.directed)


def truth(table, hidden):
    """What could be found, and a test of whether a thing drawn is true."""
    graph = nx.DiGraph(table.arrows)
    graph.add_nodes_from(table.frame)
    if not hidden:
        model = rl.Graph(list(graph), table.arrows)
        return set(model.names.arrows(directed_part(cpdag(model.graph)))), set(table.arrows).__contains__
    model = rl.Graph(list(graph), table.arrows, hidden=[name for name in graph if name not in table.frame])

    def is_true(mark):
        kind, a, b = mark
        return nx.has_path(graph, a, b) if kind == "tail" else not nx.has_path(graph, b, a)

    return marks(rl.exact(model, hidden_causes=True), hidden), is_true


def is_small(setting):
    """The peers take minutes on the rest."""
    return 200 <= setting.rows <= 5000 and (isinstance(setting.shape, str) or setting.shape[0] <= 40)


def calibrate(kind, options):
    """A row for each method: all settings together, and the worst number of rows or shape."""
    counts = defaultdict(lambda: defaultdict(Counter))
    for setting in settings(kind, options.tuning):
        too_wide = not isinstance(setting.shape, str) and setting.shape[0] > options.widest
        if too_wide or (options.peers and not is_small(setting)):
            continue
        table, hidden = simulate(setting), kind == "hidden"
        findable, is_true = truth(table, hidden)
        label = kind if setting.rows >= 200 else f"{kind}, {setting.rows} rows"
        shape = setting.shape.upper() if kind == "networks" else "{} variables, degree {}".format(*setting.shape)
        for method, drawn in (ours(table, hidden) | (peers(table, hidden) if options.peers else {})).items():
            tally = {"findable": len(findable), "found": len(drawn & findable), "drawn": len(drawn)}
            tally["wrong"] = len(drawn) - sum(map(is_true, drawn))
            for group in ("all", f"{setting.rows:,} rows", shape):
                counts[label, method][group].update(tally)
    for (label, method), groups in counts.items():
        least = min((group for group in groups if groups[group]["findable"]), key=lambda g: found_share(groups[g]))
        worst = max(groups, key=lambda group: wrong_share(groups[group]))
        overall = f"{found_share(groups['all']):.0%}", wrong_text(groups["all"])
        extremes = f"{found_share(groups[least]):.0%}: {least}", f"{wrong_text(groups[worst])}: {worst}"
        print_row(label, method, *overall, *extremes)


def found_share(count):
    return count["found"] / count["findable"]


def wrong_share(count):
    return count["wrong"] / max(count["drawn"], 1)


def wrong_text(count):
    return f"{wrong_share(count):.1%} ({count['wrong']:,} of {count['drawn']:,})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tuning", action="store_true", help="the simulations that the prices were chosen on")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--widest", type=int, default=100, help="leave out the tables with more variables")
    parser.add_argument("--peers", action="store_true")
    arguments = parser.parse_args()
    print_heading("Data", "Method", "Found", "Wrong", "Least found", "Most wrong")
    for chosen in arguments.kinds:
        calibrate(chosen, arguments)
