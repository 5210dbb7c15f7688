"""What is nearly the remembered element is another one, and what differs only in known ways is the same."""

from dataclasses import replace

import pytest

from optics.matching.fingerprint import Purpose
from optics.matching.matcher import match

HOLE = "@@"  # Where a page marks its element, if it is the remembered one.


def pair(old, new, heals):
    return old.replace(HOLE, "ours"), new.replace(HOLE, "ours" * heals)


def button(name, more=""):
    return f"<h1>Shop</h1><p>Two kettles</p><button class=main {more} {HOLE}>{name}</button> <button>Help</button>"


def link(name, address):
    return f"<h1>Shop</h1><a href=#top>Top</a> <a class=main href={address} {HOLE}>{name}</a> <a href=#help>Help</a>"


def table(*rows, head="", name="Delete", more=""):
    """The row that begins with `*` holds the element."""

    def line(row):
        cells = "".join(f"<td>{cell}</td>" for cell in row.lstrip("*").split("|"))
        return f"<tr>{cells}<td><button {f'{HOLE} {more}' * row.startswith('*')}>{name}</button></td></tr>"

    headers = "".join(f"<th>{header}</th>" for header in f"{head}|".split("|")) if head else ""
    return f"<h1>Records</h1><table>{f'<tr>{headers}</tr>' if head else ''}{''.join(map(line, rows))}</table>"


def dialog(text, name="Yes", around="role=dialog", more=""):
    return f"<h1>Shop</h1><div {around}>{text}<div><button {more} {HOLE}>{name}</button><button>No</button></div></div>"


OTHER_NAMES = [
    *("Delete|Delete me", "Report|Report us"),
    *("Price &lt; 100|Price &gt; 100", "Price 100|Price ≥ 100", "Top up $50|Top up €50", "Top up 50|Top up 50%"),
    *("Move ↑|Move ↓", "Move →|Move ←", "Sort ▲|Sort ▼", "Vote 👍|Vote 👎", "Vote|Vote 👎", "👍|👎", "★★★|★★★★"),
    *("Add 5|Add -5", "Bet $5|Bet -$5", "Grade A|Grade A-", "Grade A|Grade A+", "C|C#", "Pro|Pro+", "‹ 2024|2024 ›"),
    *("Report (2024)|Report (2025)", "Room (12)|Room (14)", "Zimmer (101)|Zimmer (102)", "Page ٢|Page ٣"),
    *("Plan A|Plan", "Ship to US|Ship to ME", "My files|Our files", "Jan|Jane", "Edit Jan|Edit Jane", "New|News"),
    *("Delete photo|Delete photos", "Song|Next song", "Photo|Edit photo", "Copy|Copy link", "Account|Open account"),
    *("Approve|Approve all", "Cancel|Cancel flight", "Accept|Accept required", "Send|Send order", "Kaydet|Kaydetme"),
    *("Bestellung|Bestellung stornieren", "保存|保存しない", "批准|全部批准", "Отмена|Отмена рейса", "حفظ|عدم حفظ"),
    *("שמור|שמור הכל", "सहेजें|सहेजें नहीं", "काम|कम", "저장|저장 안 함", "ลบ|ลบทั้งหมด", "Send 🇩🇪|Send 🇩🇰"),
]
SAME_NAMES = [
    *("Save|Save (Ctrl+S)", "Save|Save ⌘S", "Save|💾 Save", "Close|Close (Esc)", "Settings|Open settings"),
    *("Inbox|Inbox 3", "Cart (2 items)|Cart (1 item)", "Issues (120)|Issues (1,204)", "Корзина (2)|Корзина (3)"),
    *("Learn more|Learn more ›", "New task|+ New task", "Back|← Back", "Search|🔍", "Close|×", "Pay $50|Pay $50 now"),
    *("Сохранить|Сохранить изменения", "保存|変更を保存", "Speichern|Änderungen speichern", "حفظ|حفظ التغييرات"),
    *("Health &amp; Beauty|Health and Beauty", "Vote 👍|Vote 👍", "Price &lt; 100|PRICE &lt;100", "Fund™|Fund"),
]
PAIRS = {
    names: pair(*map(button, names.split("|")), heals=names in SAME_NAMES) for names in [*OTHER_NAMES, *SAME_NAMES]
}
for names, mark, heals in [
    ("Cancel|Cancel flight", "id=act", False),
    ("Kaydet|Kaydetme", "name=act", False),
    ("Approve|Approve all", "data-cy=act", False),
    ("保存|保存しない", "data-testid=act", False),
    ("Top up $50|Top up €50", "data-qa=act", False),
    ("Open invoice 1001|Open invoice 1044", "data-testid=act", False),
    ("👍|👎", "data-testid=act", False),
    ("$50|€50", "aria-label='Top up'", False),
    ("Approve|Approve all", "aria-label=Approve", False),
    ("Preview|Toggle preview", "data-e2e=act", True),
    ("Archive|Put away", "id=act", True),
]:
    PAIRS[f"{names} with {mark}"] = pair(*(button(name, mark) for name in names.split("|")), heals)

