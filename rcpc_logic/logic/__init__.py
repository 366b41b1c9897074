"""The SAT solver over all consistent DAGs. It uses none of the algorithms' orientation rules."""
