import io
import json
import zipfile
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from openpyxl import Workbook

from frontdesk.folder.data_folder import DataFolder
from frontdesk.settings import Settings
from frontdesk.transfer.interface import ImportOptions
from frontdesk.transfer.transfers import Files
from tests.desk import Clock

SETTINGS = """# Our own words, which must stay.
name = "Juniper"

[[locations]]
id = "downtown"  # the first one
name = "Downtown"
names = { zh = "市中心店" }

[[locations]]
id = "riverside"
name = "Riverside"
"""
PLAIN = """date,name,comment,rating
2026-03-14,Ann,"Cold, and late",2
2026-03-04,王伟,咖啡很好喝，服务也很周到,5
"""
TWO = [("2026-03-14", "Ann", "Cold, and late", 2), ("2026-03-04", "王伟", "咖啡很好喝，服务也很周到", 5)]
EXPORTS = Path(__file__).parent / "exports"


class Owner:
    def __init__(self, files):
        self.files = files

    def load(self, content, kind="feedback", progress=lambda *step: None, **options):
        content = content.encode() if isinstance(content, str) else content
        self.files.business = self.files.folder.business()
        return self.files.load(kind, io.BytesIO(content), ImportOptions(**options), progress)

    def held(self, kind, *fields):
        self.files.business = self.files.folder.business()
        self.files.export(kind, "jsonl", file := io.BytesIO())
        return [tuple(json.loads(line)[each] for each in fields) for line in file.getvalue().splitlines()]

    def adds(self, content, *fields, kind="feedback", **options):
        before, report = len(self.held(kind)), self.load(content, kind, **options)
        assert report.problems == []
        return self.held(kind, *fields)[before:]

    def refusal(self, content, kind="feedback", **options):
        before, report = self.held(kind), self.load(content, kind, **options)
        assert self.held(kind) == before and not report.stored
        return report.problems


@pytest.fixture
def owner(tmp_path, database_url):
    (tmp_path / "frontdesk.toml").write_text(SETTINGS, encoding="utf-8")
    folder = DataFolder(Settings(data=tmp_path, timezone="Asia/Shanghai", database_url=database_url))
    with ExitStack() as stack:
        yield Owner(Files(folder, stack.enter_context(folder.database()), folder.business(), Clock()))


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def flags(problem):
    return [f"{each.option} {each.value}" for each in problem.choices]


def test_the_same_table_is_known_however_it_was_saved(owner):
    stored = owner.adds(PLAIN, "created_at", "customer_name", "feedback", "rating", "sentiment", "topics")
    assert [(when[:10], *rest[:3]) for when, *rest in stored] == TWO
    assert [each[4] for each in stored] == ["negative", "positive"]
    assert stored[1][5]["service"] == "positive"

    rows = [";".join(map(str, row)) for row in TWO]
    body = PLAIN.partition("\n")[2]
    saved = {
        "GBK": ("评价时间,顾客姓名,评价内容,评分\n" + body).encode("gbk"),
        "UTF-16": PLAIN.encode("utf-16"),
        "old Mac": b"\xef\xbb\xbf" + PLAIN.replace("\n", "\r").encode(),
        "sep line": "\r\n".join(["sep=;", "Datum Date;Customer Name;Review Text;Stars", *rows]),
        "title, gaps and totals": f"March report\nShop,Downtown\n,,,\n\n{PLAIN}\nTotal,,2,3.5\n",
        "questions": "Timestamp,What is your name?,What could we do better?,How would you rate us overall?\n"
        + body.replace("Cold, and late", "Cold,  and late")
        .replace(",2\n", ",2 stars\n")
        .replace(",5\n", ",10/10\n"),
        "two header rows": "Date,Name,Any comments?,Rating\n,,Open-Ended Response,Response\n" + body,
        "three header rows": "Q1,Q2,Q3,Q4\nVisit date,Your name,Please tell us why,Your score?\n"
        + ",".join(['"{""ImportId"":""QID""}"'] * 4)
        + f"\n{body}",
        "group row": "About,,Opinion,\n" + PLAIN,
        "pasted twice": PLAIN.replace("2\n2026", "2\ndate,name,comment,rating\n2026"),
        "day first": PLAIN.replace("2026-03-14", "14/03/2026").replace("2026-03-04", "04/03/2026"),
        "JSON": json.dumps(
            {
                "reviews": [
                    {"createTime": d, "reviewer": {"displayName": n}, "comment": c, "starRating": r}
                    for d, n, c, r in TWO
                ]
            },
            indent=2,
        ),
        "workbook": workbook(
            Notes=[["Read me"], ["Exported by hand"]],
            Data=[
                ["Feedback"],
                [],
                [None, "Date", "Name", "Comment", "Rating"],
                [None, 46095, *TWO[0][1:]],
                [None, datetime(2026, 3, 4), *TWO[1][1:]],
            ],
        ),
    }
    for name, content in saved.items():
        report = owner.load(content)
        assert (report.problems, report.known, report.added) == ([], 2, 0), name
        assert {each.field for each in report.columns} == {
            "created_at",
            "customer_name",
            "feedback",
            "rating",
        }, name


