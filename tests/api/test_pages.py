import json
import re
from io import BytesIO
from pathlib import Path

import pytest
import segno

WEB = Path(__file__).parents[2] / "api" / "web"


def holes_by_key(words, prefix=""):
    """A plural counts as one string, since languages differ in its forms."""
    if isinstance(words, str) or ("other" in words and set(words) <= {"one", "other"}):
        text = words if isinstance(words, str) else words["other"]
        return {prefix: set(re.findall(r"\{(\w+)\}", text))}
    return {
        key: holes for name in words for key, holes in holes_by_key(words[name], f"{prefix}.{name}").items()
    }


@pytest.mark.parametrize(
    "english", sorted(WEB.rglob("*.en.json")), ids=lambda path: path.relative_to(WEB).as_posix()
)
def test_both_languages_have_the_same_strings(english):
    chinese = english.with_name(english.name.replace(".en.", ".zh."))
    assert holes_by_key(json.loads(english.read_bytes())) == holes_by_key(json.loads(chinese.read_bytes()))


def test_no_script_turns_text_into_markup():
    sinks = re.compile(r"\.(innerHTML|outerHTML|insertAdjacentHTML|srcdoc)\b|document\.write|\beval\(")
    assert [path.name for path in WEB.rglob("*.js") if sinks.search(path.read_text("utf-8"))] == []


async def test_pages_are_guarded_and_revalidated(open_desk):
    desk = await open_desk('allowed_sites = ["https://shop.example"]', own=True)
    framed_by = {"/": "'self' https://shop.example", "/console": "'none'", "/booking": "'none'"}
    for path, sites in framed_by.items():
        headers = (await desk.request("GET", path)).headers
        policy = headers["content-security-policy"]
        assert policy.endswith(f"frame-ancestors {sites}") and "unsafe" not in policy
        assert (headers["referrer-policy"], headers["x-content-type-options"]) == ("no-referrer", "nosniff")

    assert (await desk.request("HEAD", "/health")).status_code == 200
    script = await desk.request("GET", "/assets/shared/dom.js")
    assert script.headers["content-type"].startswith("text/javascript")
    again = await desk.request("GET", "/assets/shared/dom.js", {"If-None-Match": script.headers["etag"]})
    assert (again.status_code, again.headers["cache-control"]) == (304, "no-cache")
    for path in ("%2e%2e/pages.py", "shared", "console/index.html", "shared/dom.js%00"):
        assert (await desk.request("GET", f"/assets/{path}")).status_code == 404


async def test_the_front_routes_give_each_person_only_their_own(open_desk):
    desk = await open_desk(public_url="https://desk.example")
    front = await desk.get("/front")
    assert (front["name"], front["sample"], front["mail"]) == ("Juniper Café", True, False)

    expected = BytesIO()
    code = segno.make_qr("https://desk.example/?location=riverside", error="q")
    code.save(expected, kind="svg", scale=8, light="white", omitsize=True)
    assert (await desk.request("GET", "/locations/riverside/qr")).content == expected.getvalue()
    assert (await desk.request("GET", "/locations/moon/qr")).status_code == 404

    alice, visitor = desk.customer(1), await desk.visitor_with_token()
    await alice.say("Remember that I take oat milk")
    [memory] = (await alice.get("/memories"))["items"]
    for other in (desk, visitor, desk.staff):
        assert (await other.get("/memories"))["items"] == []
        assert (await other.request("DELETE", f"/memories/{memory['memory_id']}")).status_code == 404
    assert (await alice.request("DELETE", f"/memories/{memory['memory_id']}")).status_code == 204
    assert (await alice.get("/memories"))["items"] == []


async def test_an_unknown_name_in_a_path_is_not_found_and_the_icon_is(desk):
    for method, path in (("POST", "/workflows/x/runs"), ("GET", "/workflows/x/runs"), ("GET", "/exports/x")):
        response = await desk.staff.request(method, path)
        assert response.status_code == 404 and response.json()["detail"].startswith('There is no "x". Use ')
    assert (await desk.request("GET", "/favicon.ico")).headers["content-type"] == "image/svg+xml"


async def test_markdown_is_bounded_and_has_an_allowance_of_its_own(open_desk):
    desk = await open_desk(rate_limit=10)

    async def read(text):
        return await desk.request("POST", "/markdown", json=[text])

    assert (await read("|a|b|\n|-|-|\n|1|2|")).json()[0][0][0] == "table"
    # Each short row would be filled out to a hundred cells.
    for costly in ("|a" * 100 + "\n" + "|-" * 100 + "\na" * 500, "![" * 500):
        assert (await read(costly)).json() == [[["p", {}, [costly]]]]
    assert [(await read("a" * 10_000)).status_code for _ in range(2)] == [200, 429]
    assert (await desk.say("Hello"))["status"] == "done"


async def test_whatever_can_be_taught_has_words_in_the_console(desk):
    words = json.loads((WEB / "console" / "knowledge" / "strings.zh.json").read_bytes())["intents"]
    names = {each["name"].replace(".", "/") for each in (await desk.staff.get("/intents"))["items"]}
    assert names - words.keys() == set()
