"""`base_url` and environments: their settings, their shared memory and their separate history."""

import pytest
from rig.site import Site

from optics.keywords.addresses import under_base
from optics.project.load import load_settings

SAVE = """<button id=save onclick="fetch('/orders', {method: 'POST'}).then(() => out.append('Saved'))">Save</button>
<p id=out></p>"""
CONFIG = """driver_sources: [{playwright: {capabilities: {element_timeout_ms: 500}}}]
base_url: http://localhost:1
screenshots: steps
variables: {user: Ana, zip: "1"}
environments:
  Staging:
    base_url: https://staging.shop.test/app/
    screenshots: off
    variables: {zip: 007, api_token: staging-0451}
    capabilities: {locale: de-DE}
  production:
    variables: {password: "${NOT_SET_ANYWHERE}"}
    screenshots: sometimes
"""


@pytest.mark.parametrize(
    ("base", "path", "address"),
    [
        ("https://shop.test", "/cart", "https://shop.test/cart"),
        ("https://shop.test/eu/", "/cart?a=1#top", "https://shop.test/eu/cart?a=1#top"),
        ("https://shop.test/eu?key=1", "/cart?a=1", "https://shop.test/eu/cart?key=1&a=1"),
        ("https://shop.test/eu/", "", "https://shop.test/eu/"),
        ("https://shop.test/", "#/cart", "https://shop.test/#/cart"),
        ("https://shop.test/#/", "/cart", "https://shop.test/#/cart"),
        ("https://shop.test", "//other.test/x", "https://shop.test//other.test/x"),
    ],
)
def test_a_path_stays_under_the_base(base, path, address):
    assert under_base(base, path) == address


def test_an_environment_lies_between_the_project_and_the_flags(project):
    project.write("config.yaml", CONFIG)
    staging = load_settings(project.folder, {"base_url": "http://flag.test"}, environment="STAGING")
    settings = staging.settings
    assert (staging.environment, settings.base_url, settings.screenshots) == ("Staging", "http://flag.test", "off")
    assert settings.variables == {"user": "Ana", "zip": "007", "api_token": "staging-0451"}
    assert settings.driver_sources[0].capabilities == {"element_timeout_ms": 500, "locale": "de-DE"}
    assert settings.level_of("screenshots") == "environment"
    assert "staging-0451" in staging.secrets
    assert [(problem.source.line, problem.warning) for problem in staging.problems] == [(13, True)]
    assert len(load_settings(project.folder, environment="production").errors) == 2
    assert "0451" not in project.optics("config", "show", "--env", "staging").stdout


@pytest.mark.parametrize(("line", "message"), [("exclude_tag: wipe", "'exclude_tags'?"), ("base_url:", "is empty")])
def test_a_slip_in_the_chosen_environment_stops_the_run(project, line, message):
    project.write("config.yaml", f"driver_sources: [playwright]\nenvironments:\n  live:\n    {line}\n")
    [error] = load_settings(project.folder, environment="live").errors
    assert (error.source.line, message in error.message) == (4, True)


def test_what_only_an_environment_has_is_explained(project):
    project.configure(environments={"staging": {"base_url": "https://shop.test", "variables": {"user": "Ben"}}})
    project.write_tests({"Greeting": ["Launch App | /account", "Assert Presence | ${user}"]})
    printed = project.optics("dry_run", exits=2).stdout
    assert "modules.csv:2: '/account' is a path, and no base_url is set" in printed
    assert "modules.csv:3: '${user}' is set only in the environment staging. Choose one with --env." in printed
    project.optics("dry_run", "--env", "staging")
    assert "Did you mean 'staging'?" in project.optics("history", "--env", "stagign", exits=2).stderr


def test_memory_is_shared_and_history_is_not(project, site):
    live = Site()
    try:
        site.show(SAVE, "/cart")
        live.show(SAVE.replace("id=save", "id=store"), "/cart")
        project.configure(environments={"staging": {"base_url": site.url}, "live/eu": {"base_url": live.url}})
        steps = ["Launch App | /cart", "Press Element | ${save}", "Assert Presence | Saved | 2"]
        project.write_tests({"Save": steps}, save="#save")
        project.execute("--env", "staging")
        assert f"live/eu, at {live.url}" in project.execute("--env", "live/eu").stdout
    finally:
        live.stop()
    assert [(heal["by"], heal["effect"]) for heal in project.heals] == [("memory", "same")]
    assert project.results["environment"] == "live/eu"
    histories = [project.optics("history", "--json", *flags).json for flags in ([], ["--env", "staging"])]
    assert [[(row["runs"], row["heal_rate"]) for row in history] for history in histories] == [[], [(1, 0)]]
