import os

import pytest
from rig.model import ScriptedModel

from optics.llm.model import Prompt, open_model
from optics.project.settings import Engine, Settings
from optics.secrets import Secrets

KEY = "stand-in-key-0123456789"


class Bench:
    """The real SDK clients, pointed at a scripted server."""

    def __init__(self, server):
        self.server, self.key = server, KEY
        self.secrets, self.warnings = Secrets(), []

    def open(self, *names, budget=None, url=True, **capabilities):
        engines = [Engine(name=name, url=self.server.url if url else None, capabilities=capabilities) for name in names]
        self.model = open_model(
            Settings(llm_models=engines, model_budget=budget or {}), self.secrets, self.warnings.append
        )
        return self.model

    def ask(self, *replies, text="The screen", image=None, purpose="heal", calls_left=6):
        self.server.replies = list(replies)
        prompt = Prompt("The rules", text, image, {"type": "object"})
        return self.model.ask(prompt, purpose=purpose, calls_left=calls_left)


@pytest.fixture
def bench(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("GOOGLE_", "GEMINI_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr("optics.llm.model._FIRST_BACKOFF", 0.01)
    with ScriptedModel() as server:
        yield Bench(server)


@pytest.fixture(params=["gemini", "openai"])
def engine(request):
    return request.param
