"""Pairs of pages. `ours` marks the remembered element, and on the second page the only right answer."""

import pytest

from optics.matching.fingerprint import Purpose
from optics.matching.matcher import match, relocated

NAV = '<nav><a href="#help">Help</a> <a href="#prices">Prices</a></nav>'


def sign_in(button, email="<input id=email name=email type=email>", password="<input id=pw name=pw type=password>"):
    fields = f"<p><label>Email {email}</label></p><p><label>Password {password}</label></p>"
    return f"{NAV}<form>{fields}{button} <button type=button>Sign up</button></form>"


def rebuilt(ours):
    return f"""<header>{NAV}</header><main><form>
    <div><label for=f1>Email address</label> <input id=f1 name=email type=email email></div>
    <div><label for=f2>Password</label> <input id=f2 name=secret type=password secret></div>
    <div><button type=button>Sign up</button> <button type=submit class="btn primary" submit>Sign in</button></div>
    </form></main>""".replace(f" {ours}>", " ours>")


def editor(button, heading="Profile"):
    fields = "<p><label>Nickname <input name=nick></label></p><p><label>Motto <input name=motto></label></p>"
    return f"{NAV}<h1>{heading}</h1><form>{fields}{button} <button type=button>Cancel</button></form>"


def relabelled(old, new, heals):
    return editor(f"<button id=a class=primary ours>{old}</button>"), editor(
        f"<button class=primary {'ours' * heals}>{new}</button>"
    )


def refielded(old, new, heals):
    page = (
        f"{NAV}<h1>Details</h1><form><p><label>{{}} <input {{}}></label></p><p><label>Notes <input></label></p></form>"
    )
    return page.format(old, "id=a1 ours"), page.format(new, "id=b2 " + "ours" * heals)


def listed(template, names, ours=None, around="{}", without=()):
    """`template` has `{name}`, and `{ours}` in its control. Rows in `without` have lost what is in brackets."""
    rows = (template.format(name=name, ours="ours" * (name == ours), n=n) for n, name in enumerate(names))
    kept = (
        row.partition("[")[0] + row.partition("]")[2] if name in without else row
        for name, row in zip(names, rows, strict=True)
    )
    return around.format("".join(kept).replace("[", "").replace("]", ""))


TABLE = "<h1>People</h1><table><tr><th>Name</th><th>Role</th><th></th></tr>{}</table>"
ROWS = {
    "table": ("<tr><td>{name}</td><td>Clerk</td><td>[<button id=e{n} {ours}>Edit</button>]</td></tr>", TABLE),
    "numbered table": ("<tr><td>{n}</td><td>{name}</td><td>[<a href=/u/{n}/edit {ours}>Edit</a>]</td></tr>", TABLE),
    "cards": (
        "<div class=card><b>New</b><h3>{name}</h3><p>$5</p>[<button {ours}>Add to cart</button>]</div>",
        "<div>{}</div>",
    ),
    "bare divs": ("<div><span>{name}</span> [<button {ours}>Edit</button>]</div>", "<h1>People</h1><div>{}</div>"),
    "list": ("<li>{name} [<button {ours}>Edit</button>] <button>Delete</button></li>", "<ul>{}</ul>"),
    "flat": ("<span>{name}</span> [<button {ours}>Edit</button>]<br>", "<div>{}</div>"),
    "icons": (
        "<li>{name} [<button {ours}><i class='fa fa-pen'>&nbsp;</i></button>]<button><i class='fa fa-trash'>&nbsp;</i></button></li>",
        "<ul>{}</ul>",
    ),
    "checkboxes": (
        "<tr><td>[<input type=checkbox {ours}>]</td><td>{name}</td><td>Clerk</td></tr>",
        "<table>{}</table>",
    ),
    "switches": ("<div><span>{name}</span>[<button class=switch {ours}>&nbsp;</button>]</div>", "<div>{}</div>"),
    "fields": ("<tr><td>{name}</td><td>Clerk</td><td>[<input name=q{n} {ours}>]</td></tr>", TABLE),
}
PEOPLE = ["Ana", "Ben", "Cleo"]


