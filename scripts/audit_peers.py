"""The soundness of other libraries with a perfect oracle, by `rcpc census` on the hooks in peer_hooks.py.

    python scripts/audit_peers.py [--models discrete-4.txt] --peers PYTHON --pybnesian PYTHON

`--peers` has this package, causal-learn, pgmpy and tigramite; `--pybnesian` has this package and pybnesian.
Without `--models`, the oracles are all the semigraphoids on 4 variables.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

HOOKS = ("causal_learn_pc", "pgmpy_pc", "causal_learn_conservative", "pybnesian_conservative", "tigramite_conservative")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--pybnesian", default=sys.executable)
    parser.add_argument("--cases", type=Path, help="a folder for each library's smallest counterexample")
    options = parser.parse_args()
    oracles = (
        ["--models", options.models.resolve()] if options.models else ["--variables", "4", "--family", "semigraphoid"]
    )
    print("| Hook | Unfaithful oracles | With a false arrow | With a missed arrow | Errors |\n|---|---|---|---|---|")
    for hook in HOOKS:
        python = options.pybnesian if hook.startswith("pybnesian") else options.peers
        command = [python, "-m", "rcpc_logic", "census", *oracles, "--algorithm", f"peer_hooks:{hook}", "--json"]
        run = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True, check=False)
        if run.returncode > 1 or not run.stdout:
            raise SystemExit(run.stderr)
        census = json.loads(run.stdout)
        [row] = census["algorithms"].values()
        print(
            f"| `{hook}` | {census['unfaithful']:,} | {row['unsound_arrow']} | {row['incomplete']} | {row['errors']} |",
            flush=True,
        )
        if options.cases and "unsound" in row["smallest"]:
            (options.cases / f"{hook}.toml").write_text(row["smallest"]["unsound"])
