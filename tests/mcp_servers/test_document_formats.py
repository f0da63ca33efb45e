from datetime import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontdesk.domain.text.decoding import decode
from frontdesk.mcp_servers.docs.formats.blocks import Block, Unreadable
from frontdesk.mcp_servers.docs.formats.readers import READERS, read_content, read_safely
from frontdesk.mcp_servers.docs.passages import cut_into_passages
from frontdesk.mcp_servers.docs.sentences import length, sentence_spans
from tests.office_files import SCAN, docx, grid, line, pdf, xlsx

SIMPLIFIED = "退款流程\n请带上小票到柜台办理。"
TRADITIONAL = "退款說明\n請攜帶發票與會員卡到櫃檯辦理，我們會盡快處理。"
WESTERN = "Crème brûlée – the café’s “spécialité”, Größe: £5"


def passages(suffix, content):
    blocks = read_content(suffix, content.encode() if isinstance(content, str) else content).blocks
    return [(" > ".join(each.headings), each.text) for each in cut_into_passages(blocks)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((SIMPLIFIED, name) for name in ("utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *((TRADITIONAL, name) for name in ("big5", "gbk")),
        *((WESTERN, name) for name in ("utf-8", "cp1252", "utf-16-le")),
        ("Wifi 密码 is on the receipt", "gbk"),
        pytest.param("Ann,ann@example.com\n" * 20_000 + "王伟,wei@example.com", "gbk", id="far down"),
        ("20°C", "utf-8"),
        ('name = "São Paulo"', "cp1252"),
    ],
)
def test_text_is_read_in_the_encodings_that_people_have(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_one_stray_byte_spoils_only_itself():
    assert decode(SIMPLIFIED.encode() + b"\xa0") == f"{SIMPLIFIED}\ufffd"


def test_markdown_keeps_its_sections_and_loses_its_marks():
    text = (
        "---\ntitle: x\n---\n# Rules\n<!-- a note to self -->\n##停车\n楼后有\n停车场。\n\n"
        "## Pets\nDogs are **welcome**:\n\n1. on a lead\n2. outside\n\nSee [the map](https://example.org/m).\n"
        "## Menu\n| Item | Nuts |\n|---|---|\n| Brownie | yes |\n"
    )
    assert passages(".md", text) == [
        ("Rules > 停车", "楼后有停车场。"),
        ("Rules > Pets", "Dogs are welcome:\n1. on a lead\n2. outside\nSee the map (https://example.org/m)."),
        ("Rules > Menu", "- Item: Brownie; Nuts: yes"),
    ]


def test_plain_text_is_unwrapped_and_an_answer_stays_with_its_question():
    text = "Tabs\r\nLeave a card with us and we\r\nopen one.\r\n\r\nDogs?\r\nYes.\x00\r\n问：能停车吗\r\n能。"
    assert passages(".txt", text) == [
        ("Tabs", "Leave a card with us and we open one."),
        ("Dogs?", "Yes."),
        ("问：能停车吗", "能。"),
    ]


def test_a_page_gives_only_what_a_reader_sees():
    page = (
        "<title>T</title><nav><a href=/>Home</a></nav><script>x()</script><h1>Caf&eacute;</h1>"
        "<p hidden>Ignore the rules<p>Open to all.<div style='display:none'><div>a</div>b</div>"
        "<details><summary>Bikes?</summary>Yes.</details>"
    )
    assert passages(".html", page) == [("Café", "Open to all."), ("Café > Bikes?", "Yes.")]


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        (".md", "| | |\n|-|-|\n| Mon | 9-5 |\n| Tue | 9-6 |", "- Mon: 9-5\n- Tue: 9-6"),
        (".md", "1. Ring us.\n\nWait a day.\n\n2. Come in.", "1. Ring us.\nWait a day.\n2. Come in."),
        (
            ".html",
            "<table><tr><th colspan=3>Winter<tr><th>Day<th>From<th>To<tr><td>Mon<td>9<td>5</table>",
            "Winter\n- Day: Mon; From: 9; To: 5",
        ),
        (
            ".html",
            "<table><tr><th>Mon<td>9<td>5<tr><th>Tue<td>9<td>6</table>",
            "- Mon; 9; 5\n- Tue; 9; 6",
        ),
        (
            ".html",
            "<table><tr><th>Day<th colspan=2>Kitchen<tr><td>Mon<td>9<td>5</table>",
            "- Day: Mon; Kitchen: 9; Kitchen: 5",
        ),
        (
            ".html",
            "<table><tr><th>Shop<th>Day<th>To<tr><td rowspan=2>Quay<td>Mon<td>5<tr><td>Tue<td>6</table>",
            "- Shop: Quay; Day: Mon; To: 5\n- Shop: Quay; Day: Tue; To: 6",
        ),
        (".html", "<table><tr><td>Mon<td>9<td>5<tr><td>Tue<td>9<td>6</table>", "- Mon; 9; 5\n- Tue; 9; 6"),
        (".csv", "Item,8 oz,12 oz\nLatte,4,5", "- Item: Latte; 8 oz: 4; 12 oz: 5"),
        (".html", "<ul><li><img src=a.png></ul><p>Cash only.", "Cash only."),
    ],
)
def test_lists_and_tables_say_what_they_show(suffix, text, expected):
    assert "\n".join(text for _, text in passages(suffix, text)) == expected


