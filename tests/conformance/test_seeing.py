"""A check finds what a reader would, and nothing else, on every browser driver."""

import pytest
from rig.scenes import Scene

PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><rect width='100%' height='100%'/></svg>"
BOX = "position:relative;width:200px;height:30px"
SLIDES = f"<div style='{BOX};overflow:hidden;white-space:nowrap'><b style='display:inline-block;width:200px'>One</b>"

# `@` stands for a word of the case's own.
UNSEEN = {
    "no colour": "<p style='color:transparent'>@</p>",
    "almost no colour": "<p style='color:oklch(0.2 0 0 / 0.01)'>@</p>",
    "no fill": "<p style='-webkit-text-fill-color:transparent'>@</p>",
    "white on the page": "<p style='color:#fff'>@</p>",
    "red on red": "<div style='background:red'><p style='color:#fe0000'>@</p></div>",
    "no size": "<p style='font-size:0;padding:9px'>@</p>",
    "faded twice": "<div style='opacity:.1'><p style='opacity:.1'>@</p></div>",
    "filtered out": "<p style='filter:opacity(0)'>@</p>",
    "indented away": "<p style='text-indent:-9999px'>@</p>",
    "pushed out of its box": "<p style='text-indent:100%;white-space:nowrap;overflow:hidden;width:50px'>@</p>",
    "clipped": "<div style='position:absolute;clip:rect(1px,1px,1px,1px)'><p>@</p></div>",
    "clipped by a path": "<div style='clip-path:inset(50%)'><p>@</p></div>",
    "clipped by a circle": "<p style='clip-path:circle(0)'>@</p>",
    "scaled away": "<p style='transform:scale(0)'>@</p>",
    "the back of a card": "<p style='backface-visibility:hidden;transform:rotateY(180deg)'>@</p>",
    "the next slide": f"{SLIDES}<b>@</b></div>",
    "below a fold": "<div style='height:20px;overflow:hidden'><div style='height:30px'>Intro</div>@</div>",
    "the end of a cut line": "<p style='width:60px;overflow:hidden;white-space:nowrap'>Some long words @</p>",
    "parked in a scrolling box": f"<div style='{BOX};overflow:auto'>"
    "<p style='position:absolute;left:-999px'>@</p></div>",
    "parked in a right-to-left box": f"<div dir=rtl style='{BOX};overflow:auto'>"
    "<p style='position:absolute;right:-999px'>@</p></div>",
    "a closed drawer": "<nav style='position:fixed;top:0;right:0;transform:translateX(100%);overflow:auto'>@</nav>",
    "part of a heading": "<h2>Order <span style='opacity:0'>@</span></h2>",
    "a cell for screen readers": "<table><tr><td>Row<td><b style='position:absolute;left:-999px'>@</b></table>",
    "part of a label": "<label>Card <span style='color:transparent'>@</span> <input></label>",
    "part of a link": "<a href=#>More <span style='color:transparent'>@</span></a>",
    "a drawing with no paint": "<svg height=30><text y=20 fill=none>@</text></svg>",
}
SEEN = {
    "a gradient": "<p style='color:transparent;background:linear-gradient(red,blue);background-clip:text'>@</p>",
    "an outline": "<p style='color:transparent;-webkit-text-stroke:1px red'>@</p>",
    "white on a picture": f"<div style='{BOX}'><img src=\"{PICTURE}\" style='position:absolute' height=30 width=200>"
    "<b style='position:relative;color:#fff'>@</b></div>",
    "white on a generated shade": "<style>.shade::before{content:'';position:absolute;inset:0;background:#000}</style>"
    f"<div class=shade style='{BOX}'><b style='position:relative;color:#fff'>@</b></div>",
    "spilling out of no height": "<div style='height:0;margin-bottom:20px'>@</div>",
    "pale": "<p style='color:#ccc;opacity:.5'>@</p>",
    "sized inside no size": "<p style='font-size:0'><b style='font-size:14px'>@</b></p>",
    "down a scrolling box": f"<div style='{BOX};overflow:auto'><p style='margin-top:300px'>@</p></div>",
    "along a right-to-left box": f"<div dir=rtl style='{BOX};overflow:auto'><p style='margin-right:900px'>@</p></div>",
    "up a reversed list": f"<div style='{BOX};overflow:auto;display:flex;flex-direction:column-reverse'>"
    "<p style='min-height:200px'>New</p><p>@</p></div>",
    "down a box with a drawn scrollbar": f"<div><div style='{BOX};overflow:hidden'><p style='margin-top:300px'>@</p>"
    "</div><i class=list-scrollbar></i></div>",
    "escaping its box": f"<div style='{BOX}'><div style='height:0;overflow:hidden'>"
    "<b style='position:absolute'>@</b></div></div>",
    "the start of a cut line": "<p style='width:90px;overflow:hidden;white-space:nowrap'>@ and some long words</p>",
    "a card that is turned over": "<div style='transform-style:preserve-3d;transform:rotateY(180deg)'>"
    "<p style='backface-visibility:hidden;transform:rotateY(180deg)'>@</p></div>",
    "from a style sheet": "<style>.badge::after{content:'@'}</style><p class=badge>Plan </p>",
    "an icon's name": "<button><b style='position:absolute;left:-999px'>@ menu</b></button>",
    "a drawing's text": "<svg height=30><text y=20>@</text></svg>",
}
# The markup, and a phrase that is not in it.
CUT = {
    "two blocks": ("<p>@: 0</p><h2>Items</h2><p>7</p>", "@: 0 Items"),
    "two items": ("<ul><li>Tea @<li>paid late</ul>", "@ paid"),
    "two rows": ("<table><tr><td>1<td>@<tr><td>Paid<td>2</table>", "@ Paid"),
    "a list in an item": ("<ul><li>Top @<ul><li>Paid late</ul></ul>", "@ Paid"),
    "two columns": ("<div style='display:flex'><div>Top @</div><div>Paid late</div></div>", "@ Paid"),
    "the blocks of a link": ("<a href=#><h3>Top @</h3><p>Paid late</p></a>", "@ Paid"),
    "a word in two elements": ("<p>It is non-<b>@</b></p>", "@"),
    "a highlighted piece": ("<p>un<span><mark>@</mark></span></p>", "@"),
    "a number in two elements": ("<p>Total 1&nbsp;<b>250 @</b></p>", "250 @"),
    "a sign before an element": ("<p>Balance -<b>5 @</b></p>", "5 @"),
}
WHOLE = {
    "inline parts": ("<p>You have <b>3</b> <i>@</i>.</p>", "3 @"),
    "a row": ("<table><tr><td>2<td><div>250 @</div><td>Paid<td>x</table>", "250 @ Paid"),
    "a drawn row": ("<div role=row><div role=cell>@</div><div role=cell>Paid</div><div>x</div></div>", "@ Paid"),
    "an item": ("<ul><li><div>@</div><div>Paid</div><button>Edit</button></ul>", "@ Paid"),
    "a line of a flex box": ("<div style='display:flex'><span>@</span><span>$25</span><b>x</b></div>", "@ $25"),
    "a line break": ("<p>To @<br>Lund, Sweden</p>", "@ Lund"),
    "an icon in a sentence": (
        "<div>Hi @ <svg style='display:inline-block' width=9 height=9></svg> paid up</div>",
        "@ paid",
    ),
    "a badge with a margin": ("<p>Your @<span style='margin-left:6px'>3</span></p>", "@"),
    "links with no space": ("<p><a href=#a>Home</a><a href=#b>@</a></p>", "@"),
    "a value and its unit": ("<p>@ <b>5</b>kg</p>", "5"),
    "after a piece": ("<p><i>13 @</i> or <b>3</b> @</p>", "3 @"),
    "direction marks": ("<p>In &#x2068;3&#x2069; &#x202b;@&#x202c;</p>", "In 3 @"),
}
CASES = {name: (markup, "@", False) for name, markup in UNSEEN.items()}
CASES |= {name: (markup, "@", True) for name, markup in SEEN.items()}
CASES |= {name: (*case, False) for name, case in CUT.items()} | {name: (*case, True) for name, case in WHOLE.items()}
WORDS = {name: f"Q{chr(97 + number // 26)}{chr(97 + number % 26)}x" for number, name in enumerate(CASES)}

