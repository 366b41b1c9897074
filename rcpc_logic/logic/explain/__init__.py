"""The facts behind a verdict or a conflict."""
