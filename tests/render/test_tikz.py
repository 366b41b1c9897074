"""TikZ, compiled by a real LaTeX."""

import shutil
import subprocess

import pytest

import rcpc_logic as rl
from places import case, path_of


def has_tikz():
    found = shutil.which("pdflatex") and subprocess.run(["kpsewhich", "tikz.sty"], capture_output=True, check=False)
    return found and found.returncode == 0


needs_latex = pytest.mark.skipif(not has_tikz(), reason="needs pdflatex and TikZ")
NAMES = [r"\input{x}", "50% & #1", "a_b^c~$", "}{", "^^5cend", 'é "ü" β', "温度", "two\n\nlines", "a--b!`", r"\par]"]


def compiled(folder, name):
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "-no-shell-escape", name],
        cwd=folder,
        input=b"",
        capture_output=True,
        check=False,
    )
    log = run.stdout.decode(errors="replace")
    assert run.returncode == 0, log
    return log


@needs_latex
def test_a_file_compiles_alone_on_one_page(rcpc, tmp_path):
    assert rcpc("paths", path_of("alarm-cancelled"), "--out", "paths.tex").code == 0
    assert "(1 page," in compiled(tmp_path, "paths.tex")


@needs_latex
def test_every_kind_of_picture_can_be_input_and_names_stay_text(tmp_path):
    a, b, c, d, e, *_ = NAMES
    oracle = rl.Graph(NAMES, [(a, c), (b, c), (c, d), (e, a), (d, NAMES[5])])
    drawn = {"variables": NAMES, "directed": [(a, c), (d, c), (e, a)], "undirected": [(b, c)]}
    results = [
        rl.verify(oracle, drawn),
        rl.cpc(case("twin-colliders")),
        rl.verify(case("noisy-xor")),
        rl.Pattern(NAMES, partial=[(a, b)], circles=[(b, c)], bidirected=[(c, d)]),
        rl.paths(case("uf-separation-gap"), "U _||_ C"),
    ]
    for number, result in enumerate(results):
        (tmp_path / f"figure{number}.tex").write_text(rl.to_tikz(result), encoding="utf-8")
    body = "".join(rf"\input{{figure{number}}}\newpage" + "\n" for number in range(len(results)))
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{body}\end{{document}}"
    )
    assert f"({len(results)} pages," in compiled(tmp_path, "paper.tex")


def test_ambiguous_triples_and_cancelled_paths_are_marked():
    def strokes(result, style):
        return rl.to_tikz(result).count(rf"\draw[{style}] ") - 1  # one is in the legend

    assert strokes(rl.cpc(case("twin-colliders")), "ambiguous") == 2
    gap = rl.paths(case("uf-separation-gap"), "U _||_ C")
    assert (strokes(gap, "open"), strokes(gap, "cancelled")) == (1, 2)
