"""Certify which arrows of a causal graph follow from conditional-independence facts.

Names are imported on first use, so that the command starts quickly and the checker loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

_HOMES = {
    "api": "check compare count_dags cpc dag_arrows dags discover exact explain pc pc_1991 rcpc sgs to_html verify",
    "estimator": "CausalDiscovery",
    "formats.case": "case_text",
    "formats.frames": "from_covariance from_data",
    "formats.graphs": "read_graph write_graph",
    "formats.inputs": "load",
    "model.claims": "Claim",
    "model.errors": "Inconsistent InputError LimitError OutOfTime",
    "model.facts": "Fact",
    "model.knowledge": "Knowledge",
    "model.pattern": "Pattern",
    "model.results": "Conflict Explanation Report",
    "oracles.base": "Oracle",
    "oracles.discrete": "Discrete",
    "oracles.facts": "Facts",
    "oracles.graph": "Graph",
    "oracles.linear": "Linear",
    "render.svg": "to_svg",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if TYPE_CHECKING:
    from rcpc_logic.api import check as check
    from rcpc_logic.api import compare as compare
    from rcpc_logic.api import count_dags as count_dags
    from rcpc_logic.api import cpc as cpc
    from rcpc_logic.api import dag_arrows as dag_arrows
    from rcpc_logic.api import dags as dags
    from rcpc_logic.api import discover as discover
    from rcpc_logic.api import exact as exact
    from rcpc_logic.api import explain as explain
    from rcpc_logic.api import pc as pc
    from rcpc_logic.api import pc_1991 as pc_1991
    from rcpc_logic.api import rcpc as rcpc
    from rcpc_logic.api import sgs as sgs
    from rcpc_logic.api import to_html as to_html
    from rcpc_logic.api import verify as verify
    from rcpc_logic.estimator import CausalDiscovery as CausalDiscovery
    from rcpc_logic.formats.case import case_text as case_text
    from rcpc_logic.formats.frames import from_covariance as from_covariance
    from rcpc_logic.formats.frames import from_data as from_data
    from rcpc_logic.formats.graphs import read_graph as read_graph
    from rcpc_logic.formats.graphs import write_graph as write_graph
    from rcpc_logic.formats.inputs import load as load
    from rcpc_logic.model.claims import Claim as Claim
    from rcpc_logic.model.errors import Inconsistent as Inconsistent
    from rcpc_logic.model.errors import InputError as InputError
    from rcpc_logic.model.errors import LimitError as LimitError
    from rcpc_logic.model.errors import OutOfTime as OutOfTime
    from rcpc_logic.model.facts import Fact as Fact
    from rcpc_logic.model.knowledge import Knowledge as Knowledge
    from rcpc_logic.model.pattern import Pattern as Pattern
    from rcpc_logic.model.results import Conflict as Conflict
    from rcpc_logic.model.results import Explanation as Explanation
    from rcpc_logic.model.results import Report as Report
    from rcpc_logic.oracles.base import Oracle as Oracle
    from rcpc_logic.oracles.discrete import Discrete as Discrete
    from rcpc_logic.oracles.facts import Facts as Facts
    from rcpc_logic.oracles.graph import Graph as Graph
    from rcpc_logic.oracles.linear import Linear as Linear
    from rcpc_logic.render.svg import to_svg as to_svg
else:
    __all__ = sorted(_HOME_OF)

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
