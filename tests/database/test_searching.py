from tests.desk import answer


async def test_searches_and_addresses_match_in_either_case_of_any_letter(desk):
    async def call(server, tool, **args):
        return answer(await desk.staff.request("POST", f"/tools/{server}/{tool}", json=args))["result"]

    name = "Émile ÉTOILE [1.5*] Жук 王"
    emile = await call("customers", "add_customer", name=name, email="Émile.Li@example.org")
    for words in ("étoile", name.swapcase(), "e [1.5*] жУК"):
        assert (await call("customers", "list_customers", search=words))["customers"] == [emile], words
    for words in ("é*e", "é?ile", "é.ile", "é%e", "é[m]ile", "é\\", "é("):
        assert (await call("customers", "list_customers", search=words))["customers"] == [], words

    assert await call("customers", "account_for_email", email="émile.li@EXAMPLE.org") == emile
    for other in ("émile.li@example.or", "ém\u0131le.li@example.org"):
        assert await call("customers", "account_for_email", email=other) != emile

    await call("customers", "create_ticket", customer_id=1, issue_description=name, priority_level="low")
    assert (await call("customers", "list_tickets", search="étoile"))["total"] == 1
    await call("feedback", "collect_feedback", customer_name="Ann", feedback=name)
    assert (await call("feedback", "search_feedback", text="étoile"))["count"] == 1
    await desk.say(name)
    assert len((await desk.staff.get("/threads", search="étoile"))["items"]) == 1


async def test_searches_overlook_accents_and_spacing_and_find_a_visitor_as_shown(desk):
    async def total(tool, search):
        return answer(await desk.staff.post(f"/tools/customers/{tool}", search=search))["result"]["total"]

    await desk.staff.post("/tools/customers/add_customer", name="José Núñez", phone="617 555 0111")
    ticket = {"issue_description": "Łukasz called", "priority_level": "low", "contact": "(617) 555-0111"}
    await desk.staff.post("/tools/customers/create_ticket", customer_id=None, **ticket)
    for words in ("nunez", "JOSE NUÑEZ", "6175550111", "617-555"):
        assert await total("list_customers", words) == 1, words
    assert [await total("list_tickets", words) for words in ("lukasz", "6175550111", "6175550112")] == [
        1,
        1,
        0,
    ]
    await desk.say("Hello")
    for name in ("Visitor ", "访客 ", "访客", ""):
        [found] = (await desk.staff.get("/threads", search=name + desk.thread_id[-4:]))["items"]
        assert found["thread_id"] == desk.thread_id
