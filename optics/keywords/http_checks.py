"""Checking an HTTP response against what its API expects, and extracting values from it."""

import contextlib
import json
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from optics.errors import OpticsError, mismatch
from optics.keywords.expression import SUBJECT, Expression, parse_expression
from optics.keywords.json_paths import find_matches
from optics.keywords.operators import from_json, refusal
from optics.project.api import ApiCall
from optics.project.dotenv import gather_secrets
from optics.secrets import Secrets
from optics.variables import Variables, as_text
from optics.words import shorten, tidy

if TYPE_CHECKING:
    from jsonpath import JSONPathMatch
    from jsonschema.protocols import Validator

_LONGEST_SHOWN = 200
# `anyOf` and `oneOf` keep every fault below them, so these rules for each member stop after their first few.
_RULES_FOR_MEMBERS = ("items", "additionalItems", "additionalProperties", "patternProperties", "propertyNames")
_MOST_FAULTS = 20
_MANY_OBJECTS = 600_000
_MOST_SHARED = 20_000


def read_assertion(written: str) -> Expression:
    expression = parse_expression(written)
    expression.refuse_names(allowed=SUBJECT)
    if not expression.names:
        raise refusal("a condition does not use the value, so it checks nothing. Write one such as $ == 'paid'.")
    return expression


def read_schema(schema: dict[str, Any]) -> "Validator":
    import jsonschema
    from referencing import Registry

    kind = jsonschema.validators.validator_for(schema, default=jsonschema.Draft202012Validator)
    try:
        kind.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise refusal(f"json_schema is not valid at {error.json_path}: {shorten(error.message)}.") from None
    rules = {name: partial(_first_faults, rule) for name, rule in kind.VALIDATORS.items() if name in _RULES_FOR_MEMBERS}
    limited: type[Validator] = jsonschema.validators.extend(kind, rules)  # type: ignore[no-untyped-call]
    # An empty registry, because the default one downloads whatever a $ref names.
    return limited(schema, registry=Registry(), format_checker=kind.FORMAT_CHECKER)


def _first_faults(rule: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    return islice(rule(*arguments) or (), _MOST_FAULTS)


def has_checks(api: ApiCall) -> bool:
    return bool(api.expected_status or api.json_schema or api.assertions)


def _shared(known: dict[str, dict[str, Any]], item: dict[str, Any]) -> dict[str, Any]:
    """An earlier object that is the same, if there is one. `{"a":1}` takes 25 times its length once it is parsed."""
    if len(item) > 1 or any(isinstance(value, dict | list) for value in item.values()):
        return item
    if len(known) < _MOST_SHARED:
        return known.setdefault(repr(item), item)
    return known.get(repr(item), item)


class ApiResponse:
    def __init__(self, api: ApiCall, status: int, text: str, variables: Variables) -> None:
        self.api = api
        self.status = status
        self.text = text
        self.variables = variables

    @cached_property
    def _parsed(self) -> Any:
        is_dense = self.text.count("{") > _MANY_OBJECTS
        return json.loads(self.text, parse_constant=str, object_hook=partial(_shared, {}) if is_dense else None)

    @property
    def data(self) -> Any:
        try:
            return self._parsed
        except (ValueError, RecursionError):
            raise self._mismatch("the body", "JSON", self._shown(self.text) or "nothing") from None

    def check(self) -> None:
        api = self.api
        is_other_than_expected = api.expected_status not in (None, self.status)
        is_unchecked_error = self.status >= 400 and not has_checks(api)
        if is_other_than_expected or is_unchecked_error:
            error = self._mismatch("the status", str(api.expected_status or "below 400"), str(self.status))
            error.evidence.notes.append(f"The body: {self._shown(self.text) or 'empty'}")
            raise error
        if api.json_schema:
            self._check_schema(api.json_schema)
        for path, condition in api.assertions:
            try:
                self._check_assertion(path, condition)
            except RecursionError:
                raise self._mismatch("the body", f"a value at {path}", "JSON that is nested too deeply") from None

    def extract(self) -> dict[str, Iterator[str]]:
        """The values for each variable under `extract`. Raises before any is read if a path matches nothing."""
        return {name: map(self._extracted, self._matches(path)) for name, path in self.api.extract.items()}

    def _extracted(self, match: "JSONPathMatch") -> str:
        """The match as text. A value under a JSON key such as `token` becomes a secret."""
        text = as_text(match.obj)
        if match.parts and isinstance(key := match.parts[-1], str):
            self.variables.secrets.add_named(key, text)
        return text

    def _check_schema(self, schema: dict[str, Any]) -> None:
        from jsonschema.exceptions import best_match
        from referencing.exceptions import Unresolvable

        try:
            fault = best_match(read_schema(schema).iter_errors(self.data))
        except Unresolvable as error:
            raise refusal(f"json_schema refers to '{error.ref}', which is not fetched. Put it under $defs.") from None
        except RecursionError:
            raise refusal("json_schema refers to itself without end. Remove the $ref.") from None
        if fault:
            rule = shorten(f"{fault.validator}: {as_text(fault.validator_value)}", _LONGEST_SHOWN)
            raise self._mismatch(f"the schema at {fault.json_path}", rule, self._shown(fault.instance))

    def _check_assertion(self, path: str, condition: str) -> None:
        holds = read_assertion(condition).bound(self.variables)
        for match in self._matches(path):
            try:
                if holds({SUBJECT: from_json(match.obj)}):
                    continue
                notes = []
            except OpticsError as error:
                notes = [self._shown(error.message)]
            expected = self.variables.fill(condition)
            failure = self._mismatch(f"the value at {match.path}", expected, self._shown(match.obj))
            failure.evidence.notes += notes
            raise failure

    def _matches(self, path: str) -> Iterator["JSONPathMatch"]:
        """The matches, one at a time. Raises at once if there are none."""
        # The library parses any string that it is given, so a body that is one JSON string goes in unparsed.
        matches = find_matches(path, self.text if isinstance(self.data, str) else self.data)
        first = next(matches, None)
        if first is None:
            raise self._mismatch("the body", f"a value at {path}", self._shown(self.data))
        return chain([first], matches)

    @cached_property
    def _credentials(self) -> Secrets:
        credentials = Secrets()
        with contextlib.suppress(ValueError, RecursionError):
            gather_secrets("", self._parsed, credentials)
        return credentials

    def _shown(self, value: Any) -> str:
        """The value, shortened for a message. The body's credentials are masked first, even those never stored."""
        text = "null" if value is None else as_text(value)[: _LONGEST_SHOWN * 50]
        masked = self._credentials.mask(self.variables.secrets.mask(text))
        return shorten(tidy(masked), _LONGEST_SHOWN)

    def _mismatch(self, what: str, expected: str, actual: str) -> OpticsError:
        return mismatch(f"{what} of '{self.api.name}'", expected, actual)
