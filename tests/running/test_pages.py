"""Pages as they are really built."""

import pytest
from rig.scenes import Scene

SHADOW = "<p id=host></p><script>host.attachShadow({mode: 'open'}).innerHTML = `%s`</script>"
PAGES = {
    "/inner": "<button>Inside</button><label>Card <input name=card></label><p>Framed words</p>",
    "/middle": "<div style='height:900px'></div><iframe src='{other_site}/inner'></iframe>",
    "/popup": "<title>Picker</title><button onclick=\"opener.tell('picked'); window.close()\">Pick</button>",
    "/next": "<button data-tell=second>Next</button>",
}
SCRIPTED_LIST = """<p>Size 40</p>
<button id=sizes aria-haspopup=listbox onclick="list.hidden = false; draw()">Size</button>
<div id=list role=listbox hidden style="height:120px; overflow:auto" onscroll="draw()">
<div id=rows style="height:1800px; position:relative"></div></div><script>function draw() {
  const first = Math.floor(list.scrollTop / 30);
  rows.innerHTML = [0, 1, 2, 3, 4].map((n) => first + n).filter((n) => n < 60).map((n) =>
    `<div role=option data-tell="${n}" style="position:absolute; top:${n * 30}px; height:30px">Size ${n}</div>`
  ).join('');
}</script>"""
ENDLESS = """<div id=feed></div><script>
const more = () => { for (let n = 0; n < 10; n++) feed.insertAdjacentHTML('beforeend',
  `<p style="height:100px"><a href="#" onclick="return false">Post ${feed.children.length}</a></p>`); };
more();
onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 50 && fetch('/inner').then(more);</script>"""
CONTROLLED = """<input name=city value=Old><button onclick="tell(state)">Show</button><script>
let state = 'Old'; const field = document.querySelector('input');
field.addEventListener('input', () => { state = field.value.toUpperCase(); field.value = state; });</script>"""
COVER = "<div id=veil style='position:fixed; inset:0; background:#0008'>Please wait</div>"

