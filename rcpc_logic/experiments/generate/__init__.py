"""Making oracles that attack an algorithm."""
