"""PC, CPC and RCPC on data beside andrey and PyBNesian: whole calls, from the table in memory to the graph.

    python scripts/benchmark_data.py --seed 1 --peers PYTHON --pybnesian PYTHON

`--peers` has andrey-core, causal-learn and pgmpy; `--pybnesian` has pybnesian, pyarrow 17 and pandas 2.
Skeletons are compared before times. On Gaussian data ours must equal andrey's, and on discrete data
causal-learn's, which tests as we do. PyBNesian uses Student's t, and counts empty cells in its degrees of
freedom, so the number of edges on which it differs is printed.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import models

GAUSSIAN = [(size, degree) for size in (20, 100, 500, 1000) for degree in (2, 4)]
NETWORKS = ("alarm", "hepar2", "andes")


def timed(python, library, algorithm, path, repeats=20):
    command = [python, str(Path(__file__).with_name("peer_timing.py")), library, algorithm, str(path), str(repeats)]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()[-1])
    return result["seconds"], set(map(tuple, result["skeleton"]))


def compare(label, table, path, options):
    np.save(path, table)
    ours = {name: timed(sys.executable, "rcpc", name, path) for name in ("pc", "cpc", "rcpc")}
    andrey = timed(options.peers, "andrey", "pc", path)
    plain, conservative = (timed(options.pybnesian, "pybnesian", name, path) for name in ("pc", "cpc"))
    reference = timed(options.peers, "causal_learn", "pc", path, 0) if table.dtype.kind == "i" else andrey
    if any(skeleton != reference[1] for _, skeleton in ours.values()):
        raise SystemExit(f"{label}: the skeletons differ on {sorted(ours['pc'][1] ^ reference[1])}")
    bars = {"pc": min(andrey[0], plain[0]), "cpc": conservative[0], "rcpc": conservative[0]}
    cells = {name: f"{1000 * seconds:,.1f} (**{bars[name] / seconds:.1f}**)" for name, (seconds, _) in ours.items()}
    print(
        f"| {label} | {1000 * andrey[0]:,.1f} | {1000 * plain[0]:,.1f} | {cells['pc']} | "
        f"{1000 * conservative[0]:,.1f} | "
        f"{cells['cpc']} | {cells['rcpc']} | {len(plain[1] ^ reference[1])} of {len(reference[1]):,} |",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--pybnesian", default=sys.executable)
    parser.add_argument("--networks", type=Path, help="a folder with alarm.bif.gz and the others (default: pgmpy's)")
    parser.add_argument("--only", choices=("gaussian", "discrete"))
    chosen = parser.parse_args()
    print("Milliseconds, and in brackets how many times faster ours is.\n")
    print("| Data | andrey | PyBNesian | `pc` | PyBNesian, conservative | `cpc` | `rcpc` | PyBNesian differs on |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.npy")
        for size, degree in GAUSSIAN if chosen.only != "discrete" else ():
            sample = models.gaussian_sample(
                *models.random_dag(size, degree, random.Random(chosen.seed)), 2000, chosen.seed
            )
            compare(f"Gaussian, {size:,} variables, degree {degree}", sample, file, chosen)
        for network in NETWORKS if chosen.only != "gaussian" else ():
            _, sample = models.discrete_sample(models.network_text(network, chosen.networks), 10_000, chosen.seed)
            compare(network.upper(), sample[:, sample.any(axis=0)], file, chosen)