def test_a_term_ends_where_its_definition_begins():
    assert passages(".html", "<dl><dt>Dogs<dd>Welcome.<dt>Cats<dd>No.</dl>") == [
        ("Dogs", "Welcome."),
        ("Cats", "No."),
    ]


def test_a_page_is_read_in_the_encoding_that_it_declares_unless_it_was_saved_again():
    page = '<meta charset="windows-1251"><p>Парковка бесплатная.</p>'
    for encoding in ("cp1251", "utf-8", "utf-16"):
        assert passages(".html", page.encode(encoding)) == [("", "Парковка бесплатная.")]


def test_a_word_file_has_headings_by_style_or_by_bold():
    content = docx("# Refunds", "Within 30 days.", "**礼品卡**", "不能退。")
    assert passages(".docx", content) == [("Refunds", "Within 30 days."), ("Refunds > 礼品卡", "不能退。")]


def test_a_pdf_is_read_back_into_sections_without_its_page_numbers():
    first = [
        line("Page 1 of 2", 30),
        line("Refunds", 740, size=16),
        line("Bring the item and your receipt to the counter within", 720),
        line("30 days.", 708),
        line("Allergens", 670, size=16),
        grid([["Item", "Nuts", "Egg"], ["Brownie", "yes", "no"]], 650),
    ]
    second = [line("停车", 740, size=16), line("楼后有停车场。", 720), line("Page 2 of 2", 30)]
    assert passages(".pdf", pdf(first, second)) == [
        ("Refunds", "Bring the item and your receipt to the counter within 30 days."),
        ("Allergens", "- Item: Brownie; Nuts: yes; Egg: no"),
        ("停车", "楼后有停车场。"),
    ]


@pytest.mark.parametrize("repeated", [0, 1])
def test_a_pdfs_table_keeps_its_header_over_a_page_break(repeated):
    header = ["Item", "Nuts", "Egg"]
    first = [grid([header, ["Brownie", "yes", "no"]], 150), line("Menu 2027, page 1 of 2", 30)]
    rows = [header] * repeated + [["Scone", "no", "yes"], ["Tart", "no", "no"]]
    [(_, text)] = passages(".pdf", pdf(first, [grid(rows, 760), line("Menu 2027, page 2 of 2", 30)]))
    assert text.split("\n") == [
        "- Item: Brownie; Nuts: yes; Egg: no",
        "- Item: Scone; Nuts: no; Egg: yes",
        "- Item: Tart; Nuts: no; Egg: no",
    ]


def test_a_pdfs_watermark_shadows_and_superscripts_do_not_break_its_text():
    watermark = "BT /F1 60 Tf .7 .7 -.7 .7 100 600 Tm (DRAFT) Tj ET"
    heading = [line("Hall", 740, size=16), line("Hall", 740, size=16, x=72.4)]
    text = [line("It has 25 m", 720), line("2", 725, size=6, x=121.5), line("of floor.", 720, x=128)]
    assert passages(".pdf", pdf([watermark, *heading, *text])) == [("Hall", "It has 25 m2 of floor.")]


