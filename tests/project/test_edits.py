import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from optics.errors import OpticsError
from optics.project.entries import meaning
from optics.project.model import Objective, Step

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
TEXT = st.text("an ,;:#-[]{}'\"\\\n*é😀", min_size=1, max_size=6).filter(lambda text: text == text.strip(" "))
NEW_STEP = st.builds(
    Step, st.just("Enter Text"), st.lists(TEXT, max_size=3).map(tuple), instruction=st.sampled_from(["", "Type: it"])
)
SUITE = {"Modules": [{"M": [f"Sleep {n}" for n in range(4)]}, {"Z": ["Sleep 9"]}], "Elements": {"go": "é😀, a"}}
FILES = [
    {
        "m.csv": ("module_name;module_step;param_1\r\n" + "".join(f"M; Sleep ;{n}\r\n" for n in range(4))).encode(
            "utf-16"
        ),
        "e.csv": 'Element_Name,Element_ID\ngo,"é😀, a"'.encode(),
    },
    *(
        {
            "s.yaml": yaml.safe_dump(
                SUITE, default_flow_style=flow, allow_unicode=True, line_break=end, width=30
            ).encode()
        }
        for flow in (True, False, None)
        for end in ("\n", "\r\n")
    ),
]


@settings(seeded, max_examples=150)
@given(st.sampled_from(FILES), st.lists(st.integers(0, 3) | NEW_STEP, min_size=1, max_size=5), TEXT)
def test_whatever_is_written_reads_back(folder, files, plan, text):
    for path in folder.root.glob("[!.]*"):
        path.unlink()
    for name, data in files.items():
        folder.write(name, data)
    edits = folder.edits()
    steps = [edits.project.modules["M"].steps[item] if isinstance(item, int) else item for item in plan]
    edits.replace_steps("M", steps)
    edits.add_module("New: one", steps)
    edits.replace_cell(steps[0], 0, text)
    edits.add_value("go", text)
    edits.add_element("fresh", text)
    edits.set_test("T", [Objective("M", "Do: it"), Objective("M")])
    edits.point_row("T", 0, "New: one")
    edits.commit()
    project, wanted = folder.clean(), list(map(meaning, steps))
    assert list(map(meaning, project.modules["New: one"].steps)) == wanted
    assert list(map(meaning, project.modules["M"].steps)) == [(*wanted[0][:2], text, *wanted[0][3:]), *wanted[1:]]
    assert list(map(meaning, project.elements["go"] + project.elements["fresh"])) == [(text,), ("é😀, a",), (text,)]
    assert list(map(meaning, project.cases["T"].objectives)) == [("New: one", "Do: it"), ("M", "")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_csv_keeps_its_other_bytes(folder, encoding):
    before = (
        'Título\r\nmodule_name;module_step;param_1;note;\r\n"M"; Press Element ;Old; é \r\n;;\r\nM;Sleep;1\r\nM;Sleep;2'
    )
    edits = folder.write("m.csv", before.encode(encoding)).edits()
    press, _, last = edits.project.modules["M"].steps
    edits.replace_steps("M", [press, Step("Enter Text", ("a;b", "C:\\new"), instruction="Type"), last])
    edits.replace_cell(press, 0, "€")
    assert edits.commit() == ["m.csv"]
    assert folder.read("m.csv") == (
        'Título\r\nmodule_name;module_step;param_1;note;param_2;instruction\r\n"M"; Press Element ;€; é \r\n;;\r\n'
        'M;Enter Text;"a;b";;C:\\\\new;Type\r\nM;Sleep;2'
    ).encode(encoding)


def test_a_yaml_file_keeps_its_comments_and_style(folder):
    before = """
        # Shop 😀
        Test Cases:
          - T: [A, B, C]  # order matters
        Modules:
        - A:
          # first
          - Press Element Old: press the button  # why
          - Sleep   1
          - Sleep 2  # last

        Elements:
          one: Go  # note
          many:
            - a
          block: |
            text
        # end
    """
    edits = folder.write("s.yaml", before).edits()
    press, _, last = edits.project.modules["A"].steps
    edits.replace_steps("A", [press, last, Step("Assert Presence", ("Total: 5",))])
    edits.replace_cell(press, 0, "#new")
    edits.set_test("T", [Objective("A"), Objective("B")])
    edits.point_row("T", 1, "D")
    edits.add_module("D", [Step("Sleep", ("3",))])
    for name in ("one", "many", "block"):
        edits.add_value(name, "id=x")
    edits.add_element("code", "007")
    edits.commit()
    after = """
        # Shop 😀
        Test Cases:
          - T: [A, D]  # order matters
        Modules:
        - A:
          # first
          - 'Press Element #new': press the button  # why
          - Sleep 2  # last
          - 'Assert Presence "Total: 5"'
        - D:
          - Sleep 3

        Elements:
          one: [id=x, Go]  # note
          many:
            - id=x
            - a
          block: [id=x, text]
          code: 007
        # end
    """
    assert folder.read("s.yaml").decode() == folder.write("expected", after).read("expected").decode()


def test_an_empty_folder_gets_its_files(folder):
    edits = folder.write("modules.csv", "other,data\n").edits()
    edits.add_module("M", [Step("Sleep", ("1",))])
    edits.set_test("T", [Objective("M")])
    edits.write(".optics/state.json", "{}")
    assert edits.commit() == ["modules_2.csv", "test_cases.csv", ".optics/state.json"]
    assert folder.read("test_cases.csv") == b"test_case,test_step\nT,M\n"
    assert folder.read("modules.csv") == b"other,data\n"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("e.csv", "Element_Name,Element_ID\ngo,é\n".encode("cp1252"), "windows-1252, cannot hold '保'"),
        ("e.csv", b"Element_Name,Element_ID\ngo,a\nx,y,z\n", "fix this before"),
        ("e.yaml", b"Elements:\n  go: &both [a]\n  other: *both\n", "YAML alias"),
    ],
)
def test_what_cannot_be_written_is_refused(folder, name, data, cause):
    edits = folder.write(name, data).edits()
    with pytest.raises(OpticsError, match=cause):
        edits.add_value("go", "保存")
    assert (edits.commit(), folder.read(name)) == ([], data)


def test_a_file_that_changed_since_loading_is_left_alone(folder):
    early = folder.write("e.yaml", "Elements: {go: a}").edits()
    late = folder.edits()
    early.write(".optics/state.json", "{}")
    early.add_value("go", "b")
    folder.write("e.yaml", "Elements: {go: mine}")
    for attempt in (early.commit, lambda: late.add_value("go", "b")):
        with pytest.raises(OpticsError, match="has changed since"):
            attempt()
    assert folder.elements() == {"go": ["mine"]}
    assert not (folder.root / ".optics/state.json").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("e.csv", "Element_Name,Element_ID\ngo,//td\ngo,Go"),
        ("e.csv", "Element_Name,Element_ID,Element_ID_2\ngo,Go,//td\n"),
        ("e.yaml", "Elements:\n  go:\n    - //td\n    - Go\n"),
    ],
)
def test_a_value_is_removed_and_the_others_stay(folder, name, text):
    folder.write(name, text)
    edits = folder.edits()
    edits.add_value("go", "css=#go")
    assert edits.remove_value("go", "//td")
    assert not edits.remove_value("go", "//tr")
    edits.commit()
    assert [value.text for value in folder.clean().elements["go"]] == ["css=#go", "Go"]
