"""Checks an argument as a referee would: it reads the sentences alone, and tries each on every graph that is left.

A step may use what earlier steps concluded and the one premise that it names. Names are single capitals.
"""

import re
from functools import cache
from itertools import combinations, pairwise, permutations

import networkx as nx

import twin
import twin_mags

SIGN = r"(?:<->|\*->|<-\*|->|<-|-)"
PATH = rf"[A-Z](?: {SIGN} [A-Z])+"
NAMES = r"[A-Z](?:(?:,|,? or) [A-Z](?! (?:\*?->|<->|is|and)))*"
QUOTED = r'"[^"]*"'
ATOM = (
    rf"[A-Z] and [A-Z] are (?:(?:not )?adjacent|(?:separated|connected)(?: given {NAMES})?)"
    rf"|[A-Z] is (?:an|no) ancestor of {NAMES}|{QUOTED}|[A-Z] {SIGN} [A-Z]"
)
STATEMENT = rf"either (?:{ATOM}),? or (?:{ATOM})|(?:not )?(?:{ATOM})"
FACT = r"([A-Z]) and ([A-Z]) are (in)?dependent(?: given ([A-Z](?:, [A-Z])*))?"


skeleton = cache(twin.skeleton)


@cache
def names_in(text):
    return tuple(re.findall(r"\b[A-Z]\b", text))


@cache
def below(graph, name):
    return {name}.union(*(below(graph, head) for tail, head in graph if tail == name and (head, tail) not in graph))


def is_open(graph, path, given):
    return all(
        not below(graph, b).isdisjoint(given) if {(a, b), (c, b)} <= graph else b not in given
        for a, b, c in zip(path, path[1:], path[2:], strict=False)
    )


@cache
def paths_in(edges, x, y):
    joined = nx.Graph(map(tuple, edges))
    return list(map(tuple, nx.all_simple_paths(joined, x, y))) if x in joined and y in joined else []


@cache
def open_paths(graph, x, y, given):
    return {path for path in paths_in(skeleton(graph), x, y) if is_open(graph, path, given)}


class Model(frozenset):
    """A graph, and of the statements that an argument quotes, those that hold in the distribution."""

    def having(self, independent):
        self.independent = set(independent)
        return self


def statement_in(text):
    x, y, *given = names_in(text)
    return x, y, tuple(given)


def is_semigraphoid_step(premises, conclusion):
    """i _||_ j | L and i _||_ k | L, j give i _||_ k | L and i _||_ j | L, k."""
    for (*ends, given), second in permutations(premises):
        for i, j in permutations(ends):
            for k in set(second[:2]) - {i}:
                if second == (*sorted((i, k)), tuple(sorted((*given, j)))):
                    return conclusion in ((*sorted((i, k)), given), (*ends, tuple(sorted((*given, k)))))
    return False


def holds(text, graph):
    if text.startswith("either "):
        return any(holds(part, graph) for part in re.findall(ATOM, text))
    if text.startswith("not "):
        return not holds(text[4:], graph)
    if text.startswith('"'):
        return statement_in(text) in graph.independent
    x, y, *rest = names_in(text)
    if "adjacent" in text:
        return twin.holds("gap" if "not" in text else "edge", (x, y), graph)
    if "ancestor" in text:
        return below(graph, x).isdisjoint([y, *rest]) == (" no " in text)
    if " are " in text:
        return bool(open_paths(graph, x, y, tuple(rest))) == ("connected" in text)
    return twin.holds({"->": "arrow", "*->": "arrowhead", "<->": "bidirected"}[text.split()[1]], (x, y), graph)


def meaning(text):
    assert re.fullmatch(rf"(?:{STATEMENT})(?:(?:,|,? and) (?:{STATEMENT}))*", text), text
    parts = re.findall(STATEMENT, text)
    return lambda graph: all(holds(part, graph) for part in parts)


