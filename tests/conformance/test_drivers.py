"""The same cases on Playwright with Chromium, Selenium with Firefox, and an Appium server with Chromium."""

import pytest
from rig.scenes import Scene

PAGES = {
    "/inner": "<label>Card <input name=card></label><button>Pay</button><iframe src='{site}/innermost'></iframe>",
    "/innermost": "<button>Verify</button>",
    "/banner": "<button onclick='frameElement.remove()'>Dismiss</button>",
    "/help": "<title>Help</title><script>document.title = 'Help'</script><h1>Help centre</h1>"
    "<button onclick='window.close()'>Done</button>",
    "/next": "<h1>Second page</h1><p>Still here</p>",
}
ROWS = "<table>{}</table>".format
ROW = "<tr><td>{0}<td><button id='{1}-{2}' data-tell='{1} {0}'>Edit</button>".format

SCENES = {
    "A form is filled": Scene(
        """<label>Email <input name=email value=old></label><p>Note</p><div id=note contenteditable>old</div>
        <input id=age type=number><input id=day type=date>
        <label><input name=terms type=checkbox style='opacity:0;position:absolute;width:0'>I agree</label>
        <label><input name=plan type=radio>Yearly</label>
        <label>Country <select name=country><option>Peru<option value=jp>Japan</select></label><button>Save</button>""",
        [
            "Enter Text | Email | añá 日本 😀",
            "Assert Text | Email | añá 日本 😀 | 1",
            "Clear Element Text | Email",
            "Enter Text | #note | new",
            "Enter Number | #age | 42",
            "Enter Text | #day | 2030-01-02",
            "Press Checkbox | I agree",
            "Is Element | I agree | checked | 1",
            "Press Radio Button | Yearly",
            "Select Dropdown Option | Country | Japan",
            "Press Element | Save | 2",
        ],
        ["email=añá 日本 😀", "email=", "note=new", "age=42", "day=2030-01-02", "terms=true", "plan=true", "country=jp"]
        + ["pressed Save"] * 2,
    ),
    "Scopes, lists and attributes": Scene(
        """<table><tr><th>Name<th>Size<tr><td>Mug<td><select name=mug multiple><option>S<option>M<option>L</select>
        <tr><td>Cup<td><button data-tell=cup title=Small>Edit</button></table>
        <p>Heat</p><div role=slider tabindex=0 aria-valuenow=2 style='width:20px;height:20px;background:red'
        onkeydown="ariaValueNow = +ariaValueNow + (event.key === 'ArrowUp')"></div>""",
        [
            "Select Dropdown Options | row=Mug >> column=Size | M|L",
            "Assert Text | row=Mug >> role=listbox | M, L | 1",
            "Press Element | row=Cup >> Edit",
            "Assert List | column=Name | Mug|Cup | 1",
            "Enter Number | Heat | 5",
            "Assert Text | Heat | 5 | 1",
            "Assert Attribute | row=Cup >> Edit | title | Large | 0",
        ],
        ["mug=M", "pressed cup"],
        fails="but got 'Small'",
    ),
    "Keys reach the focus": Scene(
        "<form onsubmit=\"tell('sent'); return false\"><input name=q placeholder=Search></form><input name=r>",
        [
            "Enter Text | Search | a<enter>",
            "Enter Text Direct | b",
            "Press Keycode | 67",
            "Press Keycode | Ctrl+A",
            "Enter Text Using Keyboard | Z<tab>y",
        ],
        ["q=a", "sent", "q=ab", "q=a", "q=Z", "r=y"],
    ),
    "Frames of any origin are searched": Scene(
        "<p style='height:1200px'>Top</p><iframe src='{other_site}/inner' width=600 height=400></iframe>",
        [
            "Enter Text | Card | 4",
            "Enter Text Direct | 2",
            "Press Element | Verify",
            "Press Element | //button[.='Pay']",
        ],
        ["card=4", "card=42", "pressed Verify", "pressed Pay"],
    ),
    "A press that removes its own frame is sent once": Scene(
        "<iframe src=/banner></iframe><button>Shop</button>",
        ["Press Element | Dismiss", "Press Element | Shop"],
        ["pressed Dismiss", "pressed Shop"],
    ),
    "Shadow roots are searched": Scene(
        """<div id=host><span>Send</span></div><script>host.attachShadow({mode: 'open'}).innerHTML =
        '<input name=city placeholder=City><button data-tell=Send><slot></slot></button>'</script>""",
        ["Enter Text | css=[name=city] | Lima", "Press Element | Send"],
        ["city=Lima", "pressed Send"],
    ),
    "A new tab is followed and left": Scene(
        "<button onclick=\"window.open('/help?delay=0.3')\">Help</button><button>Home</button>",
        [
            "Press Element | Help",
            "Assert Url | /help | 5",
            "Switch Tab | 1",
            "Press Element | Home",
            "Switch Tab | Help",
            "Press Element | Done",
            "Assert Presence | Home | 5",
        ],
        ["pressed Help", "pressed Home", "pressed Done"],
    ),
    "Dialogs are answered": Scene(
        """<button onclick="tell(confirm('Sure?'))">Ask</button>
        <button onclick="tell(prompt('Name?'))">Name</button>""",
        [
            "Press Element | Ask",
            "Answer Next Dialog | dismiss",
            "Press Element | Ask",
            "Answer Next Dialog | accept | Ana",
            "Press Element | Name",
            "Execute Script | confirm('Really?') | store_as=answer",
            "Assert Equality | ${answer} | true",
        ],
        ["pressed Ask", "true", "pressed Ask", "false", "pressed Name", "Ana"],
    ),
    "A slow page is waited for, and left again": Scene(
        "<a href='/next?delay=1'>Next</a>",
        ["Press Element | Next", "Assert Presence | Second page | 0", "Go Back", "Assert Presence | Next | 5"],
        ["pressed Next"],
    ),
    "Absence is not judged before the next page": Scene(
        "<form action=/next><input type=hidden name=delay value=1><input name=q placeholder=Search></form>",
        ["Enter Text | Search | a<enter>", "Assert Absence | Still here | 0.5"],
        fails="expected 'absent'",
    ),
    "Absence is not judged before a request ends": Scene(
        "<button onclick=\"fetch('/next?delay=1').then(() => document.body.append('Declined'))\">Pay</button>",
        ["Press Element | Pay", "Assert Absence | Declined | 0.5"],
        fails="expected 'absent'",
    ),
    "Hover, points and a partly covered button": Scene(
        """<style>#menu a {display: none} #menu:hover a {display: block}</style>
        <button style='position:fixed;left:0;top:300px;width:200px;height:50px'>Wide</button>
        <div style='position:fixed;left:70px;top:300px;width:60px;height:50px;background:red'></div>
        <div id=menu>Account<a>Profile</a></div>""",
        ["Hover Element | #menu", "Press Element | Profile", "Press Element | Wide", "Press By Coordinates | 10 | 310"],
        ["pressed Profile", "pressed Wide", "pressed Wide"],
    ),
    "Lists scroll and load": Scene(
        """<div id=list style='height:200px;overflow:auto'><p style='height:500px'>Rows</p></div>
        <script>list.onscroll = () => { list.onscroll = null; list.insertAdjacentHTML('beforeend', '<a>Last</a>') }
        </script>""",
        ["Scroll Until Element Appears | Last | down | 10", "Assert Visibility | Last | 1", "Press Element | Last"],
        ["pressed Last"],
    ),
    "A drawn list is opened": Scene(
        """<button aria-haspopup=listbox onclick='sizes.hidden = false'>Size</button>
        <ul id=sizes role=listbox hidden><li role=option data-tell=S>Small<li role=option data-tell=L>Large</ul>""",
        ["Select Dropdown Option | Size | Large | 3"],
        ["pressed Size", "pressed L"],
    ),
    "Files are uploaded": Scene(
        """<script>function pick() { const input = Object.assign(document.createElement('input'), {type: 'file'});
        input.onchange = () => tell(input.files[0].name); input.click() }
        </script>
        <label>Photo <input name=photo type=file hidden></label><button onclick=pick()>Attach</button>""",
        [
            "Upload File | Photo | config.yaml",
            "Upload File | Attach | modules.csv",
            "Execute Script | document.querySelector('input').files[0].name | store_as=name",
            "Assert Equality | ${name} | config.yaml",
        ],
    ),
    "Scripts give their results": Scene(
        "<p id=total>12</p>",
        [
            "Get Text | #total | store_as=total",
            "Execute Script | const n = await Promise.resolve(${total}); return n + 1 | store_as=more",
            "Assert Equality | ${more} | 13",
            "Capture Screenshot",
            "Capture Pagesource",
            "Execute Script | missing()",
        ],
        fails="the script failed: ReferenceError",
    ),
    "A covered button is not pressed": Scene(
        "<button>Buy</button><div id=veil style='position:fixed;inset:0'></div>",
        ["Press Element | Buy"],
        [],
        fails="#veil",
    ),
    "A wrong text fails": Scene("<p id=sum>11</p>", ["Assert Text | #sum | 1 | 0.2"], fails="but got '11'"),
    "A malformed path is named": Scene("<p>x</p>", ["Press Element | //a[@"], fails="is not valid XPath"),
    "A phone's locator is passed over": Scene("<button>Go</button>", ["Press Element | ${go}"], ["pressed Go"]),
    "A phone's key is refused": Scene("<p>x</p>", ["Press Keycode | 24"], fails="E0105"),
    "A changed id heals from memory": Scene(
        "<h1>Account</h1><button id=enter>Sign in</button><button id=join>Register</button>",
        ["Press Element | #login"],
        ["pressed Sign in"],
        before="<h1>Account</h1><button id=login>Sign in</button><button id=join>Register</button>",
        heals=["memory"],
    ),
    "A row's button heals within its row": Scene(
        ROWS(ROW("Ben", "change", "b") + ROW("Ana", "change", "a")),
        ["Press Element | #edit-a"],
        ["pressed change Ana"],
        before=ROWS(ROW("Ana", "edit", "a") + ROW("Ben", "edit", "b")),
        heals=["memory"],
    ),
    "A removed button is not replaced": Scene(
        "<button id=drop>Delete account</button>",
        ["Press Element | #keep"],
        [],
        before="<button id=keep>Save</button><button id=drop>Delete account</button>",
        fails="E0201",
    ),
    "Closing the app forgets its storage": Scene(
        "<p>x</p>",
        [
            "Execute Script | localStorage.cart = 'full'",
            "Close And Terminate App",
            "Launch App | {site}/next",
            "Execute Script | localStorage.cart ?? 'empty' | store_as=cart",
            "Assert Equality | ${cart} | empty",
        ],
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES, PAGES, go=["android.widget.Button", "Go"])


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


@pytest.mark.scenes("Dialogs are answered", "A new tab is followed and left")
def test_dialogs_and_tabs_are_recorded_with_their_step(played):
    assert "dialog 'Sure?'" in str(played["Dialogs are answered"].result["steps"][1]["notes"])
    assert "A new tab opened" in str(played["A new tab is followed and left"].result["steps"])


@pytest.mark.scenes("Files are uploaded")
def test_a_button_is_given_the_file_that_it_asks_for(played):
    assert played["Files are uploaded"].events[-1] == "modules.csv"