def test_every_record_of_a_json_file_is_found_wherever_it_is_wrapped(owner):
    ann, wei = ({"date": d, "name": n, "comment": c, "rating": r} for d, n, c, r in TWO)
    photos = {"photos": [{"url": "a.jpg"}]}
    files = [
        json.dumps({"status": "OK", "total": 2, "reviews": [ann, wei]}),
        json.dumps({"errors": [], **photos, "result": {"reviews": [ann, wei]}}, indent=2),
        json.dumps({"comments": [ann, wei]}),
        json.dumps({"early": [ann], "late": [wei]}),
        f"{json.dumps({'reviews': [ann]})}\n{json.dumps({'reviews': [wei]})}",
        f"{json.dumps([ann])}\n{json.dumps([wei])}",
        f"{json.dumps(photos | ann)}\n{json.dumps(photos | wei)}",
        f"{json.dumps(ann, indent=2)}\n{json.dumps(photos | wei, indent=2)}",
        f"```json\n[{json.dumps(ann)},\n{json.dumps(wei)},]\n```",
    ]
    owner.load(PLAIN)
    for content in files:
        report = owner.load(content)
        assert (report.problems, report.known, report.added) == ([], 2, 0), content
    assert owner.load(json.dumps(photos | ann)).known == 1

    wrapped = json.dumps({"reviews": [ann, wei | {"rating": 9}]}, indent=2)
    assert [(each.line, each.code) for each in owner.refusal(wrapped)] == [(9, "bad_rating")]
    assert [(each.line, each.code) for each in owner.refusal(f"[{json.dumps(ann)},\n")] == [(1, "bad_json")]
    pages = f"{json.dumps({'status': 'OK', 'reviews': [ann]})}\n" * 2
    assert owner.refusal(pages)


def test_a_json_list_that_is_left_out_is_named(owner):
    lists = {
        "reviews": [{"comment": "Good", "rating": 5}],
        "旧评价": [{"comment": "Bad"}, {"comment": "Slow"}],
    }
    report = owner.load(json.dumps(lists, indent=2), dry_run=True)
    [note] = [each.text for each in report.notes if each.code == "other_lists"]
    assert report.added == 1 and '"旧评价"' in note and "2 rows: lines 9, 12" in note


