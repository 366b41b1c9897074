"""The certificate checker. It calls no SAT solver, and imports nothing of the solver or the algorithms.

Read it in this order: `premises`, `graphs`, `lemmas`, `assumptions`, `claims`, `against`, `check`.
"""
