"""A heal is judged by what it does: which requests count as the same, and what a trial may and may not send."""

import pytest
from rig.orders import ARCHIVE, ARCHIVED, ORDER, PRESS, button, new_button, old_button, proved, refused
from rig.scenes import Scene

NO_EFFECT = "where the step's element sent POST /orders/*/archive"
HEARTBEAT = "<script>setInterval(() => fetch('/heartbeat', {method: 'POST'}), 150)</script>"
ELSEWHERE = "fetch('{other_site}/events', {method: 'POST', mode: 'no-cors'})"
LATER = "setTimeout(() => %s, 1200)"
GRAPHQL = "send('POST', '/graphql', {query: '%s { order(id: 7) { id } }'})"
DECIDE = "<form method=post action=/orders/7 style=display:inline><button name=choice %s</button></form>"
ASK = """<dialog id=ask><h2>Are you sure?</h2><p id=question></p><button>Yes</button><button>No</button></dialog>
<script>const confirmThat = (text) => { question.textContent = text; ask.showModal() }</script>"""
PRODUCTS = """<h1>Shop</h1><div><button class=buy onclick="buy(1)">Mug</button>%s
<button class=buy onclick="buy(3)">Tray</button></div>
<script>const buy = (id) => fetch('/basket', {method: 'POST', body: JSON.stringify({product_id: id})})</script>"""
WORKER = """<script>navigator.serviceWorker.register('/worker.js');
setInterval(() => { if (navigator.serviceWorker.controller) document.body.id = 'ready' }, 20);
</script>"""
WORKER_SCRIPT = """addEventListener('activate', (event) => event.waitUntil(clients.claim()));
addEventListener('fetch', (event) => { if (event.request.method == 'POST') event.respondWith(fetch(event.request)) })"""
BY_WORKER = ["Assert Presence | css=#ready | 10", *PRESS]
BAR = "<h1>Order 7</h1><div><button>Export</button><button onclick=\"fetch('%s', {method: 'POST'})\">%s</button></div>"
SECOND = ["Press Element | //div/button[2]"]
RESULTS = "<h1>Results</h1><ul><li><a href=/products/{0}>{0}</a><li><a href=/products/{1}>{1}</a></ul>"
MENU = "<div id=list hidden role=%s><button>Publish</button><button>Unpublish</button></div>"
OPENER = """<button %s onclick="box.show()">%s</button>
<dialog id=box aria-labelledby=title><b id=title>%s</b><button>Cancel</button><button>%s</button></dialog>"""
FORM_OPENER = """<table><tr><th>Title<th>Level</table><button %s onclick="box.show()">%s</button>
<dialog id=box><h2>New order</h2><label>Title <input></label><label>Level <input></label><button>%s</button></dialog>"""
CONFIRMING = """<h1>Order 7</h1><dialog open>%s<button %s onclick="fetch('/answer', {method: 'POST'})">%s</button>
<button>No</button></dialog>"""
ANSWERED = ["POST /answer"]
WARNING = "<h2>Are you sure?</h2><p>This will delete all of its lines.</p>"
HOVERED_ROW = """<style>tr:not(:hover) .more {visibility: hidden}</style><h1>Orders</h1>
<table><tr><td>Ana<td><button %s>%s</button><td><span class=more><a href=#edit>Edit</a> <a href=#copy>Copy</a></span>
</table>"""
TAB = "<nav><a href=#enrol>Enrol</a></nav>"
CHOOSING = """<select id=it><option>Red<option>Blue</select>
<button onclick="send('POST', '/mugs', {colour: it.value})">Weiter</button>"""
COUNTING = ["Enter Text | css=#it | 15", "Press Element | Save"]
SEARCH = "<h1>Shop</h1><label>%s <input %s oninput=\"fetch('%s?q=' + value)\"></label><a href=#help>Help</a>"


def rpc(action):
    return f"send('POST', '/rpc?action={action}', {{id: Date.now()}})"


