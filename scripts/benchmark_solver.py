"""The solver beside clingo on dconnect.lp, and the command on large models.

    python scripts/benchmark_solver.py --seed 1 [--only clingo|command] [--networks FOLDER]

Beside clingo, each side runs in a fresh process with its facts loaded before the clock starts: ours as an oracle,
clingo's as a parsed program. Both then find the forced arrows, and the answers must agree. Our time also covers
forced edges and triples, which clingo is not asked for. The command is timed as a whole process.
"""

import argparse
import json
import multiprocessing
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import models
import rcpc_logic as rl

HERE = Path(__file__).parent
WORKLOADS = [(12, 10), (20, 2), (20, 1), (25, 1), (30, 1)]


def facts_of(size, order, degree, seed):
    names, arrows = models.random_dag(size, degree, random.Random(seed))
    return names, *models.listed_facts(rl.Graph(names, arrows), order)


def ours(size, order, degree, seed, _):
    names, independent, dependent = facts_of(size, order, degree, seed)
    rl.exact(rl.Graph(["A", "B"], ["A -> B"]))  # imports
    loading = time.perf_counter()
    oracle = rl.Facts(names, independent, dependent, unlisted="unknown")
    began = time.perf_counter()
    arrows = rl.exact(oracle).directed
    return time.perf_counter() - began, began - loading, peak_megabytes(), set(arrows)


def theirs(size, order, degree, seed, patience):
    import clingo

    names, independent, dependent = facts_of(size, order, degree, seed)
    lines = [f"v({name[1:]})." for name in names] + [
        f"apart({x[1:]},{y[1:]})." for x, y in {f[:2] for f in independent}
    ]
    questions = {}
    for x, y, given in dependent:
        if (x, given) not in questions:
            number = questions[x, given] = len(questions)
            lines += [f"from({number},{x[1:]}).", *(f"given({number},{name[1:]})." for name in given)]
        lines.append(f"reach({questions[x, given]},{y[1:]}).")
    loading = time.perf_counter()
    control = clingo.Control(["0", "--enum-mode=cautious", "--warn=none"])
    control.add("base", [], (HERE / "dconnect.lp").read_text() + "\n".join(lines))
    found = []
    began = time.perf_counter()
    control.ground([("base", [])])
    with control.solve(on_model=lambda model: found.append(model.symbols(shown=True)), async_=True) as handle:
        finished = handle.wait(patience)
        seconds = time.perf_counter() - began
        handle.cancel()
    arrows = {tuple(f"X{end}" for end in arrow.arguments) for arrow in found[-1]} if finished else None
    return seconds, began - loading, peak_megabytes(), arrows


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def beside_clingo(options):
    print("| Variables | Order | Seed | Ours | clingo | Ratio | Loading, ours / clingo | Peak, ours / clingo |")
    print("|---" * 8 + "|")
    for size, order in WORKLOADS:
        for seed in range(options.seed, options.seed + options.seeds):
            task = size, order, options.degree, seed, options.patience
            with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
                mine, my_load, my_peak, arrows = pool.apply(ours, task)
                other, its_load, its_peak, expected = pool.apply(theirs, task)
            if expected is not None and arrows != expected:
                raise SystemExit(f"the answers differ on {task}: {arrows ^ expected}")
            over = "over " * (expected is None)
            print(
                f"| {size} | {'all' if order == size - 2 else order} | {seed} | {1000 * mine:.0f} ms | "
                f"{over}{other:.1f} s | {over}{other / mine:,.0f} | {1000 * my_load:.0f} / {1000 * its_load:.0f} ms | "
                f"{my_peak:.0f} / {its_peak:.0f} MB |",
                flush=True,
            )


def timed(label, *arguments):
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "rcpc_logic", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{label}: exit {os.waitstatus_to_exitcode(status)}")
    print(f"| {label} | {time.perf_counter() - began:.2f} s | {usage.ru_maxrss / 1024:.0f} MB |", flush=True)


def whole_command(options, folder):
    cases = HERE.parent / "cases"
    print("| Work | Whole process | Peak |\n|---|---|---|")
    timed("`verify`, 5 variables", "verify", cases / "rcpc-example-1.toml")
    (folder / "none.toml").write_text('variables = ["A", "B", "C", "D", "E"]\nfacts.unlisted = "unknown"\n')
    timed("`dags --json`, all 29,281 on 5 variables", "dags", folder / "none.toml", "--json")
    for name in ("alarm-cancelled", "planted-100", "planted-1000"):
        timed(f"`verify`, `{name}`", "verify", cases / f"{name}.toml")
    large, certificate = cases / "planted-1000.toml", folder / "certificate.json"
    timed("The same with `--certificate`", "verify", large, "--certificate", certificate)
    timed("`check --against` of that certificate", "check", certificate, "--against", large)
    timed("The same with `--report`", "verify", large, "--report", folder / "report.html")
    timed("`dags --count`, `planted-1000`", "dags", large, "--count")
    timed("`explain`, an arrow of `alarm-cancelled`", "explain", cases / "alarm-cancelled.toml", "HR -> CO")
    for size, degree in ((1000, 3), (5000, 2)):
        for seed in range(options.seed, options.seed + options.seeds):
            model = rl.Linear(*models.planted_weights(size, degree, random.Random(seed)))
            (folder / "linear.toml").write_text(rl.case_text(model))
            timed(
                f"`verify`, linear, {size:,} variables, degree {degree}, seed {seed}", "verify", folder / "linear.toml"
            )
    for name in ("pigs", "link", "munin"):
        network, graph = folder / f"{name}.bif", folder / f"{name}.json"
        network.write_text(models.network_text(name, options.networks))
        graph.write_text(json.dumps(rl.exact(rl.load(network)).to_dict()))
        timed(f"`verify --graph`, {name.upper()}", "verify", network, "--graph", graph)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=3, help="how many, from --seed on")
    parser.add_argument("--degree", type=float, default=3, help="the mean degree of the DAGs beside clingo")
    parser.add_argument("--patience", type=float, default=30, help="seconds after which clingo is stopped")
    parser.add_argument("--networks", type=Path, help="a folder with pigs.bif.gz and the others (default: pgmpy's)")
    parser.add_argument("--only", choices=("clingo", "command"))
    chosen = parser.parse_args()
    if chosen.only != "command":
        beside_clingo(chosen)
    if chosen.only != "clingo":
        with tempfile.TemporaryDirectory() as temporary:
            whole_command(chosen, Path(temporary))
