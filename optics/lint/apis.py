"""Finding the mistakes in an API's checks, which would otherwise show only after its request was sent."""

from collections.abc import Callable, Iterator
from typing import Any

from optics.errors import OpticsError, Problem
from optics.keywords.http_checks import read_assertion, read_schema
from optics.keywords.json_paths import read_path
from optics.project.api import ApiCall


def api_problems(api: ApiCall) -> Iterator[Problem]:
    parts: list[tuple[Callable[[Any], object], Any]] = [(read_schema, api.json_schema)]
    parts += [(read_path, path) for path in api.extract.values()]
    for path, condition in api.assertions:
        parts += [(read_path, path), (read_assertion, condition)]
    for read, written in parts:
        try:
            if written:
                read(written)
        except OpticsError as error:
            yield Problem(f"in the API '{api.name}', {error.message}", api.source, error.code)
