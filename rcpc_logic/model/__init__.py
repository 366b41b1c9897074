"""Statements, patterns, claims, knowledge and errors: the words that every other part uses."""