def address(first, second, ours=None, title="{} address"):
    block = "<fieldset><legend>{}</legend><label>Street <input></label><label>City <input {}></label></fieldset>"
    return (
        "<form>"
        + "".join(block.format(title.format(kind), "ours" * (kind == ours)) for kind in (first, second) if kind)
        + "</form>"
    )


def icons(*names, ours=None, style="fa fa-{}"):
    button = "<button class=tool {}><i class='{}'>&nbsp;</i></button>"
    return (
        "<h1>Report</h1><div>"
        + "".join(button.format("ours" * (name == ours), style.format(name)) for name in names)
        + "</div>"
    )


def drawn(*paths, ours=None):
    button = "<button {}><svg width=16 height=16><path d='{}'/></svg></button>"
    return "<h1>Report</h1><div>" + "".join(button.format("ours" * (path == ours), path) for path in paths) + "</div>"


def dialog(title, mark=""):
    return f"{NAV}<dialog open><h2>{title}</h2><button>Cancel</button><button {mark}>Confirm</button></dialog>"


def product(name, mark=""):
    return (
        f"{NAV}<h1>{name}</h1><label>Quantity <input></label><button {mark}>Add to cart</button><a href=#r>Reviews</a>"
    )


def pager(*pages, ours=None):
    return (
        "<h1>Results</h1><p>"
        + " ".join(f"<a href='?p={n}' class=p {'ours' * (n == ours)}>Page {n}</a>" for n in pages)
        + "</p>"
    )


