"""Each kind of input becomes the step that a person would write, and that step does the same to the app."""

import pytest
from rig.person import Person, centre, saved_modules

SEND = "tell('said ' + JSON.stringify([...this.elements].map((each) => each.value))); return false"
DONE = "<button onclick=\"out.textContent = 'All done'\">Finish</button><p id=out></p>"


@pytest.fixture
def record(playwright, project, site):
    """Record on this page, run the saved test, and give its steps after the launch."""

    def record(page, flow, *arguments):
        project.configure(wait=5, base_url=site.url)
        site.show(page)
        with Person(playwright, project, "--test", "Recorded") as person:
            flow(person)
            record.printed = person.save().printed
        record.by_person = site.events.copy()
        site.events.clear()
        project.execute("--no-heal", *arguments)
        launch, *steps = saved_modules(project)["Recorded"]
        assert launch == "Launch App | /"
        return steps

    return record


def said(events, word="said"):
    return [event for event in events if event.startswith(word)]


def test_a_field_gets_one_step_with_exactly_its_text(record, site):
    texts = {"Plain": "a b", "Variable": "${x} $${y}", "Key": "a <enter> b", "Mark": "@:me", "Named": "index=3"}
    texts |= {"Formula": "=1+1", "Padded": " a ", "Quoted": 'say "a, b" \\n é😀'}
    fields = "".join(f"<p><label>{label} <input></label>" for label in texts)
    page = f"""<form onsubmit="{SEND}">
      {fields}<p><label>Old <input value=stale></label><p><label>Typo <input></label>
      <p><label>Notes <textarea></textarea></label><p><label>Last <input></label><input type=submit hidden></form>"""

    def flow(person):
        person.click("Plain")
        for text in texts.values():
            person.page.keyboard.type(text)
            person.page.keyboard.press("Tab")
        person.key("Delete")
        person.type("helo", into="Typo")
        person.click(person.page.get_by_label("Typo"))
        person.key("End", "ArrowLeft")
        person.type("l")
        person.type("one\ntwo", into="Notes")
        person.type("go\n", into="Last")

    steps = record(page, flow)
    assert said(site.events) == said(record.by_person) != []
    assert steps[0] == "Enter Text | Plain | a b"
    assert steps[-4:] == [
        "Clear Element Text | Old",
        "Enter Text | Typo | hello",
        "Enter Text | Notes | one\\ntwo",
        "Enter Text | Last | go<enter>",
    ]
    assert [step for step in steps if step.startswith("Press")] == []


def test_only_clicks_that_did_something_are_steps(record, site):
    page = """<h1>Shop</h1><p>Some plain words</p><p id=clock></p><label>Name <input></label>
      <button disabled>Later</button>
      <div id=card onclick="void 0" style="width: 99px">Gold plan</div><p><span id=quiet>Silver plan</span></p>
      <p><span id=twice>Rename me</span> <span id=menu>Report.pdf</span>
      <p><label><input type=radio name=size checked>Small</label><label><input type=radio name=size>Large</label>
      <ul><li><label><input type=checkbox onchange="this.closest('li').remove()">Milk</label><li>Eggs</ul>
      <button onclick="popup.hidden = false; event.stopPropagation()">Filters</button>
      <div id=popup hidden>Any colour</div>
      <script>
        setInterval(() => clock.textContent = Date.now(), 700);
        document.addEventListener('click', ({ target }) => {
          if (target === quiet) quiet.className = 'chosen';
          if (!popup.hidden) { popup.hidden = true; tell('said closed'); }
        });
        twice.addEventListener('dblclick', () => twice.textContent = 'Renamed');
        menu.addEventListener('contextmenu', (event) => { event.preventDefault(); menu.textContent = 'Menu'; });
      </script>"""

    def flow(person):
        page = person.page
        page.evaluate("clock.hidden = true")
        person.click("Some plain words")
        page.get_by_text("Some plain words").dblclick()
        person.drag(centre(page.get_by_text("Shop"), 0.01), centre(page.get_by_text("Some plain words"), 0.05))
        page.mouse.click(900, 500)
        person.click(page.get_by_label("Name"))
        person.click("Later", force=True)
        person.key("Escape", "Shift")
        person.click("Gold plan")
        person.click("Silver plan")
        page.get_by_text("Rename me").dblclick()
        person.click("Report.pdf", button="right")
        person.click("Large")
        person.click("Milk")
        person.click("Filters")
        page.mouse.click(900, 500)
        person.pause()
        person.check("Renamed")

    assert record(page, flow) == [
        "Press Element | Gold plan",
        "Press Element | Silver plan",
        "Double Press Element | Rename me",
        "Right Press Element | Report.pdf",
        "Press Radio Button | Large",
        "Press Checkbox | Milk",
        "Press Element | Filters",
        "Press Element | Shop",
        "Assert Presence | Renamed",
    ]
    assert said(site.events) == ["said closed"]


