"""The loop: the SAT solver proposes a graph, the evidence checks it, and each fault becomes a lemma."""
