import os

import pytest

from optics.errors import OpticsError
from optics.project.data_tables import open_data
from optics.project.encoding import Decoder
from optics.project.model import Step

ELEMENTS = "Element_Name,Element_ID\r\n"
WORDS = [
    ("windows-1251", "Ошибка"),
    ("koi8-r", "Ошибка"),
    ("cp1250", "Błąd"),
    ("ISO-8859-7", "Σφάλμα"),
    ("Shift_JIS", "表示"),
    ("gbk", "错误"),
    ("latin1", "Größe"),
]


@pytest.mark.parametrize(("encoding", "word"), WORDS)
def test_every_file_is_read_in_the_named_code_page(folder, encoding, word):
    folder.write("config.yaml", f"risky_words: [{word}]\nencoding: {encoding}\n".encode(encoding))
    folder.write(".env", f"GREETING={word}".encode(encoding))
    folder.write("a.csv", f"{ELEMENTS}a,{word}".encode(encoding))
    folder.write("b.yaml", f"Elements:\n  b: {word}".encode(encoding))
    folder.write("c.csv", f"{ELEMENTS}c,{word}".encode()).write("d.csv", f"{ELEMENTS}d,{word}".encode("utf-16"))
    assert folder.elements() == {name: [word] for name in "abcd"}
    assert (folder.clean().settings.risky_words, os.environ["GREETING"]) == ([word], word)
    assert list(open_data(folder.root / "a.csv", "a.csv", Decoder(encoding)).rows()) == [(2, ["a", word])]


def test_files_that_are_not_unicode_get_one_warning(folder):
    for name in "ab":
        folder.write(f"{name}.csv", f"{ELEMENTS}{name},Ошибка".encode("windows-1251"))
    [warning] = folder.warnings()
    assert warning.startswith("a.csv: this file is not Unicode")
    assert "b.csv" in warning
    assert "`encoding: " in warning


@pytest.mark.parametrize("name", ["klingon", "base64", "''"])
def test_an_unknown_code_page_is_an_error(folder, name):
    [error] = folder.write("config.yaml", f"encoding: {name}").errors()
    assert error.startswith("config.yaml:1: encoding should name a code page")


def test_a_file_that_does_not_fit_the_named_code_page_is_an_error(folder):
    folder.write("config.yaml", "encoding: shift_jis").write("a.csv", f"{ELEMENTS}a,café\n".encode("cp1252"))
    [error] = folder.errors()
    assert error.startswith("a.csv: this file is neither Unicode nor shift_jis")


@pytest.mark.parametrize("old", ["Войти", "Sign in"])
def test_an_edit_keeps_the_code_page(folder, old):
    folder.write("config.yaml", "encoding: windows-1251").write("a.csv", f"{ELEMENTS}go,{old}\r\n".encode("cp1251"))
    edits = folder.edits()
    edits.add_value("go", "Вход")
    edits.add_module("Вход", [Step("Press Element", ("${go}",))])
    edits.commit()
    assert folder.read("a.csv").decode("cp1251") == f"{ELEMENTS}go,Вход\r\ngo,{old}\r\n"
    assert "Вход" in folder.read("modules.csv").decode("cp1251")


def test_an_edit_that_would_lose_something_is_refused(folder):
    folder.write("config.yaml", "encoding: cp932").write("a.csv", f"{ELEMENTS}a,表\n".encode("cp932"))
    folder.write("b.csv", f"{ELEMENTS}b,".encode() + b"\x87\x90\n").write("c.csv", f"{ELEMENTS}c,plain\n")
    edits = folder.edits()
    with pytest.raises(OpticsError, match="cannot hold '€'"):
        edits.add_value("a", "€")
    with pytest.raises(OpticsError, match="would change other rows"):
        edits.add_value("b", "x")
    edits.add_value("c", "€")
    assert edits.commit() == ["c.csv"]
    assert folder.elements()["c"] == ["€", "plain"]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("'pa${FIRST}s$x'", "pa${FIRST}s$x"),
        (" 'a # b' # it's a note", "a # b"),
        (r"'\\server\new\'", "\\\\server\\new\\"),
        (r"'it\'s ${FIRST}'", "it's ${FIRST}"),
        ("'two\n${FIRST}'", "two\n${FIRST}"),
        ('"${FIRST}\\n\'"', "1\n'"),
        ("${FIRST}'${NOT_SET:-2}'", "1'2'"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_only_a_single_quoted_value_is_literal(folder, written, value, line_end):
    text = f"FIRST=1\n# don't='x'\nexport VALUE={written}\nCOPY=${{VALUE}}\nLAST='z'\n"
    folder.write(".env", text.replace("\n", line_end).encode()).clean()
    assert [os.environ[name] for name in ("VALUE", "COPY", "LAST")] == [value, value, "z"]


def test_a_value_that_the_locale_cannot_hold_is_a_warning(project):
    project.write(".env", "WORD=café\n")
    project.write_tests({"Same": ["Assert Equality | a | b"]})
    project.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "WORD is ignored" in project.optics("dry_run").printed