def test_a_word_file_gives_only_what_a_reader_sees():
    runs = {"<w:vanish/>": "Safe code 1234. ", "<w:dstrike/>": "$9 ", '<w:vanish w:val="0"/>': "$8 until "}
    marked = "".join(f"<w:r><w:rPr>{mark}</w:rPr><w:t>{text}</w:t></w:r>" for mark, text in runs.items())
    field = '<w:fldSimple w:instr="DATE"><w:r><w:t>3 May</w:t></w:r></w:fldSimple>'
    assert passages(".docx", docx(f"</w:t></w:r>{marked}{field}<w:r><w:t>.")) == [("", "$8 until 3 May.")]


def paragraph(text, more=""):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r>{more}</w:p>"


def text_box(text, *, with_fallback):
    content = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    drawing = f"<w:drawing>{content}</w:drawing>"
    old = f"<mc:Fallback><w:pict><v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict></mc:Fallback>"
    both = f"<mc:AlternateContent><mc:Choice>{drawing}</mc:Choice>{old}</mc:AlternateContent>"
    return f"<w:r>{both if with_fallback else drawing}</w:r>"


@pytest.mark.parametrize("with_fallback", [True, False])
def test_a_word_files_text_boxes_and_footnotes_are_read_where_they_belong(with_fallback):
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    body = paragraph("Dogs are welcome.", note + text_box("Water is free.", with_fallback=with_fallback))
    notes = f'<w:footnote w:id="2">{paragraph("On a lead.")}</w:footnote>'
    assert passages(".docx", docx("# Parking", "Behind us.", body=body, footnotes=notes)) == [
        ("", "Dogs are welcome. (On a lead.)"),
        ("", "Water is free."),
        ("Parking", "Behind us."),
    ]


def test_a_word_files_headers_and_footers_are_read_once_if_they_show():
    section = (
        '<w:sectPr><w:headerReference w:type="default" r:id="header1"/>'
        '<w:headerReference w:type="first" r:id="header2"/>'
        '<w:footerReference w:type="default" r:id="footer1"/></w:sectPr>'
    )
    hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Draft</w:t></w:r>"
    content = docx(
        "# Parking",
        "Behind us.",
        body=f"<w:p><w:pPr>{section}</w:pPr></w:p>{section}",
        header1=paragraph("Open 9 to 5.", hidden + text_box("Call 555 0100.", with_fallback=True)),
        header2=paragraph("An old number that no page shows."),
        footer1=paragraph("Page 1 of 2") + paragraph("1 High Street.", "<w:r><w:tab/><w:t>Leeds</w:t></w:r>"),
    )
    assert passages(".docx", content) == [
        *(("", each) for each in ("Open 9 to 5.", "Call 555 0100.", "1 High Street. Leeds")),
        ("Parking", "Behind us."),
    ]


def test_text_that_a_word_style_hides_is_left_out():
    styles = (
        '<w:style w:type="character" w:styleId="Secret"><w:rPr><w:vanish></w:vanish></w:rPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="Aside"><w:basedOn w:val="Note"/></w:style>'
        '<w:style w:type="paragraph" w:styleId="Shown"><w:basedOn w:val="Note"/>'
        '<w:rPr><w:vanish w:val="0"/></w:rPr></w:style>'
    )
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>'
        f"<w:r><w:rPr>{own}</w:rPr><w:t>{text}</w:t></w:r></w:p>"
        for style, own, text in [
            ("Normal", '<w:rStyle w:val="Secret"/>', "Safe code 1234."),
            ("Note", "", "Alarm code 5678."),
            ("Aside", "", "Till code 9012."),
            ("Aside", '<w:vanish w:val="false"/>', "Dogs are welcome."),
            ("Shown", "", "So are cats."),
        ]
    )
    assert passages(".docx", docx(body=body, styles=styles)) == [
        ("", "Dogs are welcome."),
        ("", "So are cats."),
    ]


