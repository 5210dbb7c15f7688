"""The roles and accessible names that `semantics.js` computes, against Playwright's own.

Every visible control and heading must agree, unless one of the rules below explains the difference.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from rig.django_site import PASSWORD, USERNAME, DjangoSite

from benchmarks.matcher_browser import open_reader
from optics.screen import TOGGLE_ROLES, Node

pytestmark = pytest.mark.slow

HOME_PAGE = Path(__file__).with_name("home_page.html")
SHOP_RELEASES = Path(__file__).parents[2] / "examples" / "shop" / "releases"
FIELD_ROLES = {"combobox", "listbox", "searchbox", "slider", "spinbutton", "textbox"}
COMPARED_ROLES = {"button", "heading", "link", "menuitem", "option", "tab", "treeitem", *FIELD_ROLES, *TOGGLE_ROLES}

# Each element's place among the nodes, and its box as Playwright's snapshot rounds it.
PLACES_AND_BOXES = """(elements, ids) => {
  const places = new Map(ids.map((id, place) => [__optics.elementOf(id), place]));
  return elements.filter((element) => places.has(element)).map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [places.get(element), [x, y, width, height].map(Math.round)];
  });
}"""

# What the rules need to know of an element and its labels.
MARKUP = """(id) => {
  const element = __optics.elementOf(id);
  const labels = [...element.labels || []];
  const inside = (css) => [element, ...labels].flatMap((outer) => [...outer.querySelectorAll(css)]);
  const generatedBy = (part) => ['::before', '::after']
    .map((side) => getComputedStyle(part, side).content)
    .filter((content) => content.startsWith('"'))
    .map((content) => content.slice(1, -1));
  return {
    role: element.getAttribute('role'),
    has_suggestions: !!element.list,
    generated: [element, ...labels, ...inside('*')].flatMap(generatedBy),
    inner_titles: inside('[title]').map((part) => part.title),
    inner_references: inside('[aria-labelledby]')
      .flatMap((part) => part.ariaLabelledByElements).map((label) => label.textContent),
    inner_values: inside('input, select').filter((part) => part !== element).map((part) => part.value),
    figure_texts: inside('figure').map((part) => part.innerText),
    has_boxless_part: inside('*').some((part) => getComputedStyle(part).display === 'contents'),
    label_names: labels.map((label) => label.ariaLabel),
  };
}"""


@dataclass
class Pair:
    """One element as Optics reads it, and as Playwright does. `role` is empty where Playwright finds none."""

    node: Node
    role: str
    name: str
    markup: dict = field(default_factory=dict)

    @property
    def agrees(self):
        return (self.node.role, self.node.name) == (self.role, self.name)

    def __str__(self):
        return f"<{self.node.tag}> is {self.node.role} {self.node.name!r}, and to Playwright {self.role} {self.name!r}"


@dataclass
class Rule:
    reason: str
    example: str
    explains: Callable[[Pair], bool]


def without(text, parts):
    """The text without those parts, and without the spaces that they leave."""
    for part in parts:
        text = text.replace(part, "", 1)
    return "".join(text.split())


def we_leave_out(kind):
    """Our name is Playwright's without these texts. Where that leaves nothing, we go on to the element's hints."""

    def explains(pair):
        if pair.role != pair.node.role or not pair.markup[kind]:
            return False
        if rest := without(pair.name, pair.markup[kind]):
            return rest == without(pair.node.name, [])
        hints = pair.node.attributes
        return pair.node.name == hints.get("title", hints.get("placeholder", ""))

    return explains


def is_roleless_control(pair):
    return pair.node.clickable and not pair.node.role and not pair.role


def is_hidden_from_screen_readers(pair):
    return not pair.role and any(node.attributes.get("aria-hidden") == "true" for node in pair.node.lineage())


def is_summary(pair):
    return (pair.node.tag, pair.node.role, pair.role) == ("summary", "button", "")


def is_editor(pair):
    return (pair.node.tag, pair.node.role, pair.role) == ("div", "textbox", "") and pair.node.editable


def is_presentational_heading(pair):
    return (pair.node.role, pair.role) == ("heading", "") and pair.markup["role"] in ("presentation", "none")


def is_cut_short(pair):
    beginning = pair.node.name.removesuffix("…")
    is_long = len(pair.name) > 300 and len(beginning) > 150
    return pair.role == pair.node.role and is_long and pair.name.startswith(beginning)


def runs_on_through_boxless_part(pair):
    has_same_letters = without(pair.name, []) == without(pair.node.name, [])
    return pair.role == pair.node.role and pair.markup["has_boxless_part"] and has_same_letters


def has_figure_text(pair):
    rest = without(pair.node.name, pair.markup["figure_texts"])
    return pair.role == pair.node.role and bool(pair.markup["figure_texts"]) and rest == without(pair.name, [])


def has_renamed_label(pair):
    is_named_by_label = bool(pair.node.label) and pair.node.name == pair.node.label
    return pair.role == pair.node.role and is_named_by_label and pair.markup["label_names"] == [pair.name]


def is_named_by_the_browser(pair):
    default_names = {"file": "Choose File", "image": "Submit"}
    is_unnamed_button = (pair.node.role, pair.node.name, pair.role) == ("button", "", "button")
    return is_unnamed_button and pair.name == default_names.get(pair.node.attributes.get("type"))


def is_colour_input(pair):
    roles_differ = (pair.node.role, pair.role) == ("button", "textbox")
    return roles_differ and pair.node.attributes.get("type") == "color" and pair.node.name == pair.name


def has_suggestions(pair):
    is_text_field = (pair.node.role, pair.role) == ("textbox", "combobox")
    return is_text_field and pair.markup["has_suggestions"] and pair.node.name == pair.name


def has_unknown_role(pair):
    return (pair.node.role, pair.role) == ("text", "heading")


DELIBERATE = {
    "a control with no role": Rule(
        "People press whatever looks pressable, so it is a control and its content names it.",
        "<div style='cursor:pointer'>Open</div>",
        is_roleless_control,
    ),
    "aria-hidden": Rule(
        "It is hidden only from screen readers. A person sees it and can press it.",
        "<div aria-hidden=true><button>Next</button></div>",
        is_hidden_from_screen_readers,
    ),
    "summary": Rule(
        "It is pressed as a button is, though ARIA gives it no role.",
        "<details><summary>Filters</summary></details>",
        is_summary,
    ),
    "contenteditable": Rule(
        "It takes typing as a text box does, though ARIA gives it no role.",
        "<div contenteditable aria-label=Message>Hello</div>",
        is_editor,
    ),
    "a presentational heading": Rule(
        "It still looks like a heading.",
        "<h2 role=presentation>Offers</h2>",
        is_presentational_heading,
    ),
    "text from a style sheet": Rule(
        "It is mostly an icon font's glyph or a required field's star, which nobody writes in a step.",
        "<style>.required::after { content: ' *' }</style><label class=required for=a>Title</label><input id=a>",
        we_leave_out("generated"),
    ),
    "a field inside a label": Rule(
        "A name must not change with what is typed, nor carry it into the stored fingerprints.",
        "<input type=checkbox id=a><label for=a>Remind me in <input value=3 aria-label=Days> days</label>",
        we_leave_out("inner_values"),
    ),
    "a figure inside a link": Rule(
        "A person sees its text as a part of the link. Playwright reads only a caption.",
        "<a href=#>Harvest <figure><div>Photo: Ana</div></figure></a>",
        has_figure_text,
    ),
    "aria-label on a label": Rule(
        "A step names a field by the words that its label shows.",
        "<label aria-label='Show the notes'><input type=checkbox> Notes</label>",
        has_renamed_label,
    ),
    "a file or image input with no label": Rule(
        "Its words are the browser's, and differ by browser and language.",
        "<input type=file>",
        is_named_by_the_browser,
    ),
    "a colour input": Rule(
        "It is pressed, and takes no typing.",
        "<input type=color aria-label=Colour>",
        is_colour_input,
    ),
    "display: contents": Rule(
        "Such a part makes no gap on the screen, so it makes none in the name.",
        "<button>Un<span style='display:contents'>do</span></button>",
        runs_on_through_boxless_part,
    ),
    "a long name": Rule(
        "A whole card may be one link, so a name is cut at 300 characters.",
        f"<a href=#>{'Fresh tea from the hills. ' * 20}</a>",
        is_cut_short,
    ),
}

# Mending one of these changes what stored fingerprints are compared with, so measure healing before and after.
KNOWN_FAULTS = {
    "a title inside a control": Rule(
        "An icon's tooltip should name the link around it. Django's calendar link has no name for want of this.",
        "<a href=#><span title='Choose a date' style='padding:9px'></span></a>",
        we_leave_out("inner_titles"),
    ),
    "aria-labelledby inside a control": Rule(
        "It should be followed there too, as it is on the control itself.",
        "<p id=a>Zoom</p><button><span role=img aria-labelledby=a></span></button>",
        we_leave_out("inner_references"),
    ),
    "a role that ARIA does not have": Rule(
        "It should be passed over for the tag's own role.",
        "<h2 role=text>Offers</h2>",
        has_unknown_role,
    ),
    "a field with suggestions": Rule(
        "It should be a combobox. Steps and fingerprints know it as a text box.",
        "<input list=a aria-label=Town><datalist id=a><option>Leeds</datalist>",
        has_suggestions,
    ),
}
RULES = DELIBERATE | KNOWN_FAULTS


def entries_in(snapshot):
    for entry in snapshot:
        if isinstance(entry, dict) and "box" in entry:
            yield entry
            yield from entries_in(entry.get("children", []))


def read_with_playwright(page, nodes):
    """Playwright's role and name for each node to which it gives a role.

    The snapshot's `ai` mode has references to the elements, but drops the names that repeat their content. So the
    names come from the plain snapshot, and are joined to the elements by role and box.
    """
    names = defaultdict(list)
    for entry in entries_in(page.aria_snapshot_json(boxes=True)):
        box = [entry["box"][side] for side in ("x", "y", "width", "height")]
        names[entry["role"], *box].append(entry.get("name", ""))
    wanted_roles = COMPARED_ROLES | {node.role for node in nodes if node.is_control}
    ids = [node.handle.id for node in nodes]
    found = {}
    for role in wanted_roles & {key[0] for key in names}:
        for place, box in page.get_by_role(role).evaluate_all(PLACES_AND_BOXES, ids):
            found[nodes[place]] = role, names[role, *box].pop(0)
    return found


def compare(reader):
    """A pair for each visible element that either side takes for a control or a heading."""
    nodes = reader.screen().nodes
    theirs = read_with_playwright(reader.page, nodes)
    pairs = []
    for node in nodes:
        pair = Pair(node, *theirs.get(node, ("", "")))
        is_compared = node.is_control or node.role in COMPARED_ROLES or pair.role in COMPARED_ROLES
        if not (node.visible and is_compared):
            continue
        if not pair.agrees:
            pair.markup = reader.page.evaluate(MARKUP, node.handle.id)
        pairs.append(pair)
    return pairs


def rules_for(pair):
    return [name for name, rule in RULES.items() if rule.explains(pair)]


def assert_agreement(pairs, *, at_least):
    assert [str(pair) for pair in pairs if not pair.agrees and not rules_for(pair)] == []
    assert sum(pair.agrees for pair in pairs) >= at_least


@pytest.fixture(scope="module")
def reader():
    with open_reader(1920, 1080) as opened:
        # The pages here are files, or served on loopback.
        opened.page.unroute("**/*")
        yield opened


def test_django_admin(reader):
    page = reader.page
    with DjangoSite() as site:
        page.goto(f"{site.url}/admin/login/?next=/admin/")
        pairs = compare(reader)
        page.fill("#id_username", USERNAME)
        page.fill("#id_password", PASSWORD)
        page.click("[type=submit]")
        page.wait_for_url(f"{site.url}/admin/")
        for path in ("", "library/book/", "library/book/1/change/", "library/book/1/delete/", "auth/user/1/change/"):
            assert page.goto(f"{site.url}/admin/{path}").ok
            pairs += compare(reader)
    assert_agreement(pairs, at_least=200)


@pytest.mark.parametrize("release", ["original", "redesign"])
def test_shop(reader, release):
    page = reader.page
    page.goto((SHOP_RELEASES / f"{release}.html").as_uri())
    pairs = compare(reader)
    page.fill("[name=email]", "ana@example.com")
    page.fill("[name=password]", "teapot-42")
    for presses in (["form button"], ["[data-does=add]", "[data-does=openCart]"], ["[data-does=checkOut]"]):
        for css in presses:
            page.locator(css).first.click()
        pairs += compare(reader)
    assert_agreement(pairs, at_least=30)


def test_a_home_page_agrees_without_any_rule(reader):
    reader.page.goto(HOME_PAGE.as_uri())
    pairs = compare(reader)
    assert [str(pair) for pair in pairs if not pair.agrees] == []
    assert len(pairs) >= 90


@pytest.mark.parametrize("name", RULES)
def test_each_rule_is_needed_and_explains_only_its_own_example(reader, name):
    reader.page.goto("about:blank")
    reader.show(RULES[name].example)
    assert [rules_for(pair) for pair in compare(reader) if not pair.agrees] == [[name]]
