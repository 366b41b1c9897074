"""SVG pictures."""

import os
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given, settings

import rcpc_logic as rl
from drawn import patterns
from places import case, path_of

NAMES = ["<b>x</b>", 'a"b', "温度", "</script><img src=x onerror=alert(1)>", "E"]


def nodes_of(svg):
    groups = ElementTree.fromstring(svg).findall(".//{*}g[@class='node']")
    keys = "x", "y", "width", "height"
    return {"".join(group.itertext()): [float(group[0].get(key)) for key in keys] for group in groups}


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


def looks_of(result):
    """The style of each line, and how many heads and circles it has, by its title."""
    groups = (group for group in ElementTree.fromstring(rl.to_svg(result)) if "stroke" in group.get("class", ""))
    return sorted(
        (
            group[0].text,
            group.get("class").split()[1],
            sum(path.get("d").endswith("z") for path in group.findall("{*}path")),
            sum(circle.get("r") == "4.5" for circle in group.findall("{*}circle")),
        )
        for group in groups
    )


def test_a_pag_has_circles_and_each_mark_its_own_verdict():
    pag = rl.Pattern(list("ABCD"), partial=[("A", "B")], directed=[("B", "C")], circles=[("A", "D")])
    assert [look[2:] for look in looks_of(pag)] == [(1, 1), (0, 2), (1, 0)]
    claims = (
        rl.Claim("arrowhead", ("A", "B"), "certified"),
        rl.Claim("arrowhead", ("B", "C"), "supported"),
        rl.Claim("tail", ("B", "C"), "unsupported"),
        rl.Claim("edge", ("A", "D"), "certified"),
    )
    report = rl.Report(pag, "unsound", (), claims=claims, missed=(rl.Claim("arrowhead", ("D", "A")),))
    assert sorted(look[1:] for look in looks_of(report)) == [
        ("certified", 0, 1),
        ("certified", 0, 1),
        ("certified", 1, 0),
        ("missed", 1, 0),
        ("supported", 1, 0),
        ("unsupported", 0, 0),
    ]


def test_a_refuted_gap_is_drawn_as_an_edge_to_add():
    report = rl.verify(rl.Graph(["A", "B"], ["A -> B"]), {"variables": ["A", "B"]})
    assert [look[1] for look in looks_of(report)] == ["contradicted-gap"]
    assert ">edge to add<" in rl.to_svg(report)


def test_a_picture_does_not_depend_on_the_hash_seed():
    script = f"import rcpc_logic as rl; print(rl.to_svg(rl.rcpc(rl.load({str(path_of('alarm-cancelled'))!r}))))"
    environment = {**os.environ, "PYTHONHASHSEED": "1"}
    other = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert other.stdout.strip() == rl.to_svg(rl.rcpc(case("alarm-cancelled"))).strip()
