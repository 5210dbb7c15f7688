"""The script that watches the person in each frame, and draws the bar. Its parts are in `page/`."""

import json
from importlib.resources import files

# The layer comes first, so that it can keep its own inputs from the others.
_PARTS = ("basics.js", "layer.js", "approach.js", "entries.js", "pointer.js", "keys.js", "browser.js")


def watching_script() -> str:
    style = f"const LAYER_STYLE = {json.dumps(_source('layer.css'))};"
    return "\n".join([style, *map(_source, _PARTS), "keepUp();"])


def _source(name: str) -> str:
    return files("optics.record").joinpath("page", name).read_text(encoding="utf-8")