def test_a_name_that_fits_several_locations_is_asked_about(owner):
    places = {"a": "Quay Shop", "b": "Quay Café", "c": "Hall A+", "d": "Hall A-"}
    listed = "".join(f'[[locations]]\nid = "{key}"\nname = "{name}"\n' for key, name in places.items())
    owner.files.folder.business_file.write_text(SETTINGS + listed, encoding="utf-8")
    placed = "comment,location\nTasty,quay shop\nQuick,Quay Cafe\nCosy,Hall A+\nLoud,Hall A-\n"
    assert owner.adds(placed, "location") == [(key,) for key in places]
    for name in ("Quay", "Hall A"):
        assert f"replace location:{name}=a" in flags(owner.refusal(f"comment,location\nFine,{name}\n")[0])


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_an_export_from_the_hour_that_comes_twice_adds_nothing(owner, format):
    owner.files.folder.settings.timezone = ZoneInfo("America/New_York")
    tickets = [
        {"issue": "Lost hat", "created_at": when, "comments": [{"comment": "Found", "created_at": when}]}
        for when in ("2026-11-01T05:30:00Z", "2026-11-01T06:30:00Z")
    ]
    held = owner.adds(json.dumps(tickets), "created_at", "comments", kind="tickets")
    assert [(when, comments[0]["created_at"]) for when, comments in held] == [
        ("2026-11-01 01:30:00",) * 2,
        ("2026-11-01 01:30:00-05:00",) * 2,
    ]
    owner.files.export("tickets", format, file := io.BytesIO())
    assert owner.adds(file.getvalue(), kind="tickets") == []


def test_odd_text_stays_as_it_was_written(owner):
    files = {
        "評價內容,評分\n服務態度很差，等了半個小時,一星\n".encode("big5"): ["服務態度很差，等了半個小時"],
        "comment;stars\nCrème brûlée – très bon;5\n".encode("cp1252"): ["Crème brûlée – très bon"],
        b'comment\tstars\n"Fresh" cake was stale\t1\n': ['"Fresh" cake was stale'],
        b"Feedback\nSlow, loud, dear\nAverage\nWhat a view\n": ["Slow, loud, dear", "Average", "What a view"],
        b"Title,Review,Notes\nSuperb,We loved it,Rang her back on Monday\n": ["Superb\nWe loved it"],
        b"How was it?,Anything else?\nGood,(skipped)\nOK,No\nPoor,More vegan food please\n": [
            "",
            "No",
            "More vegan food please",
        ],
        workbook(A=[["comment"], ["=1+1 was my table number"]]): ["=1+1 was my table number"],
    }
    assert owner.adds("name,comment\n匿名用户,Fine\n", "customer_name") == [("Anonymous",)]
    for content, texts in files.items():
        assert [text for (text,) in owner.adds(content, "feedback")] == texts


def test_bad_rows_are_named_by_their_own_line_and_nothing_is_stored(owner):
    content = (
        'Survey\n\ncomment,rating,date\n"Two\nlines",4,2026-03-01\nFine,six,2026-03-01\n\n'
        "Good,4,30 Feb 2026\nGood, really,4,2026-03-01\nGood,7,2026-03-01\n"
    )
    problems = owner.refusal(content)
    assert [(each.line, each.code) for each in problems] == [
        (6, "bad_rating"),
        (8, "bad_date"),
        (9, "too_wide"),
        (10, "bad_rating"),
    ]
    assert problems[0].text == 'rating "six" is not between 1 and 5.'
    for content, line, code in [
        ('comment,rating\nGood,4\n"Cut short,4\nFine,3\n', 3, "open_quote"),
        ('{"feedback": "Good"}\n\n{"feedback": \n', 3, "bad_json"),
        ("comment\n好喝好喝好喝好喝好喝好喝\n".encode() + b"caf\xe9\n", 3, "undecodable"),
        (b"", None, "empty_file"),
        (b"%PDF-1.7\n", None, "not_a_table"),
        (b"PK\x03\x04 and no more", None, "damaged_workbook"),
    ]:
        assert [(each.line, each.code) for each in owner.refusal(content)] == [(line, code)]


