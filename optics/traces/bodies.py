"""The bodies of requests and responses. A trace shows which fields they have, and what an error says."""

import contextlib
import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from optics.secrets import MASK
from optics.secrets.names import is_credential_name
from optics.traces.masking import TraceMasker

_PART = re.compile(r'Content-Disposition: form-data; name="([^"]*)"\r\n\r\n([^\r]*)', re.IGNORECASE)
_FIELD_NAME = re.compile(r"[A-Za-z_$@][\w$@.:\[\]-]{0,63}")
_EXPLAINING_FIELD = re.compile(r"errors?|message|msg|details?|title|reason|description", re.IGNORECASE)
_MOST_ITEMS = 20


def read_body(headers: Mapping[str, str], body: bytes) -> Any:
    """The JSON, or a form's fields by name. None for any other body."""
    content_type = headers.get("content-type", "")
    text = body.decode(errors="replace")
    if text.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(text)
    elif "x-www-form-urlencoded" in content_type and "=" in text:
        return dict(parse_qsl(text, keep_blank_values=True))
    elif "multipart/form-data" in content_type:
        return dict(_PART.findall(text))
    return None


def outline_of(data: Any, masker: TraceMasker, *, is_error: bool = False, explains: bool = False) -> Any:
    """The same structure with its texts and numbers masked, except for the texts that explain an error."""
    if isinstance(data, list):
        return [outline_of(item, masker, is_error=is_error, explains=explains) for item in data[:_MOST_ITEMS]]
    if isinstance(data, dict):
        outline = {}
        for name, value in data.items():
            # Each field speaks for itself, since an error's details often repeat what was sent.
            explains = is_error and bool(_EXPLAINING_FIELD.fullmatch(name.rpartition("_")[2]))
            shown_name = masker.text(name) if _FIELD_NAME.fullmatch(name) else MASK
            if value and is_credential_name(name):
                outline[shown_name] = MASK
            else:
                outline[shown_name] = outline_of(value, masker, is_error=is_error, explains=explains)
        return outline
    if data is None or isinstance(data, bool) or data == "":
        return data
    return masker.text(data) if explains and isinstance(data, str) else MASK
