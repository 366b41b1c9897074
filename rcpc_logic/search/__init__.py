"""Searches for adjacencies, separating sets and orders."""
