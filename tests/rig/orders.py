"""A page with one button that sends something, and scenes in which the next release has another in its place."""

from rig.scenes import Scene

ORDER = """<h1>Order 7</h1><p>Two kettles for Ana</p><a href=#print>Print</a> {} <a href=#help>Help</a><p id=out></p>
<script>
const done = () => {{ out.textContent = 'Done' }};
const send = (method, path, data) => fetch(path, {{method, body: data && JSON.stringify(data)}}).then(done);
</script>"""
ARCHIVE = "send('POST', '/orders/7/archive')"
ARCHIVED = ["POST /orders/7/archive"]
PRESS = ["Press Element | css=#it"]
STOPPED = "which the step never sent, so that was stopped"


def button(name, script, more=""):
    return ORDER.format(f'<button {more} onclick="{script}">{name}</button>')


def old_button(script=ARCHIVE):
    return button("Archive", script, "id=it")


def new_button(script):
    """Its name shares nothing with the old one, and no guard knows it."""
    return button("Arşivle", script)


def proved(page, before=None, writes=ARCHIVED, steps=PRESS):
    return Scene(page, steps, before=before or old_button(), writes=writes, effects=["same"])


def refused(page, before=None, why=STOPPED, writes=(), steps=PRESS):
    return Scene(page, steps, fails=why, before=before or old_button(), writes=list(writes), heals=[])
