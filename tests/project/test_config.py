import json
import os

import pytest

from optics.project.capabilities import BrowserOptions
from optics.project.settings import ModelOptions, Settings, parse_duration

DRIVER = "driver_sources: [playwright]\n"


def test_each_level_overrides_the_one_before_key_by_key(folder):
    folder.write("../org.yaml", "self_maintenance: {strategy: adaptive_heal, auto_approve: true}\nfile_log: true\n")
    folder.write("config.yaml", DRIVER + "Self Maintenance: {strategy: off}\nscreenshots: off\nfile_log:\ninclude: a")
    settings = folder.load({"include": ["007"], "self_maintenance": {"keep_checks": False, "strategy": None}}).settings
    entries = {key: (value, level) for key, value, level in settings.entries()}
    assert entries["self_maintenance.strategy"] == ("off", "project")
    assert entries["self_maintenance.auto_approve"] == entries["file_log"] == (True, "organization")
    assert entries["self_maintenance.keep_checks"] == (False, "run")
    assert entries["include"] == (["007"], "run")
    assert entries["screenshots"] == ("off", "project")
    assert entries["monitor.deadline"] == (600, "default")
    assert json.dumps(entries)
    assert Settings().level_of("include") == "default"


def test_engine_lists(folder):
    config = """
        console: true
        driver_sources:
          - nonsense: {enabled: false, url: "${UNSET_HERE}", what: 1}
          - playwright:
              capabilities: {Headless: no, locale: no, viewport: {width: 400}}
          - appium:
              enabled: true
              capabilities: {platformVersion: 17.10, noReset: true, newCommandTimeout: 60}
        text_detection: {rapidocr: true, pytesseract: false}
        configurations: {plain: , wide: {viewport: {width: 2000}}}
    """
    settings = folder.write("config.yaml", config).clean().settings
    browser, phone = settings.driver_sources
    options = BrowserOptions.model_validate(browser.capabilities)
    assert (options.headless, options.locale, options.viewport.width, browser.source.line) == (False, "no", 400, 4)
    assert phone.capabilities == {"platformVersion": "17.10", "noReset": True, "newCommandTimeout": 60}
    assert [engine.name for engine in settings.text_detection] == ["rapidocr"]
    assert len(settings.elements_sources) == 6
    assert settings.configurations == {"plain": {}, "wide": {"viewport": {"width": 2000}}}
    assert folder.write("config.yaml", DRIVER + "element_sources: []").clean().settings.elements_sources == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("file_log: maybe", "file_log should be true or false."),
        ("isolation: tests", "isolation should be one of suite, test. Did you mean 'test'?"),
        ("monitor: {deadline: soon}", "monitor.deadline should be a duration such as 90s, 10m or 2h."),
        ("monitor: 5", "monitor should hold `name: value` lines"),
        ("model_budget: {calls: -1}", "model_budget.calls should be greater than or equal to 0."),
        ("configurations: {a: {viewport: {width: wide}}}", "configurations.a.viewport.width should be a whole number."),
        ("self_maintenance: {strategy: retry_on_failure}", "pass --strategy retry_on_failure"),
        ("llm_models: [{gemini: , enabled: false}]", "'enabled' belongs under the engine's name."),
        ("llm_models: [{gemini: {enabled: flase}}]", "gemini.enabled should be true or false."),
        ("log_path: ${UNSET_HERE}", "the environment variable UNSET_HERE is not set."),
        ("include: [a]]", "not valid YAML"),
    ],
)
def test_a_wrong_value_is_an_error_with_its_line(folder, line, message):
    (error,) = folder.write("config.yaml", f"{DRIVER}{line}\n").errors(need_config=True)
    assert error.startswith("config.yaml:2: ")
    assert message in error


def test_unknown_and_repeated_keys_are_warnings(folder):
    folder.write(
        "config.yaml", "driver_sources: [{playwright: {capabilities: {headles: 1}}}]\nfile_log: 0\nfile_log: 1"
    )
    assert sorted(folder.warnings()) == [
        "config.yaml:1: unknown setting 'playwright.capabilities.headles' is ignored. Did you mean 'headless'?",
        "config.yaml:3: 'file_log' is also set on line 2, and this later one wins. Remove one.",
    ]


def test_flags_may_retry_and_never_read_the_environment(folder):
    project = folder.load({"self_maintenance": {"strategy": "retry_on_failure"}, "log_path": "${PATH}"})
    assert project.problems == []
    assert (project.settings.self_maintenance.strategy, project.settings.log_path) == ("retry_on_failure", "${PATH}")


def test_a_model_never_stops_a_run_for_want_of_a_variable(folder):
    models = 'llm_models: [{gemini: {capabilities: {api_key: "${UNSET_KEY}"}}}, {openai: {url: "${UNSET_URL}"}}]'
    (gemini,) = folder.write("config.yaml", DRIVER + models).load().settings.llm_models
    assert ModelOptions.model_validate(gemini.capabilities).api_key_env == "UNSET_KEY"
    assert folder.errors() == []
    assert "UNSET_URL is not set, so the model 'openai' is not used" in folder.warnings()[0]


def test_the_environment_and_its_secrets(folder):
    os.environ |= {"GRID_HOST": "real", "GRID_TOKEN": "from-shell"}
    folder.write(
        ".env", "GRID_HOST=file\r\nSHOP_PASSWORD=hunter22\r\n\r\nnot a setting\r\nCOLOUR=purple".encode("utf-16")
    )
    config = """
        driver_sources:
          - appium:
              url: https://ana:in-url@${GRID_HOST}/${GRID_TOKEN}/$${as}/${UNSET_HERE:-hub}
              capabilities: {"bstack:options": {userName: ana, accessKey: grid-key}}
        llm_models: [{openai: {capabilities: {api_key: model-key, api_key_env: COLOUR_NAME}}}]
        monitor: {alerts: "json://hook/1", heartbeat_url: "http://beat/2"}
        model_budget: {tokens: 5000}
    """
    project = folder.write("config.yaml", config).load()
    assert project.settings.driver_sources[0].url == "https://ana:in-url@real/from-shell/${as}/hub"
    assert os.environ["COLOUR"] == "purple"
    expected = {"hunter22", "in-url", "from-shell", "grid-key", "model-key", "json://hook/1", "http://beat/2"}
    assert expected <= project.secrets
    assert not {"purple", "ana", "real", "5000", "COLOUR_NAME"} & project.secrets
    assert list(map(str, project.problems)) == [".env:4: this line is ignored. Write NAME=value."]


@pytest.mark.parametrize(("text", "seconds"), [("10m", 600), ("1h 30min", 5400), ("2 days", 172800), (1.5, 1.5)])
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(
    ("include", "warnings"),
    [
        ("[Pay, Serch]", ["include 'Serch' matches no test. Did you mean 'Search'?"]),
        ("[pa*, Suite Setup]", []),
        ("[Serch]", []),
    ],
)
def test_an_include_that_matches_nothing_beside_one_that_does_is_a_warning(folder, include, warnings):
    folder.write("a.csv", "test_case,test_step\nPay,M\nSearch,M\nSuite Setup,M\n")
    assert folder.write("config.yaml", f"include: {include}").warnings() == warnings