def test_what_is_ambiguous_is_asked_and_the_answer_settles_it(owner):
    dated = "date,comment\n03/04/2026,Nice\n"
    [question] = owner.refusal(dated)
    assert [each.label for each in question.choices] == ["3 April 2026", "4 March 2026"]
    assert owner.adds(dated, "created_at", dates="month-first") == [("2026-03-04 00:00:00",)]
    assert owner.load(dated, dates="day-first").added == 0

    scored = "comment,score\nLovely,9\nSo-so,5\nGood,8\n"
    assert "scale 1-10" in flags(owner.refusal(scored)[0])
    assert owner.adds(scored, "rating", scale="1-10") == [(5,), (3,), (4,)]

    survey = "Time,How would you rate the food?,How would you rate the wifi?\n2026-03-14,5,1\n"
    assert flags(owner.refusal(survey)[0])[:2] == ["map rating=#2", "map rating=#3"]
    assert owner.adds(survey, "feedback", "rating", "sentiment", map=["rating=wifi"]) == [("", 1, "negative")]

    placed = "comment,branch\nTasty,Riverside shop\nQuick,市中心\nCosy,Airport\n"
    [question] = owner.refusal(placed)
    assert question.line == 4 and "replace location:Airport=downtown" in flags(question)
    assert owner.load(placed, replace=["location:Airport=downtown"], dry_run=True).added == 3
    assert owner.adds(placed, "location", add_locations=True) == [("riverside",), ("downtown",), ("airport",)]
    assert owner.files.business.location("airport").name == "Airport"

    assert owner.refusal("comment,store\nWarm,Quay Street\n")[0].code == "unknown_location"
    chain = "".join(f"Fine,Town {number}\n" for number in range(40))
    assert flags(owner.refusal(f"comment,store\n{chain}")[0]) == ["add_locations true", "map location="]
    assert owner.load(f"comment,location\n{chain}", dry_run=True).added == 40

    months = workbook(May=[["comment"], ["Sunny"]], June=[["comment"], ["Rainy"]])
    assert flags(owner.refusal(months)[0]) == ["sheet May", "sheet June", "sheet *"]
    assert owner.adds(months, "feedback", sheet="*") == [("Sunny",), ("Rainy",)]


def test_a_column_that_only_looks_right_is_not_misread(owner):
    dishes = ["soup", "cake", "coffee", "tea", "salad", "bread", "pie", "pasta", "curry", "toast"]
    rows = [f"The {each} was delicious and wonderful,1" for each in dishes]
    rows += [f"The {each} was cold and disgusting,3" for each in dishes[:3]]
    [question] = owner.refusal("\n".join(["comment,rating", *rows]))
    assert question.code == "upside_down" and "scale 3-1" in flags(question)

    assert (
        owner.refusal("\n".join(["comment,score", *rows[8:12]]).replace(",3", ",5"))[0].code == "upside_down"
    )
    unrelated = [f"{row[:-1]}{stars}" for stars, row in zip([2, 4] * 7, rows, strict=False)]
    unrelated += [f"The {each} was stale and awful,3" for each in dishes[:3]]
    notes = owner.load("\n".join(["comment,score", *unrelated]), dry_run=True).notes
    assert "unrelated_ratings" in [each.code for each in notes]
    menu = "item,description,price\nLatte,Espresso with steamed milk,3.50\n"
    assert flags(owner.refusal(menu)[0]) == ["map feedback=#2"]

    report = owner.load("\n".join(["comment,tier", *rows]), dry_run=True)
    assert [each.field for each in report.columns] == ["feedback", None]
    assert "like_a_rating" in [each.code for each in report.notes]

    report = owner.load("feedback,buyer_review\n1,Works very well\n0,Broke in a week\n", dry_run=True)
    assert [each.field for each in report.columns] == [None, "feedback"]

    assert (
        owner.refusal("Id,Do you cycle?,Age\n,Response,Response\n1,Yes,30\n2,No,41\n")[0].code
        == "no_feedback"
    )
    assert (
        owner.refusal("Ticket ID,Description,Priority\n1,The printer is jammed again,High\n")[0].code
        == "other_kind"
    )
    assert owner.refusal(PLAIN, "customers")[0].code == "other_kind"


def test_equal_rows_both_count_and_a_grown_file_adds_only_what_is_new(owner):
    first = "comment,rating\nGood,5\nGood,5\n"
    assert owner.load(first).added == 2
    owner.files.clock.advance(days=3)
    assert owner.load(first).added == 0
    grown = "comment,rating\nGood,3\nGood,5\nGood,5\nGood,5\n"
    assert owner.adds(grown, "rating") == [(3,), (5,)]