SPLASH = "<p id=note>Welcome</p><div id=splash style='position:fixed;inset:0;background:{}'></div>".format
LOOK_ALIKES = ["#A1001", "(deleted)", "(3 left)", ".gitignore", "/home/ana", "main.go", "id: 42", "android.permission"]
SCENES = {
    "cases": Scene(
        "".join(markup.replace("@", WORDS[name]) for name, (markup, _, _) in CASES.items()),
        [f"Validate Screen | {phrase.replace('@', WORDS[name])} | 0" for name, (_, phrase, _) in CASES.items()],
    ),
    "text that looks like a selector is present": Scene(
        "".join(f"<p>See {text} here</p>" for text in LOOK_ALIKES) + "<button>#B2</button>",
        [*(f"Assert Visibility | {text} | 0" for text in LOOK_ALIKES), "Press Element | #B2"],
        ["pressed #B2"],
    ),
    "and absent when it is neither": Scene("<p>x</p>", [f"Assert Absence | {text} | 0" for text in LOOK_ALIKES]),
    "a value that was read is not absent": Scene(
        "<p>label=urgent</p>", ["Get Text | css=p | store_as=tag", "Assert Absence | ${tag} | 0"], fails="'absent'"
    ),
    "nor invisible": Scene("<p>#A1001</p>", ["Is Element | #A1001 | invisible | 0"], fails="'invisible'"),
    "a selector that finds an element is not absent": Scene(
        "<p id=A1>x</p>", ["Assert Absence | #A1 | 0"], fails="absent"
    ),
    "another platform's selector proves nothing": Scene(
        "", ["Assert Absence | XCUIElementTypeCell | 0"], fails="E0105"
    ),
    "reading leaves out what is unseen": Scene(
        """<p id=a style='text-transform:uppercase'>Paid<b style='opacity:0'> not</b> in<i style='font-size:0'>x</i></p>
        <p id=b style='width:40px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis'>A long name</p>""",
        ["Assert Text | #a | PAID IN | 0", "Assert Text | #b | A long name | 0", "Assert Presence | A long name | 0"],
    ),
    "unseen text is not read": Scene(
        "<p id=a style='color:transparent'>Paid</p>", ["Assert Text | #a | Paid | 0"], fails="is hidden"
    ),
    "an unseen link is not pressed": Scene(
        "<a href=# style='color:transparent'>Pay</a>", ["Press Element | Pay"], [], "is hidden"
    ),
    "a page that a meta tag makes dark": Scene(
        "<meta name=color-scheme content=dark><p>Error</p>",
        ["Assert Presence | Error | 0", "Assert Absence | Error | 0"],
        fails="'absent'",
    ),
    "a right-to-left page": Scene(
        """<body dir=rtl><p style='position:absolute;right:-999px'>Parked</p>
        <p style='position:absolute;left:-999px'>Far</p>""",
        ["Assert Absence | Parked | 0", "Is Element | Parked | invisible | 0", "Assert Presence | Far | 0"],
    ),
    "a drawer beside a page that does not scroll sideways": Scene(
        "<body style='overflow-x:hidden'><p style='position:absolute;left:100%'>Drawer</p>",
        ["Assert Absence | Drawer | 0"],
    ),
    "under a splash screen": Scene(SPLASH("#fff"), ["Assert Presence | Welcome | 0"], fails="behind <div#splash>"),
    "nor is it read there": Scene(SPLASH("#fff"), ["Get Text | #note"], fails="behind <div#splash>"),
    "a splash screen proves no absence": Scene(SPLASH("#fff"), ["Assert Absence | Welcome | 0"], fails="'absent'"),
    "under a backdrop": Scene(SPLASH("#0008"), ["Assert Visibility | Welcome | 0"]),
    "under a banner": Scene(
        "<p>Welcome</p><div id=bar style='position:fixed;inset:0 0 auto;height:90px;background:red'></div>",
        ["Assert Presence | Welcome | 0", "Assert Visibility | Welcome | 0"],
        fails="covered by <div#bar>",
    ),
    "the far end of a long text": Scene(
        f"<p style='width:90px'>Start {'word ' * 400} End</p>",
        ["Assert Visibility | Start | 0", "Assert Presence | End | 0", "Assert Visibility | End | 0"],
        fails="'End' is outside the screen",
    ),
    "a script with no spaces": Scene(
        "<p>保存しない</p><p>状態：完了</p>", ["Assert Presence | 保存", "Assert Presence | 完了"]
    ),
    "only hidden elements": Scene(
        "<p id=a hidden>x</p><p id=b>y</p>", ["Assert Presence | #a", "Assert Presence | #b"]
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


@pytest.mark.scenes("cases")
def test_text_is_found_only_where_a_reader_finds_it(played):
    steps = played["cases"].result["steps"][1:]
    found = {name: bool(step["matched"]) for name, step in zip(CASES, steps, strict=True)}
    assert [name for name, (_, _, expected) in CASES.items() if found[name] != expected] == []


@pytest.mark.scenes("a script with no spaces")
def test_a_partial_match_with_no_spaces_says_so(played):
    _, partial, whole = played["a script with no spaces"].result["steps"]
    assert "partial match in '保存しない'" in partial["notes"][0]
    assert whole["notes"] == []


@pytest.mark.scenes("only hidden elements")
def test_a_selector_that_finds_only_hidden_elements_names_assert_visibility(played):
    _, hidden, shown = played["only hidden elements"].result["steps"]
    assert "Assert Visibility" in hidden["notes"][0]
    assert shown["notes"] == []
