"""A user's own algorithms and rules, with public names only."""

import pytest
from hypothesis import given, settings

import faults
import rcpc_logic as rl
from places import case, path_of
from rcpc_logic.testing import census, unfaithful_oracles


def local_markov(graph, a, b):
    """A toy rule: b -> a would leave a variable dependent on a non-descendant, given its parents."""
    supposed = graph.suppose(b, a).close(["R6"])
    for variable in supposed.variables:
        parents = supposed.parents(variable)
        others = set(supposed.variables) - supposed.possible_descendants(variable) - parents
        if not supposed.undirected(variable) and not all(
            graph.oracle.independent(variable, o, parents) for o in others
        ):
            return f"{variable} breaks the Markov condition"
    return False


def with_toy_rule(oracle, knowledge=None):
    return rl.skeleton(oracle, knowledge=knowledge).cpc_triples().close([*rl.RCPC_RULES, local_markov]).pattern()


def test_a_toy_rule_works_with_no_change_to_the_package():
    report = rl.verify(case("twin-colliders"), with_toy_rule)
    assert (report.status, report.complete) == ("sound", True)
    assert report.pattern.rules["A", "C"] == "local_markov"
    assert report.pattern.suppositions["A", "C"] == "A breaks the Markov condition"
    row = census(4, "gaussoid", algorithms=[with_toy_rule], ignores_names=True).to_dict()["algorithms"]["with_toy_rule"]
    assert (row["unsound"], row["incomplete"], row["errors"]) == (0, 0, 0)


@settings(max_examples=40)
@given(unfaithful_oracles(max_variables=5))
def test_the_parts_add_up_to_the_built_in_algorithms(oracle):
    graph = rl.skeleton(oracle).cpc_triples()
    assert graph.close(rl.MEEK_RULES).pattern() == rl.cpc(oracle)
    assert graph.close(rl.RCPC_RULES).pattern() == rl.rcpc(oracle)
    assert graph.close([*rl.RCPC_RULES, "parent-sets"]).pattern() == rl.rcpc_plus(oracle)


def test_a_supposition_leaves_the_graph_alone():
    graph = rl.skeleton(rl.Graph(list("ABC"), ["A -> B", "B -> C"]))
    assert graph.triples() == {("A", "B", "C"): "ambiguous"}
    before = graph.cpc_triples().pattern()
    supposed = graph.suppose("A", "B").close(["R1"])
    assert (supposed.descendants("A"), supposed.children("B"), supposed.contradictory()) == (set("ABC"), {"C"}, False)
    assert graph.suppose("A", "B").orient("C", "B").contradictory()
    assert supposed.suppose("B", "A").contradictory()
    assert (graph.pattern(), graph.descendants("A"), graph.possible_descendants("A")) == (before, {"A"}, set("ABC"))
    triangle = rl.skeleton(rl.Graph(list("ABC"), ["A -> B", "B -> C", "A -> C"]))
    assert triangle.orient("A", "B").orient("B", "C").suppose("C", "A").contradictory()


def test_misused_parts_say_what_is_wrong():
    graph = rl.skeleton(rl.Graph(list("ABC"), ["A -> B", "B -> C"])).cpc_triples()
    for misuse, words in [
        (lambda: graph.suppose("A", "C"), "no such edge"),
        (lambda: graph.parents("Z"), "'Z'"),
        (lambda: graph.mark("A", "B", "C", collider=True), "not an ambiguous triple"),
        (lambda: graph.close(["R7"]), "unknown rule"),
        (lambda: graph.close("R1"), "expected a list"),
    ]:
        with pytest.raises(rl.InputError, match=words):
            misuse()


def test_module_and_function_work_in_every_command(rcpc):
    path, mine = path_of("intransitive-chain"), "faults:just_rcpc"
    for command in ("discover", "verify"):
        assert rcpc(command, path, "--algorithm", mine, "--json").json == rcpc(command, path, "--json").json
    compared = rcpc("compare", path, "--algorithm", mine, "--json").json["algorithms"]
    assert compared[mine] == compared["rcpc"]
    rcpc("verify", path, "--algorithm", "faults:gives_a_matrix").refuses("the result of faults:gives_a_matrix")
    rcpc("discover", path, "--algorithm", "faults:missing").refuses("cannot load")
    crashed = rcpc("verify", path_of("twin-colliders"), "--algorithm", "faults:crashes")
    assert (crashed.code, crashed.out) == (2, "")
    assert "raised ZeroDivisionError: planted (faults.py, line" in crashed.err


def test_a_function_gets_the_options_that_it_has_parameters_for():
    chain, knowledge = rl.Graph(list("ABC"), ["A -> B", "B -> C"]), {"required": ["A -> B"]}
    pattern = rl.discover(chain, with_toy_rule, knowledge=knowledge)
    assert (pattern.directed, pattern.notes) == ((("A", "B"), ("B", "C")), ())
    pattern = rl.discover(chain, faults.just_rcpc, knowledge=knowledge)
    assert (pattern.directed, pattern.notes) == ((), ("just_rcpc has no parameter `knowledge`, and ran without it",))