BUTTON = sign_in("<button id=login type=submit class=primary ours>Sign in</button>")
PLAIN = "<button id=login type=submit class=primary>Sign in</button>"
EMAIL = sign_in(PLAIN, email="<input id=email name=email type=email ours>")
PASSWORD = sign_in(PLAIN, password="<input id=pw name=pw type=password ours>")
PAIRS = {
    "rebuilt button": (BUTTON, rebuilt("submit")),
    "rebuilt field": (EMAIL, rebuilt("email")),
    "rebuilt password": (PASSWORD, rebuilt("secret")),
    "synonym": (BUTTON, sign_in("<button type=submit class=primary ours>Log in</button>")),
    "synonym on a rebuilt page": (BUTTON, rebuilt("submit").replace("Sign in", "Log in")),
    "button became a link": (BUTTON, sign_in("<a href=/in ours>Sign in</a>")),
    "neighbour button": (BUTTON, sign_in("")),
    "neighbour took the id": (BUTTON, sign_in("").replace("type=button", "id=login")),
    "neighbour field": (EMAIL, sign_in(PLAIN, email="")),
    "secret into a plain field": (PASSWORD, sign_in(PLAIN, password="<input name=pw type=search>")),
    "heading with the button's words": (BUTTON, "<h1>Sign in</h1>" + sign_in("")),
    "two fit equally": (
        BUTTON,
        sign_in("<button class=primary>Sign in</button> <button class=primary>Sign in</button>"),
    ),
    "hidden copy": (BUTTON, "<div hidden><button>Sign in</button></div>" + rebuilt("submit")),
    "error page": (
        BUTTON,
        "<h1>Something went wrong</h1><p>Your session ended.</p><button class=primary>Sign in</button>",
    ),
    "translated, with a lasting name": (
        EMAIL,
        "<form><label>Courriel <input name=email type=email ours></label><button>Entrer</button></form>",
    ),
    "lasting test id": (
        editor("<button data-testid=go ours>Speichern</button>"),
        editor("<button data-testid=go ours>Übernehmen</button>"),
    ),
    "lasting address": (editor("<a href=/plans ours>Tarife</a>"), editor("<a href=/plans ours>Preise</a>")),
    "a counted id is not lasting": (
        editor("<button id=b1 ours>Speichern</button>"),
        editor("<button id=b1>Verwerfen</button>"),
    ),
    "the header's twin": (
        "<header><button>Sign in</button></header>" + BUTTON,
        "<header><button>Sign in</button></header>" + sign_in(""),
    ),
    "beside the header's twin": (
        "<header><button>Sign in</button></header>" + BUTTON,
        "<header><button>Sign in</button></header>" + rebuilt("submit"),
    ),
    "slow original": (
        "<button>Continue shopping</button><button id=go ours>Continue</button>",
        "<button>Continue shopping</button>",
    ),
    "alone on the page": ("<button id=a ours>Save</button>", "<div><p><button id=b ours>Save</button></p></div>"),
    "alone, and a synonym": ("<button id=a ours>Sign in</button>", "<a href=#x ours>Log in</a>"),
    "rival synonym": (editor("<button ours>Delete</button><button>Remove</button>"), editor("<button>Remove</button>")),
    "new heading": (editor("<button id=a ours>Save</button>"), editor("<button ours>Save</button>", "About you")),
    "another form": (
        "<form><h2>Contact us</h2><textarea></textarea><button ours>Submit</button></form>",
        "<form><h2>Newsletter</h2><input><button>Submit</button></form>",
    ),
    "another record": (editor("<button ours>Save</button>", "Edit Ana"), editor("<button>Save</button>", "Edit Ben")),
    "another step": (editor("<button ours>Next</button>", "Step 2"), editor("<button>Next</button>", "Step 3")),
    "another product": (product("Blue mug", "ours"), product("Red mug")),
    "an unrelated product": (product("Blue mug", "ours"), product("Teapot")),
    "same dialog": (dialog("Archive this?", "id=a ours"), dialog("Archive this?", "class=b ours")),
    "another dialog": (dialog("Archive this?", "ours"), dialog("Leave the team?")),
    "another page number": (pager(1, 2, ours=2), pager(1, 3)),
    "same page number": (pager(1, 2, 3, ours=2), pager(2, 3, 4, ours=2).replace("?p", "?page")),
    "similar address": (
        editor("<a href=/shop/all/items/blue-mug ours>Blue mug</a>"),
        editor("<a href=/shop/all/items/red-mug>Red mug</a>"),
    ),
    "sections swapped": (address("Billing", "Shipping", "Billing"), address("Shipping", "Billing", "Billing")),
    "sections retitled": (
        address("Billing", "Shipping", "Shipping"),
        address("Billing", "Shipping", "Shipping", "{} details"),
    ),
    "section gone": (address("Billing", "Shipping", "Billing"), address("Shipping", None)),
    "the only section is another": (address("Billing", None, "Billing"), address("Shipping", None)),
    "icons reordered": (icons("pen", "trash", ours="pen"), icons("trash", "pen", ours="pen", style="bi bi-{}")),
    "icon gone": (icons("pen", "trash", ours="pen"), icons("trash")),
    "icon replaced": (icons("pen", ours="pen"), icons("trash")),
    "drawings reordered": (drawn("M0 0h9", "M1 1v9", ours="M0 0h9"), drawn("M1 1v9", "M0 0h9", ours="M0 0h9")),
    "drawing replaced": (drawn("M0 0h9", ours="M0 0h9"), drawn("M1 1v9")),
    "word became its icon": (
        editor("<button ours>Search</button>"),
        editor("<button ours><i class=icon-search>&nbsp;</i></button>"),
    ),
    "caption became a label": (
        "<div>City</div><input ours><div>Street</div><input>",
        "<label>Street <input></label><label>City <input ours></label>",
    ),
    "label became a placeholder": (
        "<label>City <input ours></label><label>Street <input></label>",
        "<input placeholder=Street><input placeholder=City ours>",
    ),
    "captioned field gone": (
        "<div>City</div><input ours><div>Street</div><input>",
        "<div>City</div><div>Street</div><input>",
    ),
    "radio buttons reordered": (
        "<label><input type=radio name=s value=1 ours>Small</label><label><input type=radio name=s value=2>Large</label>",
        "<label><input type=radio name=s value=1>Large</label><label><input type=radio name=s value=2 ours>Small</label>",
    ),
    "radio button replaced": (
        "<label><input type=radio name=s value=s ours>Small</label>",
        "<label><input type=radio name=s value=l>Large</label>",
    ),
    "in a shadow root": (
        BUTTON,
        sign_in("<p><template shadowrootmode=open><slot></slot></template><button ours>Sign in</button></p>"),
    ),
    "text inside a row that takes presses": (
        "<div onclick=0><b>Ana</b> <span ours>Archive</span></div>",
        "<p onclick=0><b>Ana</b> <i ours>Archive</i></p>",
    ),
    "a row whose summary changed": (
        "<a href=# ours><div>Battery</div><div>80% left</div></a><a href=#><div>Sound</div><div>On</div></a>",
        "<a href=#><div>Sound</div><div>Off</div></a><a href=# ours><div>Battery</div><div>35% left</div></a>",
    ),
    "two rows of one name": (
        "<ul><li><b>Mug</b> <i>Small</i> <button>Buy</button><li><b>Mug</b> <i>Large</i> <button ours>Buy</button></ul>",
        "<ul><li><b>Mug</b> <i>Large</i> <button ours>Buy</button><li><b>Mug</b> <i>Small</i> <button>Buy</button></ul>",
    ),
    "one of two rows of one name": (
        "<ul><li><b>Mug</b> <i>Small</i> <button>Buy</button><li><b>Mug</b> <i>Large</i> <button ours>Buy</button></ul>",
        "<ul><li><b>Mug</b> <i>Small</i> <button>Buy</button></ul>",
    ),
    "a row's state changed": (
        "<ul><li><i>Pending</i> <b>Ana</b> <button ours>Open</button><li><i>Paid</i> <b>Ben</b> <button>Open</button></ul>",
        "<ul><li><i>Pending</i> <b>Dan</b> <button>Open</button><li><i>Paid</i> <b>Ana</b> <button ours>Open</button></ul>",
    ),
    "a row named like another": (
        listed(ROWS["cards"][0], ["Basic", "Pro"], "Pro"),
        listed(ROWS["cards"][0], ["Basic", "Pro Plus"]),
    ),
    "rows became cards": (
        listed(ROWS["list"][0], PEOPLE, "Ben"),
        listed(ROWS["cards"][0].replace("Add to cart", "Edit"), PEOPLE[::-1], "Ben"),
    ),
    "row actions gained the row's name": (
        listed(ROWS["list"][0], PEOPLE, "Ben"),
        listed(ROWS["list"][0].replace("{ours}", "aria-label='Edit {name}' {ours}"), PEOPLE[::-1], "Ben"),
    ),
    "row actions lost the row's name": (
        listed(ROWS["list"][0].replace("{ours}", "aria-label='Edit {name}' {ours}"), PEOPLE, "Ben"),
        listed(ROWS["list"][0], PEOPLE[::-1], "Ben"),
    ),
    "another row's named action": (
        listed(ROWS["list"][0].replace("{ours}", "aria-label='Edit {name}' {ours}"), PEOPLE, "Ben"),
        listed(ROWS["list"][0], ["Ana", "Dan"]),
    ),
    "the only row's test id": (
        listed("<li>{name} <button data-testid=edit {ours}>Edit</button></li>", ["Ben"], "Ben"),
        listed("<li>{name} <button data-testid=edit>Edit</button></li>", ["Dan"]),
    ),
}
for old, new in [
    ("Save", "Save changes"),
    ("Save", "Save profile"),
    ("Save", "SAVE"),
    ("Add to cart", "Add to basket"),
    ("Checkout", "Proceed to checkout"),
    ("Send", "Send message"),
    ("Cart (2)", "Cart (3)"),
    ("Next", "Continue"),
    ("Place order", "Place your order"),
    ("Anmelden", "Einloggen"),
    ("保存", "保存"),
    ("Next", "Next →"),
]:
    PAIRS[f"{old} is {new}"] = relabelled(old, new, heals=True)
