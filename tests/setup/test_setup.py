import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from optics.drivers.playwright.browsers import system_browser


def test_make_setup_left_every_part_installed(optics):
    parts = {part["name"]: part for part in json.loads(optics("setup", "--list", "--json"))}
    assert {"playwright", "llm", "openai"} <= parts.keys()
    assert [name for name, part in parts.items() if not part["installed"]] == []
    assert parts["llm"]["requirements"][0].startswith("google-genai")


def test_an_engines_name_stands_for_its_extra(optics):
    assert optics("setup", "--install", "Gemini", "openai", "llm").splitlines() == [
        "llm is already installed.",
        "openai is already installed.",
    ]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--install", "llm", "opnai"], "Did you mean 'openai'?"),
        (["--install", "requests"], "Unknown part 'requests'"),
        (["llm"], "optics setup --install llm"),
    ],
)
def test_only_known_parts_are_installed(optics, args, words):
    printed = optics("setup", *args, exits=2)
    assert words in printed
    assert "installed" not in printed


@pytest.mark.slow
def test_a_failed_download_falls_back_on_the_systems_browser(optics, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as refusing:
        threading.Thread(target=refusing.serve_forever, daemon=True).start()
        printed = optics(
            *("setup", "--install", "playwright"),
            exits=0 if system_browser() else 2,
            PLAYWRIGHT_DOWNLOAD_HOST=f"http://127.0.0.1:{refusing.server_port}",
            PLAYWRIGHT_BROWSERS_PATH=str(tmp_path / "browsers"),
        )
        refusing.shutdown()
    assert (system_browser() or "apt-get install chromium") in printed


@pytest.mark.parametrize(
    ("platform", "program"),
    [
        ("linux", "on-path/google-chrome"),
        ("darwin", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("win32", "Microsoft/Edge/Application/msedge.exe"),
    ],
)
def test_a_browser_is_found_where_its_installer_puts_it(monkeypatch, tmp_path, platform, program):
    (tmp_path / program).parent.mkdir(parents=True)
    (tmp_path / program).touch(0o755)
    for name, value in {"PATH": tmp_path / "on-path", "HOME": tmp_path, "LOCALAPPDATA": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr("optics.drivers.playwright.browsers._PLATFORM", platform)
    assert system_browser() == str(tmp_path / program)
