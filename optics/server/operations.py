"""What a client can do with its session. Everything here runs on the session's own thread."""

import base64
import io
import json
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from optics.errors import Code, OpticsError
from optics.keywords.binding import bind
from optics.keywords.declaration import Keyword, Trait
from optics.keywords.registry import find_keyword, keywords
from optics.locator import IMAGE_SUFFIXES
from optics.project.model import Step
from optics.project.yaml_suite import YamlSuite
from optics.results import Failure, StepResult
from optics.runner.direct import DirectSteps
from optics.runner.element_refs import ElementRefs
from optics.runner.run_context import RunContext
from optics.runner.session import Session
from optics.secrets import MARK, MASK, Secrets, is_secret_name
from optics.server.confined import ConfinedContext, ConfinedStepRunner
from optics.server.pages import Pages
from optics.server.project import raise_first_error
from optics.server.replies import RequestError, sendable, step_report
from optics.variables import literal
from optics.words import shorten

MOST_TEMPLATES = 100
LARGEST_TEMPLATE = 4096
_TEMPLATE_NAME = re.compile(r"\w[\w .-]{0,99}")


class SessionOperations:
    """The operations on one client's session.

    Its steps belong to no test, so what they heal or see never enters the project's memory.
    """

    def __init__(self, run_context: RunContext, pages: Pages) -> None:
        self.session = Session(run_context)
        self.secrets = run_context.secrets
        self._step_runner = ConfinedStepRunner(self.session, pages)
        self._steps = DirectSteps(self._step_runner)
        self._element_refs = ElementRefs(self.session)
        self._templates = tempfile.TemporaryDirectory(prefix="optics-templates-", ignore_cleanup_errors=True)
        self._template_files: dict[str, str] = {}

    def open(self) -> dict[str, Any]:
        self.session.start()
        return {"driver_id": self.driver_id(), "warnings": sendable(self.session.run_context.warnings, self.secrets)}

    def close(self) -> None:
        """Close the session. Another thread may call this, to cut a step short."""
        self._step_runner.stopped = True
        self.session.close()
        self._templates.cleanup()
        self._step_runner.artifacts.close()

    def driver_id(self) -> str | None:
        try:
            return self.session.driver.session_id()
        except OpticsError:
            return None

    def run(self, name: str, params: Sequence[Any] | Mapping[str, Any] = ()) -> dict[str, Any]:
        keyword = find_keyword(name)
        if not self._step_runner.stopped:
            self.session.recover()
        positional: list[Any] = []
        named: dict[str, Any] = {}
        if isinstance(params, Mapping):
            named = dict(params)
        else:
            positional = list(params)
        used = self._replace_refs(keyword, positional, named)
        outcome = self._steps.call(keyword.name, positional, named)
        if outcome.error:
            raise RequestError(outcome.records[0].error or self.secrets.scrub(Failure.of(outcome.error)))
        # A masked result is not masked again, since a picture's base64 could hold a secret's letters by chance.
        secrets = Secrets() if Trait.RETURNS_MASKED in keyword.traits else self.secrets
        result = sendable(outcome.value, secrets)
        return {"result": result, **used, **step_report(outcome.records)}

    def _replace_refs(self, keyword: Keyword, positional: list[Any], named: dict[str, Any]) -> dict[str, str]:
        """Replace each element reference, such as `e7`, with a locator, in place.

        Returns the first locator as `{"locator": ...}` for the reply, or nothing if there was no reference.
        """
        used: dict[str, str] = {}
        for position, parameter in enumerate(keyword.parameters):
            is_positional = position < len(positional)
            reference = positional[position] if is_positional else named.get(parameter.name)
            if not (parameter.is_element and isinstance(reference, str)):
                continue
            found = self._element_refs.resolve(reference, parameter)
            if found is None:
                continue
            _, locator = found
            if is_positional:
                positional[position] = literal(locator)
            else:
                named[parameter.name] = literal(locator)
            used.setdefault("locator", sendable(locator, self.secrets))
        return used

    def listing(self, wanted: str = "") -> str:
        listing = self._element_refs.read(wanted)
        facts = (shorten(self.secrets.mask(text), 200) for text in (listing.screen.title, listing.screen.url))
        where = " at ".join(json.dumps(fact, ensure_ascii=False) for fact in facts)
        return str(sendable(f"Screen {where}\n{listing}", Secrets()))

    def workspace(self) -> dict[str, Any] | None:
        """Return a screenshot with its elements. Listeners are not told, since watching the screen is not a step."""
        if not (self.session.is_running and self.session.driver.has_app):
            return None
        step = Step("Get Screen Elements")
        call = bind(step)
        context = ConfinedContext(self._step_runner, step, call, StepResult("", step.keyword))
        return dict(sendable(call.run(context), Secrets()))

    def variables(self) -> dict[str, Any]:
        shown = {name: self._masked_value(name) for name in self.session.variables.names()}
        return dict(sendable(shown, self.secrets))

    def _masked_value(self, name: str) -> str | list[str]:
        """Return the variable's value, or a list if it has several."""
        variables = self.session.variables
        if variables.is_stored(name):
            values = variables.values(name, data=False)
        else:
            values = variables.templates(name)
        masked = []
        for value in values:
            if is_secret_name(name) or value.startswith(MARK):
                masked.append(MASK)
            else:
                masked.append(value)
        if len(masked) == 1:
            return masked[0]
        return masked

    def add_template(self, name: str, image_base64: str) -> str:
        """Store a picture, and return the name by which steps find it. That name is never used in a path."""
        if not _TEMPLATE_NAME.fullmatch(name):
            raise OpticsError(Code.BAD_PARAMETER, "a template's name is a plain file name, such as logo.png.")
        if not name.lower().endswith(IMAGE_SUFFIXES):
            name += ".png"
        if name not in self._template_files and len(self._template_files) >= MOST_TEMPLATES:
            raise OpticsError(Code.BAD_PARAMETER, f"a session holds at most {MOST_TEMPLATES} templates. Replace one.")
        picture = _decode_picture(image_base64)
        # A new file each time, because a detector may keep what it has read from a path.
        with tempfile.NamedTemporaryFile(dir=self._templates.name, suffix=".png", delete=False) as file:
            file.write(picture)
        if replaced := self._template_files.get(name):
            Path(replaced).unlink()
        self._template_files[name] = file.name
        self.session.project.images[name] = Path(file.name)
        return name

    def add_apis(self, definition: dict[str, Any]) -> list[str]:
        text = json.dumps({"api": definition.get("api", definition)}, ensure_ascii=False)
        contents = YamlSuite("api", text, keywords(), is_config=True).contents
        raise_first_error(contents.problems)
        if not contents.apis:
            raise OpticsError(Code.BAD_PARAMETER, "the body defines no call. Put one under collections.NAME.apis.")
        self.session.project.apis |= contents.apis
        return list(sendable(list(contents.apis), Secrets()))


def _decode_picture(image_base64: str) -> bytes:
    from PIL import Image

    try:
        # It may come as a data URL.
        _, _, encoded = image_base64.rpartition("base64,")
        data = base64.b64decode(encoded)
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "BMP")) as image:
            if max(image.size) > LARGEST_TEMPLATE:
                raise ValueError
            image.load()
    except (ValueError, OSError, SyntaxError, Image.DecompressionBombError):
        message = f"image_base64 must be a PNG, JPEG or BMP picture of at most {LARGEST_TEMPLATE} pixels a side."
        raise OpticsError(Code.BAD_PARAMETER, message) from None
    return data
