"""The solver beside other ways to the same answer, which must agree with it.

    python scripts/benchmark_solver.py --seed 1 [--only clingo|fci|frugal]

It needs clingo and andrey-core. Each side runs in a fresh process, and its CPU time counts once it has its imports
and its input: an oracle for us and for FCI, a parsed program for clingo, a table of answers for the permutations.
"""

import argparse
import multiprocessing
import random
from functools import cache, partial
from itertools import permutations
from pathlib import Path

import models
import peer_hooks
import rcpc_logic as rl
from measuring import duration, figure, print_heading, print_row, timed
from rcpc_logic.model.bits import members

# Whether there are hidden causes, the variables, the highest order of the facts (None for all), and the mean degree.
BESIDE_CLINGO = [(False, 12, None, 3), (False, 20, 2, 2), (False, 20, 1, 2), (False, 30, 1, 3), (True, 10, None, 3)]
BESIDE_FCI = (100, 10, 2)  # observed, hidden, mean degree
FRUGAL_DEGREE = 3


def marks_of(pattern):
    """The arrows, and with hidden causes also every arrowhead."""
    heads = {*pattern.directed, *pattern.partial, *pattern.bidirected, *(pair[::-1] for pair in pattern.bidirected)}
    return {("arrow", *arrow) for arrow in pattern.directed} | {
        ("head", *head) for head in heads if pattern.hidden_causes
    }


def ours(oracle, **terms):
    rl.exact(rl.Graph(["A", "B"], ["A -> B"]), **terms)  # for the imports
    seconds, pattern = timed(lambda: rl.exact(oracle, **terms))
    return seconds, marks_of(pattern)


def graph_of(observed, hidden, degree, seed):
    rng = random.Random(seed)
    names, arrows = models.random_dag(observed + hidden, degree, rng)
    return rl.Graph(names, arrows, hidden=models.hidden_causes_among(arrows, hidden, rng))


def facts_of(hidden_causes, size, order, degree, seed):
    graph = graph_of(size, 2 if hidden_causes else 0, degree, seed)
    return graph.variables, *models.listed_facts(graph, order or size - 2)


def ours_on_facts(hidden_causes, *workload):
    return ours(rl.Facts(*facts_of(hidden_causes, *workload), unlisted="unknown"), hidden_causes=hidden_causes)


def clingo_on_facts(hidden_causes, *workload, patience):
    import clingo

    names, independent, dependent = facts_of(hidden_causes, *workload)
    lines = [f"v({name[1:]})." for name in names]
    lines += [f"apart({x[1:]},{y[1:]})." for x, y in sorted({fact[:2] for fact in independent})]
    questions = {}
    for x, y, given in dependent:
        if (x, given) not in questions:
            number = questions[x, given] = len(questions)
            lines += [f"from({number},{x[1:]}).", *(f"given({number},{name[1:]})." for name in given)]
        lines.append(f"reach({questions[x, given]},{y[1:]}).")
    program = Path(__file__).with_name("mconnect.lp" if hidden_causes else "dconnect.lp").read_text()
    control = clingo.Control(["0", "--enum-mode=cautious", "--warn=none"])
    control.add("base", [], program + "\n".join(lines))

    def solve():
        found = []
        control.ground([("base", [])])
        with control.solve(on_model=lambda model: found.append(model.symbols(shown=True)), async_=True) as handle:
            if handle.wait(patience):
                return {(atom.name, *(f"X{end}" for end in atom.arguments)) for atom in found[-1]}
        return None

    return timed(solve)


def ours_on_graph(*workload):
    return ours(graph_of(*workload), hidden_causes=True)


def fci_on_graph(*workload):
    """The time that the oracle takes to answer is left out: FCI runs twice, the second time on remembered answers."""
    graph = graph_of(*workload)
    remembered = cache(graph.independent)
    graph.independent = lambda x, y, given: remembered(x, y, tuple(given))
    peer_hooks.andrey_fci(graph)
    seconds, pag = timed(peer_hooks.andrey_fci, graph)
    return seconds, marks_of(rl.verify(graph, pag).pattern)


