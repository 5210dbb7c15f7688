"""OpenAI, or any server that speaks its chat completions protocol."""

import base64
import os
import re
from typing import TYPE_CHECKING, Any

from optics.llm.engine import (
    CallFailed,
    Fault,
    Prompt,
    Reply,
    find_key,
    http_failure,
    seconds_to_wait,
    timed_out,
    unreachable,
)
from optics.project.settings import ModelOptions

if TYPE_CHECKING:
    from openai import APIStatusError
    from openai.types.chat import ChatCompletion

DEFAULT_MODEL = "gpt-5.4-mini"
_NO_PICTURES = re.compile(r"image|multimodal|vision", re.IGNORECASE)
_NO_SCHEMAS = re.compile(r"response_format|json_schema|structured output", re.IGNORECASE)


class OpenAI:
    title = "OpenAI or a compatible server"
    key_variables = ("OPENAI_API_KEY",)
    setting_variables = ("OPENAI_*",)

    def __init__(self, url: str | None, options: ModelOptions) -> None:
        self.model = options.model or DEFAULT_MODEL
        self._url = url or os.environ.get("OPENAI_BASE_URL") or None
        self._options = options
        self.key = find_key(options, *self.key_variables, required=not self._url)
        self._takes_schemas = True
        self._most_images = 2

    def connect(self) -> None:
        import openai

        # The client insists on a key even where the server wants none.
        key = self.key.value if self.key else "none"
        client = openai.OpenAI(api_key=key, base_url=self._url, timeout=self._options.timeout, max_retries=0)
        self._completions = client.chat.completions

    def complete(self, prompt: Prompt) -> Reply:
        import openai

        try:
            return _reply(self._completions.create(**self._request(prompt)))
        except openai.APIStatusError as error:
            raise self._failure(error, prompt) from error
        except openai.APITimeoutError as error:
            raise timed_out(self._options.timeout) from error
        except openai.APIConnectionError as error:
            raise unreachable(error.__cause__ or error) from error
        except (ValueError, TypeError, AttributeError, LookupError):
            # The SDK does not validate the server's answer, so a malformed answer raises one of these errors.
            return Reply(refusal="the server's answer was not a chat completion")

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        content: Any = prompt.text
        if images := prompt.images[: self._most_images]:
            urls = ["data:image/png;base64," + base64.b64encode(image).decode() for image in images]
            content = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
            content.append({"type": "text", "text": prompt.text})
        messages = [{"role": "system", "content": prompt.instructions}, {"role": "user", "content": content}]
        request: dict[str, Any] = {"model": self.model, "messages": messages}
        if prompt.schema and self._takes_schemas:
            shape = {"name": "reply", "schema": prompt.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": shape}
        if self._options.temperature is not None:
            request["temperature"] = self._options.temperature
        return request

    def _failure(self, error: "APIStatusError", prompt: Prompt) -> CallFailed:
        status = error.status_code
        message = _message_in(error.body)
        if error.code == "insufficient_quota":
            return CallFailed(Fault.MISCONFIGURED, f"is out of quota ({message}). Check the account's billing.")
        # llama.cpp reports what it cannot do as a 500.
        may_be_unsupported = status in (400, 422, 500)
        if may_be_unsupported and prompt.earlier_image and self._most_images > 1 and _NO_PICTURES.search(message):
            # vLLM and Ollama can be limited to one picture in a request.
            self._most_images = 1
            return CallFailed(Fault.BUSY, f"takes only one picture ({message}).", retry_after=0)
        if may_be_unsupported and prompt.image and _NO_PICTURES.search(message):
            fix = "Set send_screenshots: false in llm_models."
            return CallFailed(Fault.MISCONFIGURED, f"did not take the screenshot ({message}). {fix}")
        if may_be_unsupported and self._takes_schemas and _NO_SCHEMAS.search(message):
            self._takes_schemas = False
            return CallFailed(Fault.BUSY, f"takes no JSON schema ({message}).", retry_after=0)
        return http_failure(status, message, self.key, seconds_to_wait(error.response.headers.get("retry-after")))


def _message_in(body: object) -> str:
    if isinstance(body, dict):
        return str(body.get("message", body))
    return str(body or "")


def _reply(completion: "ChatCompletion") -> Reply:
    choice = completion.choices[0]
    refusal = None
    if choice.message.refusal:
        refusal = f"the model refused ({choice.message.refusal})"
    elif choice.finish_reason in ("content_filter", "length"):
        refusal = f"the reply was blocked or cut short ({choice.finish_reason})"
    text = (choice.message.content or "").strip()
    usage = completion.usage
    if not usage:
        return Reply(text, refusal=refusal)
    return Reply(text, int(usage.prompt_tokens or 0), int(usage.completion_tokens or 0), refusal)
