"""Certify which arrows of a causal graph follow from conditional-independence facts.

`__init__.pyi` lists the public names. Each is imported on first use, so that the command starts quickly and the
checker loads no solver.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
