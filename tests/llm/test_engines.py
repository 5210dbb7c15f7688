"""Choosing an engine, and what is particular to each."""

import json
import subprocess
import sys

import pytest
from rig.model import error, press

from optics.llm.model import ModelUnavailable

ANSWER = press("Log in")


@pytest.mark.parametrize(
    ("names", "capabilities", "words"),
    [
        ([], {}, "Enable gemini or openai"),
        (["gemni"], {}, "Did you mean 'gemini'?"),
        (["gemini"], {}, "GEMINI_API_KEY is not set"),
        (["gemini", "openai"], {}, "OPENAI_API_KEY is not set"),
        (["openai"], {"api_key_env": "TEAM_KEY"}, "TEAM_KEY is not set"),
        (["gemini"], {"api_key_env": "AIza-pasted-key"}, "A key itself goes in api_key"),
    ],
)
def test_what_is_missing_is_one_warning_with_its_fix(bench, monkeypatch, names, capabilities, words):
    monkeypatch.delenv("GEMINI_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", " ")
    assert bench.open(*names, url=False, **capabilities) is None
    [warning] = bench.warnings
    assert words in warning
    assert "pasted" not in warning


def test_the_first_usable_engine_is_taken_and_a_local_one_needs_no_key(bench, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    monkeypatch.delenv("OPENAI_API_KEY")
    assert bench.open("gemini", "openai", model="local").name == "local"
    assert bench.ask(ANSWER) == ANSWER
    assert bench.server.requests[0].body["model"] == "local"
    [warning] = bench.warnings
    assert "GEMINI_API_KEY" in warning


def test_opening_a_model_imports_no_sdk():
    script = """
import sys
from optics.llm.model import open_model
from optics.project.settings import Engine, Settings
from optics.secrets import Secrets
for name in ("gemini", "openai"):
    assert open_model(Settings(llm_models=[Engine(name=name, capabilities={"api_key": "k"})]), Secrets(), print)
assert not {"openai", "google.genai", "httpx"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_library_that_does_not_import_names_the_install_command(bench, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    model = bench.open("openai")
    with pytest.raises(ModelUnavailable, match="optics setup --install openai"):
        bench.ask(ANSWER)
    assert (model.budget.total.model_calls, len(bench.warnings)) == (0, 1)


def test_gemini_is_asked_for_json_and_to_store_nothing(bench, monkeypatch):
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", bench.server.url)
    model = bench.open("gemini", url=False)
    bench.ask(ANSWER)
    [request] = bench.server.requests
    assert request.path.endswith(f"/models/{model.name}:generateContent")
    assert request.headers["x-goog-api-key"] == bench.key
    assert request.body["store"] is False
    config = request.body["generationConfig"]
    assert config.keys() == {"responseMimeType", "responseJsonSchema", "thinkingConfig"}


def test_an_older_gemini_gets_no_thinking_level(bench):
    bench.open("gemini", model="gemini-2.5-pro", temperature=0, api_key="from-the-config")
    bench.ask(ANSWER)
    [request] = bench.server.requests
    assert "thinkingConfig" not in request.body["generationConfig"]
    assert request.body["generationConfig"]["temperature"] == 0
    assert request.headers["x-goog-api-key"] == "from-the-config"


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (error(400, "Not valid", details=[{"reason": "API_KEY_INVALID"}]), "Check GEMINI_API_KEY"),
        (error(429, details=[{"@type": "google.rpc.RetryInfo", "retryDelay": "900s"}]), "900 s"),
    ],
)
def test_geminis_own_error_details_are_read(bench, reply, words):
    model = bench.open("gemini")
    with pytest.raises(ModelUnavailable, match=words):
        bench.ask(reply)
    assert model.unavailable
    assert model.budget.total.model_calls == 1


def test_vertex_uses_cloud_credentials_and_not_the_key(bench, monkeypatch, tmp_path):
    login = {"type": "authorized_user", "client_id": "id", "client_secret": "secret", "refresh_token": "refresh"}
    (tmp_path / "login.json").write_text(json.dumps(login | {"token": "access", "expiry": "2999-01-01T00:00:00Z"}))
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "login.json"))
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "other")
    bench.open("gemini", use_vertexai=True, project="shop", location="europe-west4")
    assert bench.ask(ANSWER) == ANSWER
    [request] = bench.server.requests
    assert "/projects/shop/locations/europe-west4/" in request.path
    assert request.headers["authorization"] == "Bearer access"
    assert "x-goog-api-key" not in request.headers
    assert "store" not in request.body


def test_vertex_without_credentials_says_how_to_get_them(bench, monkeypatch, tmp_path):
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "absent.json"))
    bench.open("gemini", use_vertexai=True, project="shop", location="europe-west4")
    with pytest.raises(ModelUnavailable, match="gcloud auth application-default login"):
        bench.ask(ANSWER)


def test_a_server_without_schemas_is_asked_again_without_one(bench):
    bench.open("openai")
    assert bench.ask(error(400, "This response_format type is unavailable"), ANSWER) == ANSWER
    assert ["response_format" in request.body for request in bench.server.requests] == [True, False]
    assert bench.server.requests[0].headers["authorization"] == f"Bearer {bench.key}"


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (error(500, "image input is not supported"), "send_screenshots: false"),
        (error(429, code="insufficient_quota"), "billing"),
    ],
)
def test_what_no_retry_can_mend_is_not_retried(bench, reply, words):
    model = bench.open("openai")
    with pytest.raises(ModelUnavailable, match=words):
        bench.ask(reply, image=b"\x89PNG")
    assert model.budget.total.model_calls == 1
