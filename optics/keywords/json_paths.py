"""Following a JSONPath, one match at a time."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from optics.keywords.operators import refusal

if TYPE_CHECKING:
    from jsonpath import CompoundJSONPath, JSONPath, JSONPathMatch


def read_path(written: str) -> "JSONPath | CompoundJSONPath":
    import jsonpath

    try:
        return jsonpath.compile(written)
    except jsonpath.JSONPathError as error:
        raise refusal(f"'{written}' is not a JSONPath ({error.message}). Write one such as $.items[0].id.") from None


def find_matches(written: str, document: Any) -> Iterator["JSONPathMatch"]:
    import jsonpath

    path = read_path(written)
    _keep_no_children(path)
    try:
        yield from path.finditer(document)
    except jsonpath.JSONPathError as error:
        raise refusal(f"the path '{written}' cannot be followed: {error.message}.") from None


def _keep_no_children(path: "JSONPath | CompoundJSONPath") -> None:
    """The library's matches keep all their children, which takes a hundred times the memory of the reply."""
    import jsonpath

    if isinstance(path, jsonpath.JSONPath):
        path.segments = (_childless_root(), *path.segments)
    else:
        for part in (path.path, *(part for _, part in path.paths)):
            _keep_no_children(part)


@cache
def _childless_root() -> Any:
    """A first segment that swaps the root for a match with no children. Each match below it takes its class."""
    from jsonpath import JSONPathMatch

    class ChildlessMatch(JSONPathMatch):
        __slots__ = ()

        def add_child(self, *children: JSONPathMatch) -> None:
            pass

    class RootSegment:
        def resolve(self, roots: Iterable[JSONPathMatch]) -> Iterator[JSONPathMatch]:
            for root in roots:
                yield ChildlessMatch(
                    filter_context=root.filter_context(),
                    obj=root.obj,
                    parent=None,
                    path=root.path,
                    parts=root.parts,
                    root=root.root,
                )

    return RootSegment()
