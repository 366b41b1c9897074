"""Verdicts on data, over the plausible DAGs: those that cost little more than the best."""
