"""The Markov condition alone."""

from __future__ import annotations

from rcpc_logic.logic.assumptions.base import Assumption
from rcpc_logic.model.classes import DAGS, MAGS


class Markov(Assumption):
    name, words = "markov", "nothing more is assumed, so any edge may cancel"
    classes = (DAGS, MAGS)
    arrows_only_help = same_for_equivalent_dags = fact_by_fact = takes_axioms = True
    known_to_checker = True
