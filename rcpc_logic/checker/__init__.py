"""The certificate checker. It calls no SAT solver, and shares no reasoning with the solver or the algorithms.

Read it in this order: `premises`, `lemmas`, `dags`, `claims`, `against`, `check`.
"""
