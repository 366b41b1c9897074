"""Whatever can answer "is X independent of Y given S?", and the search for adjacencies."""