def with_own_call(page):
    return page + "<script>fetch('/api', {method: 'POST', body: JSON.stringify({name: 'list'})})</script>"


def call(name):
    return f"send('POST', '/api', {{name: '{name}'}})"


def stock(label, field, more=""):
    save = f"send('POST', '/mugs', {{name: 'Mug', {field}: +document.querySelector('input').value}})"
    return ORDER.format(f'<label>{label} <input {more}></label><button onclick="{save}">Save</button>')


def confirming(said, old, new):
    return CONFIRMING % (said, "", new), CONFIRMING % (said, "id=it", old)


def slowly(page):
    return f"{page}<script>const late = it; late.remove(); setTimeout(() => out.before(late), 1500)</script>"


SCENES = {
    "another record's id": proved(new_button("send('POST', '/orders/81/archive')"), writes=["POST /orders/81/archive"]),
    "other values": proved(
        new_button("send('POST', '/orders/7/archive', {note: 'b', at: Date.now()})"),
        old_button("send('POST', '/orders/7/archive', {at: Date.now(), note: 'a'})"),
    ),
    "the same command": proved(new_button(rpc("archive")), old_button(rpc("archive")), ["POST /rpc"]),
    "another command": refused(new_button(rpc("erase")), old_button(rpc("archive"))),
    "another call to the address that the page calls too": refused(
        with_own_call(new_button(call("erase"))), with_own_call(old_button(call("store"))), writes=["POST /api"]
    ),
    "a late request before the app is closed": refused(
        new_button(f"{ARCHIVE}; setTimeout(() => send('POST', '/account/close'), 1200)"),
        writes=["POST /orders/7/archive"],
        steps=[*PRESS, "Close And Terminate App"],
    ),
    "a menu that is drawn as a tooltip": proved(
        ORDER.format(f'<button onclick="list.hidden = false">Diğer</button>{MENU % "tooltip"}'),
        ORDER.format(f'<button id=it onclick="list.hidden = false">Actions</button>{MENU % "group"}'),
        writes=[],
    ),
    "a removal that now says from what": proved(
        button("Remove from order", ARCHIVE), button("Remove", ARCHIVE, "id=it")
    ),
    "a dialog whose words the page had too": proved(
        ORDER.format(OPENER % ("", "Neu", "Add order", "Keep")),
        ORDER.format(OPENER % ("id=it", "New order", "New order", "OK")),
        writes=[],
    ),
    "a dialog whose labels the page behind it has too": proved(
        ORDER.format(FORM_OPENER % ("", "Neu", "Anlegen")),
        ORDER.format(FORM_OPENER % ("id=it", "New order", "Save")),
        writes=[],
    ),
    "Yes agrees to its own question": proved(*confirming("<p>Delete the order?</p>", "Yes", "Yes"), ANSWERED),
    "Yes becomes its question's verb": proved(*confirming("<p>Delete the order?</p>", "Yes", "Delete"), ANSWERED),
    "Yes agrees to a question about what was typed": proved(
        *confirming("<label>Name <input></label><p>Delete Kettle?</p>", "Yes", "Yes"),
        ANSWERED,
        ["Enter Text | Name | Kettle", *PRESS],
    ),
    "Yes becomes the verb for what it did": proved(
        *(page.replace("POST", "DELETE") for page in confirming("<p>Are you sure?</p>", "Yes", "Delete")),
        ["DELETE /answer"],
    ),
    "Yes does not agree to another question": refused(
        CONFIRMING % ("<p>Delete the account?</p>", "", "Yes"),
        CONFIRMING % ("<p>Delete the order?</p>", "id=it", "Yes"),
        "E0201",
    ),
    "OK agrees to its own warning": proved(*confirming(WARNING, "OK", "OK"), ANSWERED),
    "Yes does not become a verb that only the warning has": refused(
        *confirming("<p>Keep it? Or else</p><p>we delete it.</p>", "Yes", "Delete"), "E0201"
    ),
    "Yes does not become more than was asked": refused(
        *confirming("<p>Delete the order?</p>", "Yes", "Delete all"), "E0201"
    ),
    "Continue does not become what it brought up": refused(
        button("Pay now", "", "data-testid=next"),
        button("Continue", "out.innerHTML = '<h2>Pay now</h2>'", "id=it data-testid=next"),
        "did not ask for",
    ),
    "No agrees to nothing": refused(*confirming("<p>Delete the order?</p>", "Not now", "Delete"), "E0201"),
    "a button takes the name that a link still has": proved(TAB + button("Enrol", ARCHIVE), TAB + old_button()),
    "a button that always shared its name with a link": refused(
        TAB + button("Enrol", ARCHIVE), TAB + old_button() + "<button>Enrol</button>", "E0201"
    ),
    "what the pointer shows in a row is no effect": refused(
        HOVERED_ROW % ("", "Arşivle"), HOVERED_ROW % ("id=it", "Details"), "E0201"
    ),
    "a list's step presses no plain button": Scene(
        ORDER.format(f'<button onclick="{ARCHIVE}">Weiter</button>'),
        ["Select Dropdown Option | css=#it | Blue | 0", "Press Element | Weiter"],
        events=[],
        fails="E0201",
        before=ORDER.format(CHOOSING),
    ),
    "another state": refused(
        new_button("send('PATCH', '/orders/7', {status: 'void'})"),
        old_button("send('PATCH', '/orders/7', {status: 'stored'})"),
    ),
    "another button of the form": refused(
        ORDER.format(DECIDE % "value=b>Kapat"), ORDER.format(DECIDE % "value=a id=it>Archive")
    ),
    "the same mutation": proved(
        new_button(GRAPHQL % "query Reload" + ";" + GRAPHQL % "mutation Store"),
        old_button(GRAPHQL % "mutation Store"),
        ["POST /graphql"] * 2,
    ),
    "another mutation": refused(new_button(GRAPHQL % "mutation Void"), old_button(GRAPHQL % "mutation Store")),
    "the same request and one more": refused(new_button(f"{ARCHIVE}; send('POST', '/mail')")),
    "the same request for every record": refused(new_button(f"{ARCHIVE}; send('POST', '/orders/8/archive')")),
    "one more request after the test's last step": refused(
        new_button(f"{ARCHIVE}; " + LATER % "send('POST', '/mail')"), writes=ARCHIVED
    ),
    "one more request during a later step": refused(
        new_button(f"{ARCHIVE}; " + LATER % "send('POST', '/mail')"),
        writes=ARCHIVED,
        steps=[*PRESS, "Press Element | Help", "Sleep | 1.5"],
    ),
    "a request that was always late": proved(
        new_button(LATER % ARCHIVE), old_button(LATER % ARCHIVE), steps=[*PRESS, "Assert Presence | Done | 5"]
    ),
    "a request that the app tries again": refused(
        new_button("const again = () => send('POST', '/mail').catch(() => setTimeout(again, 50)); again()")
    ),
    "nothing at all": refused(new_button("done()"), why=NO_EFFECT),
    "a heartbeat": proved(new_button(ARCHIVE) + HEARTBEAT, old_button() + HEARTBEAT, None),
    "only a heartbeat": refused(new_button("done()") + HEARTBEAT, old_button() + HEARTBEAT, NO_EFFECT),
    "new analytics": proved(new_button(f"{ELSEWHERE}; {ARCHIVE}")),
    "only new analytics": refused(new_button(ELSEWHERE), why=NO_EFFECT),
    "the same question": proved(
        new_button("confirmThat('Archive this order')") + ASK, old_button("confirmThat('Archive this order')") + ASK, []
    ),
    "another question": refused(
        new_button("confirmThat('Void this order')") + ASK,
        old_button("confirmThat('Archive this order')") + ASK,
        "brought up 'Are you sure?'",
    ),
    "another product in its place": refused(
        PRODUCTS % '<button class=buy onclick="buy(9)">Toaster</button>',
        PRODUCTS % '<button class=buy id=it onclick="buy(2)">Kettle</button>',
    ),
    "a field that asks the same": proved(
        SEARCH % ("Ara", "", "/find"), SEARCH % ("Look for", "id=it", "/find"), [], ["Enter Text | css=#it | mug"]
    ),
    "a field that asks for something else": refused(
        SEARCH % ("Kupon", "", "/coupons"),
        SEARCH % ("Look for", "id=it", "/find"),
        "where the step's element sent GET /find",
        steps=["Enter Text | css=#it | mug"],
    ),
    "a field whose text is sent as before": Scene(
        stock("Eldeki", "stock"),
        COUNTING,
        before=stock("Stock", "stock", "id=it"),
        writes=["POST /mugs"],
        effects=["same"],
    ),
    "a field whose text is sent as something else": refused(
        stock("Fiyat", "price"), stock("Stock", "stock", "id=it"), "POST /mugs did not carry its text", steps=COUNTING
    ),
    "a field whose text is never sent": refused(
        stock("Not", "stock").replace("send('POST'", "(0, 'POST'"),
        stock("Stock", "stock", "id=it"),
        "where the step's element had its text sent to /mugs as 'stock'",
        steps=[*COUNTING, "Close And Terminate App"],
    ),
    "the same name on a new address": Scene(
        button("Archive", "send('POST', '/v2/store')"),
        PRESS,
        before=old_button(),
        writes=["POST /v2/store"],
        effects=["changed"],
    ),
    "the same name that always deleted": proved(
        button("Archive", "send('DELETE', '/orders/7')"),
        old_button("send('DELETE', '/orders/7')"),
        ["DELETE /orders/7"],
    ),
    "a path to a new name that does the same": proved(
        BAR % ("/paid", "Ödendi"), BAR % ("/paid", "Mark settled"), ["POST /paid"], SECOND
    ),
    "a path to a new name that does not": refused(
        BAR % ("/void", "İptal"), BAR % ("/paid", "Mark settled"), steps=SECOND
    ),
    "a path to whichever result is first": Scene(
        RESULTS.format("toaster", "tray"),
        ["Press Element | //li[1]/a"],
        ["pressed toaster"],
        before=RESULTS.format("kettle", "mug"),
        heals=[],
    ),
    "a risky name, whatever it sends": Scene(
        button("Delete", ARCHIVE), PRESS, [], "deletes", before=old_button(), writes=[]
    ),
    # Last, since the worker stays.
    "through a service worker": proved(new_button(ARCHIVE) + WORKER, old_button() + WORKER, steps=BY_WORKER),
    "something else through a service worker": refused(
        new_button("send('POST', '/mail')") + WORKER, old_button() + WORKER, steps=BY_WORKER
    ),
}
SCENES["only a heartbeat"].writes = None


@pytest.fixture(scope="module")
def played(stage):
    stage.site.scripts["/worker.js"] = WORKER_SCRIPT
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


def test_a_slow_original_beats_a_namesake_and_a_sure_heal_does_not_wait(project, site):
    project.configure(wait=600)
    project.write_tests({"Slow": [f"Launch App | {site.show(old_button(), '/slow')}", *PRESS]})
    project.execute()
    namesake = "<button onclick=\"send('POST', '/wrong')\">Archive</button>"
    site.show(slowly(ORDER.format(f'{namesake}<button id=it onclick="{ARCHIVE}">Archive</button>')), "/slow")
    project.execute()
    assert (project.heals, site.received[-1]) == ([], ARCHIVED[0])
    site.show(button("Archive", ARCHIVE), "/slow")
    outcome = project.execute(within=120)
    assert "It sent the same request as before" in outcome.stdout
    assert [heal["trial"] for heal in project.heals] == [False]
