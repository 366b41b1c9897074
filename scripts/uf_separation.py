"""Look for counterexamples to Theorems A.1 and A.2 of Lee and Kocaoglu 2024, among all small oracles with a DAG.

docs/paths.md has the results.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, compress, permutations, product

import networkx

import rcpc_logic as rl
from rcpc_logic.experiments.structures import all_structures, oracle_of
from rcpc_logic.model.axioms import first_broken
from rcpc_logic.model.classes import DAGS

Statement = tuple[str, str, tuple[str, ...]]


def statements(variables: Iterable[str]) -> Iterator[Statement]:
    for x, y in combinations(variables, 2):
        rest = [name for name in variables if name not in (x, y)]
        yield from ((x, y, given) for size in range(len(rest) + 1) for given in combinations(rest, size))


def subsets(items: list) -> Iterator[tuple]:
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


def on_three_variables() -> Iterator[rl.Graph]:
    """Every DAG, with every choice of further independences."""
    variables = ["A", "B", "C"]
    for arrows in subsets(list(permutations(variables, 2))):
        if networkx.is_directed_acyclic_graph(networkx.DiGraph(arrows)):
            plain = rl.Graph(variables, arrows)
            dependent = [statement for statement in statements(variables) if not plain.independent(*statement)]
            yield from (rl.Graph(variables, arrows, extra) for extra in subsets(dependent))


def obeying(axioms: str) -> list[rl.Graph]:
    return [model for model in on_three_variables() if first_broken(model.separating_sets(), axioms) is None]


def keeps_its_edges(model: rl.Graph) -> bool:
    return all(breach.assumption != "adjacency-faithfulness" for breach in rl.paths(model).breaks)


def about_sets(variables: Iterable[str]) -> Iterator[str]:
    """Every statement, with one variable or several on each side."""
    for roles in product("XYZ-", repeat=len(names := list(variables))):
        x, y, z = (", ".join(compress(names, (role == side for role in roles))) for side in "XYZ")
        if x and y and x < y:
            yield f"{x} _||_ {y}" + (f" | {z}" if z else "")


def adjacency_faithful(family: str) -> Iterator[rl.Graph]:
    """Every semigraphoid or gaussoid on four variables, up to renaming, with each DAG that is consistent with it."""
    for structure in all_structures(4, family, DAGS):
        oracle = oracle_of(4, structure)
        holding = [statement for statement in statements(oracle.variables) if oracle.independent(*statement)]
        yield from (rl.Graph(oracle.variables, arrows, holding) for arrows in rl.dag_arrows(oracle))


def report(title: str, models: Iterable[rl.Graph]) -> None:
    failures: dict[str, list[tuple[int, int, str]]] = {"A.1, on two variables,": [], "A.1": [], "A.2": []}
    models = list(models)
    for model in models:
        results = [rl.paths(model, statement) for statement in about_sets(model.variables)]
        dependent = [result for result in results if not result.independent]
        extra = [cancellation.fact.statement for cancellation in rl.paths(model).unfaithful]
        for theorem, failing in (
            (
                "A.1, on two variables,",
                [one for one in dependent if one.uf_separated and isinstance(one.fact, rl.Fact)],
            ),
            ("A.1", [result for result in dependent if result.uf_separated]),
            ("A.2", [result for result in dependent if result.theorem_a2 and not result.uf_separated]),
        ):
            if failing:
                text = f"{model} with {'; '.join(extra)}, at {failing[0].fact.statement}"
                failures[theorem].append((model.dag.number_of_edges(), len(extra), text))
    print(f"{title}: {len(models)} pairs of oracle and DAG")
    for theorem, found in failures.items():
        print(f"  {theorem} fails on {len(found)}" + (f"; the smallest is {min(found)[2]}" if found else ""))


if __name__ == "__main__":
    report("Any table, 3 variables", on_three_variables())
    report("Semigraphoids, 3 variables", obeying("semigraphoid"))
    report("Adjacency-faithful semigraphoids, 3 variables", filter(keeps_its_edges, obeying("semigraphoid")))
    report("Gaussoids, 3 variables", obeying("gaussoid"))
    report("Adjacency-faithful semigraphoids, 4 variables", adjacency_faithful("semigraphoid"))
    report("Adjacency-faithful gaussoids, 4 variables", adjacency_faithful("gaussoid"))
