"""The tutorial's counterexample to the step V5* of Spirtes and Zhang (2014), checked without the package."""

import re
import tomllib
from fractions import Fraction
from itertools import product
from math import prod

import twin
from places import ROOT


def test_the_distribution_has_a_sparser_markov_dag_than_one_that_meets_the_assumptions():
    page = (ROOT / "docs" / "refute-a-conjecture.md").read_text(encoding="utf-8")
    model = tomllib.loads(re.search(r"model.toml -->\n```toml\n(.*?)```", page, re.DOTALL)[1])["discrete"]

    def chance(name, values):
        row = int("0" + "".join(str(values[parent]) for parent in model[name]["parents"]), 2)
        return Fraction(model[name]["rows"][row][values[name]])

    outcomes = [dict(zip("1234", values, strict=True)) for values in product((0, 1), repeat=4)]

    def marginal(names, at):
        alike = (values for values in outcomes if all(values[name] == at[name] for name in names))
        return sum(prod(chance(name, values) for name in model) for values in alike)

    def independent(x, y, given):
        return all(
            marginal((x, y, *given), at) * marginal(given, at) == marginal((x, *given), at) * marginal((y, *given), at)
            for at in outcomes
        )

    facts = {statement: independent(*statement) for statement in twin.statements("1234")}
    assert {s for s in facts if facts[s]} == {("1", "2", ()), ("1", "3", ()), ("1", "2", ("3", "4"))}
    assert twin.Twin("1234", facts, "triangle-faithful").accepts(["13", "14", "23", "24", "34"])
    assert twin.Twin("1234", facts, "adjacency-faithful").accepts(["14", "32", "34", "42"])