def test_a_list_with_no_label_is_not_named_by_its_choice(record, site):
    options = "<option>Groups<option>Users<option>Everyone"
    page = f"""<form onsubmit="{SEND}"><div>Permissions for <select>{options}</select></div>
      <hr><div><select name=order><option>Oldest<option>Newest</select></div>
      <table><tr><td>Ana<td><select>{options}</select><tr><td>Ben<td><select>{options}</select></table>
      <button>Save</button></form>"""

    def flow(person):
        for place in (0, 1, 3):
            person.page.locator("select").nth(place).focus()
            person.key("ArrowDown", "ArrowDown")
        person.click("Save")

    assert record(page, flow)[:3] == [
        "Select Dropdown Option | Permissions for | Everyone",
        'Select Dropdown Option | css=select[name="order"] | Newest',
        "Select Dropdown Option | Ben | Everyone",
    ]
    assert said(site.events) == said(record.by_person) != []


def test_dialogs_uploads_and_downloads(record, project, site, tmp_path):
    page = """<button onclick="tell('said ' + confirm('Sure?'))">Remove</button>
      <button onclick="tell('said ' + prompt('New name?'))">Rename</button><button onclick="alert('Hi')">Greet</button>
      <p><label>Photo <input type=file onchange="read(this)"></label></p>
      <button onclick="const field = Object.assign(document.createElement('input'), { type: 'file' });
        field.onchange = () => read(field); field.click()">Attach</button>
      <a href="data:text/plain,totals" download=totals.txt>Export</a>
      <script>async function read({ files: [file] }) { tell(`said ${file.name}: ${await file.text()}`); }</script>"""
    outside = tmp_path / "my photo.txt"
    outside.write_text("a cat")
    inside = project.write("fixtures/terms.txt", "the terms")

    def flow(person):
        page = person.page
        for button, answer in (("Remove", None), ("Rename", "Fern"), ("Greet", "")):
            page.once("dialog", lambda dialog, text=answer: dialog.dismiss() if text is None else dialog.accept(text))
            person.click(button)
        for control, files in (("Attach", []), ("Photo", outside), ("Attach", inside)):
            with page.expect_file_chooser() as chooser:
                person.click(control)
            chooser.value.set_files(files)
            person.pause()
        person.click("Export")

    assert record(page, flow) == [
        "Answer Next Dialog | dismiss",
        "Press Element | Remove",
        "Answer Next Dialog | accept | Fern",
        "Press Element | Rename",
        "Press Element | Greet",
        "Upload File | Photo | uploads/my photo.txt",
        "Upload File | Attach | fixtures/terms.txt",
        "Download File | Export",
    ]
    assert said(site.events) == ["said false", "said Fern", "said my photo.txt: a cat", "said terms.txt: the terms"]
    assert "copied to uploads/my photo.txt" in record.printed


