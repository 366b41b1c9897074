"""Tetrad's knowledge files."""

import pytest

import rcpc_logic as rl
from rcpc_logic.formats.knowledge import as_knowledge


@pytest.fixture
def read(tmp_path):
    def read(text, variables=("a", "x1", "x2", "y")):
        (tmp_path / "k.txt").write_text(text)
        knowledge = as_knowledge(tmp_path / "k.txt", variables).to_dict()
        return {key: [" ".join(names) for names in group] for key, group in knowledge.items() if group}

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "/knowledge\nrequiredirect\na x1\n\naddtemporal\n3\n2* x*\n1  a\n\nforbiddirect\ny x*\n",
            {"required": ["a x1"], "forbidden": ["x1 x2", "x2 x1", "y x1", "y x2"], "tiers": ["a", "x1 x2"]},
        ),
        ("addtemporal\n0- a\n1 x1\n2 x2 y", {"forbidden": ["a x2", "a y"], "tiers": ["a", "x1", "x2 y"]}),
        (
            "addtemporal\n0*- x*\n1\n2 y",
            {"forbidden": ["x1 x2", "x1 y", "x2 x1", "x2 y"], "tiers": ["x1 x2", "y"]},
        ),
        ("addtemporal\n0* x*\n1 x2", {"tiers": ["x1", "x2"]}),
        (
            "forbiddengroup\na y\nx*\nrequiredgroup\nx1\nx2",
            {"forbidden": ["a x1", "a x2", "y x1", "y x2"], "required": ["x1 x2"]},
        ),
        ("forbiddirect\n* y\nrequiredirect\nx1 y", {"forbidden": ["a y", "x2 y"], "required": ["x1 y"]}),
        ("forbiddirect\na y\nrequiredirect\na y", {"forbidden": ["a y"], "required": ["a y"]}),
        (
            "addtemporal\n0 a\n1 y\ntierstructure Space\n0 x1\n1 y",
            {"forbidden": ["y x1"], "tiers": ["a", "y"]},
        ),
        ('A title\n/knowledge\n// remark\nADDTEMPORAL\n1,a,y\n2\t"x1"', {"tiers": ["a y", "x1"]}),
        ("/covariance\n50\na y\n1\n.5 1\n\n/knowledge\nforbiddirect\ny a", {"forbidden": ["y a"]}),
        ("50\na y\n1\n.5 1\nforbiddirect\ny a", {"forbidden": ["y a"]}),
    ],
)
def test_sections_flags_and_wildcards(read, text, expected):
    assert read(text) == expected


def test_the_comma_variant_has_names_with_spaces(read):
    text = '/knowledge comma\naddtemporal\n0 birth year, "a,b"\n1 y\nforbiddirect\nbirth year , y'
    assert read(text, ["birth year", "a,b", "y"]) == {"forbidden": ["birth year y"], "tiers": ["birth year a,b", "y"]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("/knowledge\nrequiredirect\nA x1", "line 3: unknown variable 'A'"),
        ("forbidirect\na y\naddtemporal\n1 a", "line 1: found 'forbidirect'"),
        ("/knowledge\na y", "line 2: .*addtemporal"),
        ("addtemporal\n1 x1\n2 x*", "line 3: x1 is already named in tier 1"),
        ("addtemporal\na y", "a tier's number"),
        ("forbiddengroup\na y", "line of effects"),
        ("forbiddirect\na a", "a cause and an effect"),
    ],
)
def test_refusals(read, text, words):
    with pytest.raises(rl.InputError, match=words):
        read(text)


def test_too_many_arrows_are_refused_before_they_are_listed(read):
    with pytest.raises(rl.LimitError):
        read("forbiddirect\n* *", [f"v{number}" for number in range(5000)])
