"""Other libraries' algorithms as `module:function` hooks, each answering its tests from the oracle.

They use only what a user's own hook would: `oracle.variables` and `oracle.independent`.
"""

import networkx as nx
import numpy as np

import rcpc_logic as rl


def p_value(oracle, x, y, given):
    names = oracle.variables
    return float(oracle.independent(names[x], names[y], [names[z] for z in given]))


def unused_data(oracle):
    return np.random.default_rng(0).standard_normal((30, len(oracle.variables)))


def _causal_learn(oracle, **options):
    from causallearn.search.ConstraintBased.PC import pc
    from causallearn.utils.cit import CIT_Base, register_ci_test

    class FromOracle(CIT_Base):
        method = "oracle"

        def __call__(self, x, y, condition_set=()):
            return p_value(oracle, x, y, condition_set)

    register_ci_test("oracle", FromOracle)
    return pc(unused_data(oracle), 0.01, "oracle", stable=True, show_progress=False, **options)


def causal_learn_pc(oracle):
    return _causal_learn(oracle)


def causal_learn_conservative(oracle):
    return _causal_learn(oracle, uc_rule=2)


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
