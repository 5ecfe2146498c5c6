"""Predict anticancer drug response from cell-line screens, and validate it across studies."""

import lazy_loader

# Names come from __init__.pyi on first use, so that `pgxbridge --help` does not load numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