def test_tabs_frames_and_the_browsers_own_buttons(record, site):
    site.show(f"<script>document.title = 'Terms'</script><button>Agree</button>{DONE}", "/terms")
    site.show("<label>Number <input></label><button>Pay</button><p>Pay by card</p>", "/card")
    site.show("<h1>Help</h1><a href=/terms>Read the terms</a>", "/help")
    site.show("<script>location.replace('/help')</script>", "/old-help")
    other_site = site.url.replace("127.0.0.1", "localhost")
    page = f"""<a href=/terms target=_blank>Terms</a><a href=/old-help>Get help</a>
      <iframe title="Our card" src=/card></iframe><iframe title="Their card" src="{other_site}/card"></iframe>"""

    def flow(person):
        first = person.page
        with person.context.expect_page() as opened:
            person.click("Terms")
        person.page = opened.value
        person.click("Agree")
        person.page = first
        theirs = first.frame_locator("[title='Their card']")
        person.type("4242", into=theirs.get_by_label("Number"))
        person.click(theirs.get_by_role("button"))
        person.check(theirs.get_by_label("Number"))
        person.click("Get help")
        first.wait_for_url("**/help")
        for navigate in (first.reload, first.go_back, lambda: first.goto(f"{site.url}/old-help?from=bar")):
            navigate()
            person.pause()
        person.page = opened.value
        person.click("Finish")
        person.check("All done")

    assert record(page, flow) == [
        "Press Element | Terms",
        "Press Element | Agree",
        "Switch Tab | 1",
        "Enter Text | in=Their card >> Number | 4242",
        "Press Element | in=Their card >> Pay",
        "Assert Text | in=Their card >> Number | 4242",
        "Press Element | Get help",
        "Reload Page",
        "Go Back",
        "Launch App | /old-help?from=bar",
        "Switch Tab | Terms",
        "Press Element | Finish",
        "Assert Presence | All done",
    ]


def test_hovers_scrolls_and_the_keyboard(record, site):
    page = """<style>nav ul { display: none; position: absolute; margin: 0 } nav:hover ul { display: block }</style>
      <nav style="width: 99px">Products<ul><li><a href=#mugs>Mugs</a></ul></nav>
      <div style="margin-left: 300px; width: 99px" onmouseenter="setTimeout(() => account.hidden = false, 100)">
        Account<div id=account hidden style="position: absolute"><button>Profile</button></div></div>
      <div id=list style="height: 150px; width: 200px; overflow: auto; margin-top: 50px"></div>
      <p><b>Code</b> <span><input maxlength=1><input maxlength=1><input maxlength=1></span>
      <button onclick="tell('said ' + [...document.querySelectorAll('input')].map((box) => box.value))">Verify</button>
      <script>
        const more = () => list.insertAdjacentHTML('beforeend', Array.from({ length: 10 }, (_, place) =>
          `<p><button>Order ${list.childElementCount + place}</button></p>`).join(''));
        more();
        list.onscroll = () => list.scrollTop + 200 > list.scrollHeight && list.childElementCount < 20 && more();
        for (const box of document.querySelectorAll('input')) box.oninput = () => box.nextElementSibling?.focus();
      </script>"""

    def flow(person):
        page = person.page
        for menu, item in (("Products", "Mugs"), ("Account", "Profile")):
            page.mouse.move(*centre(page.get_by_text(menu)))
            person.pause()
            person.click(item)
        page.mouse.move(*centre(page.locator("#list")))
        page.mouse.wheel(0, 400)
        person.click("Order 15")
        person.type("123", into=page.locator("input").first)
        person.key("Tab", "Enter")

    assert record(page, flow) == [
        "Hover Element | Products",
        "Press Element | Mugs",
        "Hover Element | Account",
        "Press Element | Profile",
        "Scroll Until Element Appears | Order 15 | down | 30",
        "Press Element | Order 15",
        "Enter Text | Code | 123",
        "Press Element | Verify",
    ]
    assert said(site.events) == ["said 1,2,3"]


def test_elements_are_named_by_what_shows_before_the_pointer_comes(record, site):
    page = """<style>a span { display: none } a:hover span { display: inline } li { display: flex }
        li b { cursor: pointer } [role=menu] { position: absolute; top: 150px; width: 300px; margin: 0 }</style>
      <p><a href=#edit title="Edit [e]"><svg width=20 height=20></svg><span>Edit this page</span></a></p>
      <input title="[F]" placeholder=Search><button>Folder</button>
      <ul role=menu><li role=menuitem onmouseenter="setTimeout(() => inner.hidden = false, 100)"><b>New</b></ul>
      <ul role=menu id=inner hidden style="left: 340px">
        <li role=menuitem>Notebook<li role=menuitem onclick="tell('said folder')">Folder</ul>"""

    def flow(person):
        person.click(person.page.locator("svg"))
        person.type("roses", into=person.page.locator("input"))
        person.page.get_by_text("New").hover()
        person.pause()
        person.press("menuitem", "Folder")

    assert record(page, flow) == [
        "Press Element | Edit [e]",
        "Enter Text | Search | roses",
        "Hover Element | New",
        'Press Element | role=menuitem[name="Folder"]',
    ]
    assert said(site.events) == ["said folder"]


