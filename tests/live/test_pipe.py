from rig.model import press
from rig.terminal import pipe

SUITE = """# Kept as it is.
Test Cases:
  - Front page: [Open]
Modules:
  - Open:
      - Launch App ${shop}
Elements:
  shop: %s
"""


def test_carries_on_from_a_test_and_saves_in_the_projects_own_format(project, site, url):
    project.configure(file_log=True)
    project.write("suite.yaml", SUITE % url)
    project.write(".env", "SHOP_PASSWORD=hunter-22\n")
    printed = pipe(
        project,
        "\ufeff# A comment",
        "/run Front page",
        "/elements",
        "Enter Text e5 hunter-22",
        "Press Element Absent",
        "Enter Text Email typo",
        "/undo",
        "/name go css=#go",
        "Press Element ${go}",
        "Get Text css=#out",
        'Assert Presence "Welcome back"',
        "/screenshot",
        "/pick",
        '/save "Front page" Open',
        "no",
        '/save "Sign in" "Log in"',
        exits=1,
    )
    for said in ('role=button[name="Sign in"]', "Result: Welcome back", "--headed", "Replace the module 'Open'"):
        assert said in printed
    suite = (project.folder / "suite.yaml").read_text()
    assert set((SUITE % url).splitlines()) <= set(suite.splitlines())
    assert "password_field: label=Password" in suite
    assert "hunter" not in printed + suite + str(project.files(".optics", "execution_output"))
    assert "failed Press Element  Absent" in (project.output / "execution_logs.log").read_text()
    assert any("live-" in name for name in project.files("execution_output/screenshots"))

    site.events.clear()
    project.execute("--include", "Sign in")
    assert site.events == ["pw=hunter-22", "pressed Sign in"]


def test_a_healed_step_is_saved_as_it_worked_and_replacing_needs_a_yes(project, site, url, model):
    project.use_model(model, ai_self_heal=True)
    project.write_suite(
        {"Each setup": ["Open"], "Old": ["Main"]}, {"Open": [f"Launch App | {url}"], "Main": ["Go Back"]}
    )
    model.replies = [press("Sign in"), press("Delete account")]
    printed = pipe(
        project,
        'Press Element "Log in"',
        "/ai delete the account",
        'Assert Presence "Welcome back"',
        "/save Old Main",
        "yes",
        exits=1,
    )
    assert "healed  Press Element" in printed
    assert site.events == ["pressed Sign in"]
    assert project.optics("heals", "list", "--json").json == []
    project.execute("--no-heal")
    assert [step["keyword"] for step in project.tests["Old"]["steps"]] == ["Press Element", "Assert Presence"]


def test_exit_code_when_no_browser_starts(project):
    project.configure(capabilities={"executable_path": "absent"})
    pipe(project, "Sleep 0", exits=2)
