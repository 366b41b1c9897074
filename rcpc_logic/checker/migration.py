"""Certificates of earlier versions, as the present one."""

from __future__ import annotations

from collections import Counter
from typing import Any

from rcpc_logic.checker.steps import require, step
from rcpc_logic.model.errors import shown

VERSION = 3
_ADDED_IN = {
    2: ("evidence", "hidden_causes", "ancestors", "rivals", "threshold"),
    3: ("further", "axioms", "gaussoids"),
}
"""An earlier version with one of these keys would state something that is never checked."""


def migrated(certificate: object) -> dict[str, Any]:
    with step("header"):
        require(isinstance(certificate, dict) and certificate.get("format") == "rcpc-certificate", "not a certificate")
        assert isinstance(certificate, dict)
        version = certificate["version"]
        require(type(version) is int and 1 <= version <= VERSION, f"found version {shown(version)}, expected 1 to 3")
        for key in (key for later, keys in _ADDED_IN.items() if later > version for key in keys):
            require(key not in certificate, f"it has {key!r}, which version {version} does not")
        if version == 1:
            certificate = _from_version_1(certificate)
        return (
            certificate if version == VERSION else {**certificate, "version": VERSION, "further": [], "axioms": "none"}
        )


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """It did not name its evidence, and on data its threshold was alpha over the number of tests."""
    new = {**old, "version": 2, "hidden_causes": False, "ancestors": [], "rivals": []}
    if not old.get("data"):
        return new | {"evidence": "distribution" if "independent_given_rest_except" in old else "facts"}
    degrees = Counter(name for pair in old["skeleton"] for name in pair)
    tests = sum((len(old["variables"]) - 1 - degrees[name]) << degrees[name] for name in old["variables"])
    return new | {"evidence": "tests", "threshold": old["data"]["alpha"] / max(1, tests)}
