import pytest
from matching.pages import NAV

from optics.matching.matcher import match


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
    "reworded help": (
        "<h1>Query</h1><textarea name=sql ours></textarea><small>Use Shift + Up to go to the last query</small>",
        "<h1>Query</h1><div><textarea name=sql ours></textarea></div><small>Enter runs it, and Down the next</small>",
    ),
    "a tab that was a link": (
        "<a href=#files>Files</a> <a href=#running ours>Running</a><p hidden><button>Running</button></p>",
        "<button role=tab>Files</button> <button role=tab ours>Running</button>",
    ),
    "another type of input": (
        "<label>Email <input id=contact type=email ours></label>",
        "<label>Mobile <input id=contact type=tel></label>",
    ),
    "a dialog's button for the page's": (
        "<p>Notes</p><p>Write here</p><button ours>Save</button>",
        "<p>Notes</p><p>Write here</p><dialog open><p>We use cookies</p><button>Save</button></dialog>",
    ),
    "a card without the part that was pressed": (
        "<div onclick='' style='cursor:pointer' id=plan><b>Pro</b> <span ours>Compare</span></div>",
        "<div onclick='' style='cursor:pointer' id=plan><b>Pro</b></div>",
    ),
    "a caption a dozen wrappers away": tuple(
        "".join(
            f"<div><label onclick=''>{name}</label>{'<div>' * 8}<input {mark}>{'</div>' * 9}" for name, mark in fields
        )
        for fields in ((("Title", "ours"), ("Seats", "")), (("Seats", ""), ("Title", "ours")))
    ),
    "an icon that is labelled with its name": (
        "<button ours><i class=icon-plus aria-label='icon: plus' role=img></i>Invite</button>",
        "<button ours><i class=icon-user-add aria-label=user-add role=img></i>Invite</button>",
    ),
    "a switch that said its state": (
        "<p><span>Mail</span> <button role=switch ours>Off</button><p>Calls <button role=switch>On</button>",
        "<p><span>Calls</span> <button role=switch>Off</button><p><span>Mail</span> <button role=switch ours></button>",
    ),
    "a search box with another hint": (
        "<h1>Courses</h1><input placeholder='Search by title' ours>",
        "<h1>Courses</h1><input placeholder='Filter courses' ours>",
    ),
    "yes becomes the question's verb": (
        "<button>Delete</button><dialog open>Delete Jan? <button>No</button><button ours>Yes</button></dialog>",
        "<dialog open>Delete Jan? <button>Cancel</button><button ours>Delete</button></dialog>",
    ),
    "yes is not cancel": (
        "<dialog open>Cancel the order? <button>No</button><button ours>Yes</button></dialog>",
        "<dialog open>Cancel the order? <button>Cancel</button><button>Go on</button></dialog>",
    ),
    "a question that opens in other words": (
        dialog("Do you want to archive Jan?", "ours"),
        dialog("Are you sure you want to archive Jan?", "ours"),
    ),
    "another question that opens in other words": (
        dialog("Do you want to archive Jan?", "ours"),
        dialog("Are you sure you want to archive Jane?"),
    ),
    "a captioned checkbox and another record's": (
        "<div><input type=checkbox ours><span>Joinery</span></div>",
        "<table><tr><td><input type=checkbox aria-label='Select row'><td>Baking<td>9</table>",
    ),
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
        "<label><input type=radio name=s value=1 ours>Small</label>"
        "<label><input type=radio name=s value=2>Large</label>",
        "<label><input type=radio name=s value=1>Large</label><label>"
        "<input type=radio name=s value=2 ours>Small</label>",
    ),
    "radio button replaced": (
        "<label><input type=radio name=s value=s ours>Small</label>",
        "<label><input type=radio name=s value=l>Large</label>",
    ),
    "a link beside its twin in the footer": (
        f"<header><a href=/help ours>Help</a></header>{editor('')}<footer><a href=/help>Help</a></footer>",
        f"<header><a href=/support ours>Help</a></header>{editor('')}<footer><a href=/faq>Help</a></footer>",
    ),
    "the dialog's button, with the dialog shut": (
        "<h1>File</h1><button>Delete</button><dialog open><h2>Sure?</h2><button ours>Delete</button></dialog>",
        "<h1>File</h1><button>Delete</button>",
    ),
    "the next step's button": (
        "<div><p>Who are you?</p><button ours>Next</button></div>"
        "<div hidden><p>Where to?</p><button>Next</button></div>",
        "<div><p>Where to?</p><button>Next</button></div>",
    ),
    "the id went to another button": (
        editor("<button id=main ours>Save</button>"),
        editor("<button id=main>Publish</button><button>Save</button>"),
    ),
    "a new form with the same field": (
        sign_in("", email="<input ours>"),
        sign_in("", email="") + "<footer><h2>Newsletter</h2><label>Email <input></label><button>Join</button></footer>",
    ),
    "beside a new form with the same field": (
        sign_in("", email="<input ours>"),
        sign_in("", email="<input ours>") + "<footer><h2>Newsletter</h2><label>Email <input></label></footer>",
    ),
    "a redesign with new headings": (
        "<h1>Sign in</h1>" + BUTTON,
        rebuilt("submit")
        .replace("<form>", "<h1>Welcome back</h1><p>Good to see you.</p><form>")
        .replace("Sign in", "Log in"),
    ),
    "a list to choose from": (
        "<label>Size <select id=a ours><option>S</select></label><label>Colour <select><option>Red</select></label>",
        "<label>Colour <select><option>Red</select></label><label>Size <select ours><option>M</select></label>",
    ),
    "a label for its checkbox": (
        "<input type=checkbox id=a><label for=a ours>Gift wrap</label>"
        "<input type=checkbox id=b><label for=b>Hurry</label>",
        "<input type=checkbox id=c><label for=c>Hurry</label>"
        "<input type=checkbox id=d ours><label for=d>Gift wrap</label>",
    ),
    "the same answer to another question": (
        "<fieldset><legend>Smoker?</legend><label><input type=radio name=a ours>Yes</label></fieldset>"
        "<fieldset><legend>Driver?</legend><label><input type=radio name=b>Yes</label></fieldset>",
        "<fieldset><legend>Driver?</legend><label><input type=radio name=a>Yes</label></fieldset>",
    ),
    "a switch under a title and a summary": (
        "<div><div><div>Wi-Fi</div><div>Connected</div></div><input type=checkbox ours></div>",
        "<div><div><div>Bluetooth</div><div>Connected</div></div><input type=checkbox></div>"
        "<div><div><div>Wi-Fi</div><div>Searching</div></div><input type=checkbox ours></div>",
    ),
    "a plain block that listens for presses": (
        "<h1>Plans</h1><div id=a ours>Monthly</div><div id=b>Yearly</div>",
        "<h1>Plans</h1><button>Yearly</button><button ours>Monthly</button>",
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


@pytest.mark.parametrize("case", PAIRS)
def test_a_control_is_found_or_refused(check, case):
    check(*PAIRS[case])


@pytest.mark.parametrize("state", ["hidden", "disabled", "style='visibility: hidden'"])
def test_a_hidden_or_disabled_element_blocks_its_look_alike(reader, remember, state):
    fingerprint = remember(BUTTON)
    screen = reader.show(sign_in(f"<button id=login class=primary {state}>Sign in</button><button>Log in</button>"))
    verdict = match(fingerprint, screen)
    assert (verdict.node, verdict.blocked.attributes["id"]) == (None, "login")