for old, new in [
    ("Save", "Save as draft"),
    ("Save", "Save and delete"),
    ("Save", "Don't save"),
    ("Save draft", "Save"),
    ("Delete", "Delete all"),
    ("Delete", "Delete account"),
    ("Continue", "Continue shopping"),
    ("Sign in", "Sign out"),
    ("Sign in", "Sign in with Google"),
    ("Sign in", "Konto löschen"),
    ("Subscribe", "Unsubscribe"),
    ("Yes", "No"),
    ("Add to cart", "Add to wishlist"),
    ("Add to cart", "Remove from cart"),
    ("Add to cart", "View cart"),
    ("Pay $5", "Pay $50"),
    ("Export CSV", "Export PDF"),
    ("Low to high", "High to low"),
    ("+", "−"),
    ("Zoom +", "Zoom -"),
    ("Speichern", "Nicht speichern"),
    ("保存", "不保存"),
    ("Сохранить", "Удалить"),
    ("Cancel", "Cancel order"),
    ("Delete", "Delete profile"),
    ("Order", "Order details"),
    ("Open", "Open settings"),
    ("Save", "Saved"),
    ("Follow", "Following"),
    ("Close", "Close order"),
]:
    PAIRS[f"{old} is not {new}"] = relabelled(old, new, heals=False)
