"""The Python functions. The command is a thin layer over them."""
