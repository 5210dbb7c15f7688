import signal
import subprocess
import sys

import pytest

from optics.errors import OpticsError
from optics.project.journal import JOURNAL

# Kills itself once the given number of files, the journal included, have been put in place.
KILLED = """
import os, signal, sys
from pathlib import Path
from optics.project.journal import FileChange, commit

left, replace = int(sys.argv[2]), Path.replace

def replace_then_die(self, target):
    global left
    replace(self, target)
    left -= 1
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

Path.replace = replace_then_die
commit(Path(sys.argv[1]), [FileChange(name, b"old", b"new") for name in "ab"] + [FileChange("c", None, b"new")])
"""


def kill_after(folder, writes):
    folder.write("a", b"old").write("b", b"old")
    assert subprocess.run([sys.executable, "-c", KILLED, folder.root, str(writes)]).returncode == -signal.SIGKILL


@pytest.mark.parametrize("writes", [1, 2, 3, 6, 7])
def test_the_next_load_completes_a_killed_commit(folder, writes):
    kill_after(folder, writes)
    folder.clean()
    assert [folder.read(name) for name in "abc"] == [b"new"] * 3
    assert not (folder.root / JOURNAL).exists()


def test_an_edit_to_a_file_still_waiting_undoes_the_commit(folder):
    kill_after(folder, 3)
    (warning,) = folder.write("b", b"mine").warnings()
    assert "undone" in warning
    assert (folder.read("a"), folder.read("b"), (folder.root / "c").exists()) == (b"old", b"mine", False)


def test_an_edit_to_a_file_already_written_is_kept(folder):
    kill_after(folder, 3)
    folder.write("a", b"mine").clean()
    assert [folder.read(name) for name in "abc"] == [b"mine", b"new", b"new"]


def test_a_failed_write_undoes_the_others(folder):
    edits = folder.write("e.yaml", "Elements: {go: a}").write("file", "").edits()
    edits.add_value("go", "b")
    edits.write("file/state.json", "{}")
    with pytest.raises(OpticsError, match="could not be written"):
        edits.commit()
    assert folder.elements() == {"go": ["a"]}


def test_a_journal_in_an_unknown_format_is_kept(folder):
    (error,) = folder.write(JOURNAL, '{"format": 2, "changes": []}').errors()
    assert "newer Optics" in error
    assert (folder.root / JOURNAL).exists()