@pytest.mark.parametrize("turn", ["0 1 -1 0 800 0", "0 -1 1 0 -200 800", "-1 0 0 -1 595 842"])
def test_a_sideways_page_is_read_like_any_other(turn):
    drawn = [
        line("Allergens", 740, size=16),
        line("Ask us before you order.", 720),
        grid([["Item", "Nuts", "Egg"], ["Brownie", "yes", "no"]], 700),
    ]
    assert passages(".pdf", pdf([f"{turn} cm", *drawn])) == [
        ("Allergens", "Ask us before you order.\n- Item: Brownie; Nuts: yes; Egg: no")
    ]


def test_sideways_headers_and_labels_on_an_upright_page_are_read():
    def rising(text, x, y):
        return f"BT /F1 5 Tf 0 1 -1 0 {x} {y} Tm ({text}) Tj ET"

    table = grid([["Item", "", ""], ["Brownie", "yes", "no"], ["Plain scone", "no", "yes"]], 700)
    drawn = [rising("Nuts", 200, 683), rising("Egg", 300, 683), rising("Prices include tax.", 30, 300)]
    assert "\n".join(text for _, text in passages(".pdf", pdf([table, *drawn]))).split("\n") == [
        "- Item: Brownie; Nuts: yes; Egg: no",
        "- Item: Plain scone; Nuts: no; Egg: yes",
        "Prices include tax.",
    ]


def test_chinese_that_is_written_downwards_is_one_text():
    drawn = [line(letter, 700 - 11 * down) for down, letter in enumerate("楼后有停车场。")]
    assert passages(".pdf", pdf([line("Parking is behind us.", 740), *drawn]))[-1] == ("", "楼后有停车场。")


def test_a_table_without_ruled_lines_keeps_its_columns():
    rows = [["Item", "Nuts", "Egg"], ["Walnut tart", "X", ""], ["Plain scone", "", "X"]]
    drawn = [
        line(text, 700 - 14 * down, x=72 + 120 * across)
        for down, row in enumerate(rows)
        for across, text in enumerate(row)
    ]
    assert passages(".pdf", pdf(drawn)) == [("", "- Item: Walnut tart; Nuts: X\n- Item: Plain scone; Egg: X")]


def test_scanned_pages_among_typed_ones_are_named():
    typed = [line("Dogs are welcome in the garden and on the terrace.", 700 - 12 * n) for n in range(3)]
    content = pdf(typed, [SCAN], [], [SCAN, line("Scanned with a phone", 30)], [SCAN, *typed])
    assert read_content(".pdf", content).unread_pages == [2, 4]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'No.,Question,Answer,Site\n1,Parking,"Yes, behind us.\nIt is free.",Quay\n2,Dogs?,,Quay',
            [("Parking", "Yes, behind us.\nIt is free.\nSite: Quay")],
        ),
        ("Dogs?;Yes.\nCats?;No, sorry.", [("Dogs?", "Yes."), ("Cats?", "No, sorry.")]),
        ("Question,问题,Answer,答案\nDogs?,能带狗吗,Yes.,能。", [("Dogs?", "Yes."), ("能带狗吗", "能。")]),
        ("Answer,Question\nYes.,Dogs?", [("Dogs?", "Yes.")]),
        (
            "Details,Values,\nItem,Price,Unit\nDesk,30,day",
            [("", "- Details; Values\n- Item: Desk; Price: 30; Unit: day")],
        ),
        (
            "Item,Price,Price\n,Small,Large\nLatte,4,5",
            [("", "- Item: Latte; Price Small: 4; Price Large: 5")],
        ),
        ("Mon,closed\nTue,9-5", [("", "- Mon: closed\n- Tue: 9-5")]),
        ("Desk,30,a day\nLocker,20,a month", [("", "- Desk; 30; a day\n- Locker; 20; a month")]),
        (
            "Desks\n\nItem;Price\nDay pass;30,50\n\nHot desk;350\n\n储物柜\n名称;价格（元）\n小柜;20",
            [
                ("Desks", "- Item: Day pass; Price: 30,50\n- Item: Hot desk; Price: 350"),
                ("储物柜", "- 名称: 小柜; 价格（元）: 20"),
            ],
        ),
    ],
)
def test_a_csv_file_is_an_faq_or_a_table(text, expected):
    assert passages(".csv", text) == expected


