from pathlib import Path

import rcpc_logic as rl

ROOT = Path(__file__).parent.parent
CASES = ROOT / "cases"


def path_of(name):
    return CASES / f"{name}.toml"


def case(name):
    return rl.load(path_of(name))
