from types import SimpleNamespace

import pytest
from rig.project import Project
from rig.site import Site

SHOP = "<h1>Shop</h1><input type=password name=word><button id=go class=primary>Browse</button><p>Total: 15 EUR</p>"
TROUBLE = """<h2>&lt;img src=x onerror=alert(1)&gt; *bold* @all</h2><i hidden>teapot-0453</i>
<script>console.error('</' + 'script><b>boom'); fetch('/api?status=502')</script>"""


@pytest.fixture(scope="session")
def run(tmp_path_factory, slow):
    """A project's second run: two failures, a heal and a pass."""
    site, project = Site(), Project(tmp_path_factory.mktemp("report") / "project")
    project.write(".env", "GRID_TOKEN=grid-token-0454\n")
    project.configure(
        file_log=True,
        json_log=True,
        log_path="logs/run.log",
        capabilities={"args": ["--token=${GRID_TOKEN}"]},
        monitor={"alerts": ["json://127.0.0.1/hook-key-0451"]},
    )
    modules = {
        "Open": [f"Launch App | {site.show(SHOP)}"],
        "Markup": ["Assert Text | css=h2 | Hello | 0.2"],
        "Sum": ["Assert Text | css=p | Total: 15 EUR | 0.2", "Sleep | 0"],
        "Browse": ["Press Element | ${Ana's $(button)}"],
        "Sign in": ["Enter Text | css=input | teapot-0453", "Capture Screenshot"],
    }
    tests = {name: [("Open", "Open the shop"), name] for name in modules if name != "Open"}
    project.write_suite(tests, modules, **{"Ana's $(button)": "#go"})
    project.execute("--exclude", "Markup")
    site.show(SHOP.replace("id=go", "id=start").replace("15", "51") + TROUBLE)
    summary = project.write("summary.md", "An earlier step's summary\n")
    project.env["GITHUB_STEP_SUMMARY"] = str(summary)
    project.execute(exits=1)
    site.stop()
    return SimpleNamespace(project=project, summary=summary, report=project.output / "report.html")


@pytest.fixture
def page(browser):
    """Offline, and any error in the report's script or any dialog fails the test."""
    page, troubles = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("dialog", lambda dialog: troubles.append(dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
    yield page
    page.close()
    assert troubles == []
