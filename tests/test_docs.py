"""Runs every example in the README and the manual.

A block after `<!-- file: NAME -->` is written to that file. In a console block, the lines under a command must come in
its output in that order, and "..." stands for anything.
"""

import re
import shlex
import sys

import pytest

import rcpc_logic as rl
from places import CASES, ROOT, case
from rcpc_logic.cli.algorithm_options import ALGORITHMS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)
WITH_EXAMPLES = [page for page in PAGES if re.search("```(console|python)", page.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.stem)
def test_examples(page, rcpc, tmp_path, monkeypatch):
    (tmp_path / "cases").symlink_to(CASES)
    monkeypatch.setattr(sys, "path", list(sys.path))
    names = {}
    for file, language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            (tmp_path / file).write_text(body, encoding="utf-8")
        elif language == "python":
            exec(body, names)
        elif language == "console":
            for command, expected in re.findall(r"^\$ rcpc (.*)\n((?:[^$\n].*\n|\n)*)", body, re.MULTILINE):
                run = rcpc(*shlex.split(command))
                assert run.code != 2, run.err
                assert re.match(".*".join(map(re.escape, re.split(r"\.\.\.\n?", expected))), run.out, re.DOTALL), (
                    run.out
                )
    for name, test in names.items():
        if name.startswith("test_"):
            test()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        text = target.read_text(encoding="utf-8") if anchor else ""
        headings = {
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall("^#+ (.*)", text, re.MULTILINE)
        }
        assert not anchor or anchor in headings


def test_the_readme_picture_is_current():
    """Redraw it with: rcpc verify cases/alarm-cancelled.toml --out docs/alarm.svg"""
    titles = [
        sorted(re.findall("<title>.*?</title>", svg))
        for svg in ((ROOT / "docs" / "alarm.svg").read_text(), rl.to_svg(rl.verify(case("alarm-cancelled"))))
    ]
    assert titles[0] == titles[1]


def test_help_names_every_algorithm():
    assert tuple(rl.compare(case("twin-colliders"))) == ALGORITHMS