class Referee:
    """`truth` is the problem's brute-force twin, which says what the facts and the knowledge are."""

    def __init__(self, truth, hidden_causes=False):
        self.truth, self.consistent = truth, truth.dags()
        pairs = tuple(combinations(truth.variables, 2))
        self.graphs = twin_mags.mags_on(truth.variables, pairs) if hidden_causes else twin.all_dags(truth.variables)

    def check(self, result):
        """`cases` has, for each open supposition, the graphs within it and those outside it."""
        *lines, conclusion = (line for line in result.steps if not self.is_aside(line))
        left, cases = self.graphs, []
        quoted = {statement_in(text) for line in lines for text in re.findall(QUOTED, line)}
        for line, asides in zip(lines, self.asides(result.steps), strict=False):
            text = line.strip()
            assert len(line) - len(text) == 2 * len(cases), line
            if quoted and text.startswith("Suppose"):
                choices = [chosen for size in range(len(quoted) + 1) for chosen in combinations(quoted, size)]
                left, quoted = [Model(graph).having(chosen) for graph in left for chosen in choices], None
            if supposed := re.fullmatch(r"(?:Suppose|If) (.*)[.:]", text):
                test = (lambda graph: True) if supposed[1] == "that it fails" else meaning(supposed[1])
                cases.append([graph for graph in left if not test(graph)])
                left = list(filter(test, left))
            elif not cases:
                left = list(filter(opening := self.opening(text), left))
                assert all(map(opening, self.truth.dags())), text
            elif text.startswith("So "):
                assert all(map(meaning(text[3:-1]), left)), text
            else:
                self.check_paths(text, asides, left)
                possible = list(filter(self.premise(text), left))
                if text.endswith(": a contradiction."):
                    assert not possible, text
                    left = cases.pop()
                else:
                    follows = meaning(text.rpartition(". So ")[2][:-1])
                    assert all(map(follows, possible)), text
                    left = list(filter(follows, left))
        assert not cases
        certified = result.verdict == "certified"
        assert conclusion.startswith(f"Therefore {result.claim} holds in {'every' if certified else 'no'} consistent")
        assert all(twin.holds(result.kind, result.nodes, graph) == certified for graph in left)

    def is_aside(self, line):
        return " closed: " in line or line.strip().startswith("Any other path")

    def asides(self, steps):
        groups = []
        for line in steps:
            groups[-1].append(line.strip()) if self.is_aside(line) else groups.append([])
        return groups

    def opening(self, text):
        if text.startswith("Fewer facts"):
            return lambda graph: True
        pairs = set(map(names_in, re.findall(PATH, text)))
        if text.startswith("No set makes"):
            assert all(s in self.truth.dependent for s in twin.statements(self.truth.variables) if s[:2] in pairs)
            return lambda graph: twin.skeleton(pairs) <= skeleton(graph)
        if text.startswith("The knowledge rules out"):
            return lambda graph: not any(twin.holds("arrow", pair, graph) for pair in pairs)
        if text.startswith(("The edges", "Of those")):
            edges = twin.skeleton(pairs)
            if "among" in text:
                return lambda graph: skeleton(graph) <= edges
            return lambda graph: skeleton(graph) == edges if "The" in text else skeleton(graph) >= edges
        assert text.endswith("are not adjacent.")
        self.fact(text)
        return lambda graph: twin.holds("gap", names_in(text)[:2], graph)

    def fact(self, text):
        if found := re.match(FACT, text):
            statement = found[1], found[2], names_in(found[4] or "")
            assert statement in (self.truth.independent if found[3] else self.truth.dependent), text
            return statement
        if found := re.match(r"No path between (.) and (.) can be open( given [^.]*)?", text):
            return found[1], found[2], names_in(found[3] or "")
        if found := re.match(rf"(.) and (.) are (?:connected|separated)( given {NAMES})?", text):
            return found[1], found[2], names_in(found[3] or "")
        return None

    def check_paths(self, text, asides, graphs):
        """The paths that it names as the only ones are so, and those that it calls closed are."""
        if " can be open" not in text:
            assert not asides
            return
        x, y, given = self.fact(text)
        named = set(map(names_in, re.findall(PATH, text.partition(" can be open")[0])))
        closed = {names_in(path) for aside in asides for path in re.findall(PATH, aside.partition(" closed: ")[0])}
        assert named.isdisjoint(closed)
        assert all(open_paths(graph, x, y, given) <= named for graph in graphs), text
        unlisted = {path for graph in graphs for path in paths_in(skeleton(graph), x, y)} - named - closed
        if any("in a row" in aside for aside in asides):
            unlisted = {path for path in unlisted if not any({a, b} <= set(given) for a, b in pairwise(path))}
        assert len(unlisted) <= sum(int(n) for aside in asides for n in re.findall(r"(\d+) more like", aside)), text
        for aside in asides:
            if why := re.search(r"is no collider since (.*)\.", aside):
                assert all(map(meaning(why[1]), graphs)), aside

    def premise(self, text):
        """What the step's first words ask of a graph, once they are seen to be true."""
        truth, names = self.truth, names_in(text)
        if re.match(FACT, text):
            x, y, given = self.fact(text)
            if shape := re.search(r"(triangle|unshielded triple) with them (.)", text):
                assert truth.assume == ("triangle-faithful" if shape[1] == "triangle" else "orientation-faithful")
                sides, z = twin.skeleton([(x, shape[2]), (y, shape[2])]), shape[2]
                return lambda g: (
                    not sides <= skeleton(g)
                    or twin.holds("edge", (x, y), g) != (shape[1] == "triangle")
                    or ({(x, z), (y, z)} <= g) != (z in given)
                )
            if '"' in text:
                return lambda model: ((x, y, given) in model.independent) == ((x, y, given) in truth.independent)
            assert truth.assume == "faithful" or (x, y, given) in truth.dependent
            return lambda graph: bool(open_paths(graph, x, y, given)) == ((x, y, given) in truth.dependent)
        if text.startswith("The knowledge requires"):
            known = (g for g in self.graphs if all(twin.holds(*claim[:2], g) == claim[2] for claim in truth.claims))
            assert names[:2] in truth.required or all(twin.holds("arrow", names[:2], graph) for graph in known)
            return lambda graph: twin.holds("arrow", names[:2], graph)
        if known := re.match(r"By the knowledge, (.*?) (holds|fails|is exogenous)", text):
            nodes = names_in(known[1])
            if known[2] == "is exogenous":
                assert nodes[0] in truth.exogenous
                return lambda graph: all(head != nodes[0] for _, head in graph)
            claims = [claim for claim in truth.claims if {*claim[1]} == {*nodes} and claim[2] == (known[2] == "holds")]
            assert claims, text
            return lambda graph: all(twin.holds(kind, about, graph) == wanted for kind, about, wanted in claims)
        quoted = [statement_in(found) for found in re.findall(QUOTED, text)]
        if text.startswith("By the semigraphoid axiom"):
            assert is_semigraphoid_step(quoted[:2], quoted[2]), text
            return lambda model: not model.independent >= set(quoted[:2]) or quoted[2] in model.independent
        if text.startswith("By the Markov condition"):
            return lambda model: quoted[0] in model.independent or bool(open_paths(model, *quoted[0]))
        if text.startswith("Variables that some set makes independent are not adjacent"):
            return lambda model: quoted[0] not in model.independent or twin.holds("gap", quoted[0][:2], model)
        if text.startswith("An unshielded triple whose ends are independent"):
            assert truth.assume == "orientation-faithful"
            return lambda model: twin.is_orientation_faithful(truth.variables, model, model.independent)
        if text.startswith("The DAG"):
            return self.beside_rival(frozenset(map(names_in, re.findall(PATH, text.partition(" is Markov")[0]))), text)
        return lambda graph: True

    def beside_rival(self, rival, text):
        truth = self.truth
        separated = twin.separations(truth.variables, rival)
        assert truth.dependent.isdisjoint(separated)
        assert truth.required <= rival
        assert truth.forbidden.isdisjoint(rival)
        if "frugal one" in text:
            assert truth.assume == "frugal"
            return lambda graph: len(graph) <= len(rival)
        if "p-minimal one" in text:
            assert truth.assume == "p-minimal"
            return lambda graph: (
                skeleton(graph) <= twin.skeleton(rival)
                or bool(twin.separations(truth.variables, graph) - separated - truth.dependent)
            )
        assert truth.assume in ("minimal", "triangle-faithful")
        return lambda graph: not rival < graph
