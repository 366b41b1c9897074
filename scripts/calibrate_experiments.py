"""How many arrows `verify --intervened` finds, how many are wrong, and how long it takes, beside andrey's GIES.

python scripts/calibrate_experiments.py [--seeds 2] [--first-seed 2000] [--kinds gaussian,mixed] [--sizes 9,16,30]
"""

import argparse
from collections import Counter, defaultdict
from itertools import product

import numpy as np

import rcpc_logic as rl
from measuring import timed
from simulations import DOSES, Setting, simulate

KINDS = "gaussian,heavy-tailed,non-linear,missing,mixed,categorical"


def can_be_told(table):
    """The arrows of every DAG that has the true skeleton and colliders, and the true arrows at the variables set."""
    names, targets = list(table.frame.columns[:-1]), set(table.frame.did)
    near = {name: {v for arrow in table.arrows if name in arrow for v in arrow} - {name} for name in names}
    into = {name: {tail for tail, head in table.arrows if head == name} for name in names}
    told = {(a, b) for a, b in table.arrows if {a, b} & targets or into[b] - near[a] - {a}}

    def by_meek(a, b):
        beside = [c for c in near[a] if (c, b) in told]
        return (
            any((c, a) in told and c not in near[b] for c in near[a] - {b})
            or any((a, c) in told for c in beside)
            or any(c != d and c not in near[d] for c in beside for d in beside)
            or any((c, d) in told and c not in near[b] for d in beside for c in near[a] - {b})
        )

    while more := {arrow for arrow in table.arrows if arrow not in told and by_meek(*arrow)}:
        told |= more
    return told


def ours(frame):
    report = rl.verify(rl.from_data(frame, intervened="did" if "did" in frame else None), "exact")
    return {claim.nodes for claim in report.fit.trusted}


def gies(frame):
    import andrey

    values = frame.drop(columns="did")
    was_set = np.array([frame.did == name for name in values]).T
    return {(a, b) for a, b, kind in andrey.gies(values, was_set).structure.oriented_edges() if kind == "directed"}


def measure(setting):
    table = simulate(setting)
    told = can_be_told(table)
    tally = Counter(told=len(told), plain=timed(ours, simulate(setting._replace(experiments=None)).frame)[0])
    for method in (ours, gies) if setting.kind not in ("missing", "mixed", "categorical") else (ours,):
        seconds, arrows = timed(method, table.frame)
        counts = {"found": len(arrows & told), "drawn": len(arrows), "wrong": len(arrows - set(table.arrows))}
        tally.update({(method, key): value for key, value in (counts | {"seconds": seconds}).items()})
    return tally


def line(label, tally):
    cells = [
        f"{tally[method, 'found'] / tally['told']:.0%}, {tally[method, 'wrong'] / tally[method, 'drawn']:.1%}"
        if tally[method, "drawn"]
        else ""
        for method in (ours, gies)
    ]
    return f"| {label} | {tally['told']} | {' | '.join(cells)} | {tally[ours, 'seconds'] / tally['plain']:.1f} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--first-seed", type=int, default=2000)
    parser.add_argument("--kinds", default=KINDS)
    parser.add_argument("--sizes", default="9,16,30")
    parser.add_argument("--rows", default="1000,5000")
    options = parser.parse_args()
    sizes, lengths = (list(map(int, text.split(","))) for text in (options.sizes, options.rows))
    print("| Tables | Can be told | Found, wrong | GIES | CPU time, over that with no experiments |")
    seed = options.first_seed
    for kind in options.kinds.split(","):
        for size in sizes:  # imports and compiles
            measure(Setting(kind, (size, 2), 500, 0, experiments="fixed"))
        totals = defaultdict(Counter)
        for size, rows, dose, _ in product(sizes, lengths, DOSES, range(options.seeds)):
            tally = measure(Setting(kind, (size, 3), rows, seed := seed + 1, experiments=dose))
            for label in (kind, f"{kind}, {dose}", f"{kind}, {size} columns", f"{kind}, {rows} rows"):
                totals[label].update(tally)
        print("\n".join(line(*total) for total in sorted(totals.items())), flush=True)


if __name__ == "__main__":
    main()
