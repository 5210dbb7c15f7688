"""Every relative link, picture and anchor of the manual leads somewhere."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PATTERNS = ("README.md", "CONTRIBUTING.md", "docs/*.md", "examples/*/README.md")
PAGES = sorted(page for pattern in PATTERNS for page in ROOT.glob(pattern))


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links_in(page):
    for block in tokens_of(page):
        for token in block.children or ():
            if target := token.attrGet("href") or token.attrGet("src"):
                yield target


def anchors_in(page):
    """The anchors that GitHub gives the headings. It numbers a heading that repeats."""
    tokens = tokens_of(page)
    headings = [tokens[index + 1] for index, token in enumerate(tokens) if token.type == "heading_open"]
    texts = ["".join(part.content for part in heading.children) for heading in headings]
    names = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts]
    return {*names, *(f"{name}-{number}" for name in names for number in range(1, names.count(name)))}


def leads_somewhere(page, link):
    address = urlsplit(link)
    if address.scheme:
        return True
    target = page.parent / unquote(address.path) if address.path else page
    if not address.fragment:
        return target.exists()
    return target.is_file() and unquote(address.fragment) in anchors_in(target)


def broken_links(page):
    return [link for link in links_in(page) if not leads_somewhere(page, link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    assert broken_links(page) == []


def test_a_missing_page_picture_or_anchor_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `row=` scope\n\n"
        "[fine](#the-row-scope) [fine](page.md#the-row-scope) [fine](https://example.com) `[code](code.md)`\n\n"
        "[page](gone.md) ![picture](gone.png)\n\n"
        "| Table |\n|---|\n| [anchor](page.md#gone) |\n",
        encoding="utf-8",
    )
    assert broken_links(page) == ["gone.md", "gone.png", "page.md#gone"]
