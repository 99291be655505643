"""Antigen: would your API tests notice a wrong server?"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from antigen_daemon.api.generate import generate
    from antigen_daemon.api.simulate import simulate

__all__ = ["generate", "simulate"]
__version__ = "1.0.0.dev0"


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `antigen version` does not wait for gRPC.
    if name in __all__:
        return getattr(import_module(f"antigen_daemon.api.{name}"), name)
    raise AttributeError(name)