for old, new in [("Email", "E-mail address *"), ("Zip code", "Postcode"), ("Phone", "Your phone (optional)")]:
    PAIRS[f"{old} is {new}"] = refielded(old, new, heals=True)
for old, new in [
    ("Email", "Confirm email"),
    ("Name", "Last name"),
    ("First name", "Last name"),
    ("Billing address", "Shipping address"),
    ("Address line 1", "Address line 2"),
    ("Phone", "Fax"),
    ("From", "To"),
    ("Date from", "Date to"),
    ("Account", "Account type"),
]:
    PAIRS[f"{old} is not {new}"] = refielded(old, new, heals=False)
for style, (template, around) in ROWS.items():
    before = listed(template, PEOPLE, "Ben", around)
    PAIRS |= {
        f"{style}: row moved": (before, listed(template, ["Dan", "Cleo", "Ana", "Ben"], "Ben", around)),
        f"{style}: the only row left": (before, listed(template, ["Ben"], "Ben", around)),
        f"{style}: row gone": (before, listed(template, ["Ana", "Cleo"], None, around)),
        f"{style}: row replaced": (before, listed(template, ["Ana", "Dan", "Cleo"], None, around)),
        f"{style}: control gone": (before, listed(template, PEOPLE, None, around, without=["Ben"])),
        f"{style}: only a new row has it": (before, listed(template, ["Ben", "Dan"], None, around, without=["Ben"])),
        f"{style}: one of many": (before, listed(template, [f"Name {n}" for n in range(40)] + ["Ben"], "Ben", around)),
        f"{style}: the only row is another": (
            listed(template, ["Ben"], "Ben", around),
            listed(template, ["Dan"], None, around),
        ),
    }


def totals(*lines, ours=None, style="<p><span>{}</span> <b {}>{}</b></p>", around="{}"):
    rows = "".join(style.format(caption, "ours" * (caption == ours), value) for caption, value in lines)
    return f"{NAV}<h2>Summary</h2>{around.format(rows)}<button>Pay</button>"


