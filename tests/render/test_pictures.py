"""SVG, and the HTML report in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

import rcpc_logic as rl
from drawn import patterns
from places import case

NAMES = ["<b>x</b>", 'a"b', "温度", "</script><img src=x onerror=alert(1)>", "E"]
BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
in_a_browser = pytest.mark.skipif(BROWSER is None and not os.environ.get("CI"), reason="needs Chromium on the PATH")


def nodes_of(svg):
    groups = ElementTree.fromstring(svg).findall(".//{*}g[@class='node']")
    return {group[1].text: [float(group[0].get(key)) for key in ("x", "y", "width", "height")] for group in groups}


def overlap(a, b):
    return all(a[axis] < b[axis] + b[axis + 2] and b[axis] < a[axis] + a[axis + 2] for axis in (0, 1))


@settings(max_examples=60)
@given(patterns())
def test_any_pattern_is_drawn_with_its_names_as_text(pattern):
    svg = pattern._repr_svg_()
    boxes = nodes_of(svg)
    assert boxes.keys() == set(pattern.variables)
    assert not any(overlap(a, b) for a, b in combinations(boxes.values(), 2))
    assert svg.count('<g class="stroke ambiguous"') == len(pattern.ambiguous)


def test_causes_are_above_their_effects():
    pattern = rl.rcpc(case("alarm-cancelled"))
    boxes = nodes_of(rl.to_svg(pattern))
    assert all(boxes[tail][1] < boxes[head][1] for tail, head in pattern.directed)


def mixed_verdicts():
    a, b, c, d, e = NAMES
    oracle = rl.Graph(NAMES, [(a, c), (b, c), (c, d), (e, a)])
    return oracle, rl.verify(oracle, {"variables": NAMES, "directed": [(a, c), (d, c), (e, a)], "undirected": [(b, c)]})


def test_verdicts_differ_by_more_than_colour():
    groups = ElementTree.fromstring(rl.to_svg(mixed_verdicts()[1])).findall(".//{*}g[@data-claim]")
    looks = {
        group.get("class").split()[1]: (group[2].get("stroke-dasharray"), group.findtext("{*}text")) for group in groups
    }
    assert looks.keys() == {"certified", "unsupported", "contradicted", "missed"}
    assert len(set(looks.values())) == 4


def browse(page, script, folder):
    """What `script` returns when it runs in the page."""
    probe = f"<script>document.body.textContent = 'RESULT' + JSON.stringify((() => {{{script}}})()) + 'END'</script>"
    (folder / "page.html").write_text(page + probe, encoding="utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run "
    flags += "--disable-background-networking --disable-component-update"
    command = [
        BROWSER,
        *flags.split(),
        *["--no-sandbox"] * (os.geteuid() == 0),
        f"--user-data-dir={folder / 'profile'}",
    ]
    dom = subprocess.run(
        [*command, "--dump-dom", (folder / "page.html").as_uri()], capture_output=True, timeout=120, check=True
    )
    return json.loads(html.unescape(re.search("RESULT(.*)END", dom.stdout.decode())[1]))


@in_a_browser
def test_choosing_an_arrow_shows_its_facts_or_its_witness(tmp_path):
    script = """
        const shown = {};
        for (const arrow of document.querySelectorAll("svg [data-claim]")) {
            arrow.querySelector(".line").dispatchEvent(new MouseEvent("click", {bubbles: true}));
            shown[arrow.classList[1]] = document.querySelector("aside").innerText;
        }
        const labels = [...document.querySelectorAll(".node text")].map(label => label.textContent);
        return {shown, labels, injected: document.querySelectorAll("b, img, [src], [href]").length};
    """
    result = browse(rl.to_html(*mixed_verdicts(), subject=NAMES[0]), script, tmp_path)
    assert (sorted(result["labels"]), result["injected"]) == (sorted(NAMES), 0)
    assert all("are dependent" in result["shown"][verdict] for verdict in ("certified", "missed", "contradicted"))
    assert all("It fails in" in result["shown"][verdict] for verdict in ("unsupported", "contradicted"))
    assert "It fails in" not in result["shown"]["certified"]


@in_a_browser
def test_every_alarm_label_fits_its_own_box(tmp_path):
    script = """
        const box = element => { const b = element.getBBox(); return [b.x, b.y, b.width, b.height]; };
        return [...document.querySelectorAll(".node")].map(node => [...node.children].map(box));
    """
    boxes = browse("<body>" + rl.to_svg(rl.verify(case("alarm-cancelled"))), script, tmp_path)
    assert len(boxes) == 37
    assert all(label[2] < frame[2] for frame, label in boxes)
    assert not any(overlap(a[0], b[0]) for a, b in combinations(boxes, 2))


def test_a_large_report_shows_the_parts_with_findings(monkeypatch):
    monkeypatch.setattr("rcpc_logic.render.html.MAX_PICTURED", 40)
    oracle = case("planted-100")
    report = rl.verify(oracle)
    pictured = nodes_of(re.search("<svg.*</svg>", rl.to_html(oracle, report), re.DOTALL)[0]).keys()
    assert {name for claim in report.missed for name in claim.nodes} <= pictured
    assert len(pictured) <= 40
