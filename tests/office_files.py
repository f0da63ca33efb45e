"""The smallest PDF, Word and Excel files that hold some text."""

import io
import zipfile

from openpyxl import Workbook

SCAN = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"
"""A picture that fills a PDF's page."""
_LINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"
_WORD = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{_LINK}" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
_CHINESE_FONT = (
    "<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< "
    "/Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light "
    "/FontDescriptor << /FontBBox [0 0 999 999] >> "
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >>"
)


def line(text, y, size=10, x=72):
    font, codes = ("F1", text.encode()) if text.isascii() else ("F2", text.encode("utf-16-be"))
    return f"BT /{font} {size} Tf {x} {y} Td <{codes.hex()}> Tj ET"


def grid(rows, top):
    """A ruled table."""
    return "\n".join(
        f"{72 + 100 * across} {top - 20 * (down + 1)} 100 20 re S "
        + line(cell, top - 20 * down - 14, x=76 + 100 * across)
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
    )


def pdf(*pages):
    """Each page is a list of what `line` and `grid` give."""
    fonts = f"/F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> /F2 {_CHINESE_FONT}"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for drawn in map("\n".join, pages):
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} 0 R "
            f"/Resources << /Font << {fonts} >> >> >>",
            f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
        ]
    body, places = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{places}{trailer}".encode()


def docx(*paragraphs, body="", styles="", **parts):
    """One that starts with "# " is a heading, and one with "**" is bold. A part's name is its id too."""
    body += "".join(
        "<w:p>"
        + '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' * text.startswith("# ")
        + f"<w:r>{'<w:rPr><w:b/></w:rPr>' * text.startswith('**')}<w:t>{text.strip('#* ')}</w:t></w:r></w:p>"
        for text in paragraphs
    )
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/styles.xml", f"<w:styles {_WORD}>{styles}</w:styles>")
        archive.writestr("word/document.xml", f"<w:document {_WORD}><w:body>{body}</w:body></w:document>")
        links = ""
        for name, content in parts.items():
            kind = name.rstrip("0123456789")
            archive.writestr(f"word/{name}.xml", f"<w:{kind} {_WORD}>{content}</w:{kind}>")
            links += f'<Relationship Id="{name}" Type="{_LINK}/{kind}" Target="{name}.xml"/>'
        archive.writestr(
            "word/_rels/document.xml.rels", f'<Relationships xmlns="{_LINKS}">{links}</Relationships>'
        )
    return packed.getvalue()


def xlsx(sheets, arrange=lambda book: None):
    """`sheets` has the rows of each, by its name."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    arrange(book)
    book.save(packed := io.BytesIO())
    return packed.getvalue()
