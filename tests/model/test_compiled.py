"""The first use of a compiled loop, in a process of its own."""

import os
import subprocess
import sys

# The notice is only for the loops of this package, so this one takes the name of a module in it.
PROGRAM = """
from rcpc_logic.model.compiled import compiled

def twice(number):
    return 2 * number

twice.__module__ = "rcpc_logic.model.compiled"
loop = compiled(twice)
print(loop(2), loop(1.5))
"""


def run(folder, **settings):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")} | settings
    done = subprocess.run([sys.executable, folder / "loop.py"], env=environment, capture_output=True, text=True)
    assert done.stdout == "4 3.0\n", done.stderr
    return done.stderr


def test_only_the_first_run_says_that_it_compiles(tmp_path):
    (tmp_path / "loop.py").write_text(PROGRAM)
    assert run(tmp_path).count("Compiling") == 1
    assert run(tmp_path) == ""


def test_it_works_with_no_folder_to_write_in(tmp_path):
    (tmp_path / "loop.py").write_text(PROGRAM)
    (tmp_path / "__pycache__").touch()  # a file in a folder's place stops even the superuser
    blocked = str(tmp_path / "__pycache__")
    assert run(tmp_path, HOME=blocked, XDG_CACHE_HOME=blocked).count("Compiling") == 1
    assert not list(tmp_path.rglob("*.nbi"))


def test_a_change_to_an_imported_loop_is_compiled_in(tmp_path):
    (tmp_path / "loop.py").write_text(
        "from part import scaled\nfrom rcpc_logic.model.compiled import in_place\n\n"
        "@in_place\ndef loop(number):\n    return scaled(number)\n\nprint(loop(2))"
    )
    for factor in (2, 30):
        part = f"from rcpc_logic.model.compiled import inner\n\n@inner\ndef scaled(n):\n    return {factor} * n"
        (tmp_path / "part.py").write_text(part)
        assert subprocess.check_output([sys.executable, tmp_path / "loop.py"], text=True) == f"{2 * factor}\n"
