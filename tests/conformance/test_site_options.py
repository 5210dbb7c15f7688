"""The capabilities that real sites need, all at once on each browser."""

import pytest
import yaml
from rig import webdriver
from rig.browsers import BROWSERS
from rig.gateway import basic, gateway
from rig.server import Server

WHERE = """<p id=out></p><a href=/tab target=_blank>New tab</a><script>
navigator.geolocation.getCurrentPosition(async ({coords}) => {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const isDark = matchMedia('(prefers-color-scheme: dark)').matches;
  const {state} = await navigator.permissions.query({name: 'notifications'});
  out.textContent = `${location.pathname} ${zone} ${coords.latitude} ${isDark} ${state}`;
}, (error) => out.textContent = error.message)</script>"""
SECRETS = ("open-sesame", "proxy-horse", "let-me-in", basic("ana", "open-sesame").split()[1])


@pytest.mark.slow
@pytest.mark.parametrize("browser", BROWSERS)
def test_every_capability_works_and_no_other_site_gets_a_secret(project, browser):
    driver, own = BROWSERS[browser]
    with (
        gateway(WHERE, authorization=basic("ana", "open-sesame"), tls=True) as app,
        gateway("<h1>Inside</h1>", authorization=basic("ana", "open-sesame"), tls=True) as stranger,
        gateway("<h1>Proxied</h1>", authorization=basic("ben", "proxy-horse"), is_proxy=True) as proxy,
    ):
        capabilities = {
            "ignore_https_errors": True,
            "http_credentials": "ana:open-sesame",
            "extra_http_headers": {"X-Run": 7, "X-Bypass": "let-me-in"},
            "proxy": proxy.url.replace("//", "//ben:proxy-horse@"),
            "timezone_id": "asia/tokyo",
            "geolocation": "35.68, 139.69",
            "permissions": ["geolocation", "notifications"],
            "color_scheme": "Dark",
        }
        project.env |= webdriver.SELENIUM_ENV
        project.write(
            "config.yaml", yaml.safe_dump({"driver_sources": [{driver: {"capabilities": own | capabilities}}]})
        )
        steps = [
            f"Launch App | {app.url}/start?to=/home",
            "Assert Presence | text=/home Asia/Tokyo 35.68 true granted | 5",
            "Press Element | New tab",
            "Assert Presence | text=/tab Asia/Tokyo 35.68 true granted | 5",
            f"Launch App | http://localhost:{webdriver.free_port()}/",
            "Assert Presence | Proxied | 5",
            f"Launch App | {app.url}/?to={stranger.url}/",
            "Assert Presence | Inside | 0.2",
        ]
        project.write_tests({"Abroad": steps})
        outcome = project.execute(exits=1)
    statuses = [step["status"] for step in project.tests["Abroad"]["steps"]]
    assert statuses[:6] == ["passed"] * 6, outcome.printed
    assert {(headers.get("x-run"), headers.get("x-bypass")) for _, headers in app.seen} == {("7", "let-me-in")}
    assert stranger.seen[0][1]["x-run"] == "7"
    assert not any({"authorization", "x-bypass"} & set(headers) for _, headers in stranger.seen)
    written = outcome.printed + str(project.files("execution_output"))
    assert [secret for secret in SECRETS if secret in written] == []


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "seen", "unseen"), [("dark", "White", "Dim"), ("light", "Dim", "White")])
def test_text_on_a_page_of_either_scheme_is_seen_as_the_preferred_one_shows_it(project, site, scheme, seen, unseen):
    project.configure(capabilities={"color_scheme": scheme})
    texts = "<p style='color:#fff'>White</p><p style='color:#121212'>Dim</p>"
    pages = {
        "tag": "<meta name=color-scheme content='light dark'>",
        "css": "<style>html{color-scheme:light dark}</style>",
    }
    checks = [f"Assert Presence | {seen} | 0", f"Assert Absence | {unseen} | 0"]
    project.write_tests(
        {by: [f"Launch App | {site.show(page + texts, f'/{by}')}", *checks] for by, page in pages.items()}
    )
    project.execute()
    assert [test["status"] for test in project.tests.values()] == ["passed", "passed"]


@pytest.mark.slow
def test_a_servers_client_cannot_have_the_credentials_sent_to_a_site_of_its_choice(project):
    project.configure(
        capabilities={"http_credentials": "ana:open-sesame", "extra_http_headers": {"X-Key": "let-me-in"}}
    )
    with (
        gateway("", authorization=basic("ana", "open-sesame")) as stranger,
        Server(project, "serve") as server,
        server.session() as session,
    ):
        session.attempt("Launch App", stranger.url)
    assert {("authorization" in headers, "x-key" in headers) for _, headers in stranger.seen} == {(False, False)}


@pytest.mark.parametrize("driver", ["playwright", "selenium"])
def test_a_wrong_value_is_told_with_its_line_and_no_secret(project, driver):
    mistakes = {
        "timezone_id: Europe/Berln": "timezone_id should name a time zone, such as Europe/Berlin. Did you mean",
        "permissions: [geolocaton]": "permissions has the unknown permission 'geolocaton'. Did you mean 'geolocation'?",
        "geolocation: {latitude: 95, longitude: 0}": "geolocation should have a number from -90 to 90 as its latitude.",
        'extra_http_headers: {X-Key: "hidden-horse\\nA: b"}': "extra_http_headers has a line break",
        "http_credentials: {username: ana, pasword: hidden-horse}": "http_credentials takes only username,",
        "proxy: ftp://ana:hidden-horse@host": "proxy should be an address such as",
        "color_scheme: drak": "color_scheme should be one of light, dark, no-preference. Did you mean 'dark'?",
    }
    lines = "".join(f"        {line}\n" for line in mistakes)
    configuration = "configurations:\n  tokyo: {timezone_id: Tokyo}\n"
    project.write("config.yaml", f"driver_sources:\n  - {driver}:\n      capabilities:\n{lines}{configuration}")
    project.write_tests({"Any": ["Launch App"]})
    printed = " ".join(project.optics("dry_run", exits=2).printed.split())
    for line, said in enumerate(mistakes.values(), 4):
        assert f"config.yaml:{line}" in printed
        assert said in printed
    assert "Did you mean 'Asia/Tokyo'?" in printed
    assert "hidden-horse" not in printed
