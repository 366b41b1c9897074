"""Proofs about every oracle at once: one SAT question in which the DAG, the oracle and the pattern are all unknown.

`world.py` has those unknowns, `unknown.py` runs a rule on them, `audit.py` refuses a rule that would mean something
else on a real graph, `obligations.py` has the ways in which rules could fail, `prover.py` refutes or replays them,
and `proofs.py` goes up one size at a time.
"""