def test_an_app_that_routes_by_its_hash_and_has_a_dialog_in_a_backdrop(record, site):
    page = """<a href=#/pots>Pots</a><button onclick="location.hash = '/new'; backdrop.hidden = false">Create</button>
      <div id=backdrop hidden onclick="void 0" style="position: fixed; inset: 0; background: white">
        <div role=dialog aria-labelledby=heading onclick="void 0"><h2 id=heading>Create a pot</h2><p>It is empty.</p>
          <button onclick="tell('said ' + location.hash); backdrop.hidden = true">Create</button></div></div>"""

    def flow(person):
        person.click("Pots")
        person.click(person.page.get_by_role("button").first)
        person.press("button", "Create")
        person.page.goto(f"{site.url}/#/seeds")
        person.pause()

    assert record(page, flow) == [
        "Press Element | Pots",
        "Press Element | Create",
        "Press Element | in=Create a pot >> Create",
        "Launch App | /#/seeds",
    ]
    assert said(site.events) == ["said #/new"]


def test_a_rows_controls_are_named_by_their_row(record, site):
    row = """<tr><td><input type=checkbox aria-label="Press Space to toggle this row"><td>{0}
      <td><button aria-label="Edit tags" onclick="tell('said {0}')"><span>Add tags</span></button>"""
    page = f"""<style>button {{ visibility: hidden }} tr:has(:checked) button {{ visibility: visible }}</style>
      <table><tr><th><th>Name<th>Tags{row.format("Roses")}{row.format("Tulips")}</table>"""

    def flow(person):
        person.click(person.page.get_by_role("checkbox").last)
        person.click("Add tags")

    assert record(page, flow) == [
        "Set Checkbox | row=Tulips >> role=checkbox | on",
        "Press Element | row=Tulips >> Add tags",
    ]
    assert said(site.events) == ["said Tulips"]


def test_no_password_is_written_or_shown(record, project, site):
    page = """<label>Password <input type=password id=secret></label>
      <button onclick="secret.type = 'text'">Show</button>
      <label>API key <input id=key></label><label>Token name <input></label><closed-field></closed-field>
      <button onclick="tell(`said ${secret.value} ${key.value} ${prompt('Your password?')}`)">Sign in</button>
      <script>
        document.querySelector('closed-field').attachShadow({ mode: 'closed' }).innerHTML = '<input type=password>';
      </script>"""

    def flow(person):
        person.type("mistyped-1", into="Password")
        person.click(person.page.get_by_label("Password"), click_count=3)
        person.type("pa$${s}word-1")
        person.see("Enter Text  Password  ****")
        person.click("Show")
        person.type("sk-hidden-2", into="API key")
        person.type("deploy", into="Token name")
        person.type("zqxj", into=person.page.locator("closed-field"))
        person.see("This field cannot be read")
        person.page.once("dialog", lambda dialog: dialog.accept("pa$${s}word-1"))
        person.click("Sign in")

    steps = record(page, flow, "--var", "password=pa$${s}word-1", "--var", "api_key=sk-hidden-2")
    assert steps == [
        "Enter Text | Password | ${password}",
        "Press Element | Show",
        "Enter Text | API key | ${api_key}",
        "Enter Text | Token name | deploy",
        "Answer Next Dialog | accept | ${password}",
        "Press Element | Sign in",
    ]
    assert said(site.events) == said(record.by_person)
    assert "--var password=... --var api_key=..." in record.printed
    written = record.printed.encode() + b"".join((project.files() | project.files(".optics")).values())
    assert [secret for secret in (b"mistyped", b"word-1", b"sk-hidden") if secret in written] == []