VALUE_STYLES = {
    "pairs": {},
    "colons": {"style": "<p>{}: <b {}>{}</b></p>"},
    "terms": {"style": "<dt>{}</dt><dd {}>{}</dd>", "around": "<dl>{}</dl>"},
    "cells": {"style": "<tr><th>{}</th><td {}>{}</td></tr>", "around": "<table>{}</table>"},
    "figures first": {"style": "<div><div {1}>{2}</div><div>{0}</div></div>"},
    "inline": {"style": "<p {1}>{0}: {2}</p>"},
    "inline, no colon": {"style": "<p {1}>{0} {2}</p>"},
}
BILL = [("Subtotal", "$40.00"), ("Total", "$45.00")]
READS = {
    "another layout": (totals(*BILL, ours="Total"), totals(*BILL[::-1], ours="Total", **VALUE_STYLES["cells"])),
    "a synonym": (totals(*BILL, ours="Total"), totals(BILL[0], ("Order total", "$7"), ours="Order total")),
    "the value alone is gone": (totals(*BILL, ours="Total"), totals(*BILL).replace("<b >$45.00</b>", "")),
    "a message": (
        "<h1>Shop</h1><p id=m role=status ours>Saved</p>",
        "<h1>Shop</h1><p>Hello</p><div role=status ours>Sent</div>",
    ),
    "a rare class": (
        "<h1>Shop</h1><p>Hi</p><p id=a class=note ours>Saved</p>",
        "<h1>Shop</h1><p>Hi</p><p>More</p><p class=note ours>Sent</p>",
    ),
    "a heading": (
        f"{NAV}<h1 id=t ours>Hello Ana</h1><h2>News</h2>",
        f"{NAV}<main><h1 ours>Hello Ben</h1><h2>News</h2></main>",
    ),
    "a lasting id": ("<p id=sum ours>5</p><p>6</p>", "<p>5</p><div><b id=sum ours>7</b></div>"),
    "a value in words": (
        totals(("Status", "Paid"), ("Owner", "Ana"), ours="Status"),
        totals(("Owner", "Paid"), ("Status", "Lost"), ours="Status"),
    ),
    "a date": (
        totals(("Due", "May 5"), ("Sent", "May 1"), ours="Due"),
        totals(("Sent", "May 5"), ("Due", "June 6"), ours="Due"),
    ),
    "a field": (
        "<label>Code <input id=a value=x ours></label>",
        "<label>Note <input value=x></label><label>Code <input value=y ours></label>",
    ),
}
for style, layout in VALUE_STYLES.items():
    before = totals(*BILL, ours="Total", **layout)
    changed = [("Subtotal", "$45.00"), ("Tax", "$9.00"), ("Total", "$54.00")]
    READS[f"{style}: a line added"] = before, totals(*changed, ours="Total", **layout)
    READS[f"{style}: the line gone"] = before, totals(*changed[:2], **layout)
    READS[f"{style}: another total"] = before, totals(BILL[0], ("Total savings", "$45.00"), **layout)


def stock(names, columns, ours=None):
    def row(n, name):
        cells = (
            f"<td {'ours' * ((name, column) == ours)}>{n + m + len(names)}</td>" for m, column in enumerate(columns)
        )
        return f"<tr><td>{name}</td>{''.join(cells)}</tr>"

    headers = "".join(f"<th>{column}</th>" for column in ["Item", *columns])
    return f"<table><tr>{headers}</tr>{''.join(row(*numbered) for numbered in enumerate(names))}</table>"


CELL = stock(["Mug", "Pot"], ["Price", "Stock"], ("Pot", "Stock"))
READS["a cell"] = CELL, stock(["Pot", "Jug", "Mug"], ["Stock", "Sold", "Price"], ("Pot", "Stock"))
READS["a cell's row gone"] = CELL, stock(["Mug", "Jug"], ["Price", "Stock"])
READS["a cell's column gone"] = CELL, stock(["Mug", "Pot"], ["Price", "Sold"])
CARD = "<div class=c><h3>{name}</h3><p>In stock</p><span class=price {ours}>${n}</span></div>"
READS["a card's price"] = listed(CARD, PEOPLE, "Ben"), listed(CARD, ["Ben", "Dan", "Ana"], "Ben")
READS["another card's price"] = listed(CARD, PEOPLE, "Ben"), listed(CARD, ["Ana", "Dan"])


def check(reader, fingerprint, page):
    screen = reader.show(page)
    [expected] = reader.find(screen, "//*[@ours]")
    verdict = match(fingerprint, screen)
    account = str(verdict.node), verdict.evidence, [(str(node), why) for node, why in verdict.turned_down]
    assert verdict.node is next(iter(expected), None), account
    assert bool(verdict.evidence) == bool(expected or verdict.blocked)


