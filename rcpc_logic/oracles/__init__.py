"""Whatever can answer "is X independent of Y given S?" exactly: facts, graphs and models."""
