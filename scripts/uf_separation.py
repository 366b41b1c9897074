"""Look for counterexamples to Theorems A.1 and A.2 of Lee and Kocaoglu 2024, among all small oracles with a DAG.

docs/findings-paths.md has the results.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations

import networkx

import rcpc_logic as rl
from rcpc_logic.experiments.structures import all_structures, oracle_of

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


def is_semigraphoid(model: rl.Graph) -> bool:
    """On three variables."""
    holds = model.independent
    triples = permutations(model.variables)
    return all(holds(x, z) and holds(x, y, [z]) for x, y, z in triples if holds(x, y) and holds(x, z, [y]))


def adjacency_faithful(family: str) -> Iterator[rl.Graph]:
    """Every semigraphoid or gaussoid on four variables, up to renaming, with each DAG that is consistent with it."""
    for structure in all_structures(4, family, "dag"):
        oracle = oracle_of(4, structure)
        holding = [statement for statement in statements(oracle.variables) if oracle.independent(*statement)]
        yield from (rl.Graph(oracle.variables, arrows, holding) for arrows in rl.dag_arrows(oracle))


def report(title: str, models: Iterable[rl.Graph]) -> None:
    failures: dict[str, list[tuple[int, int, str]]] = {"A.1": [], "A.2": []}
    models = list(models)
    for model in models:
        results = [rl.paths(model, rl.Fact(*statement, True).statement) for statement in statements(model.variables)]
        dependent = [result for result in results if not result.independent]
        extra = [cancellation.fact.statement for cancellation in rl.paths(model).unfaithful]
        for theorem, failing in (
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
    report("Semigraphoids, 3 variables", filter(is_semigraphoid, on_three_variables()))
    report("Adjacency-faithful semigraphoids, 4 variables", adjacency_faithful("semigraphoid"))
    report("Adjacency-faithful gaussoids, 4 variables", adjacency_faithful("gaussoid"))
