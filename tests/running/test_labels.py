"""Fields, lists and buttons by the words beside them, and checks of counts, lists, attributes and patterns."""

import pytest
from rig.scenes import Scene

DIALOG = "<div role=dialog aria-modal=true style='position:fixed;inset:20%;background:#fff'>{}</div>".format
SIGN_IN = """<nav><a href=# data-tell=link>Sign In</a></nav>
<form onsubmit='return false'><input name=user placeholder=User><button data-tell=submit>Sign in</button></form>"""
LIST = """<label for=c>Country</label><div style='position:relative;width:200px;height:30px;border:1px solid'
onmousedown='list.hidden = false'><input id=c role=combobox readonly style='position:absolute;inset:0;opacity:0' {}>
<span id=shown class=placeholder style='position:absolute;inset:0'>Choose one</span></div>
<div id=list hidden onclick="tell(shown.innerText = event.target.innerText); shown.className = ''; list.hidden = true">
<div>Albania</div><div>Belgium</div></div>""".format
SEARCH = """<label>Country <input role=combobox id=q oninput="found.innerHTML = ['Papua New Guinea', 'Guinea-Bissau']
.map((name) => `<p role=option onclick='tell(innerText)'>${name.replace(value, '<b>$&</b>')}</p>`)
.filter((row) => row.includes('<b>')).join('')"></label><div id=found></div>"""
TOPPINGS = """<label>Toppings <select id=s {}><option>Basil<option selected>Olives<option>Salt | pepper</select></label>
<button onclick="tell([...s.selectedOptions].map((option) => option.label).join('+'))">Next</button>""".format
FRUIT = "<h1>Edit fruit</h1><ul><li>Pear <button>Edit</button><li>Fig <button>Edit</button><li hidden>Kiwi</ul>"
SCENES = {
    "A caption with no tag names its field": Scene(
        "<p>Street: <input name=street><br>Town *<br><span><input name=town></span>"
        "<br><input type=checkbox name=gift> Gift",
        [
            "Enter Text | Town | Oslo",
            "Set Checkbox | Gift | on",
            "Assert Text | Town | Oslo | 0",
            "Assert Text | Street | Oslo | 0",
        ],
        ["town=Oslo", "gift=true"],
        fails="but got ''",
    ),
    "A caption whose field has gone names no other": Scene(
        "<p>Street: <br>Town: <input name=town>", ["Enter Text | Street | High St"], [], fails="is missing"
    ),
    "A label whose field is hidden names no other": Scene(
        "<div><label for=a>Email</label><input id=a hidden><input aria-label=Phone></div>",
        ["Enter Text | Email | x"],
        [],
        fails="E0201",
    ),
    "A label's hint and its link are not its name": Scene(
        "<label for=due>Due (optional) <a href=#>Clear</a></label><input id=due><input placeholder='Search…' id=q>",
        ["Enter Text | Due | May", "Enter Text | Search... | x"],
        ["due=May", "q=x"],
    ),
    "A check reads the field beside a caption, or the caption itself": Scene(
        "<div><span>Town</span><input value=Oslo></div>",
        ["Assert Text | Town | Oslo | 0", "Assert Text | Town | Town | 0"],
    ),
    "The form's button comes first once it is filled": Scene(
        SIGN_IN,
        ["Press Element | Sign In", "Enter Text | User | a", "Press Element | Sign In", "Press Element | Sign In"],
        ["pressed link", "user=a", "pressed submit", "pressed link"],
    ),
    "A form's disabled button is not passed over for a link": Scene(
        SIGN_IN.replace("<button", "<button disabled"),
        ["Enter Text | User | a", "Press Element | Sign In"],
        ["user=a"],
        fails="is disabled",
    ),
    "The form's button does not come before a dialog's": Scene(
        SIGN_IN.replace("<input", "<input oninput='box.hidden = false'")
        + f"<div id=box hidden>{DIALOG('<button data-tell=dialog>Sign in</button>')}</div>",
        ["Enter Text | User | a", "Press Element | Sign in"],
        ["user=a", "pressed dialog"],
    ),
    "A pattern does not pass on a caption": Scene(
        "<div><span>Code</span> <input></div><p>Total</p>",
        ["Assert Text | Code | ${EMPTY} | 0", "Assert Text | Total | .+ | 0 | match=regex"],
        fails="That is the caption itself",
    ),
    "A drawn switch has the state that it declares": Scene(
        """<label onclick="s.ariaChecked = s.ariaChecked !== 'true'; return false">
        <input id=s type=checkbox role=switch aria-checked=false style='width:0;height:0;margin:0'>Alerts</label>""",
        ["Set Checkbox | Alerts | on", "Is Element | Alerts | checked | 0"],
    ),
    "A hidden slider gets keys": Scene(
        """<p>Heat</p><div style='height:20px;background:red'><input type=range value=3 onkeydown='tell(event.key)'
        style='position:absolute;clip:rect(0,0,0,0)' name=heat></div>""",
        ["Enter Number | Heat | 4"],
        ["ArrowUp", "heat=4"],
    ),
    "A check looks into the dialog first": Scene(
        "<label>Name <input value=Page></label><p class=n>1<p>Behind</p>"
        + DIALOG("<label>Name <input value=Dialog></label><p class=n>2"),
        [
            "Assert Text | Name | Dialog | 0",
            "Assert List | css=.n | 2 | 0",
            "Assert Presence | Behind | 0",
            "Assert Text | Name | Page | 0",
        ],
        fails="but got 'Dialog'",
    ),
    "A drawn list is opened and read by its label": Scene(
        LIST(""),
        [
            "Assert Text | Country | ${EMPTY} | 0",
            "Select Dropdown Option | Country | Belgium | 2",
            "Is Element | label=Country | enabled | 0",
            "Assert Text | Country | Albania | 0",
        ],
        ["Belgium"],
        fails="but got 'Belgium'",
    ),
    "A disabled drawn list is not opened": Scene(
        LIST("disabled"), ["Select Dropdown Option | Country | Belgium | 1"], [], fails="is disabled"
    ),
    "A list that must be searched is typed into": Scene(
        SEARCH, ["Select Dropdown Option | Country | Guinea-Bissau | 5"], ["q=Guinea-Bissau", "Guinea-Bissau"]
    ),
    "The marked part of an option is no option": Scene(
        SEARCH, ["Select Dropdown Option | Country | Guinea | 2"], ["q=Guinea"], fails="no option 'Guinea'"
    ),
    "Several options are left chosen": Scene(
        TOPPINGS("multiple"),
        [["Select Dropdown Options", "Toppings", r"Basil|Salt \| pepper"], "Press Element | Next"],
        ["s=Basil", "pressed Next", "Basil+Salt | pepper"],
    ),
    "A list of one takes no two": Scene(
        TOPPINGS(""), ["Select Dropdown Options | Toppings | Basil|Olives"], [], fails="takes only one"
    ),
    "A list that says new-password holds no secret": Scene(
        "<label>City <input role=combobox autocomplete=new-password></label>",
        ["Enter Text | City | Bergen", "Assert Text | City | Oslo | 0"],
        fails="but got 'Bergen'",
    ),
    "Counts": Scene(
        FRUIT,
        [
            "Assert Count | Edit | 2 | 0",
            "Assert Count | css=li | <=2 | 1",
            "Assert Count | Kiwi | 0 | 1",
            "Get Count | css=li | store_as=n",
            "Assert Count | Edit | ${n} | 0",
            "Assert Count | css=li | >2 | 0",
        ],
        fails="expected '>2', but got '2'",
    ),
    "A count that cannot fail is refused": Scene(FRUIT, ["Assert Count | Edit | >=${zero}"], fails="could not fail"),
    "A count of none waits for what is on its way": Scene(
        "<button onclick=\"setTimeout(() => document.body.append('Error'), 300)\">Go</button>",
        ["Press Element | Go", "Assert Count | Error | 0 | 1"],
        fails="expected '0', but got '1'",
    ),
    "A column that is not there is not empty": Scene(
        "<table><tr><th>Name<th>Age</table>",
        ["Assert List | column=Name | ${EMPTY} | 1", "Assert Count | column=Status | 0 | 1"],
        fails="no column is headed 'Status'",
    ),
    "A list has all of its items": Scene(
        FRUIT, ["Assert List | css=li | Pear Edit | 0"], fails="It has 2 items, not 1"
    ),
    "A list is in the order that it is seen": Scene(
        "<div style='display:flex;flex-direction:column-reverse'><p>A</p><p>B</p></div>",
        ["Assert List | css=p | B|A | 0", "Assert List | css=p | A|B | 0"],
        fails="Only the order differs",
    ),
    "Nothing is counted behind a splash screen": Scene(
        FRUIT + "<div style='position:fixed;inset:0;background:#fff'></div>",
        ["Assert Count | row=Fig | 1 | 0"],
        fails="hidden behind",
    ),
    "Attributes": Scene(
        "<a href=/terms target=_blank>Terms</a><input aria-label=Code value=1 required>",
        [
            "Get Attribute | Terms | target | store_as=target",
            "Assert Equality | ${target} | _blank",
            "Enter Text | Code | 2",
            "Assert Attribute | Code | value | 2 | 0",
            "Assert Attribute | Code | required | ${EMPTY} | 0",
            "Assert Attribute | Terms | download | ${EMPTY} | 0",
        ],
        fails="no such attribute",
    ),
    "A part of a text is whole words": Scene(
        "<p id=p>You have 11 items",
        ["Assert Text | #p | 11 items | 0 | match=contains", "Assert Text | #p | 1 items | 0 | match=contains"],
        fails="does not contain",
    ),
    "A pattern fits the whole text": Scene(
        "<p id=p>INV-1044",
        [r"Assert Text | #p | INV-\d{4} | 0 | match=regex", r"Assert Text | #p | \d{4} | 0 | match=regex"],
        fails="does not fit the pattern",
    ),
    "A pattern that fits anything is refused": Scene(
        "<p id=p>x", ["Assert Text | #p | .* | match=regex"], fails="every text fits"
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    stage.project.configure(wait=0.3, auto_heal=False, screenshots="off")
    return stage.play(SCENES, zero="0")


@pytest.mark.parametrize("name", SCENES)
def test_plain_words(played, name):
    played[name].verify()
    if SCENES[name].fails:
        assert played[name].result["steps"][-1]["status"] == "failed"
