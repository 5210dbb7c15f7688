"""Optics: keyword tests for web and mobile apps."""

# Importing `typing` for this alone would slow every command's start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from optics.api.library import Optics, StepFailed
    from optics.errors import OpticsError

__all__ = ["Optics", "OpticsError", "StepFailed"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'optics' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module("optics.errors" if name == "OpticsError" else "optics.api.library"), name)
