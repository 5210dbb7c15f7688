"""The keywords described for people and programs. `python -m optics.keywords.reference` prints docs/keywords.md."""

from typing import Any

from optics.keywords.declaration import Group, Keyword, Parameter
from optics.keywords.registry import built_in_keywords, keywords

_TITLES = {
    Group.ACTION: "Actions",
    Group.CHECK: "Checks",
    Group.APP: "The app",
    Group.FLOW: "Flow",
    Group.DATA: "Data",
}
_INTRODUCTION = """\
<!-- Generated from the keywords' signatures: python -m optics.keywords.reference > docs/keywords.md -->

# Keywords

`optics list` prints these, and `optics list KEYWORD` explains one. [Flow and data](flow-and-data.md) has examples of
loops, conditions, expressions, data files and HTTP calls.

- Names match in any case, with spaces or underscores.
- Give parameters in order, or as `name=value`. An empty cell keeps the default, and `${EMPTY}` is the empty text.
- `store_as=name` keeps any keyword's result in a variable.
- With `soft=true` a test goes on after a check that fails, and fails at its end.
- Timeouts are seconds, with decimals allowed. A check that waits fails when its timeout has passed.
- `aoi_x`, `aoi_y`, `aoi_width` and `aoi_height` limit the search to a part of the screen, in percent.
- `event_name` is a label that is recorded with the step.
- Only keywords marked *heals* may heal. A check never does.
"""


def by_group() -> dict[str, list[Keyword]]:
    groups = {}
    for group, title in _TITLES.items():
        groups[title] = [keyword for keyword in built_in_keywords().values() if keyword.group is group]
    if own := [keyword for keyword in keywords().values() if keyword.slug not in built_in_keywords()]:
        groups["Your own"] = own
    return groups


def describe(keyword: Keyword) -> dict[str, Any]:
    """The keyword as plain data, fit for JSON. A required parameter's default is None."""
    return {
        "keyword": keyword.name,
        "keyword_slug": keyword.slug,
        "description": keyword.description,
        "group": keyword.group.value,
        "heals": keyword.heals,
        "parameters": [
            {
                "name": parameter.name,
                "type": parameter.type.label,
                "default": parameter.default,
                "repeats": parameter.repeats,
            }
            for parameter in keyword.parameters
        ],
    }


def default_of(parameter: Parameter) -> str:
    if parameter.default:
        return f"default {parameter.default}"
    if parameter.default is not None:
        return "optional"
    if parameter.repeats:
        return "one or more cells"
    return "required"


def reference_page() -> str:
    sections = [_INTRODUCTION]
    for title, members in by_group().items():
        sections += [f"## {title}\n", *map(_section, members)]
    return "\n".join(sections)


def _section(keyword: Keyword) -> str:
    parameters = ", ".join(map(_in_markdown, keyword.parameters)) or "none"
    heals = " *Heals.*" if keyword.heals else ""
    return f"### {keyword.name}\n\n{keyword.description}{heals}\n\nParameters: {parameters}\n"


def _in_markdown(parameter: Parameter) -> str:
    choices = parameter.type.choices
    if choices and "true" not in choices:
        return f"`{parameter}` ({', '.join(choices)})"
    return f"`{parameter}`"


if __name__ == "__main__":
    print(reference_page(), end="")
