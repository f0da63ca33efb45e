"""A misspelt field or option is refused, and never ignored."""

import re


async def test_a_misspelling_changes_nothing_and_names_what_was_meant(desk):
    room = {"id": "loft", "name": "Loft", "seats": 2, "pricePerHour": 3}
    for method, path, sent, remedy in [
        ("POST", "/chat", {"json": {"message": "Hello", "threadId": "x"}}, 'did you mean "thread_id"?'),
        ("POST", "/chat", {"json": {"mesage": "Hello"}}, 'did you mean "message"?'),
        ("POST", "/imports/customers?dry-run=true", {"content": "name\nZoe"}, 'did you mean "dry_run"?'),
        ("PATCH", "/setup", {"json": {"rooms": [room]}}, 'did you mean "price_per_hour"?'),
        ("POST", "/tools/notes/list_tasks", {"json": {"maxResults": 1}}, 'did you mean "max_results"?'),
        ("GET", "/audit?page=2", {}, "use after, limit."),
        ("POST", "/visitors", {"json": {"name": "Zoe"}}, "none is taken here."),
    ]:
        refused = await desk.staff.request(method, path, **sent)
        assert (refused.status_code, remedy in refused.json()["detail"]) == (422, True), refused.text
    assert (await desk.rows("threads"), len(await desk.rows("customers"))) == ([], 10)


async def test_every_route_refuses_an_unknown_option_and_every_page_takes_one(desk):
    described = (await desk.get("/openapi.json"))["paths"]
    routes = [(method, re.sub("{.*?}", "1", path)) for path, item in described.items() for method in item]
    for method, path in [*routes, ("post", "/a2a"), ("post", "/mcp/rooms")]:
        refused = await desk.staff.request(method, f"{path}?utm_source=news")
        assert (refused.status_code, refused.json()["code"]) == (422, "unknown_option"), path
    for page in ("/", "/console", "/booking", "/qr", "/docs", "/widget.js", "/assets/shared/api.js"):
        assert (await desk.request("GET", f"{page}?utm_source=news&fbclid=1")).status_code == 200, page