def test_of_two_imports_at_once_only_one_stores(owner):
    others = []

    def meanwhile(stage, done, total):
        # It also shows that the first import holds no lock while it reads the texts or stages the rows.
        if stage == "storing" and done and not others:
            others.append(owner.load(PLAIN))

    [problem] = owner.load(PLAIN, progress=meanwhile).problems
    assert problem.code == "changed_meanwhile" and others[0].stored
    assert len(owner.held("feedback")) == 2


def test_tickets_follow_their_customers_to_new_numbers(owner):
    owner.load("name,email\nFirst Here,first@example.com\nAnn Lee,ann@example.com\n", "customers")
    customers = "客户编号,姓,名,手机,邮箱,状态\n1,王,伟,13800138000,,停用\n"
    customers += "77,Lee,Ann,,ANN@example.com,正常\nC-9,Diaz,Jo,,,\n"
    added = owner.adds(customers, "customer_id", "name", "account_status", "external_id", kind="customers")
    assert added == [(3, "王伟", "disabled", None), (4, "Jo Diaz", "active", "C-9")]

    tickets = "Customer ID,Subject,Description,Priority,Status\n1,Refund,Charged twice,Urgent,Closed\n"
    tickets += "77,Wifi,,,\nC-9,Key,,low,Pending\n"
    assert owner.adds(
        tickets, "customer_id", "issue_description", "priority_level", "status", kind="tickets"
    ) == [
        (3, "Refund\nCharged twice", "high", "resolved"),
        (2, "Wifi", "medium", "open"),
        (4, "Key", "low", "in_progress"),
    ]
    assert owner.load(tickets, "tickets").added == 0
    strangers = "customer_id,customer_name,issue\n2,Somebody Else,Lost coat\n500,,Lost hat\n"
    assert [each.code for each in owner.refusal(strangers, "tickets")] == [
        "other_customer",
        "unknown_customer",
    ]
    assert owner.adds("customer id,review\n2,Not Ann's words\n", "customer_id") == [(None,)]
    assert owner.refusal("name,phone\nBo,1.38E+10\n", "customers")[0].code == "rounded"


def test_a_namesake_with_another_number_is_another_customer(owner):
    owner.load("customer_id,name\n1,王伟\n", "customers")
    assert owner.adds("customer_id,name\n2,王伟\n", "customer_id", kind="customers") == [(2,)]
    assert owner.load("customer_id,name\n2,王伟\n1,王伟\n", "customers").added == 0
    assert owner.load("name\n王伟\n", "customers").added == 0


def test_a_chinese_name_in_two_columns_has_its_surname_first(owner):
    assert owner.adds("名,姓\n伟,王\n", "name", kind="customers") == [("王伟",)]
    assert owner.adds("甲,乙\n李,娜\n", "name", kind="customers", map=["name=甲", "name=乙"]) == [("李娜",)]


def test_the_longest_contact_and_an_escaped_null_are_stored(owner):
    ticket = {"issue": "Lost hat", "contact": "x" * 500, "comments": [{"comment": "a\0b"}]}
    [(contact, comments)] = owner.adds(json.dumps(ticket), "contact", "comments", kind="tickets")
    assert (contact, comments[0]["comment"]) == ("x" * 500, "a\ufffdb")


def test_a_room_given_twice_or_priced_by_the_day_is_refused(owner):
    assert owner.refusal(json.dumps([{"room": "Nook", "seats": 2}] * 2), "rooms")[0].code == "twice"
    assert owner.refusal("room,seats,price\nNook,2,€200/day\n", "rooms")[0].code == "bad_price"


def test_a_room_s_equipment_is_a_list(owner):
    rooms = 'room,seats,equipment\nHall,40,"piano, 投影仪"\n'
    assert owner.adds(rooms, "name", "features", kind="rooms") == [("Hall", ["piano", "投影仪"])]


