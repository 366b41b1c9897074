"""The `rcpc` command."""
