"""Checking an HTTP response against what its API expects, and extracting values from it."""

import contextlib
import json
from functools import cached_property
from typing import TYPE_CHECKING, Any

from optics.errors import OpticsError, mismatch
from optics.keywords.expression import SUBJECT, Expression, parse_expression
from optics.keywords.operators import from_json, refusal
from optics.project.api import ApiCall
from optics.project.dotenv import gather_secrets
from optics.secrets import Secrets
from optics.variables import Variables, as_text
from optics.words import shorten, tidy

if TYPE_CHECKING:
    from jsonpath import CompoundJSONPath, JSONPath, JSONPathMatch
    from jsonschema.protocols import Validator

_LONGEST_SHOWN = 200


def read_path(written: str) -> "JSONPath | CompoundJSONPath":
    import jsonpath

    try:
        return jsonpath.compile(written)
    except jsonpath.JSONPathError as error:
        raise refusal(f"'{written}' is not a JSONPath ({error.message}). Write one such as $.items[0].id.") from None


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
    # An empty registry, because the default one downloads whatever a $ref names.
    return kind(schema, registry=Registry(), format_checker=kind.FORMAT_CHECKER)


def has_checks(api: ApiCall) -> bool:
    return bool(api.expected_status or api.json_schema or api.assertions)


class ApiResponse:
    def __init__(self, api: ApiCall, status: int, text: str, variables: Variables) -> None:
        self.api = api
        self.status = status
        self.text = text
        self.variables = variables

    @cached_property
    def data(self) -> Any:
        try:
            return json.loads(self.text, parse_constant=str)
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

    def extract(self) -> dict[str, list[Any]]:
        """The values for each variable under `extract`. A value under a JSON key such as `token` becomes a secret."""
        found = {name: self._matches(path) for name, path in self.api.extract.items()}
        values = {}
        for name, matches in found.items():
            for match in matches:
                if match.parts:
                    self.variables.secrets.add_named(str(match.parts[-1]), as_text(match.obj))
            values[name] = [match.obj for match in matches]
        return values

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

    def _matches(self, path: str) -> list["JSONPathMatch"]:
        import jsonpath

        try:
            compiled = read_path(path)
            # The library parses any string that it is given, so a body that is one JSON string goes in unparsed.
            document = self.text if isinstance(self.data, str) else self.data
            matches = list(compiled.finditer(document))
        except jsonpath.JSONPathError as error:
            raise refusal(f"the path '{path}' cannot be followed: {error.message}.") from None
        if not matches:
            raise self._mismatch("the body", f"a value at {path}", self._shown(self.data))
        return matches

    def _shown(self, value: Any) -> str:
        """The value, shortened for a message. The body's credentials are masked first, even those never stored."""
        credentials = Secrets()
        with contextlib.suppress(ValueError, RecursionError):
            gather_secrets("", json.loads(self.text), credentials)
        text = "null" if value is None else as_text(value)[: _LONGEST_SHOWN * 50]
        masked = credentials.mask(self.variables.secrets.mask(text))
        return shorten(tidy(masked), _LONGEST_SHOWN)

    def _mismatch(self, what: str, expected: str, actual: str) -> OpticsError:
        return mismatch(f"{what} of '{self.api.name}'", expected, actual)
