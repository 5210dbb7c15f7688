"""Where a drag lands and when it fails, what a swipe does in a browser, and reaching what is scrolled away."""

import pytest
from rig.gestures import CARD, WHEEL_LIST, drop_zone, pointer_board, virtual_list
from rig.scenes import Scene

DRAG = ["Drag Element | Card | Done"]
DONE = "<div id=done style='height:60px'>Done</div>"
GAP = "<p style='height:1500px'></p>"
SHADOW = "<div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML = `%s`</script>"
# The rows make room as the pointer comes over them, and the drop is never asked for.
ROWS = "<ul id=rows>" + "".join(f"<li><b style='cursor:grab'>::</b> <span>{name}</span></li>" for name in "ABCD")
ROWS += """</ul><script>for (const row of rows.children) {
  row.firstChild.onmousedown = () => { row.draggable = true; window.held = row; };
  row.ondragover = () => row === held || row[row.compareDocumentPosition(held) & 2 ? 'after' : 'before'](held);
  row.ondragend = () => tell(rows.innerText.replace(/\\W/g, ''));
}</script>"""
CAROUSEL = """<div style='width:300px; overflow:hidden'><div style='display:flex; width:900px'>
<p style='width:300px'>First</p><p style='width:600px'>Second</p></div></div>"""
WIDE = "<div style='width:300px; overflow:auto'><p style='width:900px'>Wide</p></div>"
TWO_LISTS = f"<h2>Paid</h2>{virtual_list('paid', 'Invoice')}<h2>Open</h2><input>{virtual_list('due', 'Invoice')}"
STICKY_COLUMN = """<div style='width:400px; overflow:auto'><div style='display:flex; width:1500px'>
<b style='position:sticky; left:0; width:300px; background:white'>Name</b>
<button style='margin-left:300px'>Edit</button></div></div>"""
BANNER = "<div style='position:fixed; left:0; right:0; top:%s; bottom:0; background:white'>We use cookies</div>"
STICKY_HEADER = f"""<div style='height:200px; overflow:auto'>
<div style='position:sticky; top:0; height:150px; background:white'>Orders</div>{GAP}<button>Edit</button>{GAP}</div>"""

SCENES = {
    "drag in a shadow root": Scene(SHADOW % (CARD + drop_zone("Done")), DRAG, ["Card in Done"]),
    "drag into a frame": Scene(CARD + "<iframe src=/zone></iframe>", DRAG, ["Card in Done"]),
    "drag to a column by its heading": Scene(
        pointer_board("<section><h3>Done</h3><div id=done style='height:90px'></div></section>"), DRAG, ["Card in done"]
    ),
    "drag to a target that comes up": Scene(
        pointer_board("<div id=done hidden>Done</div>", "done.hidden = false"), DRAG, ["Card in done"]
    ),
    "drag to a target that moves": Scene(
        pointer_board(f"<div id=doing>Doing</div>{DONE}")
        + "<script>onpointermove = ({y, buttons}) => { if (buttons && y > 70) doing.style.height = '300px' }</script>",
        DRAG,
        ["Card in done"],
    ),
    "drag rows by their handles": Scene(ROWS, ["Drag Element | A | C", "Drag Element | D | B"], ["BCAD", "DBCA"]),
    "drag that springs back": Scene(pointer_board("<div>Done</div>"), DRAG, [], "changed nothing"),
    "drag of what is only selected by the press": Scene(
        f"<p onmousedown=\"this.className = 'chosen'\">Card</p>{DONE}", DRAG, [], "changed nothing"
    ),
    "drag to a missing target": Scene(CARD + drop_zone("Doing"), DRAG, [], "'Done' is missing"),
    "swipe on a slider": Scene(
        f"<input type=range aria-label=Volume>{WIDE}", ["Swipe From Element | Volume | right | 50"], [], "Enter Number"
    ),
    "swipe on a card": Scene(CARD + GAP, ["Swipe From Element | Card | up | 200"], [], "Drag Element"),
    "swipe on a carousel": Scene(CAROUSEL + WIDE, ["Swipe From Element | First | left | 200"], [], "Drag Element"),
    "swipe with nothing to scroll": Scene(DONE + GAP, ["Swipe From Element | Done | right | 200"], [], "Drag Element"),
    "swipes that scroll, also at the end": Scene(
        f"<div id=list style='height:90px; overflow:auto'>{CARD}<p style='height:200px'></div>{WIDE}{WHEEL_LIST}",
        [
            *["Swipe From Element | Card | down | 900", "Swipe From Element | Wide | right | 900"] * 2,
            "Swipe From Element | Row 1 | down | 300",
            "Assert Presence | Row 12",
            "Execute Script | tell(list.scrollTop > 100)",
        ],
        ["true"],
    ),
    "scroll a list that draws late": Scene(
        virtual_list("list", "Invoice", delay=150),
        ["Scroll Until Element Appears | Invoice 13 | down | 20", "Press Element | Invoice 13"],
        ["pressed list 13"],
    ),
    "scroll within a list that its heading names": Scene(
        TWO_LISTS,
        [
            "Scroll Until Element Appears | Invoice 3 | down | 20 | within=Paid",
            "Scroll Until Element Appears | Invoice 21 | down | 20 | within=Open",
            "Press Element | Invoice 21",
            "Execute Script | tell(paid.scrollTop)",
        ],
        ["pressed due 21", "0"],
    ),
    "scroll within a list that lacks it": Scene(
        f"<p>Invoice 500</p>{TWO_LISTS}",
        ["Scroll Until Element Appears | Invoice 500 | down | 0.3 | within=Open"],
        fails="E0201",
    ),
    "scroll leaves the other lists as they were": Scene(
        virtual_list("people", "Person") + virtual_list("list", "Invoice") + WHEEL_LIST,
        ["Scroll Until Element Appears | Invoice 21 | down | 20", "Press Element | Person 0", "Press Element | Row 0"],
        ["pressed people 0", "pressed Row 0"],
    ),
    "cover by a sticky column": Scene(STICKY_COLUMN + BANNER % "90%", ["Press Element | Edit"], ["pressed Edit"]),
    "cover by a sticky header and a banner": Scene(
        GAP + STICKY_HEADER + GAP + BANNER % "35%", ["Press Element | Edit"], ["pressed Edit"]
    ),
    "cover that no scrolling clears": Scene(
        f"<p style='height:300px'></p><button>Edit</button>{BANNER % '100px'}", ["Press Element | Edit"], [], "covered"
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES, {"/zone": drop_zone("Done")})


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()
