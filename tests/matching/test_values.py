import pytest
from matching.pages import NAV, PEOPLE, listed

from optics.matching.fingerprint import Purpose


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
    "a result under a button": (
        "<h1>Shop</h1><button>Go</button><p id=a ours>Done</p><p>© 2020 Shop</p>",
        "<h1>Shop</h1><div><button>Go</button></div><p id=b ours>Sent</p><p>© 2020 Shop</p>",
    ),
    "the text after a result that is gone": (
        "<h1>Shop</h1><button>Go</button><p id=a ours>7 found</p><p>© 2020 Shop</p>",
        "<h1>Shop</h1><button>Go</button><p>© 2020 Shop</p>",
    ),
    "an error in a result's place": (
        "<h1>Shop</h1><button>Go</button><p id=a ours>Done</p>",
        "<h1>Shop</h1><button>Go</button><p class=error>Failed</p>",
    ),
    "the old price beside the new": (
        "<p>Price <s>$9</s> <b id=a ours>$7</b></p>",
        "<p>Price <s>$8</s> <b id=b ours>$6</b></p>",
    ),
    "only the old price": ("<p>Price <s>$9</s> <b id=a ours>$7</b></p>", "<p>Price <s>$8</s></p>"),
    "a value under a heading": (
        "<h2>Balance</h2><p id=a ours>$9</p><h2>Debt</h2><p>$1</p>",
        "<h2>Debt</h2><div>$9</div><h2>Balance</h2><div ours>$3</div>",
    ),
    "a value under another heading": ("<h2>Balance</h2><p class=sum ours>$9</p>", "<h2>Debt</h2><p class=sum>$9</p>"),
    "a counted id that passed to a similar card": (
        "<div><h3>Large tray</h3><p id=el-12 ours>$9</p></div>",
        "<div><h3>Tray</h3><p id=el-12>$4</p></div>",
    ),
    "a line with its own caption in the value's place": (
        "<dl><dt>Total</dt><dd ours>$9</dd></dl>",
        "<dl><dt>Total</dt><dd>Tax: $2</dd></dl>",
    ),
    "the next caption in the value's place": (
        "<div><span>Status</span> <span ours>Paid</span> <span>Owner</span> <span>Ana</span></div>",
        "<div><span>Status</span> <span>Owner</span> <span>Ana</span></div>",
    ),
    "words in a figure's place": (
        "<p><span>Price</span> <b ours>$9</b></p>",
        "<p><span>Price</span> <a href=#ask>Ask us</a></p>",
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


@pytest.mark.parametrize("case", READS)
def test_a_value_is_found_by_its_caption_or_refused(check, case):
    check(*READS[case], Purpose.READ)


def test_a_list_to_scroll_is_found_though_its_content_changed(check):
    page = "<h1>Inbox</h1><ul id={} class=mail ours style='height: 50px; overflow: auto'>{}</ul>"
    check(page.format("a", "<li>One<li>Two"), page.format("b", "<li>Three<li>Four"), Purpose.SCROLL)
