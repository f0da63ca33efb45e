"""Reads a Word file as Word shows it."""

import io
import posixpath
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
_SIGNS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_PAGE_NUMBER = re.compile(r"(?:page|第)?\W*\d{1,3}\W*页?(?:\W*(?:of|/|共) ?\d{1,3} ?页?)?", re.IGNORECASE)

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
    trees = {name: _as_shown(part, styles) for name, part in parts.items() if b"wordprocessingml/" in part}
    for tree in trees.values():
        _unbox(tree)
    _place_notes(list(trees.values()))
    with zipfile.ZipFile(shown := io.BytesIO(), "w") as copy:
        for name, part in parts.items():
            copy.writestr(name, tostring(trees[name], "utf-8") if name in trees else part)
    converted = mammoth.convert_to_html(
        shown,
        style_map="p[style-name='Title'] => h1:fresh",
        convert_image=lambda image: [],
        external_file_access=False,
    )
    return [*map(Block, _margins(trees, parts)), *read_html(converted.value)]


def _as_shown(part: bytes, styles: Mapping[str, Element]) -> Element:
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
    return root


def _unbox(parent: Element) -> None:
    """Puts a text box's paragraphs after the one that it is tied to. Word writes each box in two forms."""
    children = []
    for child in parent:
        children.append(child)
        if not child.tag.endswith("}p"):
            _unbox(child)
            continue
        for forms in child.findall(".//{*}AlternateContent"):
            if forms.find("{*}Choice//{*}txbxContent") is not None:
                forms[:] = [
                    *forms.findall("{*}Choice")[:1],
                    Element(forms[0].tag.replace("Choice", "Fallback")),
                ]
        for box in child.findall(".//{*}txbxContent"):
            children += box
            box.clear()
    parent[:] = children


def _place_notes(trees: list[Element]) -> None:
    """In brackets where each is cited. At the end, it would be read as part of the last section."""
    for kind in ("footnote", "endnote"):
        notes = {_given(note, "id"): note for tree in trees for note in tree.iterfind(f"{{*}}{kind}")}
        for mark in (each for tree in trees for each in tree.findall(f".//{{*}}{kind}Reference")):
            text = " ".join(_lines(notes.pop(_given(mark, "id"), Element(kind))))
            mark.tag, mark.text = mark.tag.replace(f"{kind}Reference", "t"), text and f" ({text})"


def _margins(trees: Mapping[str, Element], parts: Mapping[str, bytes]) -> list[str]:
    """Each line of the headers and footers, once. A file keeps those that were switched off, too."""
    facing = any(_is_on(tree.find("{*}evenAndOddHeaders")) for tree in trees.values())
    shown: dict[str, Element] = {}
    for name, tree in trees.items():
        folder, _, file = name.rpartition("/")
        links = fromstring(parts.get(f"{folder}/_rels/{file}.rels", b"<none/>"))
        targets = {link.get("Id"): posixpath.join("/", folder, link.get("Target", ""))[1:] for link in links}
        for section in tree.iterfind(".//{*}sectPr"):
            is_off = {"first": not _is_on(section.find("{*}titlePg")), "even": not facing}
            for used in (*section.findall("{*}headerReference"), *section.findall("{*}footerReference")):
                if (part := targets.get(_given(used, "id"), "")) in trees and not is_off.get(
                    _given(used, "type")
                ):
                    shown[part] = trees[part]
    lines = dict.fromkeys(line for tree in shown.values() for line in _lines(tree))
    return [line for line in lines if not _PAGE_NUMBER.fullmatch(line)]


def _lines(element: Element) -> list[str]:
    def text_of(paragraph: Element) -> str:
        pieces = ((each.tag.rpartition("}")[2], each.text or "") for each in paragraph.iterfind(".//{*}r/*"))
        return "".join(text if kind == "t" else _SIGNS.get(kind, "") for kind, text in pieces)

    return [line for each in element.iterfind(".//{*}p") if (line := " ".join(text_of(each).split()))]


def _is_on(switch: Element | None) -> bool:
    return switch is not None and _given(switch) not in ("0", "false", "off")


def _marks(element: Element) -> _Marks:
    found = {mark: element.find(f"{{*}}rPr/{{*}}{mark}") for mark in _HIDING}
    return {mark: _is_on(at) for mark, at in found.items() if at is not None}


def _given(element: Element | None, name: str = "val") -> str:
    """An attribute, in the namespace of either the usual or the strict format."""
    attributes = {} if element is None else element.attrib
    return next((value for key, value in attributes.items() if key.endswith(f"}}{name}")), "")
