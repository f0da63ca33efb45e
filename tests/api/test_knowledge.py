"""Documents through the API, and teaching the desk what it lacked."""

from urllib.parse import quote

from frontdesk.testing import ScriptedModel
from tests.desk import answer
from tests.office_files import SCAN, docx, line, pdf, xlsx

MOORING = b"# Mooring\n\nCanoes can be moored in the courtyard pond, free of charge."


async def upload(desk, name, content=MOORING, **params):
    return await desk.staff.request(
        "PUT", f"/documents/{quote(name, safe='')}", content=content, params=params
    )


async def unanswered(desk):
    return [
        (each["text"], each["kind"], each["count"]) for each in (await desk.staff.get("/unanswered"))["items"]
    ]


async def test_a_document_is_uploaded_answered_from_and_removed(desk):
    question, name = "Where can I moor my canoe?", "停车 <img src=x> 100%.md"
    assert answer(await upload(desk, f"staff/{name}"))["staff_only"]
    assert (await desk.visitor().say(question))["sources"] == []
    assert answer(await upload(desk, name))["file"] == name
    assert (await desk.visitor().say(question))["sources"][0]["file"] == name
    assert (await upload(desk, name.upper(), b"Other")).json()["code"] == "document_exists"
    assert (await upload(desk, name, b"\x00\x01\x02\x03" * 9, replace=True)).status_code == 422
    assert (await desk.staff.request("GET", f"/documents/{quote(name)}")).content == MOORING
    answer(await upload(desk, name, MOORING.replace(b"courtyard", b"cellar"), replace=True))
    assert "cellar" in (await desk.visitor().say(question))["reply"]
    assert (await desk.staff.request("DELETE", f"/documents/{quote(name)}")).status_code == 204
    assert (await desk.visitor().say(question))["sources"] == []

    before = sorted(desk.folder.path.rglob("*.md"))
    for bad in (
        "../up.md",
        "/root.md",
        "a\\b.md",
        "staff/../x.md",
        ".hidden.md",
        "a\x00.md",
        "长" * 90 + ".md",
    ):
        assert (await upload(desk, bad)).json()["code"] == "bad_name", bad
    for bad, content, why in [
        ("a.exe", b"MZ", "only .md"),
        ("a.pdf", b"junk", "damaged"),
        ("a.md", b"", "empty"),
    ]:
        assert why in (await upload(desk, bad, content)).json()["detail"]
    for method in ("GET", "DELETE"):
        assert (await desk.staff.request(method, "/documents/..%2Ffrontdesk.toml")).status_code == 404
    assert sorted(desk.folder.path.rglob("*.md")) == before
    assert answer(await upload(desk, "长" * 84 + ".md"))


async def test_a_file_uploaded_again_for_staff_leaves_no_public_copy(desk):
    async def moorings():
        listed = (await desk.staff.get("/documents"))["items"]
        return [each["file"] for each in listed if "moor" in each["file"].lower()]

    for name in ("mooring.md", "mooring (1).md"):
        answer(await upload(desk, name))
    answer(await upload(desk, "staff/mooring.md"))
    assert await moorings() == ["staff/mooring.md"]
    assert (await desk.visitor().say("Where can I moor my canoe?"))["sources"] == []

    answer(await upload(desk, "Moorings.md", b"An older text."))
    assert (await upload(desk, "staff/moorings.md")).json()["code"] == "public_copy"
    assert await moorings() == ["Moorings.md", "staff/mooring.md"]
    answer(await upload(desk, "staff/moorings.md", replace=True))
    assert await moorings() == ["staff/mooring.md", "staff/moorings.md"]

    answer(await upload(desk, "mooring.md", b"What visitors may know."))
    answer(await upload(desk, "staff/mooring.md", b"What staff know.", replace=True))
    assert "mooring.md" in await moorings()


async def test_a_spreadsheet_answers_and_what_cannot_be_read_is_named(desk):
    faq = [["Question", "Answer"], ["Can I moor a canoe?", "Yes, in the courtyard pond."]]
    answer(await upload(desk, "faq.xlsx", xlsx({"Sheet1": faq})))
    assert "courtyard pond" in (await desk.visitor().say("Where can I moor my canoe?"))["reply"]
    scanned = await upload(desk, "menu.pdf", pdf([line("Soup is served hot.", 700)], [SCAN]))
    assert answer(scanned)["unread_pages"] == [2]
    swelling = docx("Dogs. " * 4_000_000)
    assert (await upload(desk, "dogs.docx", swelling)).json()["code"] == "holds_too_much"
    (desk.folder.docs / "dogs.docx").write_bytes(swelling)
    await desk.visitor().say("Do you serve soup?")
    listed = {each["file"]: each for each in (await desk.staff.get("/documents"))["items"]}
    assert (listed["menu.pdf"]["unread_pages"], listed["dogs.docx"]["code"]) == ([2], "holds_too_much")