INVOICES = "Bolt|INV-1002|$70", "Cog|INV-1003|$20"
ROWS = {
    "another invoice": ("Acme|INV-1001|$50", "Acme|INV-1044|$50", False),
    "no invoice": ("Acme|INV-1001|$50", "Acme||$50", False),
    "another amount": ("Acme|INV-1001|$50", "Acme|INV-1001|$55", True),
    "a longer customer": ("Acme|INV-1001|$50", "Acme Labs|INV-1001|$50", False),
    "another address": ("Ana|ana@a.test|$5", "Ana|ana@b.test|$5", False),
    "another surname": ("Ana|Silva|$5", "Ana|Costa|$5", False),
    "another number": ("Acme|#7|$5", "Acme|#9|$5", False),
    "another long number": ("Acme|100234|$5", "Acme|100243|$5", False),
    "another card": ("Visa|•••• 4242|$5", "Visa|•••• 1881|$5", False),
    "another day": ("Oslo|12 May 2026|$5", "Oslo|19 May 2026|$5", False),
    "another copy": ("Report (1)|A|$5", "Report (2)|A|$5", False),
    "a plural": ("Robert|A|$5", "Roberts|A|$5", False),
    "a synonym": ("Basket|A|$5", "Bag|A|$5", False),
    "an article": ("Lounge|A|$5", "The Lounge|A|$5", False),
    "an accent": ("Rene|A|$5", "René|A|$5", False),
    "a later time": ("Ana|2 min ago|$5", "Ana|1 hour ago|$5", True),
    "another state": ("Ana|Pending|$5", "Ana|Approved|$5", True),
    "another badge": ("Ana|<b class=badge>Gold</b>|$5", "Ana|<b class=badge>Silver</b>|$5", True),
    "capitals": ("Ana|Silva|$5", "ANA|SILVA|$5", True),
}
for case, (old, new, heals) in ROWS.items():
    PAIRS[f"row: {case}"] = pair(table(f"*{old}", *INVOICES), table(*INVOICES, f"*{new}"), heals)
    PAIRS[f"lone row: {case}"] = pair(table(f"*{old}"), table(f"*{new}"), heals)