def table_of(size, seed):
    model = models.cancelled_edge_model(size, FRUGAL_DEGREE, random.Random(seed))
    return model.variables, models.listed_facts(model, size - 2)[0]


def ours_on_table(size, seed):
    return ours(rl.Facts(*table_of(size, seed), unlisted="dependent"), assume="frugal")


def permutations_on_table(size, seed, remembering):
    """Raskutti and Uhler's sparsest permutations. `remembering` finds parents once for each set of predecessors."""
    names, independent = table_of(size, seed)
    bit = {name: 1 << vertex for vertex, name in enumerate(names)}
    holding = {(bit[x] | bit[y], sum(map(bit.get, given))) for x, y, given in independent}

    def parents_among(vertex, before):
        return [u for u in members(before) if (1 << u | 1 << vertex, before ^ 1 << u) not in holding]

    def search():
        sets = range(1 << size) if remembering else ()
        counts = [[len(parents_among(vertex, before)) for before in sets] for vertex in range(size)]
        fewest, sparsest = size**2, []
        for order in permutations(range(size)):
            before = edges = 0
            for vertex in order:
                edges += counts[vertex][before] if remembering else len(parents_among(vertex, before))
                before |= 1 << vertex
            if edges < fewest:
                fewest, sparsest = edges, []
            if edges == fewest:
                sparsest.append(order)
        return set.intersection(*map(arrows_of, sparsest))

    def arrows_of(order):
        arrows, before = set(), 0
        for vertex in order:
            arrows.update(("arrow", names[parent], names[vertex]) for parent in parents_among(vertex, before))
            before |= 1 << vertex
        return arrows

    return timed(search)


def in_fresh_process(function, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def span(values, shown):
    """The least and the greatest. Each value comes with whether it is only a lower bound."""
    ends = [f"over {shown(value)}" if is_bound else shown(value) for value, is_bound in (min(values), max(values))]
    return " to ".join(dict.fromkeys(ends))


def race(label, peer, our_side, their_side, workload, options):
    our_times, their_times, ratios = [], [], []
    for seed in range(options.seed, options.seed + options.seeds):
        our_seconds, found = in_fresh_process(our_side, *workload, seed)
        their_seconds, expected = in_fresh_process(their_side, *workload, seed)
        if not (stopped := expected is None) and found != expected:
            raise SystemExit(f"{label}, seed {seed}: the answers differ on {sorted(found ^ expected)}")
        our_times.append((our_seconds, False))
        their_times.append((their_seconds, stopped))
        ratios.append((their_seconds / our_seconds, stopped))
    print_row(label, peer, span(our_times, duration), span(their_times, duration), span(ratios, figure))


def main(options):
    print_heading("Work", "Peer", "Ours", "The peer's", "Ratio")
    for hidden_causes, size, order, degree in BESIDE_CLINGO if options.only in (None, "clingo") else ():
        facts = f"facts up to order {order}" if order else "all facts"
        label = f"{'MAGs' if hidden_causes else 'DAGs'}, {size} variables, degree {degree}, {facts}"
        patient = partial(clingo_on_facts, patience=options.patience)
        race(label, "clingo", ours_on_facts, patient, (hidden_causes, size, order, degree), options)
    if options.only in (None, "fci"):
        label = "MAGs, a graph of {} observed and {} hidden variables, degree {}".format(*BESIDE_FCI)
        race(label, "FCI", ours_on_graph, fci_on_graph, BESIDE_FCI, options)
    if options.only in (None, "frugal"):
        for peer, remembering in ("every permutation", False), ("the same, remembering parents", True):
            theirs = partial(permutations_on_table, remembering=remembering)
            race("`frugal`, 9 variables", peer, ours_on_table, theirs, (9,), options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=3, help="how many, from --seed on")
    parser.add_argument("--patience", type=float, default=20, help="seconds of search after which clingo is stopped")
    parser.add_argument("--only", choices=("clingo", "fci", "frugal"))
    main(parser.parse_args())