def test_rooms_go_into_the_settings_whose_comments_stay(owner):
    rooms = "Room;Capacity;Hourly rate;Branch\nGarden room;6 people;€12,50;Riverside\n阁楼;20人;¥1,200;\n"
    assert owner.load(rooms, "rooms", dry_run=True).added == 2
    assert [each.line for each in owner.refusal(rooms + "Nook;many;;\n", "rooms")] == [4]
    assert owner.files.folder.business_file.read_text(encoding="utf-8") == SETTINGS
    assert owner.adds(rooms, "room_id", "seats", "price_per_hour", "location", kind="rooms") == [
        ("garden-room", 6, 12.5, "riverside"),
        ("阁楼", 20, 1200, "downtown"),
    ]
    assert owner.load(rooms, "rooms").added == 0
    assert owner.files.folder.business_file.read_text(encoding="utf-8").startswith(SETTINGS)


def repacked(content, name, old, *new):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as book,
        zipfile.ZipFile(file := io.BytesIO(), "w", 8, compresslevel=1) as copy,
    ):
        for member in book.namelist():
            before, found, after = book.read(member).partition(old)
            assert found or member != name
            with copy.open(member, "w") as written:
                written.writelines([before, *new, after] if member == name else [before, found, after])
    return file.getvalue()


@pytest.mark.parametrize(
    ("file", "customers"),
    [
        (
            "outlook-contacts.csv",
            [
                ("Ada Marsh", "ada@example.com", "07700 900101"),
                ("Ben Okoro", "ben@example.com", "0113 496 0000"),
                ("Cleo Diaz", None, "0113 496 0002"),
            ],
        ),
        (
            "google-contacts.csv",
            [
                ("Ada Marsh", "ada@example.com", "+44 7700 900101"),
                ("Ben Okoro", "ben@example.com", "07700 900102"),
                ("Hill Bakery", "orders@example.net", "0113 496 0001"),
                ("王小明", None, "138 0013 8000"),
            ],
        ),
        (
            "shop-customers.csv",
            [
                ("Ada Marsh", "ada@example.com", "+447700900101"),
                ("Ben Okoro", "ben@example.com", "+447700900102"),
                ("cleo", "cleo@example.com", None),
            ],
        ),
        ("phone-contacts.vcf", [("Ada Marsh", "ada@example.com", "+44 7700 900101")]),
    ],
)
@pytest.mark.parametrize("by_hand", [False, True])
def test_address_books_give_each_name_and_first_number(owner, file, customers, by_hand):
    content = (EXPORTS / file).read_bytes()
    # The console names every column once staff change any.
    columns = owner.load(content, "customers", dry_run=True).columns if by_hand else []
    given = [f"{each.field}=#{each.number}" for each in columns if each.field]
    assert owner.adds(content, "name", "email", "phone", kind="customers", map=given) == customers


def test_only_a_customers_own_details_fill_a_gap(owner):
    content = "Name,Email 1,Email 2,Manager Email,Phone,Emergency Phone\n"
    content += "Lee Lee,,lee@example.com,,,0113 496 0000\nJo,,,boss@example.com,,\n"
    held = owner.adds(content, "name", "email", "phone", kind="customers")
    assert held == [("Lee Lee", "lee@example.com", None), ("Jo", None, None)]
    assert owner.refusal("Company,Contact\nHill Ltd,Ann Lee\n", "customers")[0].code == "no_column"
    names = "Name,Surname\nAnn,Ng\nBo Diaz,Diaz\nLee,Lee\n"
    assert owner.adds(names, "name", kind="customers") == [("Ann Ng",), ("Bo Diaz",), ("Lee Lee",)]


def test_cards_of_every_version_are_read_and_a_broken_one_is_named(owner):
    android = "VERSION:2.1\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=E7=8E=8B;=E5=B0=8F=\n=E6=98=8E;;;"
    cards = [
        f"{android}\nTEL;CELL:13800138000\nTEL;HOME:02112345678",
        "VERSION:3.0\nN:;;;;\nORG:Hill\\, Ltd;Sales\nitem1.TEL;type=pref:0113 496 0001",
        "VERSION:4.0\nFN:Cleo\n  Diaz\nTEL;VALUE=uri:tel:+44-113-496-0002",
    ]
    content = "".join(f"BEGIN:VCARD\n{card}\nEND:VCARD\n\n" for card in cards).replace("\n", "\r\n")
    [problem] = owner.refusal(content + "BEGIN:VCARD\r\nFN:Cut", "customers")
    assert (problem.code, problem.line) == ("bad_card", 23)
    assert owner.refusal(content)[0].code == "other_kind"
    assert owner.adds(content, "name", "phone", kind="customers") == [
        ("王小明", "13800138000"),
        ("Hill, Ltd", "0113 496 0001"),
        ("Cleo Diaz", "+44-113-496-0002"),
    ]


