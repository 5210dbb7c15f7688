"""Optics: keyword tests for web and mobile apps."""

# Importing `typing` for this alone would slow every command's start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from optics.api.library import Optics, StepFailed
    from optics.errors import OpticsError
    from optics.keyword_mark import keyword

__all__ = ["Optics", "OpticsError", "StepFailed", "keyword"]
_MODULES = {"OpticsError": "errors", "keyword": "keyword_mark"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'optics' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module(f"optics.{_MODULES.get(name, 'api.library')}"), name)
