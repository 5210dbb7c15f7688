"""Writing a workbook from its XML, for the memory benchmark and the tests of the reader."""

import zipfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from xml.sax.saxutils import quoteattr

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_FIRST_CUSTOM_FORMAT = 164


def write_workbook(
    path: Path,
    sheets: Mapping[str, Iterable[str]],
    *,
    texts: Iterable[str] = (),
    formats: Sequence[str | int] = (),
    hidden: Sequence[str] = (),
    settings: str = "",
    namespace: str = MAIN,
) -> Path:
    """Each sheet is the pieces of its XML, and each text that of a shared string. The first format is style 1."""
    listed = "".join(
        f'<sheet name="{name}" r:id="{number}" state="{"hidden" if name in hidden else "visible"}"/>'
        for number, name in enumerate(sheets)
    )
    parts = {
        "workbook.xml": ("workbook", [settings, f"<sheets>{listed}</sheets>"]),
        "styles.xml": ("styleSheet", [_styles(formats)]),
        "sharedStrings.xml": ("sst", (f"<si>{text}</si>" for text in texts)),
        **{f"sheet{number}.xml": ("worksheet", pieces) for number, pieces in enumerate(sheets.values())},
    }
    related = [("worksheet", f"sheet{number}.xml") for number in range(len(sheets))]
    related += [("styles", "/xl/styles.xml"), ("sharedStrings", "sharedStrings.xml")]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", _relations([("officeDocument", "xl/workbook.xml")]))
        archive.writestr("xl/_rels/workbook.xml.rels", _relations(related))
        for name, (root, pieces) in parts.items():
            with archive.open(f"xl/{name}", "w") as part:
                for piece in chain([f'<{root} xmlns="{namespace}" xmlns:r="{_RELATION}">'], pieces, [f"</{root}>"]):
                    part.write(piece.encode())
    return path


def _styles(formats: Sequence[str | int]) -> str:
    custom = ""
    styles = '<xf numFmtId="0"/>'
    for number, code in enumerate(formats, _FIRST_CUSTOM_FORMAT):
        if isinstance(code, str):
            custom += f'<numFmt numFmtId="{number}" formatCode={quoteattr(code)}/>'
        styles += f'<xf numFmtId="{number if isinstance(code, str) else code}"/>'
    return f"<numFmts>{custom}</numFmts><cellXfs>{styles}</cellXfs>"


def _relations(related: list[tuple[str, str]]) -> str:
    listed = "".join(
        f'<Relationship Id="{number}" Type="{_RELATION}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(related)
    )
    return f"<Relationships>{listed}</Relationships>"
