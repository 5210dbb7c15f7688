"""`optics.keyword`, which marks a function of the user's as a keyword."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, overload

F = TypeVar("F", bound=Callable[..., Any])

NAME_ATTRIBUTE = "optics_keyword_name"
# A module's list of its keywords. It also has one whose name a later function has taken.
MARKED_VARIABLE = "__optics_keywords__"


@overload
def keyword(name: F, /) -> F: ...


@overload
def keyword(name: str = "") -> Callable[[F], F]: ...


def keyword(name: Any = "") -> Any:
    """Make the function a keyword. `place_order` is Place Order, unless `@keyword(name="...")` says otherwise.

    A first parameter named `optics` gets the session. A name that begins with `assert_` is a check.
    """
    if callable(name):
        return keyword()(name)

    def mark(function: F) -> F:
        setattr(function, NAME_ATTRIBUTE, name or function.__name__.replace("_", " ").strip().title())
        namespace = inspect.unwrap(function).__globals__
        namespace.setdefault(MARKED_VARIABLE, []).append(function)
        return function

    return mark
