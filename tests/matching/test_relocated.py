import pytest
from matching.pages import PEOPLE, ROWS, TABLE, listed

from optics.matching.matcher import relocated

SAVE = "<form><button ours>Save</button><button type=reset>Start over</button></form>"
TABLE_ROW, _ = ROWS["table"]


@pytest.mark.parametrize(
    ("old", "new", "path", "impostor"),
    [
        (SAVE, "<form><button type=reset>Start over</button><button ours>Save</button></form>", "//button[1]", False),
        (SAVE, "<form><button>Preview</button><button ours>Save</button></form>", "//button[1]", False),
        (SAVE, "<form><button>Keep</button><button type=reset>Start over</button></form>", "//button[1]", False),
        (SAVE, "<form><button>Keep</button><button hidden>Save</button></form>", "//button[1]", False),
        (SAVE, "<form><button type=reset>Start over</button></form>", "//button[1]", True),
        (SAVE, "<div><p>Note</p><button ours>Save</button></div>", "//div", False),
        (SAVE, "<h1>Save</h1><form><button ours>Save changes</button></form>", "//h1", False),
        (
            listed(TABLE_ROW, PEOPLE, "Ben", TABLE),
            listed(TABLE_ROW, ["Ben", "Ana"], "Ben", TABLE),
            "//tr[3]//button",
            False,
        ),
        (
            listed(TABLE_ROW, PEOPLE, "Ben", TABLE),
            listed(TABLE_ROW, ["Ana", "Cleo"], None, TABLE),
            "//tr[3]//button",
            True,
        ),
        (
            listed(TABLE_ROW, PEOPLE, "Ben", TABLE),
            listed(TABLE_ROW, ["Dan", "Ben"], None, TABLE),
            "//tr[3]//button",
            False,
        ),
    ],
)
def test_a_path_is_stale_only_when_ours_is_clearly_elsewhere(reader, remember, old, new, path, impostor):
    fingerprint = remember(old)
    screen = reader.show(new)
    [expected] = reader.find(screen, "//*[@ours]")
    verdict = relocated(fingerprint, reader.lookup(path), screen)
    assert (verdict.node, verdict.blocked, verdict.impostor) == (next(iter(expected), None), None, impostor)