ROW_MENU = """<h1>Invoices</h1><table><tr><td>Ana<td>{}<td><button>More</button><ul class=dropdown-menu>
<li><a href=# class=pay>{}</a><li><a href=# class=remind @@>Remind</a></ul><tr><td>Ben<td>Okoro<td><button>More</button>
</table>"""
ASKED = "<p>Delete <b>Jan</b>?</p>"
FORM = "<h2>Edit {}</h2><label>City <input></label><label>Street <input></label>{}"
for case, (old, new, heals) in {
    "a short id": (table("*7|Acme", "12|Bolt"), table("12|Bolt", "*15|Acme"), False),
    "counted rows": (table("1|Bolt", "*2|Acme"), table("*1|Acme", "2|Bolt"), True),
    "a column that changes": (
        table("*Ana|Clerk|2026-01-05", "Ben|Cook|2026-01-07", head="Name|Role|Last seen"),
        table("Ben|Cook|2026-01-07", "*Ana|Owner|2026-02-01", head="Name|Role|Last seen"),
        True,
    ),
    "a column dropped": (table("*Ana|Silva", "Ben|Okoro"), table("Ben", "*Ana"), True),
    "a column added": (table("*Ana|Silva", "Ben|Okoro"), table("Ben|Okoro|Oslo", "*Ana|Silva|Rome"), True),
    "a renamed item beside it in its row's menu": (
        ROW_MENU.format("Silva", "Mark as paid"),
        ROW_MENU.format("Silva", "Record payment"),
        True,
    ),
    "another surname beside a row's menu": (ROW_MENU.format("Silva", "Void"), ROW_MENU.format("Costa", "Void"), False),
    "a test id that stays first": (
        table("*Jan", "Ben", more="data-testid=first"),
        table("*Jane", "Ben", more="data-testid=first"),
        False,
    ),
    "a lone action in German": (
        f"<div><span>Jan</span> <button {HOLE}>Löschen</button></div>",
        f"<div><span>Jane</span> <button {HOLE}>Löschen</button></div>",
        False,
    ),
    "a numbered sibling": (
        f"<button {HOLE}>Box (1)</button><button>Box (2)</button>",
        f"<button {HOLE}>Box (3)</button><button>Box (2)</button>",
        False,
    ),
    "a similar link": (link("Jan", "/staff/list/all/jan"), link("Jane", "/staff/list/all/jane"), False),
    "a longer link": (link("Отмена", "/my/trips/cancel"), link("Отмена рейса", "/my/trips/cancel-flight"), False),
    "another arrow": (
        button("<i class=icon-arrow-up>&nbsp;</i>"),
        button("<i class=icon-arrow-down>&nbsp;</i>"),
        False,
    ),
    "a similar heading": (
        FORM.format("张三", f"<button {HOLE}>保存</button>").replace("Edit ", "编辑"),
        FORM.format("张四", f"<button {HOLE}>保存</button>").replace("Edit ", "编辑"),
        False,
    ),
    "a longer heading": (button("Upgrade").replace("Shop", "Pro"), button("Upgrade").replace("Shop", "Pro Max"), False),
    "the same question": (dialog(ASKED), dialog("<h2>Please confirm</h2><span>Delete Jan?</span>"), True),
    "a warning added": (dialog(ASKED), dialog(f"{ASKED}<p>This cannot be undone.</p>"), True),
    "a question added": (dialog(ASKED), dialog(f"{ASKED}<p>And all her files?</p>"), False),
    "a similar question": (dialog(ASKED), dialog(ASKED.replace("Jan", "Jane")), False),
    "a question and a test id": (
        dialog(ASKED, "Go ahead", more="data-testid=ok"),
        dialog("<p>Leave the team?</p>", "Go ahead", more="data-testid=ok"),
        False,
    ),
    "one title over two texts": (
        dialog("<h2>Confirm</h2><p>変更を保存します。</p>", "はい"),
        dialog("<h2>Confirm</h2><p>文書を公開します。</p>", "はい"),
        False,
    ),
    "the end of a long question": (
        dialog(f"<p>{'This is a long warning. ' * 4}Keep it?</p>"),
        dialog(f"<p>{'This is a long warning. ' * 4}Share it?</p>"),
        False,
    ),
    "a dialog with no role": (
        dialog("<p>Draft saved.</p>", "Weiter", "class=modal"),
        dialog("<p>Card declined.</p>", "Weiter", "class=modal"),
        False,
    ),
    "a question in the page": (dialog(ASKED, "Sure", ""), dialog("<p>Leave the team?</p>", "Sure", ""), False),
    "a question that became a dialog": (dialog(ASKED, around=""), dialog(ASKED), True),
    **{
        f"a form called {title}": (
            dialog(FORM.format("x", "").replace("Edit x", "New product"), "Save"),
            dialog(FORM.format("x", "").replace("Edit x", title), "Save"),
            title == "Add product",
        )
        for title in ("Add product", "Edit product", "Add supplier")
    },
    "a form in a dialog": (
        dialog(FORM.format("Ana", ""), "Save"),
        dialog(FORM.format("Ana", "<p>All fields are needed.</p><label>Zip <input></label>"), "Save"),
        True,
    ),
}.items():
    PAIRS[case] = pair(old, new, heals)


@pytest.mark.parametrize("case", PAIRS)
def test_only_the_same_element_is_found(check, case):
    check(*PAIRS[case])


STRUCK = "<span class=price style='text-decoration: line-through'>$9</span>"
PRICES = {
    "struck out in place": STRUCK,
    "struck out with its id": STRUCK.replace("class", "id"),
    "inside a deletion": "<del><span class=price>$9</span></del>",
    "around a deletion": "<span class=price><del>$9</del></span>",
    "beside the new price": f"{STRUCK} <span ours>$7</span>",
}


@pytest.mark.parametrize("case", PRICES)
def test_a_struck_out_price_is_not_the_price(check, case):
    page = "<h1>Kettle</h1><p>Price: {}</p>"
    check(page.format("<span id=price class=price ours>$9</span>"), page.format(PRICES[case]), Purpose.READ)


@pytest.mark.parametrize(
    "case",
    [
        "row: another invoice",
        "row: another amount",
        "the same question",
        "a similar question",
        "a question and a test id",
    ],
)
def test_memory_with_no_codes_and_no_question_tells_as_much(reader, remember, case):
    old, new = PAIRS[case]
    fingerprint = remember(old)
    row, traits = replace(fingerprint.row, codes=(), names=(), words=()), replace(fingerprint.traits, question=())
    screen = reader.show(new)
    [expected] = reader.find(screen, "//*[@ours]")
    assert match(replace(fingerprint, row=row, traits=traits), screen).node is next(iter(expected), None)
