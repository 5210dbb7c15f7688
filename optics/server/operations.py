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
    """No test stands behind a client's steps, so what they heal or see never enters the project's memory."""

    def __init__(self, run_context: RunContext, pages: Pages) -> None:
        self.session = Session(run_context)
        self.secrets = run_context.secrets
        self._step_runner = ConfinedStepRunner(self.session, pages)
        self._steps = DirectSteps(self._step_runner)
        self._rows = ElementRefs(self.session)
        self._templates = tempfile.TemporaryDirectory(prefix="optics-templates-", ignore_cleanup_errors=True)
        self._template_files: dict[str, str] = {}

    def open(self) -> dict[str, Any]:
        self.session.start()
        return {"driver_id": self.driver_id(), "warnings": sendable(self.session.run_context.warnings, self.secrets)}

    def close(self) -> None:
        """Safe from another thread, to cut a step short."""
        self._step_runner.stopped = True
        self.session.close()
        self._templates.cleanup()

    def driver_id(self) -> str | None:
        try:
            return self.session.driver.session_id()
        except OpticsError:
            return None

    def run(self, name: str, params: Sequence[Any] | Mapping[str, Any] = ()) -> dict[str, Any]:
        keyword = find_keyword(name)
        if not self._step_runner.stopped:
            self.session.recover()
        positional, named = ([], dict(params)) if isinstance(params, Mapping) else (list(params), {})
        used = self._replace_rows(keyword, positional, named)
        outcome = self._steps.call(keyword.name, positional, named)
        if outcome.error:
            raise RequestError(outcome.records[0].error or self.secrets.scrub(Failure.of(outcome.error)))
        # A second masking could find a secret's letters in a picture's base64.
        secrets = Secrets() if Trait.RETURNS_MASKED in keyword.traits else self.secrets
        result = sendable(outcome.value, secrets)
        return {"result": result, **used, **step_report(outcome.records)}

    def _replace_rows(self, keyword: Keyword, positional: list[Any], named: dict[str, Any]) -> dict[str, str]:
        """Put a locator in the place of each element that is given as a row, such as `e7`. Gives the first."""
        used: dict[str, str] = {}
        for place, parameter in enumerate(keyword.parameters):
            is_positional = place < len(positional)
            reference = positional[place] if is_positional else named.get(parameter.name)
            if not (parameter.is_element and isinstance(reference, str)):
                continue
            found = self._rows.resolve(reference, parameter)
            if found is None:
                continue
            _, locator = found
            if is_positional:
                positional[place] = literal(locator)
            else:
                named[parameter.name] = literal(locator)
            used.setdefault("locator", sendable(locator, self.secrets))
        return used

    def listing(self, wanted: str = "") -> str:
        listing = self._rows.read(wanted)
        facts = (shorten(self.secrets.mask(text), 200) for text in (listing.screen.title, listing.screen.url))
        where = " at ".join(json.dumps(fact, ensure_ascii=False) for fact in facts)
        return str(sendable(f"Screen {where}\n{listing}", Secrets()))

    def workspace(self) -> dict[str, Any] | None:
        """The screen, read without telling the listeners, so that watching it is not a step."""
        if not (self.session.is_running and self.session.driver.has_app):
            return None
        step = Step("Get Screen Elements")
        call = bind(step)
        context = ConfinedContext(self._step_runner, step, call, StepResult("", step.keyword))
        return dict(sendable(call.run(context), Secrets()))

    def variables(self) -> dict[str, Any]:
        variables, shown = self.session.variables, {}
        for name in variables.names():
            values = variables.values(name, data=False) if variables.is_stored(name) else variables.templates(name)
            masked = [MASK if is_secret_name(name) or value.startswith(MARK) else value for value in values]
            shown[name] = masked[0] if len(masked) == 1 else masked
        return dict(sendable(shown, self.secrets))

    def add_template(self, name: str, image_base64: str) -> str:
        """The name by which steps find it. It is never part of a path."""
        if not _TEMPLATE_NAME.fullmatch(name):
            raise OpticsError(Code.BAD_PARAMETER, "a template's name is a plain file name, such as logo.png.")
        name += "" if name.lower().endswith(IMAGE_SUFFIXES) else ".png"
        if name not in self._template_files and len(self._template_files) >= MOST_TEMPLATES:
            raise OpticsError(Code.BAD_PARAMETER, f"a session holds at most {MOST_TEMPLATES} templates. Replace one.")
        picture = _picture(image_base64)
        # A new file each time, because a detector may keep what it has read from a path.
        with tempfile.NamedTemporaryFile(dir=self._templates.name, suffix=".png", delete=False) as file:
            file.write(picture)
        if replaced := self._template_files.get(name):
            Path(replaced).unlink()
        self._template_files[name], self.session.project.images[name] = file.name, Path(file.name)
        return name

    def add_apis(self, definition: dict[str, Any]) -> list[str]:
        text = json.dumps({"api": definition.get("api", definition)}, ensure_ascii=False)
        contents = YamlSuite("api", text, keywords(), is_config=True).contents
        raise_first_error(contents.problems)
        if not contents.apis:
            raise OpticsError(Code.BAD_PARAMETER, "the body defines no call. Put one under collections.NAME.apis.")
        self.session.project.apis |= contents.apis
        return list(sendable(list(contents.apis), Secrets()))


def _picture(image_base64: str) -> bytes:
    from PIL import Image

    try:
        data = base64.b64decode(image_base64.rpartition("base64,")[2])
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "BMP")) as image:
            if max(image.size) > LARGEST_TEMPLATE:
                raise ValueError
            image.load()
    except (ValueError, OSError, SyntaxError, Image.DecompressionBombError):
        message = f"image_base64 must be a PNG, JPEG or BMP picture of at most {LARGEST_TEMPLATE} pixels a side."
        raise OpticsError(Code.BAD_PARAMETER, message) from None
    return data