def test_reviews_tickets_and_short_answers_read_as_their_programs_meant_them(owner):
    def added(file, *fields, **options):
        return [each for (each,) in owner.adds((EXPORTS / file).read_bytes(), *fields, **options)]

    assert added("business-profile-reviews.json", "customer_name") == ["Ada M", "Ben O", "Cleo D"]
    assert added("helpdesk-tickets.csv", "assignee", kind="tickets") == [None, "Sam Reed", "Sam Reed"]
    comments = added("short-answers.csv", "feedback")
    assert comments[:3] == ["Nothing", "More parking", "Faster wifi"] and sum(map(bool, comments)) == 18
    survey = "评分,您点了什么？,有什么需要改进？\n4,拿铁,车位\n2,红茶,太吵\n"
    assert owner.adds(survey, "feedback") == [("车位",), ("太吵",)]


def test_a_workbook_is_read_whatever_its_styles(owner):
    content = workbook(A=[["date", "comment"], [datetime(2026, 3, 4, 9), "Nice"]])
    content = repacked(content, "xl/styles.xml", b"</fills>", b"<fill/></fills>")
    content = repacked(content, "xl/styles.xml", b"</fonts>", b'<font><family val="34"/></font></fonts>')
    assert owner.adds(content, "created_at", "feedback") == [("2026-03-04 09:00:00", "Nice")]


@pytest.mark.parametrize("megabytes", [60, 210])
def test_a_workbook_that_swells_is_refused(owner, megabytes):
    cell = (b'<row><c t="inlineStr"><is><t>', *[b"a" * 10**6] * megabytes, b"</t></is></c></row></sheetData>")
    content = repacked(workbook(A=[["comment"]]), "xl/worksheets/sheet1.xml", b"</sheetData>", *cell)
    assert [each.code for each in owner.refusal(content)] == ["large_workbook"]


def test_json_whose_every_record_has_new_keys_is_refused(owner):
    assert owner.refusal(json.dumps([{f"k{n}": 1} for n in range(3000)]))[0].code == "too_many_keys"


def test_another_name_with_a_stored_address_is_another_customer(owner):
    owner.load("name,email\nAnn Lee,lee@example.com\n,jo@example.com\n", "customers")
    same = 'name,email\n"Lee, Ann",LEE@example.com\nJo Diaz,jo@example.com\n'
    assert (
        owner.load(same, "customers").known
        == owner.load("name,email\n,lee@example.com\nJo,jo@example.com", "customers").known
        == 2
    )
    other = "name,email\nBob Lee,lee@example.com\n"
    assert [each.code for each in owner.load(other, "customers").notes] == ["taken_email"]
    assert owner.held("customers", "name", "email")[::2] == [
        ("Ann Lee", "lee@example.com"),
        ("Bob Lee", None),
    ]
    assert owner.load(other + "Cy,\n", "customers").added == 1
    tickets = "name,email,issue\nBob Lee,lee@example.com,Key\nAnnie,lee@example.com,Door\n"
    assert owner.adds(tickets, "customer_id", kind="tickets") == [(None,), (1,)]


def test_a_short_undated_row_in_another_months_file_is_asked_about(owner):
    june, july = "comment,rating\nGood,5\nSlow,2\n", "comment,rating\nNice,4\nGood,5\n"
    owner.load(june)
    [question] = owner.refusal(july)
    assert (question.line, flags(question)) == (3, ["repeats same", "repeats new"])
    assert owner.load(july, repeats="same", dry_run=True).added == 1
    assert owner.adds(july, "feedback", repeats="new") == [("Nice",), ("Good",)]
    assert owner.adds(july) == owner.adds(july, repeats="new") == owner.adds(june) == []
