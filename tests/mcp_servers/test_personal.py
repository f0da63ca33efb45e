from tests.desk import answer


async def test_a_record_that_is_found_in_two_ways_is_exported_once(desk):
    ticket = (await desk.rows("tickets", customer_id=2))[0]
    comment = "Wrote to bob.martinez@example.com"
    answer(
        await desk.staff.post("/tools/customers/comment_on_ticket", ticket_id=ticket["id"], comment=comment)
    )
    held = await desk.staff.get("/people/customer:2")
    assert [each["comment"] for each in held["records"]["ticket_comments"]].count(comment) == 1