async def test_a_lesson_is_replaced_only_when_asked(desk):
    async def teach(path="/lessons", **remedy):
        return await desk.staff.post(path, phrase="Do you sell umbrellas?", **remedy)

    for _ in range(2):
        answer(await teach(answer="Yes."))
    for remedy in ({"answer": "No."}, {"intent": "book_room"}):
        assert (await teach(**remedy)).json()["code"] == "lesson_exists"
    assert (await desk.say("Do you sell umbrellas?"))["reply"] == "Yes."
    answer(await teach("/lessons?replace=true", answer="No."))
    assert (await desk.say("Do you sell umbrellas?"))["reply"] == "No."


async def test_a_question_that_differs_in_a_detail_gets_no_taught_answer_and_is_listed(desk):
    others = {
        "Are you open on Christmas Eve?": "Are you open on Christmas Day?",
        "Do you take cards?": "Do you take gift cards?",
        "Do you rent kayaks?": "Do you rent sea kayaks?",
        "平安夜营业吗": "圣诞节营业吗",
    }
    for taught, other in others.items():
        answer(await desk.staff.post("/lessons", phrase=taught, answer="Certainly."))
        assert (await desk.visitor().say(taught))["reply"] == "Certainly."
        assert "Certainly" not in (await desk.visitor().say(other))["reply"]
    assert sorted(await unanswered(desk)) == sorted((other, "question", 1) for other in others.values())
    answer(await desk.staff.post("/lessons", phrase="Do you take gift cards?", answer="No."))
    assert (await desk.visitor().say("Do you accept gift cards?"))["reply"] == "No."
    for each in (await desk.staff.get("/unanswered"))["items"]:
        assert each["text"] != "Do you take gift cards?"
        assert (await desk.staff.request("DELETE", f"/unanswered/{each['id']}")).status_code == 204
    assert await unanswered(desk) == []


async def test_what_the_desk_lacked_is_listed_taught_and_right_for_the_next_visitor(desk):
    for message in ("Do you sell umbrellas?", "do you sell umbrellas", "blorp the wibble", "tomorrow at 3"):
        await (last := desk.visitor()).say(message)
    assert await unanswered(desk) == [
        ("do you sell umbrellas", "question", 2),
        ("tomorrow at 3", "unclear", 1),
        ("blorp the wibble", "off_topic", 1),
    ]
    await last.request("DELETE", f"/threads/{last.thread_id}")
    assert len(await unanswered(desk)) == 2

    written = "Yes: *folding* ones, for $8.\n\nAsk at the counter."
    lesson = answer(await desk.staff.post("/lessons", phrase="Do you sell umbrellas?", answer=written))
    assert len(await unanswered(desk)) == 1
    for message in ("DO YOU SELL UMBRELLAS", "Hi, do you guys sell umbrellas here?"):
        turn = await desk.visitor().say(message)
        assert (turn["reply"], turn["sources"][0]["file"]) == (written, lesson["file"])
    assert (await desk.visitor().say("Do you sell stamps?"))["reply"] != written

    party = "Can I book a room for a karaoke party?"
    assert (await desk.visitor().say(party))["intents"] == ["book_room"]
    answer(await desk.staff.post("/lessons", phrase=party, answer="Sorry, no karaoke."))
    assert (await desk.visitor().say("Could we book a room for karaoke parties"))[
        "reply"
    ] == "Sorry, no karaoke."
    assert (await desk.visitor().say("Can I book a room?"))["intents"] == ["book_room"]

    answer(await desk.staff.post("/lessons", phrase="blorp the wibble", intent="book_room"))
    turn = await desk.say("blorp the wibble tomorrow from 9 to 10")
    assert turn["approvals"][0]["args"]["start_time"] == "2027-01-05 09:00:00"
    answer(await desk.staff.post("/lessons", phrase="yes", intent="cancel_booking"))
    await desk.say("yes")
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]

    assert (await desk.staff.post("/lessons", phrase="x", intent="book_room.fly")).status_code == 422
    neither = await desk.staff.post("/lessons", phrase="x")
    assert neither.json()["detail"] == "body: give either an answer or an intent."
    await desk.staff.request("DELETE", f"/lessons/{lesson['id']}")
    assert (await desk.visitor().say("Do you sell umbrellas?"))["sources"] == []
    again = (await desk.staff.get("/unanswered"))["items"][0]
    await desk.staff.request("DELETE", f"/unanswered/{again['id']}")
    assert again["text"] not in str(await unanswered(desk))


async def test_a_lesson_outweighs_a_chat_model(open_desk):
    async with ScriptedModel() as model:
        desk = await open_desk(model=model)
        answer(await desk.staff.post("/lessons", phrase="你们有充电宝吗", answer="有，请到柜台借用。"))
        assert (await desk.say("有没有充电宝"))["reply"] == "有，请到柜台借用。"
        assert (await desk.say("请问店里有充电宝吗？"))["reply"] == "有，请到柜台借用。"
        answer(await desk.staff.post("/lessons", phrase="What is on my tab?", intent="list_bookings"))
        assert (await desk.say("what's on my tab"))["intents"] == ["list_bookings"]
