"""Typing on every browser driver. No scene may let a character reach a field named `other`."""

import pytest
from rig.scenes import Scene

FIELD = "<label>Name <input id=f name=f {}></label><input id=other name=other><p id=out></p><script>{}</script>"
LONG = "All work and no play. " * 400 + "End"
PAGES = {
    "/field": "<label>Name <input id=f name=f></label><script>f.oninput = () => parent.postMessage(1, '*')</script>",
    "/welcome": "<h1>Welcome</h1>",
}
DIGITS_BY_KEY = """let digits = f.value.replaceAll(' ', '');
f.onkeydown = (event) => {
  event.preventDefault();
  digits = event.key === 'Backspace' ? digits.slice(0, -1) : digits + event.key.replace(/\\D/g, '');
  f.value = digits.replace(/(\\d{3})(?=\\d)/g, '$1 ');
}"""
BOXES = """<div id=code>{0}{0}{0}{0}</div><p id=out></p><script>code.oninput = ({{target}}) => {{
  const next = () => target.nextSibling ? target.nextSibling.focus() : done();
  {1}
}};
function done() {{
  out.textContent = `Got ${{[...code.children].map((box) => box.value).join('-')}}`;
  for (const box of code.children) box.value = '';
}}</script>"""
FORM = (
    "<div id=root><label>Name <input name=f></label></div><script>const draw = () => root.innerHTML += '';{}</script>"
)


def field(script="", marks=""):
    return FIELD.format(marks, script)


def holds(page, text, held=None):
    return Scene(page, [f"Enter Text | Name | {text}", f"Assert Text | Name | {held or text} | 1"])


def shows(page, step, text):
    return Scene(page, [step, f"Assert Text | #out | {text} | 2"])


def fails(page, says, step="Enter Text | Name | plum tree"):
    return Scene(page, [step], fails=says)


SCENES = {
    "keys in any script": shows(
        field("f.onkeydown = ({key}) => { if (key !== 'Shift') out.append(key) }"),
        "Enter Text | Name | Añя日😀!",
        "Añя日😀!",
    ),
    "a mask that listens for keys": holds(field(DIGITS_BY_KEY, "value='999 1'"), "555010", "555 010"),
    "a field that reformats": holds(field("f.oninput = () => f.value = +f.value", "value=7"), "007", "7"),
    "a field that reorders words": holds(
        field("f.oninput = () => f.value = f.value.replace('Ann Lee', 'Lee, Ann')"), "Ann Lee", "Lee, Ann"
    ),
    "a caret that jumps to the start": fails(field("f.oninput = () => f.setSelectionRange(0, 0)"), "another order"),
    "a field that is too short": holds(field("", "maxlength=4"), "plum tree", "plum"),
    "a caret that moves after the focus": holds(
        field("f.addEventListener('input', () => setTimeout(() => f.select()), {once: true})"), "plum tree"
    ),
    "a field that is drawn again at each key": holds(
        FORM.format("""root.oninput = ({target}) => { draw();
        Object.assign(root.querySelector('input'), {value: target.value}).focus() }"""),
        "plum",
    ),
    "a form that is drawn again by the last action": Scene(
        FORM.format("") + "<button onclick=\"fetch('/welcome?delay=0.4').then(draw)\">Edit</button>",
        ["Press Element | Edit", "Enter Text | Name | plum", "Assert Text | Name | plum | 1"],
    ),
    "focus taken before the first key": holds(
        field("f.addEventListener('focus', () => setTimeout(() => other.focus()), {once: true})"), "plum tree"
    ),
    "focus taken in mid-typing": holds(
        field("f.addEventListener('input', () => setTimeout(() => other.focus()), {once: true})"),
        "plum tree " * 4 + "x",
    ),
    "focus that is always taken": fails(field("f.onfocus = () => other.focus()"), "to <input name=other>"),
    "a password does not follow the focus": fails(
        field("f.oninput = () => other.focus()", "type=password"),
        "to <input name=other>",
        "Enter Text | Name | s3cr3t!",
    ),
    "focus taken by the page around a frame": fails(
        "<iframe src='{other_site}/field'></iframe><input id=other name=other>"
        "<script>onmessage = () => other.focus()</script>",
        "moved the focus",
        f"Enter Text | Name | {'plum tree ' * 9}",
    ),
    "boxes that move on at once": shows(
        BOXES.format("<input maxlength=1>", "next()"), "Enter Text | css=input | 4821", "Got 4-8-2-1"
    ),
    "boxes that move on later": shows(
        BOXES.format("<input style='width:30px'>", "setTimeout(next, 30)"),
        "Enter Text | css=input | 4821",
        "Got 4-8-2-1",
    ),
    "a code that sends itself": Scene(
        field("f.oninput = () => { if (f.value.length === 4) location = '/welcome' }"),
        ["Enter Text | Name | 4821", "Assert Presence | Welcome | 5"],
    ),
    "tags": shows(
        field("f.oninput = () => { if (f.value.endsWith(',')) { out.append(f.value); f.value = '' } }"),
        "Enter Text | Name | red,green,",
        "red,green,",
    ),
    "keys that are refused": fails(field("f.onkeydown = () => false", "value=old"), "did not take the text"),
    "a field that is put back": fails(field("f.oninput = () => f.value = 'old'", "value=old"), "did not take the text"),
    "a field that is cleared later": fails(field("f.oninput = () => setTimeout(() => f.value = '', 150)"), "threw it"),
    "a field that keeps only the last key": fails(field("f.oninput = () => f.value = f.value.at(-1)"), "lost most"),
    "a form that the typing draws again": fails(
        FORM.format("root.oninput = ({target}) => target.value === 'plum tree' && fetch('/?delay=0.2').then(draw)"),
        "drawn again without the text",
    ),
    "a field that cannot be cleared": fails(
        field("f.oninput = () => f.value = 'old'", "value=old"), "kept its text", "Clear Element Text | Name"
    ),
    "a number field takes no word": fails(field("", "type=number"), "only a value of its type"),
    "a time that is put back": fails(
        field("f.oninput = () => f.value = '09:00'", "type=time value=09:00"),
        "did not take",
        "Enter Text | Name | 10:30",
    ),
    "line breaks and tabs are text": shows(
        "<textarea id=t onkeydown=\"return event.key !== 'Enter'\" oninput='out.textContent = JSON.stringify(value)'>"
        "</textarea><input name=other><p id=out></p>",
        "Enter Text | #t | a\\n\\tb",
        '"a\\\\n\\\\tb"',
    ),
    "a long text ends with a key": shows(
        "<textarea id=t onkeyup='out.append(`${value.length};`)'>old</textarea><p id=out></p>",
        f"Enter Text | #t | {LONG}",
        f"{len(LONG)};",
    ),
    "keys with nothing in focus": fails(field(), "no field has the focus", "Enter Text Direct | plum"),
    "keys for the page itself": shows(field("onkeydown = ({key}) => out.append(key)"), "Enter Text Direct | 42", "42"),
}


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES, PAGES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()
    assert [event for event in played[name].events if event.startswith("other=")] == []


@pytest.mark.scenes("a field that is too short")
def test_a_text_that_was_cut_is_noted(played):
    assert "holds only the beginning" in str(played["a field that is too short"].result["steps"][1]["notes"])


@pytest.mark.scenes("a password does not follow the focus")
def test_an_error_holds_no_part_of_a_password(played):
    assert "s3c" not in str(played["a password does not follow the focus"].result)
