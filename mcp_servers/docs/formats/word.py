"""Reads a Word file as Word shows it."""

import io
import re
import zipfile
from collections.abc import Mapping
from xml.etree.ElementTree import Element, fromstring, tostring

from frontdesk.mcp_servers.docs.formats.blocks import Block, Oversized
from frontdesk.mcp_servers.docs.formats.html import read_html

_MOST_UNPACKED_BYTES = 20_000_000
"""Of text and its markup. Pictures do not count."""
_HIDING = ("vanish", "strike", "dstrike")
_STYLES = re.compile(r"word/styles\d*\.xml")

_Marks = dict[str, bool]
"""Which of `_HIDING` are switched on, and which off."""


def read_word(content: bytes) -> list[Block]:
    import mammoth

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
        if sum(each.file_size for each in members) > _MOST_UNPACKED_BYTES:
            raise Oversized
        parts = {each.filename: archive.read(each) for each in members}
    sheets = [fromstring(part) for name, part in parts.items() if _STYLES.fullmatch(name)]
    styles = {_given(each, "styleId"): each for sheet in sheets for each in sheet.iterfind("{*}style")}
    usual = (each for each in styles.values() if _given(each, "default") in ("1", "true", "on"))
    styles[""] = next((each for each in usual if _given(each, "type") == "paragraph"), Element("style"))
    with zipfile.ZipFile(shown := io.BytesIO(), "w") as copy:
        for name, part in parts.items():
            copy.writestr(name, _as_shown(part, styles) if b"wordprocessingml/" in part else part)
    converted = mammoth.convert_to_html(
        shown,
        style_map="p[style-name='Title'] => h1:fresh",
        convert_image=lambda image: [],
        external_file_access=False,
    )
    return read_html(converted.value)


def _as_shown(part: bytes, styles: Mapping[str, Element]) -> bytes:
    """mammoth would keep hidden and struck text, and drop that of a field, such as a date."""

    def of_style(name: str) -> _Marks:
        marks: _Marks = {}
        seen = set()
        while name in styles and name not in seen:
            seen.add(name)
            marks = _marks(styles[name]) | marks
            name = _given(styles[name].find("{*}basedOn")) or name
        return marks

    def hide(element: Element, inherited: _Marks) -> None:
        kind = element.tag.rpartition("}")[2]
        if kind in ("tbl", "p", "r"):
            style = _given(element.find(f"{{*}}{kind}Pr/{{*}}{kind}Style"))
            # One style cannot show what another hides; only the text's own formatting can.
            marks = of_style(style) if style or kind == "p" else {}
            inherited = inherited | {mark: on for mark, on in marks.items() if on}
        if kind == "r" and any((inherited | _marks(element)).values()):
            # Where a field begins and ends must stay.
            element[:] = element.findall("{*}fldChar")
        elif kind == "fldSimple":
            element.tag = element.tag.replace(kind, "smartTag")
        for child in element:
            hide(child, inherited)

    hide(root := fromstring(part), {})
    return bytes(tostring(root, "utf-8"))


def _marks(element: Element) -> _Marks:
    found = {mark: element.find(f"{{*}}rPr/{{*}}{mark}") for mark in _HIDING}
    return {mark: _given(at) not in ("0", "false", "off") for mark, at in found.items() if at is not None}


def _given(element: Element | None, name: str = "val") -> str:
    """An attribute, in the namespace of either the usual or the strict format."""
    attributes = {} if element is None else element.attrib
    return next((value for key, value in attributes.items() if key.endswith(f"}}{name}")), "")
