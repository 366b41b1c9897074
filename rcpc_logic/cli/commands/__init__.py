"""One module a command: `add_arguments`, and `run`, which imports what it needs so that `--help` is instant."""
