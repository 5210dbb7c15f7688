"""Which environment variables the configured model engines read, so that they can be sent to another machine."""

import contextlib
import os
from fnmatch import fnmatchcase

from optics.errors import OpticsError
from optics.llm.engine import ModelEngine
from optics.plugins import MODELS, load_plugin, model_declaration
from optics.project.settings import Engine, ModelOptions
from optics.secrets import Secrets


def variables_of_model(entry: Engine, secrets: Secrets) -> set[str]:
    """The names of the engine's environment variables that are set. The values of its keys are added to `secrets`."""
    try:
        declared = model_declaration(entry.name)
    except OpticsError:
        # The worker that wants the model reports this.
        return set()
    options = ModelOptions.model_validate(entry.capabilities)
    keys = {*declared.key_variables, options.api_key_env, *_variables_holding_key(entry, options)}
    names = {name for name in os.environ if name in keys}
    for name in names:
        secrets.add(os.environ[name].strip())
    for pattern in declared.setting_variables:
        names.update(name for name in os.environ if fnmatchcase(name, pattern))
    return names


def _variables_holding_key(configured: Engine, options: ModelOptions) -> list[str]:
    """The environment variables whose value is the engine's key.

    This finds them even if the engine declares no `key_variables`.
    """
    with contextlib.suppress(OpticsError):
        engine: ModelEngine = load_plugin(MODELS, configured.name)(configured.url, options)
        if engine.key and engine.key.value:
            return [name for name, value in os.environ.items() if value.strip() == engine.key.value.strip()]
    return []
