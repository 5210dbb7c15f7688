"""`resolved_settings.json`: each setting as the run used it, and the level that it came from."""

import json
from typing import Any

from optics.project.settings import Settings
from optics.secrets import MASK, Secrets
from optics.version import __version__

FORMAT = 1


def resolved_settings(settings: Settings, secrets: Secrets) -> str:
    entries = {key: {"value": _masked(value, secrets), "level": level} for key, value, level in settings.entries()}
    return json.dumps({"format": FORMAT, "optics": __version__, "settings": entries}, indent=1, ensure_ascii=False)


def _masked(value: Any, secrets: Secrets) -> Any:
    if isinstance(value, dict):
        return {key: _masked(inner, secrets) for key, inner in value.items()}
    if isinstance(value, list):
        return [_masked(inner, secrets) for inner in value]
    if isinstance(value, str):
        return secrets.mask(value)
    # YAML reads a PIN among the capabilities as a number.
    return MASK if str(value) in secrets.values else value
