"""Other libraries' algorithms as `module:function` hooks.

They use only what a user's own hook would. Constraint-based ones get their tests answered by `oracle.independent`.
Score-based ones get data whose covariance is exactly `oracle.covariance()`, so they need linear models.
"""

import contextlib
import io
import random
from functools import cache
from unittest import mock

import networkx as nx
import numpy as np

import rcpc_logic as rl

# An edge pays for itself when ROWS / 2 times its squared partial correlation passes PENALTY: from a correlation of
# 1e-4 up. The penalty must stay well above the 1e-6 by which causal-learn wants a move to improve the score.
ROWS = 20_000
PENALTY = 1e-4
PENALTY_PER_LOG_ROWS = PENALTY / np.log(ROWS)


def p_value(oracle, x, y, given):
    names = oracle.variables
    return float(oracle.independent(names[x], names[y], [names[z] for z in given]))


def unused_data(oracle):
    return np.random.default_rng(0).standard_normal((30, len(oracle.variables)))


def exact_data(oracle):
    return _white_noise(len(oracle.variables)) @ np.linalg.cholesky(oracle.covariance().to_numpy()).T


@cache
def _white_noise(columns):
    noise = np.random.default_rng(0).standard_normal((ROWS, columns))
    return np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(ROWS - 1)


def _causal_learn_test(oracle):
    from causallearn.utils.cit import CIT_Base, register_ci_test

    class FromOracle(CIT_Base):
        method = "oracle"

        def __call__(self, x, y, condition_set=()):
            return p_value(oracle, x, y, condition_set)

    register_ci_test("oracle", FromOracle)
    return "oracle"


def _causal_learn(oracle, **options):
    from causallearn.search.ConstraintBased.PC import pc

    return pc(unused_data(oracle), 0.01, _causal_learn_test(oracle), stable=True, show_progress=False, **options)


def causal_learn_pc(oracle):
    return _causal_learn(oracle)


def causal_learn_conservative(oracle):
    return _causal_learn(oracle, uc_rule=2)


def causal_learn_fci(oracle):
    from causallearn.search.ConstraintBased.FCI import fci

    with contextlib.redirect_stdout(io.StringIO()):  # it prints each arrow that it draws
        return fci(unused_data(oracle), _causal_learn_test(oracle), 0.01, show_progress=False)


def causal_learn_ges(oracle):
    from causallearn.search.ScoreBased.GES import ges

    return ges(cov=oracle.covariance().to_numpy(), n=ROWS, lambda_value=PENALTY_PER_LOG_ROWS)


def causal_learn_boss(oracle, seed=0):
    from causallearn.search.PermutationBased.BOSS import boss

    random.seed(seed)
    return boss(exact_data(oracle), parameters={"lambda_value": PENALTY_PER_LOG_ROWS}, verbose=False)


def boss_with_backward_search(oracle, seed=0):
    """causal-learn's BOSS, and then the last step that it leaves out. That step is ours, and asks the oracle."""
    from causallearn.utils.PDAG2DAG import pdag2dag

    names, marks = oracle.variables, pdag2dag(causal_learn_boss(oracle, seed)).graph
    arrows = frozenset((names[tail], names[head]) for head, tail in np.argwhere(marks == 1))
    while (fewer := _without_a_needless_arrow(oracle, arrows)) is not None:
        arrows = fewer
    return rl.exact(rl.Graph(names, sorted(arrows)))


def _without_a_needless_arrow(oracle, arrows):
    """An equivalent DAG less one arrow, or None. Reversing covered arrows reaches every equivalent DAG."""
    equivalent = [arrows]
    for dag in equivalent:
        parents = {name: {tail for tail, head in dag if head == name} for name in oracle.variables}
        for tail, head in sorted(dag):
            others, rest = parents[head] - {tail}, dag - {(tail, head)}
            if oracle.independent(tail, head, sorted(others)):
                return rest
            if others == parents[tail] and rest | {(head, tail)} not in equivalent:
                equivalent.append(rest | {(head, tail)})
    return None


def causal_learn_grasp(oracle, seed=0):
    from causallearn.search.PermutationBased.GRaSP import grasp

    random.seed(seed)
    return grasp(exact_data(oracle), parameters={"lambda_value": PENALTY_PER_LOG_ROWS}, verbose=False)


def grasp_repaired(oracle, seed=0):
    """causal-learn's `dfs` loops over a list of parents that its `update` changes. Here `update` gets copies."""
    from causallearn.search.PermutationBased import GRaSP

    update = GRaSP.update

    def update_copies(i, j, order, gsts):
        order.parents = {vertex: list(parents) for vertex, parents in order.parents.items()}
        return update(i, j, order, gsts)

    with mock.patch.object(GRaSP, "update", update_copies):
        return causal_learn_grasp(oracle, seed)


def andrey_fci(oracle):
    import andrey
    from andrey.core.ci import register_indep_test

    def test_on(data):
        column = data[0].astype(int)  # it may hand over the columns in another order
        return lambda x, y, given=(): p_value(oracle, column[x], column[y], column[list(given or ())])

    register_indep_test("oracle", test_on)
    return andrey.fci(np.vstack([range(len(oracle.variables)), unused_data(oracle)]), alpha=0.01, indep_test="oracle")


def pgmpy_pc(oracle):
    import pandas
    from pgmpy.causal_discovery import PC

    def test(x, y, given=(), *_, **__):
        return oracle.independent(x, y, list(given))

    frame = pandas.DataFrame(unused_data(oracle), columns=list(oracle.variables))
    return PC(variant="stable", ci_test=test, max_cond_vars=len(oracle.variables), show_progress=False).fit(frame)


def tigramite_conservative(oracle):
    from tigramite.data_processing import DataFrame
    from tigramite.independence_tests.parcorr import ParCorr
    from tigramite.pcmci import PCMCI

    class FromOracle(ParCorr):
        def run_test(self, X, Y, Z=None, alpha_or_thres=None, **_):
            p = p_value(oracle, X[0][0], Y[0][0], [z for z, _ in Z or ()])
            return (1 - p, p) if alpha_or_thres is None else (1 - p, p, not p)

    search = PCMCI(DataFrame(unused_data(oracle)), FromOracle())
    marks = search.run_pcalg_non_timeseries_data(pc_alpha=0.01, contemp_collider_rule="conservative")["graph"][:, :, 0]
    names = oracle.variables
    graph = nx.DiGraph((names[i], names[j]) for i, j in np.argwhere(np.isin(marks, ["-->", "o-o", "x-x"])))
    graph.add_nodes_from(names)
    return graph


def pybnesian_conservative(oracle):
    import pybnesian

    names = list(oracle.variables)

    class FromOracle(pybnesian.IndependenceTest):
        def num_variables(self):
            return len(names)

        def variable_names(self):
            return names

        def has_variables(self, variables):
            return set([variables] if isinstance(variables, str) else variables) <= set(names)

        def name(self, index):
            return names[index]

        def pvalue(self, x, y, z=None):
            return float(oracle.independent(x, y, [z] if isinstance(z, str) else z or []))

    graph = pybnesian.PC().estimate(FromOracle(), alpha=0.01, ambiguous_threshold=0)
    return rl.Pattern.from_dict({"variables": names, "directed": graph.arcs(), "undirected": graph.edges()})
