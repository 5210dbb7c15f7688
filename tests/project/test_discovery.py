import pytest

from optics.errors import OpticsError
from optics.project.load import load_project, load_settings

CONFIG = "driver_sources: [playwright]\n"


def element(name):
    return f"Element_Name,Element_ID\n{name},x\n"


def test_what_is_skipped(folder):
    folder.write("config.yaml", CONFIG + "execution_output_path: out\n")
    for place in ("", "a/b/", ".git/", "node_modules/x/", "env/lib/", "out/", "execution_output/", "other/suite/"):
        folder.write(f"{place}Things.CSV", element(place or "root"))
    folder.write("env/pyvenv.cfg", "").write("other/settings.yml", CONFIG).write("a/Logo.PNG", b"")
    (folder.root / "a/loop").symlink_to(folder.root)
    assert list(folder.elements()) == ["root", "a/b/"]
    assert folder.load().images == {"Logo.PNG": folder.root / "a/Logo.PNG"}


@pytest.mark.slow
def test_other_tools_files_do_not_stop_a_run(folder):
    folder.write("chart.yaml", "api:\n  port: {{ .Values.port }\nspec:\n  modules: [\n")
    folder.write("lock.yaml", b"packages:\n" + b"  - a\n" * 2_500_000).write("noise.csv", bytes(range(256)) * 40)
    folder.write("big.csv", b"test_case,email\n" + b'1,"a\n' * 2_500_000).write("empty.yaml", "")
    assert folder.load().problems == []
    folder.write("codeception.yml", "actor: Tester\nmodules:\n  enabled:\n    - WebDriver: {url: x}\n")
    assert (folder.errors(), folder.load().modules) == ([], {})


def test_a_misspelt_section_is_a_warning(folder):
    folder.write("s.yaml", "Test Case:\n  - T: [M]\n")
    assert folder.warnings() == ["s.yaml:1: the key 'Test Case' is ignored. Did you mean 'Test Cases'?"]


def test_the_later_file_wins_and_elements_add_up(folder):
    folder.write("a.csv", "module_name,module_step\nM,Scroll\n").write("b.csv", element("go"))
    project = folder.write("c.yaml", "Modules: {M: [Sleep 1]}\nElements: {go: y}\n").load()
    assert [step.keyword for step in project.modules["M"].steps] == ["Sleep"]
    assert [value.text for value in project.elements["go"]] == ["x", "y"]
    assert folder.warnings() == ["c.yaml:1: the module 'M' is also defined at a.csv:2; this later one is used."]


def test_which_config_is_used(folder):
    assert "has no config.yaml" in folder.errors(need_config=True)[0]
    folder.write("settings/web.yaml", CONFIG).write("settings/e.csv", element("go"))
    assert (folder.clean().config_file, list(folder.elements())) == ("settings/web.yaml", ["go"])
    folder.write("a.yaml", CONFIG).write("config.yaml", '{"driver_sources": []}')
    assert load_settings(folder.root).config_file == "config.yaml"
    assert "no driver is enabled" in folder.errors(need_config=True)[0]


def test_a_root_that_is_no_folder(folder):
    with pytest.raises(OpticsError, match="not a project folder"):
        load_project(folder.root / "nowhere", [])
