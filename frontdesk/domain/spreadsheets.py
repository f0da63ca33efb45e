"""What imports and documents both need, to read a CSV file or a workbook as other programs write them."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from io import BytesIO
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

_DECLARED = re.compile(r'"?sep=([^"])"?[,;\t ]*\s*', re.IGNORECASE)
_MARKUP = (".xml", ".rels")


def declared_separator(first_line: str) -> str | None:
    """Excel heeds a first line such as `sep=;`."""
    return declared[1] if (declared := _DECLARED.fullmatch(first_line)) else None


def steadiness(rows: Sequence[Sequence[str]]) -> float:
    """The share of the rows that have one number of cells, which the right separator makes highest.

    `csv.Sniffer` gives up on a title above the header, or a line of spaces.
    """
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def open_workbook(content: bytes, most_bytes: int, *, read_only: bool, with_results: bool) -> Any:
    """Raises `MemoryError` if it unpacks to more than `most_bytes`."""
    from openpyxl.reader.excel import ExcelReader

    # openpyxl warns of each style, picture and extension that it would lose in saving.
    warnings.filterwarnings("ignore", module="openpyxl")
    reader = ExcelReader(BytesIO(content), read_only=read_only, keep_links=False, data_only=with_results)
    reader.archive = _Plain(BytesIO(content))
    if (
        sum(each.file_size for each in reader.archive.infolist() if each.filename.endswith(_MARKUP))
        > most_bytes
    ):
        raise MemoryError
    reader.read()
    return reader.wb


class _Plain(ZipFile):
    """openpyxl refuses many styles that Excel takes. Only number formats and striking out mean anything."""

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        if name != "xl/styles.xml":
            return super().read(name) if name.endswith(_MARKUP) else b""
        styles = ElementTree.fromstring(super().read(name))
        styles[:] = [
            each for part in ("numFmts", "fonts", "cellXfs") for each in styles.findall("{*}" + part)
        ]
        for fonts in styles.findall("{*}fonts"):
            fonts[:], fonts.attrib = fonts.findall("{*}font"), {}
            for font in fonts:
                font[:] = font.findall("{*}strike")
        for style in styles.findall("{*}cellXfs/{*}xf"):
            style[:], style.attrib = [], {key: style.get(key, "0") for key in ("numFmtId", "fontId")}
        return bytes(ElementTree.tostring(styles))
