"""`optics list`, and the manual's page that is made from the same registry."""

from pathlib import Path

from optics.keywords.reference import reference_page
from optics.keywords.registry import keywords


def test_the_keyword_reference_is_up_to_date():
    page = Path(__file__).parents[2] / "docs" / "keywords.md"
    stale = page.read_text(encoding="utf-8") != reference_page()
    assert not stale, "docs/keywords.md is stale. Run: python -m optics.keywords.reference > docs/keywords.md"


def test_every_keyword_is_listed_with_a_description(project):
    printed, listed = project.optics("list").stdout, project.optics("list", "--json").json
    assert [entry["keyword_slug"] for entry in listed] == list(keywords())
    assert [entry for entry in listed if not entry["description"] or entry["keyword"] not in printed] == []


def test_one_keyword_is_explained_in_any_spelling(project):
    rows = [line.split() for line in project.optics("list", "assert", "TEXT").stdout.splitlines()]
    assert ["element", "element", "required"] in rows
    assert ["timeout", "seconds", "default", "10"] in rows
    [entry] = project.optics("list", "invoke_api", "--json").json
    assert (entry["keyword"], entry["parameters"][0]["name"]) == ("Invoke API", "api_identifier")


def test_an_unknown_keyword_gets_a_suggestion(project):
    assert "Did you mean 'Run Loop'?" in project.optics("list", "Run Lop", exits=2).stderr
