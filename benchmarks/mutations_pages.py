"""Generated pages, and the changes that a release makes to them. `key` marks each target; no screen shows it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import escape
from random import Random

from optics.matching.fingerprint import Purpose

WORDS = {
    "en": {
        "links": "Home, Products, Pricing, Help, About, Blog, Careers, Contact",
        "fields": "First name, Last name, Email, Phone, Street, City, Zip code, Company",
        "buttons": "Submit, Cancel, Save draft, Preview",
        "things": "Blue mug, Red mug, Teapot, Kettle, Tray, Blue plate, Spoon, Large tray, Jug",
        "actions": "Edit, Delete, Add to cart",
        "sums": "Subtotal, Shipping, Tax, Total",
        "titles": "Billing address, Shipping address, Catalogue, Summary",
        "others": "Sign out, Export, Share, Archive",
    },
    "de": {
        "links": "Start, Produkte, Preise, Hilfe, Über uns, Blog, Stellen, Kontakt",
        "fields": "Vorname, Nachname, E-Mail, Telefon, Straße, Ort, Postleitzahl, Firma",
        "buttons": "Senden, Abbrechen, Entwurf speichern, Vorschau",
        "things": "Blaue Tasse, Rote Tasse, Kanne, Kessel, Tablett, Blauer Teller, Löffel, Großes Tablett, Krug",
        "actions": "Bearbeiten, Löschen, In den Warenkorb",
        "sums": "Zwischensumme, Versand, Steuer, Summe",
        "titles": "Rechnungsadresse, Lieferadresse, Katalog, Übersicht",
        "others": "Abmelden, Exportieren, Teilen, Archivieren",
    },
    "ja": {
        "links": "ホーム, 製品, 料金, ヘルプ, 会社概要, ブログ, 採用, お問い合わせ",
        "fields": "名, 姓, メール, 電話, 番地, 市区町村, 郵便番号, 会社名",
        "buttons": "送信, キャンセル, 下書きを保存, プレビュー",
        "things": "青いカップ, 赤いカップ, 急須, やかん, 盆, 青い皿, さじ, 大きい盆, 水差し",
        "actions": "編集, 削除, カートに入れる",
        "sums": "小計, 送料, 税, 合計",
        "titles": "請求先, 配送先, カタログ, 概要",
        "others": "ログアウト, 書き出す, 共有, 保管",
    },
}
REWORDINGS = {
    "Help": "Support", "Email": "Email address", "Zip code": "Postcode", "Submit": "Send", "Delete": "Remove",
    "Add to cart": "Add to basket", "Last name": "Surname", "Total": "Order total", "Senden": "Absenden",
    "Pricing": "Plans", "Preise": "Tarife", "料金": "プラン", "Preview": "Take a look", "Firma": "Unternehmen",
}  # fmt: skip
ICONS = ["bold", "italic", "link", "trash", "undo", "print"]
STYLE = "<style>i{display:inline-block;width:16px;height:16px} a{margin:6px} [box]{float:left;width:180px}</style>"


@dataclass(eq=False)
class Element:
    tag: str
    children: "list[Element | str]" = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    purpose: Purpose | None = None  # Set on targets.
    unit: bool = False  # A row, card or line, which moves and goes as a whole.

    def walk(self) -> "Iterator[Element]":
        yield self
        for child in self.children:
            if isinstance(child, Element):
                yield from child.walk()

    def __str__(self) -> str:
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in self.attributes.items())
        inside = " ".join(escape(child) if isinstance(child, str) else str(child) for child in self.children)
        return f"<{self.tag}{attributes}>" + ("" if self.tag == "input" else f"{inside}</{self.tag}>")


def el(tag: str, *children: "Element | str", on: Purpose | None = None, unit: bool = False, **named: str) -> Element:
    return Element(tag, list(children), {name.rstrip("_"): value for name, value in named.items()}, on, unit)


Words = dict[str, list[str]]


def form(words: Words, random: Random) -> Element:
    def line(label: str) -> Element:
        entry = el("input", on=Purpose.TYPE, class_="entry")
        if style == "placeholder":
            entry.attributes["placeholder"] = label
            return el("div", entry, unit=True)
        return el("div", *([el("label", label, entry)] if style == "label" else [el("span", label), entry]), unit=True)

    style = random.choice(["label", "caption", "placeholder"])
    address = words["fields"][4:7]
    blocks = [el("fieldset", el("legend", title), *map(line, address), unit=True) for title in words["titles"][:2]]
    buttons = [el("button", text, on=Purpose.PRESS, class_="button") for text in words["buttons"]]
    return el("form", *map(line, words["fields"][:4]), el("div", *blocks), el("div", *buttons))


def table(words: Words, random: Random) -> Element:
    def row(thing: str) -> Element:
        actions = [el("button", text, on=Purpose.PRESS, class_="action") for text in words["actions"][:2]]
        tick = el("td", el("input", on=Purpose.PRESS, type="checkbox"))
        price = el("td", f"${random.randrange(5, 90)}", on=Purpose.READ)
        return el("tr", tick, el("td", thing), price, el("td", *actions), unit=True)

    head = el("tr", el("th"), el("th", words["titles"][2]), el("th", words["sums"][3]), el("th"))
    return el("table", el("thead", head), el("tbody", *map(row, random.sample(words["things"], 5))))


def cards(words: Words, random: Random) -> Element:
    def card(thing: str) -> Element:
        price = el("p", f"${random.randrange(5, 90)}", on=Purpose.READ, class_="price")
        add = el("button", words["actions"][2], on=Purpose.PRESS, class_="button")
        return el("div", el("h3", thing), price, add, unit=True, class_="card", box="")

    return el("div", *map(card, random.sample(words["things"], 5)))


def toolbar(words: Words, random: Random) -> Element:
    tools = (el("button", el("i", class_=f"icon-{icon}"), on=Purpose.PRESS) for icon in random.sample(ICONS, 5))
    return el("div", *(el("span", tool, unit=True) for tool in tools))


def summary(words: Words, random: Random) -> Element:
    amounts = (el("b", f"${random.randrange(5, 90)}", on=Purpose.READ) for _ in words["sums"])
    return el("div", *(el("p", el("span", text), next(amounts), unit=True) for text in words["sums"]))


LAYOUTS = (form, table, cards, toolbar, summary)


def words_in(language: str) -> Words:
    return {kind: texts.split(", ") for kind, texts in WORDS[language].items()}


def page(layout: Callable[[Words, Random], Element], words: Words, random: Random) -> Element:
    links = list(enumerate(words["links"]))
    items = [el("span", el("a", text, on=Purpose.PRESS, href=f"/{'abcdefgh'[n]}"), unit=True) for n, text in links]
    content = el("main", el("h1", words["titles"][3]), layout(words, random))
    body = el("div", el("nav", *random.sample(items, 4)), content)
    for number, target in enumerate(element for element in body.walk() if element.purpose):
        target.attributes |= {"key": str(number), "id": f"el-{number}"}
    return body


def rename_ids(body: Element, words: Words, random: Random) -> None:
    """Counted ids are dealt out again, so most now belong to another element."""
    holders = [element for element in body.walk() if "id" in element.attributes]
    for element, number in zip(holders, random.sample(range(len(holders)), len(holders)), strict=True):
        element.attributes["id"] = f"el-{number}"


def rename_classes(body: Element, words: Words, random: Random) -> None:
    names: dict[str, str] = {}
    for element in body.walk():
        if (style := element.attributes.get("class")) and element.tag != "i":
            element.attributes["class"] = names.setdefault(style, f"css-{random.getrandbits(24):x}")


def add_wrappers(body: Element, words: Words, random: Random) -> None:
    tags = random.sample(["button", "input", "a", "form", "table", "nav", "b"], 4)
    for parent in list(body.walk()):
        parent.children = [
            el("span", child) if isinstance(child, Element) and child.tag in tags else child
            for child in parent.children
        ]


def reorder(body: Element, words: Words, random: Random) -> None:
    for parent in body.walk():
        if all(isinstance(child, Element) and (child.unit or child.tag == "button") for child in parent.children):
            random.shuffle(parent.children)


def relabel(body: Element, words: Words, random: Random) -> None:
    """Some new wordings are known synonyms, and some share nothing with the old."""
    for element in body.walk():
        element.children = [REWORDINGS.get(text, text) if isinstance(text, str) else text for text in element.children]
        if text := element.attributes.get("placeholder"):
            element.attributes["placeholder"] = REWORDINGS.get(text, text)


def add_banner(body: Element, words: Words, random: Random) -> None:
    notice = el("p", words["titles"][2], el("button", words["others"][2]), style=f"height:{random.randrange(300)}px")
    body.children.insert(random.randrange(2), notice)


def change_values(body: Element, words: Words, random: Random) -> None:
    for element in body.walk():
        if element.purpose is Purpose.READ:
            element.children = [f"${random.randrange(5, 900)}"]


CHANGES = (rename_classes, add_wrappers, reorder, relabel, add_banner)


def remove(body: Element, key: str, words: Words, random: Random) -> None:
    """Take out the target, or its whole row, or put something else in its place."""
    parents = {child: parent for parent in body.walk() for child in parent.children if isinstance(child, Element)}
    gone = next(element for element in body.walk() if element.attributes.get("key") == key)
    how = random.choice(["element", "row", "replace"])
    if how == "replace" and gone.tag in ("a", "button"):
        del gone.attributes["key"]
        gone.children = [random.choice(words["others"])]
        gone.attributes |= {"href": "/other"} if gone.tag == "a" else {}
        return
    row = gone
    while how == "row" and not row.unit and row in parents:
        row = parents[row]
    gone = row if row.unit else gone
    parents[gone].children.remove(gone)