SCENES = {
    "a frame": Scene("<iframe src=/inner></iframe>", ["Press Element | Inside"], ["pressed Inside"]),
    "nested and cross-origin frames": Scene(
        "<iframe src=/middle></iframe>",
        ["Enter Text | Card | 4242", "Press Element | css=button", "Assert Presence | Framed words | 5"],
        ["card=4242", "pressed Inside"],
    ),
    "a hidden frame": Scene("<iframe hidden src=/inner></iframe>", ["Press Element | Inside"], [], "is hidden"),
    "a covered frame": Scene(f"<iframe src=/inner></iframe>{COVER}", ["Enter Text | Card | 1"], [], "covered by"),
    "a shadow root": Scene(
        SHADOW % "<label>Deep <input name=deep></label><button class=go>Go</button>",
        ["Enter Text | Deep | x", "Press Element | css=.go", "Press Element | css=#host button"],
        ["deep=x", "pressed Go", "pressed Go"],
    ),
    "slotted text": Scene(
        (SHADOW % "<button data-tell=slotted><slot></slot></button>").replace("</p>", "Save</p>"),
        ["Press Element | Save"],
        ["pressed slotted"],
    ),
    "a slow new tab": Scene(
        "<a href='/next?delay=1' target=_blank>Open</a><button data-tell=first>Next</button>",
        ["Press Element | Open", "Press Element | Next", "Switch Tab | 1", "Press Element | Next"],
        ["pressed Open", "pressed second", "pressed first"],
    ),
    "a pop-up that closes itself": Scene(
        "<button onclick=\"open('/popup', 'p', 'width=400,height=300')\">Choose</button><button>After</button>",
        ["Press Element | Choose", "Press Element | Pick", "Press Element | After"],
        ["pressed Choose", "pressed Pick", "picked", "pressed After"],
    ),
    "a press that navigates slowly": Scene(
        "<a href='/next?delay=5'>Next</a>",
        ["Press Element | Next", "Press Element | Next"],
        ["pressed Next", "pressed second"],
    ),
    "enter submits a form": Scene(
        "<form action='/next?delay=0.5' method=post><input name=q></form><button data-tell=first>Next</button>",
        ["Enter Text | css=input | shoes<enter>", "Press Element | Next", "Go Back", "Assert Presence | css=form | 5"],
        ["q=shoes", "pressed second"],
    ),
    "dialogs": Scene(
        "<button onclick=\"alert('Hi'); tell(confirm('Sure?'))\">A</button><button onclick=\"tell(confirm('?'))\">B"
        "</button><button onclick=\"tell(prompt('Name?', 'nobody'))\">C</button>",
        [
            *("Press Element | A", "Answer Next Dialog | dismiss", "Press Element | B", "Press Element | C"),
            *("Answer Next Dialog | accept | Ana", "Press Element | C"),
        ],
        ["pressed A", "true", "pressed B", "false", "pressed C", "nobody", "pressed C", "Ana"],
    ),
    "a native list": Scene(
        "<label>Size <select name=size><option>S<option value=l>Large<option value=x>Extra large</select></label>",
        ["Select Dropdown Option | Size | large", "Select Dropdown Option | css=select | x"],
        ["size=l", "size=x"],
    ),
    "an option that is not there": Scene(
        "<select><option>Large</select>",
        ["Select Dropdown Option | css=select | Larg | 0.2"],
        [],
        "Did you mean 'Large'",
    ),
    "a long scripted list": Scene(
        SCRIPTED_LIST, ["Select Dropdown Option | css=#sizes | Size 40"], ["pressed Size", "pressed 40"]
    ),
    "page text is no option": Scene(
        "<p data-tell=page>Red</p><button onclick='menu.hidden=false'>Colour</button><p id=menu hidden>Blue</p>",
        ["Select Dropdown Option | Colour | Red | 0.5"],
        ["pressed Colour"],
        "no option 'Red'",
    ),
    "prefilled and editable content": Scene(
        "<input name=a value=old><div id=note contenteditable aria-label=Note><b>old</b></div>",
        ["Enter Text | css=input | new", "Enter Text | Note | fresh", "Clear Element Text | css=input"],
        ["a=new", "note=fresh", "a="],
    ),
    "a controlled input": Scene(
        CONTROLLED, ["Enter Text | css=input | oslo", "Press Element | Show"], ["city=OSLo", "pressed Show", "OSLO"]
    ),
    "checkboxes behind their labels": Scene(
        "<input type=checkbox id=a hidden><label for=a>News</label><label><input type=checkbox id=b "
        "style='opacity:0; position:absolute; z-index:-1'>I accept <a href=#>the long terms of use</a></label>"
        "<p><input type=radio id=c> Express</p><p><input type=radio id=d> Slow</p>",
        [
            *("Press Checkbox | News", "Press Checkbox | css=#b", "Press Radio Button | Express"),
            *("Is Element | News | checked", "Is Element | Slow | unchecked"),
        ],
        ["a=true", "b=true", "c=true"],
    ),
    "uploads": Scene(
        "<label>Photo <input type=file hidden onchange='tell(files[0].name)' id=f></label>"
        "<button onclick='f.value = null; f.click()'>Browse</button>",
        ["Upload File | Photo | config.yaml", "Upload File | Browse | modules.csv"],
        ["f=C:\\fakepath\\config.yaml", "config.yaml", "pressed Browse", "f=C:\\fakepath\\modules.csv", "modules.csv"],
    ),
    "a hover menu": Scene(
        "<style>li a {display:none} li:hover a {display:block}</style><li><span>More</span><a href=#>Help</a></li>",
        ["Hover Element | More", "Press Element | Help"],
        ["pressed Help"],
    ),
    "a button that shows on hover": Scene(
        "<style>p button {opacity:0} p:hover button {opacity:1}</style>"
        "<p style='margin:200px'>Row <button>Edit</button>",
        ["Press Element | Edit"],
        ["pressed Edit"],
    ),
    "an inner scrolling area": Scene(
        "<div id=area style='height:100px; overflow:auto'><p>Top</p>"
        "<p style='height:600px'></p><button>End</button></div>",
        [
            *("Scroll From Element | Top | down | 150", "Execute Script | tell(area.scrollTop)"),
            *(
                "Swipe From Element | css=#area | up | 100",
                "Execute Script | tell(area.scrollTop)",
                "Press Element | End",
            ),
        ],
        ["150", "50", "pressed End"],
    ),
    "scrolling the page": Scene(
        "<p style='height:5000px'></p>",
        [
            *("Scroll | down", "Execute Script | tell(scrollY)", "Swipe By Percentage | 50 | 50 | up | 50"),
            *("Swipe | 100 | 100 | down | 10", "Execute Script | tell(scrollY)"),
        ],
        ["640", "250"],
    ),
    "a list that loads as it scrolls": Scene(
        ENDLESS, ["Scroll Until Element Appears | Post 34 | down | 60", "Press Element | Post 34"], ["pressed Post 34"]
    ),
    "an element that is redrawn": Scene(
        "<p id=slot></p><script>let left = 30; const draw = () => { slot.innerHTML = '<button>Go</button>';"
        "if (left--) setTimeout(draw, 15); }; draw()</script>",
        ["Press Element | Go"],
        ["pressed Go"],
    ),
    "a cover that lifts": Scene(
        f"<button>Go</button>{COVER}<script>setTimeout(() => veil.remove(), 700)</script>",
        ["Press Element | Go"],
        ["pressed Go"],
    ),
    "a sticky header": Scene(
        "<nav style='position:fixed; top:0; height:200px; width:100%; background:red'></nav>"
        "<p style='height:900px'></p>"
        "<button>Go</button><p style='height:2000px'></p><script>scrollTo(0, 850)</script>",
        ["Press Element | Go"],
        ["pressed Go"],
    ),
    "a dialog's button comes first": Scene(
        "<button data-tell=page>Delete</button><dialog id=ask><button data-tell=dialog>Delete</button></dialog>"
        "<script>ask.showModal()</script>",
        ["Press Element | Delete"],
        ["pressed dialog"],
    ),
    "a strict content policy": Scene(
        "<meta http-equiv=Content-Security-Policy content=\"script-src 'none'\"><button>Go</button>",
        [
            "Press Element | Go",
            "Execute Script | const n = 2; return n * 21 | store_as=n",
            "Assert Equality | ${n} | 42",
        ],
    ),
    "fields that shadow their form": Scene(
        "<form><input name=id><input name=children><input name=parentNode>"
        "<label>Go <input name=matches></label></form>",
        ["Enter Text | Go | x"],
        ["matches=x"],
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    stage.project.configure(wait=3, auto_heal=False, screenshots="off")
    return stage.play(SCENES, PAGES)


@pytest.mark.parametrize("name", SCENES)
def test_page(played, name):
    played[name].verify()


@pytest.mark.scenes("dialogs")
def test_a_dialog_is_recorded_with_its_step(played):
    notes = played["dialogs"].result["steps"][1]["notes"]
    assert notes == ["Accepted the alert dialog 'Hi'.", "Accepted the confirm dialog 'Sure?'."]