@pytest.mark.parametrize("case", PAIRS)
def test_a_control_is_found_or_refused(reader, remember, case):
    old, new = PAIRS[case]
    check(reader, remember(old), new)


@pytest.mark.parametrize("case", READS)
def test_a_value_is_found_by_its_caption_or_refused(reader, remember, case):
    old, new = READS[case]
    check(reader, remember(old, Purpose.READ), new)


@pytest.mark.parametrize("state", ["hidden", "disabled", "style='visibility: hidden'"])
def test_a_hidden_or_disabled_element_blocks_its_look_alike(reader, remember, state):
    fingerprint = remember(BUTTON)
    screen = reader.show(sign_in(f"<button id=login class=primary {state}>Sign in</button><button>Log in</button>"))
    verdict = match(fingerprint, screen)
    assert (verdict.node, verdict.blocked.attributes["id"]) == (None, "login")


def test_a_refusal_names_the_candidates_and_why(reader, remember):
    template, around = ROWS["table"]
    fingerprint = remember(listed(template, PEOPLE, "Ben", around))
    verdict = match(fingerprint, reader.show(listed(template, ["Ana", "Cleo"], None, around)))
    assert {(str(node), why) for node, why in verdict.turned_down} == {
        ("button 'Edit'", "it belongs to 'Ana', not 'Ben'"),
        ("button 'Edit'", "it belongs to 'Cleo', not 'Ben'"),
    }


def test_a_list_to_scroll_is_found_though_its_content_changed(reader, remember):
    page = "<h1>Inbox</h1><ul {} style='height: 50px; overflow: auto'>{}</ul>"
    fingerprint = remember(page.format("id=a class=mail ours", "<li>One<li>Two"), Purpose.SCROLL)
    check(reader, fingerprint, page.format("id=b class=mail ours", "<li>Three<li>Four"))


SAVE = "<form><button ours>Save</button><button type=reset>Start over</button></form>"
TABLE_ROW, _ = ROWS["table"]


@pytest.mark.parametrize(
    ("old", "new", "path", "impostor"),
    [
        (SAVE, "<form><button type=reset>Start over</button><button ours>Save</button></form>", "//button[1]", False),
        (SAVE, "<form><button>Preview</button><button ours>Save</button></form>", "//button[1]", False),
        (SAVE, "<form><button>Keep</button><button type=reset>Start over</button></form>", "//button[1]", False),
        (SAVE, "<form><button>Keep</button><button hidden>Save</button></form>", "//button[1]", False),
        (SAVE, "<form><button type=reset>Start over</button></form>", "//button[1]", True),
        (SAVE, "<h1>Save</h1><form><button ours>Save changes</button></form>", "//h1", False),
        (
            listed(TABLE_ROW, PEOPLE, "Ben", TABLE),
            listed(TABLE_ROW, ["Ben", "Ana"], "Ben", TABLE),
            "//tr[3]//button",
            False,
        ),
        (
            listed(TABLE_ROW, PEOPLE, "Ben", TABLE),
            listed(TABLE_ROW, ["Ana", "Cleo"], None, TABLE),
            "//tr[3]//button",
            True,
        ),
        (
            listed(TABLE_ROW, PEOPLE, "Ben", TABLE),
            listed(TABLE_ROW, ["Dan", "Ben"], None, TABLE),
            "//tr[3]//button",
            False,
        ),
    ],
)
def test_a_path_is_stale_only_when_ours_is_clearly_elsewhere(reader, remember, old, new, path, impostor):
    fingerprint = remember(old)
    screen = reader.show(new)
    [expected] = reader.find(screen, "//*[@ours]")
    verdict = relocated(fingerprint, reader.lookup(path), screen)
    assert (verdict.node, verdict.blocked, verdict.impostor) == (next(iter(expected), None), None, impostor)