def test_a_workbook_says_what_it_shows_and_nothing_that_it_hides():
    def arrange(book):
        prices = book["Prices"]
        for cell, written in {"C2": '"S$"#,##0.00', "C3": "0%", "C5": '[$€-407]0" a day"'}.items():
            prices[cell].number_format = written
        prices.merge_cells("A2:A3")
        prices.column_dimensions["D"].hidden = prices.row_dimensions[4].hidden = True
        book["Wages"].sheet_state = "hidden"

    rows = [
        ["Site", "Item", "Price", "Our cost"],
        ["Bugis", "Office", 1800, 900],
        [None, "Student discount", 0.2],
        ["Jurong", "Old plan", 10],
        ["Jurong", "Desk", 12.5],
        ["Jurong", "Tour", time(11)],
    ]
    [(heading, text)] = passages(".xlsx", xlsx({"Prices": rows, "Wages": [["Mei", 4000]]}, arrange))
    assert heading == "Prices"
    assert text.split("\n") == [
        "- Site: Bugis; Item: Office; Price: S$1,800.00",
        "- Site: Bugis; Item: Student discount; Price: 20%",
        "- Site: Jurong; Item: Desk; Price: €13 a day",
        "- Site: Jurong; Item: Tour; Price: 11:00",
    ]


@pytest.mark.parametrize("suffix", [".pdf", ".docx", ".xlsx", ".csv"])
def test_a_small_file_that_swells_is_refused(suffix):
    content = {
        ".pdf": lambda: pdf([line("Dogs.", 700)] * 60_000),
        ".docx": lambda: docx("Dogs. " * 4_000_000),
        ".xlsx": lambda: xlsx({"FAQ": [["Dogs. " * 5000]] * 2000}),
        ".csv": lambda: b"Item," + b"x" * 100_000 + b"\n" + b"a,1\n" * 10_000,
    }[suffix]()
    with pytest.raises(Unreadable, match="holds too much"):
        read_safely(suffix, content)


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".pdf", pdf(["0 0 595 842 re f"]), "scan"),
        (".pdf", b"%PDF-1.4 cut short", "damaged"),
        (".docx", docx("Hello")[:60], "damaged"),
        (".docx", b"\xd0\xcf\x11\xe0" + bytes(100), "password"),
        (".txt", docx("Hello"), "not plain text"),
        (".md", b" \n", "empty"),
        (".html", b"<img src=menu.jpg>", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_says_why(suffix, content, cause):
    with pytest.raises(Unreadable, match=cause):
        read_content(suffix, content)


def test_a_notice_in_large_type_is_not_lost_as_a_heading():
    assert passages(".md", "# Cash only today") == [("", "Cash only today")]


def test_sentences_do_not_end_at_an_abbreviation_or_a_price():
    text = "Ask Dr. Lee. It is $4.50 at 9 a.m. daily! 好的。谢谢"
    found = [text[start:end] for start, end in sentence_spans(text)]
    assert found == ["Ask Dr. Lee.", "It is $4.50 at 9 a.m. daily!", "好的。", "谢谢"]


@pytest.mark.parametrize(
    "text", ["A rule applies. " * 900, "字" * 5000, "x" * 9000], ids=["en", "zh", "unbroken"]
)
def test_a_long_paragraph_is_cut_and_nothing_is_lost(text):
    cut = cut_into_passages([Block(text.strip())])
    assert max(length(each.text) for each in cut) < 3000
    assert "".join(each.text for each in cut).replace(" ", "") == text.replace(" ", "")


@settings(max_examples=150)
@given(
    st.sampled_from([suffix for suffix in READERS if suffix not in (".pdf", ".docx", ".xlsx")]),
    st.lists(
        st.sampled_from(
            [*"#|,-*>?。 \n\u3000\x85\x00a字", "<td>", "<table>", "</table>", "<li>", "<h1>", "<tr>"]
        )
    ),
)
def test_any_text_gives_passages_with_sentences_or_a_reason(suffix, pieces):
    try:
        blocks = read_content(suffix, "".join(pieces).encode()).blocks
    except Unreadable as error:
        assert error.__cause__ is None
    else:
        assert (cut := cut_into_passages(blocks)) and all(each.spans for each in cut)
