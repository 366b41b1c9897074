"""`explain --out`: the claim beside its witness."""

from xml.etree import ElementTree

import pytest

import rcpc_logic as rl
from places import case
from rcpc_logic.cli.main import main

SVG = "{http://www.w3.org/2000/svg}"


def drawn(result):
    """The title of each panel, and the edges in it with their styles."""
    root = ElementTree.fromstring(rl.to_svg(result))
    titles = {float(text.get("x")): text.text for text in root.findall(f"{SVG}text") if text.get("font-weight")}
    panels = {title: {} for title in titles.values()}
    for group in root.findall(f"{SVG}g"):
        kind, *style = group.get("class").split()
        if kind == "stroke":
            x = float(group.find(f"{SVG}path").get("d")[1:].split(",")[0])
            panels[titles[min(titles, key=lambda at: abs(at - x))]][group.find(f"{SVG}title").text] = style[0]
    return panels


def test_an_open_arrow_stands_beside_its_witness():
    result = rl.explain(rl.Graph(list("ABC"), ["A -> B", "B -> C"]), "B -> C")
    panels = drawn(result)
    assert list(panels) == ["B -> C holds in this DAG", "B -> C fails in this DAG"]
    assert panels["B -> C holds in this DAG"]["B -> C"] == "claim"
    assert panels["B -> C fails in this DAG"] == {"C -> B": "witness", "B -> A": "drawn"}
    assert rl.to_tikz(result).count(r"\path[plain]") == 6


def test_an_ancestor_is_drawn_as_its_path():
    chain = rl.Graph(list("ABC"), ["A -> B", "B -> C"])
    holds, fails = drawn(rl.explain(chain, "A ~> C")).values()
    assert holds == {"A -> B": "claim", "B -> C": "claim"}
    assert fails in ({"C -> B": "witness", "B -> A": "witness"}, {"B -> A": "drawn", "B -> C": "drawn"})


def test_a_forced_arrow_stands_beside_what_its_argument_refutes():
    panels = drawn(rl.explain(case("alarm-cancelled"), "HR -> CO"))
    assert list(panels.values()) == [{"HR -> CO": "claim"}, {"CO -> HR": "supposed"}]


def test_the_command_writes_it_unless_there_is_no_answer(tmp_path, capsys):
    facts, out = tmp_path / "facts.toml", tmp_path / "figure.tex"
    facts.write_text(rl.case_text(case("far-separator")))
    claim = " -> ".join(case("far-separator").variables[:2])
    assert main(["explain", str(facts), claim, "--out", str(out)]) == 3
    assert not out.exists()
    assert "is not written" in capsys.readouterr().err
    assert main(["explain", str(facts), claim, "--out", str(out), "--assume", "frugal"]) == 0
    assert "tikzpicture" in out.read_text()
    with pytest.raises(rl.InputError, match="no picture"):
        rl.to_svg(rl.explain(case("far-separator"), claim))
