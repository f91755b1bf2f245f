"""How each exercise is solved from its sheet. A module here marks its functions with `solves`."""

from importlib import import_module
from pkgutil import iter_modules

from benchmarks.fairness.methods.common import METHODS

for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")

__all__ = ["METHODS"]
