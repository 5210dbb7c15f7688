"""Masking a copy of a frame's document. An attribute keeps its value only where that is known to be safe."""

import re
from collections.abc import Iterator
from typing import Any

from optics.secrets import MASK
from optics.secrets.names import is_credential_name
from optics.traces.credentials import credentials_under
from optics.traces.masking import TraceMasker
from optics.traces.resources import TraceResources

Element = list[Any]  # Its tag, its attributes, and then its children.

_VALUE = "__playwright_value_"
_READ_BY_PEOPLE = frozenset({"title", "alt", "placeholder", "label", "aria-label", "aria-description", "value", _VALUE})
# These decide how the page is drawn.
_MARKUP = frozenset(
    {"class", "id", "for", "type", "slot", "part", "media", "width", "height", "__playwright_custom_elements__"}
    | {"d", "points", "viewBox", "transform", "gradientTransform", "fill", "stroke", "stop-color", "stroke-dasharray"}
    | {"clip-path", "mask", "filter", "x", "y", "x1", "x2", "y1", "y2", "cx", "cy", "r", "rx", "ry", "offset"}
)
_ADDRESSES = frozenset({"href", "action", "formaction"})
_ASSET_REFERENCES = frozenset({"src", "href", "xlink:href", "poster", "background"})
_LOAD_ASSETS = frozenset({"IMG", "LINK", "USE", "IMAGE", "INPUT", "VIDEO", "BODY", "TABLE", "TD"})
_LEFT_OUT = frozenset({"srcset", "integrity", "nonce", "srcdoc", "__dotted", "__label"})
# Style sheets select by such values, as in `[data-state=open]`.
_SHORT_AND_PLAIN = re.compile(r"[\w .#%-]{0,40}")
_ATTRIBUTE_NAME = re.compile(r"[\w:.-]+")
_SECRET_AUTOCOMPLETE = re.compile(r"password|one-time-code|cc-number|cc-csc")
_BUTTON_TYPES = ("submit", "button", "reset", "checkbox", "radio", "image")


def texts_of(document: dict[str, Any]) -> Iterator[str]:
    yield document["url"]
    for element in _elements(document["html"]):
        yield from (part for part in (*element[1].values(), *element[2:]) if isinstance(part, str))


def credentials_in_document(document: dict[str, Any]) -> Iterator[str]:
    for name, value in document["stored"]:
        yield from credentials_under(name, value)
    for tag, attributes, *children in _elements(document["html"]):
        if _shows_dots(attributes):
            yield attributes.get(_VALUE, "")
        elif _VALUE in attributes or tag == "META":
            name = attributes.get("name") or attributes.get("id", "")
            yield from credentials_under(name, attributes.get(_VALUE, attributes.get("content")))
        elif len(children) == 1 and isinstance(children[0], str):
            yield from credentials_under(attributes.get("data-testid") or attributes.get("id", ""), children[0].strip())
        for name, value in attributes.items():
            if name.startswith("data-") and isinstance(value, str):
                yield from credentials_under(name, value)


class DocumentMasker:
    def __init__(self, document: dict[str, Any], masker: TraceMasker, resources: TraceResources) -> None:
        self._document = document
        self._masker = masker
        self._resources = resources

    def masked(self) -> Element:
        """The document's root in the viewer's form. The copy is changed on the way."""
        root = self._document["html"]
        self._mask_split_texts(root)
        self._mask_split_values(root)
        return self._element(root)

    def _mask_split_texts(self, root: Element) -> None:
        places = list(_text_places(root))
        for part in self._masker.parts_of_secrets([element[at] for element, at in places]):
            element, at = places[part]
            element[at] = MASK

    def _mask_split_values(self, root: Element) -> None:
        fields = [element[1] for element in _elements(root) if _is_text_field(element[1])]
        for part in self._masker.parts_of_secrets([field[_VALUE] for field in fields]):
            _mask_value(fields[part])

    def _element(self, element: Element) -> Element:
        tag, attributes, *children = element
        if tag == "#style":
            return ["STYLE", {"media": self._masker.markup(attributes["media"])}, self._sheet(attributes)]
        if tag == "#adopted":
            return ["template", {"__playwright_style_sheet_": self._sheet(attributes)}]
        if _holds_secret(attributes):
            _mask_value(attributes)
            children = []
        masked: Element = [tag, self._attributes(tag.upper(), attributes)]
        for child in children:
            if isinstance(child, str):
                masked.append(self._masker.text(child))
            elif _is_drawn(child):
                masked.append(self._element(child))
        return masked

    def _sheet(self, attributes: dict[str, Any]) -> str:
        return self._resources.style(self._document["sheets"][attributes["sheet"]], self._document["base"])

    def _attributes(self, tag: str, attributes: dict[str, str]) -> dict[str, str]:
        return {name: self._value(tag, name, value) for name, value in attributes.items() if self._is_kept(name)}

    def _is_kept(self, name: str) -> bool:
        if name in _MARKUP or name.startswith("__playwright"):
            return True
        if name in _LEFT_OUT or name.startswith("on") or not _ATTRIBUTE_NAME.fullmatch(name):
            return False
        return self._masker.markup(name) == name

    def _value(self, tag: str, name: str, value: str) -> str:
        if not value:
            return value
        if name in _MARKUP:
            return self._masker.markup(value)
        if name == "style":
            return self._resources.style(value, self._document["base"])
        if name in _READ_BY_PEOPLE:
            return self._masker.text(value)
        if name == "src" and tag in ("IFRAME", "FRAME"):
            return f"/snapshot/{value}"
        if name in _ASSET_REFERENCES and tag in _LOAD_ASSETS:
            return self._resources.use(value, self._document["base"])
        if name in _ADDRESSES:
            return self._masker.address(value)
        if _SHORT_AND_PLAIN.fullmatch(value) and not is_credential_name(name):
            return self._masker.text(value)
        return MASK


def _elements(root: Element) -> Iterator[Element]:
    """Yield the elements in the document's order."""
    waiting = [root]
    while waiting:
        element = waiting.pop()
        yield element
        waiting += [child for child in element[:1:-1] if isinstance(child, list)]


def _text_places(element: Element) -> Iterator[tuple[Element, int]]:
    for at, child in enumerate(element[2:], start=2):
        if isinstance(child, str):
            yield element, at
        else:
            yield from _text_places(child)


def _is_drawn(element: Element) -> bool:
    tag, attributes = element[0].upper(), element[1]
    if tag == "LINK":
        return "stylesheet" in attributes.get("rel", "").lower()
    return tag not in ("META", "SOURCE")


def _is_text_field(attributes: dict[str, str]) -> bool:
    return _VALUE in attributes and attributes.get("type", "").lower() not in _BUTTON_TYPES


def _shows_dots(attributes: dict[str, str]) -> bool:
    return attributes.get("type", "").lower() == "password" or "__dotted" in attributes


def _holds_secret(attributes: dict[str, str]) -> bool:
    """Whether it is a field that is hidden, shows dots, or is named like a secret."""
    if not _is_text_field(attributes):
        return False
    if attributes.get("type", "").lower() == "hidden" or _shows_dots(attributes):
        return True
    if _SECRET_AUTOCOMPLETE.search(attributes.get("autocomplete", "")):
        return True
    return any(is_credential_name(attributes.get(name, "")) for name in ("name", "id", "aria-label", "__label"))


def _mask_value(attributes: dict[str, str]) -> None:
    for name in (_VALUE, "value"):
        if attributes.get(name):
            attributes[name] = MASK
