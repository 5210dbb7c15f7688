import json

import pytest

from optics.matching.fingerprint import Fingerprint, Purpose, capture, is_unchanged

OURS = "//*[@ours]"
TALL = "<div style='height: 2000px'></div>"
FORM = f"""<h1>Order</h1>{TALL}<table><tr><th>Item</th><th>Size</th><th>Gift</th><th>Note</th><th></th></tr>
<tr><td>Mug</td><td><select size1><option>Small<option>Large</select></td><td><input type=checkbox gift></td>
<td><input note></td><td><button edit>Edit</button></td></tr>
<tr><td>Pot</td><td><select><option>Small<option>Large</select></td><td><input type=checkbox></td>
<td><input></td><td><button>Edit</button></td></tr></table>
<div>Story</div><div contenteditable story><p>Once</p></div><button aria-pressed=false mute>Mute</button>
<p>Total: <b total>$45.17</b></p>{TALL}"""
USE = """() => {
  const the = (mark) => document.querySelector(`[${mark}]`);
  the('size1').value = 'Large'; the('gift').checked = true; the('note').value = 'typed-4471';
  the('story').innerHTML = '<p>typed-4471</p>'; the('total').textContent = 'nothing due';
  the('mute').ariaPressed = 'true'; the('mute').textContent = 'Unmute';
  the('note').focus(); the('edit').className = 'hovered'; scrollTo(0, 1900);
}"""
MARKS = {
    "size1": Purpose.SELECT,
    "gift": Purpose.PRESS,
    "note": Purpose.TYPE,
    "edit": Purpose.PRESS,
    "story": Purpose.TYPE,
    "mute": Purpose.PRESS,
    "total": Purpose.READ,
}


@pytest.mark.parametrize("mark", MARKS)
def test_using_the_app_leaves_an_element_unchanged(reader, remember, mark):
    fingerprint = remember(FORM.replace(f" {mark}>", f" {mark} ours>"), MARKS[mark])
    assert is_unchanged(fingerprint, reader.lookup(OURS))
    reader.page.evaluate(USE)
    assert is_unchanged(fingerprint, reader.lookup(OURS))


@pytest.mark.parametrize("mark", MARKS)
def test_nothing_typed_or_chosen_is_kept(remember, mark):
    used = FORM.replace("<input note>", "<input value=typed-4471 note>").replace("Once", "typed-4471")
    stored = json.dumps(remember(used.replace(f" {mark}>", " ours>"), MARKS[mark]).to_json())
    assert "4471" not in stored
    assert "Small" not in stored


def test_the_value_that_was_read_is_not_kept_even_where_the_page_repeats_it(remember):
    page = "<h1>Ticket QX-mango</h1><p>Code <b id=QX-mango title=QX-mango ours>QX-mango</b></p><a href=#>QX-mango</a>"
    assert "mango" not in json.dumps(remember(page, Purpose.READ).to_json())


def test_a_token_in_an_address_is_not_kept(remember):
    link = "<a href='https://ana:hunter2@shop.test/reset/9f8e7d6c5b4a39281706f5e4?token=abc&lang=en' ours>Reset</a>"
    assert remember(link).traits.address == "shop.test/reset/*?lang=en"


@pytest.mark.parametrize(
    ("page", "purpose"),
    [
        ("<button ours>Save</button><button other>Reset</button>", Purpose.PRESS),
        ("<a href=# ours>Page 2</a><a href=# other>Page 3</a>", Purpose.PRESS),
        ("<ul><li>Ana <button ours>Edit</button><li>Ben <button other>Edit</button></ul>", Purpose.PRESS),
        ("<ul><li>Pro <button ours>Buy</button><li>Pro Plus <button other>Buy</button></ul>", Purpose.PRESS),
        (
            "<div><div><b>Ana</b><button ours>Edit</button></div>"
            "<div><b>Ben</b><button other>Edit</button></div></div>",
            Purpose.PRESS,
        ),
        ("<header><button other>Go</button></header><main><button ours>Go</button></main>", Purpose.PRESS),
        ("<button class=icon-pen ours>&nbsp;</button><button class=icon-trash other>&nbsp;</button>", Purpose.PRESS),
        ("<p>City <input ours></p><p>Street <input other></p>", Purpose.TYPE),
        ("<input name=city ours><input name=street other>", Purpose.TYPE),
        ("<label>Key <input type=password ours></label><label>Key <input other></label>", Purpose.TYPE),
        ("<dl><dt>Subtotal<dd other>$4<dt>Total<dd ours>$5</dl>", Purpose.READ),
        ("<p other>Subtotal: $4</p><p ours>Total: $5</p>", Purpose.READ),
    ],
)
def test_another_element_is_not_unchanged(reader, remember, page, purpose):
    fingerprint = remember(page, purpose)
    assert is_unchanged(fingerprint, reader.lookup(OURS))
    assert not is_unchanged(fingerprint, reader.lookup("//*[@other]"))


def test_the_same_page_gives_the_same_fingerprint_and_one_line_for_people(remember):
    page = FORM.replace(" edit>", " ours>")
    assert remember(page).to_json() == remember(page).to_json()
    assert remember(page).describe() == "button 'Edit' in the row of 'Mug' under 'Order'"


@pytest.mark.parametrize(
    "data",
    [
        None,
        [],
        {},
        {"purpose": "dance", "traits": {"kind": "button"}},
        {"purpose": "press", "traits": {"kind": "button", "name": 5}},
        {"purpose": "press", "traits": {"kind": "button", "place": [1]}},
        {"purpose": "press", "traits": {"kind": "button"}, "seal": {"anchors": [[-9, "x"]]}},
    ],
)
def test_damaged_data_is_a_value_error_of_one_line(data):
    with pytest.raises(ValueError, match=r"^[^\n]+$"):
        Fingerprint.from_json(data)


def test_half_an_emoji_can_be_stored(reader):
    reader.show("<button>Go</button>")
    reader.page.evaluate("document.querySelector('button').append('\\ud83d')")
    screen = reader.screen()
    stored = json.dumps(capture(screen.nodes[-1], screen, Purpose.PRESS).to_json())
    assert Fingerprint.from_json(json.loads(stored)).name.startswith("Go")
