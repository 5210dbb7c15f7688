"""Tags, environments, rows of data, soft checks and own keywords in both exports."""

import subprocess
import sys

import pytest

KEYWORDS = """from optics import keyword
@keyword
def announce(optics, what: str):
    optics.execute_script(f"tell('{what}')")
@keyword
def close(optics):
    optics.announce("closed")
"""
TESTS = """test_case,test_step,tags,data
Setup,Open,,
Listed,Look,Smoke|skip,goods.csv
Wipe,Wipe,smoke|destructive,
Other,Wipe,,
"""
RUNNERS = {
    "pytest": (
        ["pytest", "-p", "no:cacheprovider", "--strict-markers", "-m", "smoke", "--optics-env", "live", "generated"],
        ["1 failed, 1 passed, 1 skipped, 1 deselected", "test_listed[Samovar]"],
    ),
    "robot": (
        ["robot", "--outputdir", "robot-output", "--include", "smoke", "-v", "OPTICS_ENV:live", "generated"],
        ["3 tests, 1 passed, 1 failed, 1 skipped", "Listed [Samovar]"],
    ),
}


@pytest.mark.parametrize("framework", RUNNERS)
def test_an_export_chooses_and_fails_as_the_suite_does(project, site, framework):
    site.show("<p>Kettle</p>", "/shop")
    live = {"base_url": site.url, "exclude_tags": ["destructive"]}
    project.configure(keyword_files="steps.py", environments={"live": live})
    look = ["Assert Presence | ${product} | 0 | soft=true", "Announce | ${password}", "Close"]
    project.write_suite({}, {"Open": ["Launch App | /shop?for=${product}"], "Look": look, "Wipe": ["Announce | wiped"]})
    project.write("test_cases.csv", TESTS)
    project.write("goods.csv", "product,password\nKettle,violet-31\nSamovar,violet-32\n")
    project.write("steps.py", KEYWORDS)
    project.optics("generate", "--framework", framework)
    command, expected = RUNNERS[framework]
    ran = subprocess.run(
        [sys.executable, "-m", *command], cwd=project.folder, env=project.env, capture_output=True, text=True
    )
    assert [words for words in expected if words not in ran.stdout] == [], ran.stdout + ran.stderr
    assert site.events == ["violet-31", "closed", "violet-32", "closed"]
    assert "/shop?for=Samovar" in site.visits
    assert b"violet" not in b"".join(project.files("generated", "robot-output").values()) + ran.stdout.encode()


@pytest.mark.parametrize(
    ("framework", "choice"), [("pytest", ["--optics-env", "live"]), ("robot", ["-v", "OPTICS_ENV:live"])]
)
def test_an_export_runs_in_the_environment_it_was_made_for_unless_another_is_chosen(project, site, framework, choice):
    environments = {name: {"variables": {"stage": name}} for name in ("staging", "live")}
    project.configure(environments=environments)
    project.write_suite({}, {"Open": [f"Launch App | {site.show('<p>Kettle</p>')}?on=${{stage}}&for=${{product}}"]})
    project.write("test_cases.csv", "test_case,test_step,data\nListed,Open,${stage}.csv\n")
    project.write("staging.csv", "product,colour\nKettle,red\n")
    project.write("live.csv", "product,colour\nKettle,blue\n")
    project.optics("generate", "--framework", framework, "--env", "staging")
    for flags in ([], choice):
        command = [sys.executable, "-m", framework, *flags, "generated"]
        ran = subprocess.run(command, cwd=project.folder, env=project.env, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr
    assert [visit for visit in site.visits if "on=" in visit] == ["/?on=staging&for=Kettle", "/?on=live&for=Kettle"]
