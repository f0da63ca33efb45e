import pytest
from mcp import ClientSession, McpError, StdioServerParameters, stdio_client, types
from mcp.shared.memory import create_connected_server_and_client_session

from frontdesk.domain.caller import OWNER, Caller
from frontdesk.domain.calls import META_KEY, Envelope
from frontdesk.folder.data_folder import DataFolder
from frontdesk.mcp_servers.docs.tools import SERVER
from frontdesk.mcp_servers.serving import Serving
from frontdesk.mcp_servers.work import Host
from frontdesk.sample.seed import fill_with_sample
from frontdesk.service.host import library_of
from frontdesk.settings import Settings
from tests.desk import Clock
from tests.processes import COMMAND

VISITOR, CUSTOMER = Caller(role="visitor", id="v"), Caller(role="customer", id="1")


class Docs:
    def __init__(self, host, folder):
        self._server, self.path = Serving(SERVER, host, inside_desk=True).server, folder.docs

    async def call(self, caller, tool, **args):
        async with create_connected_server_and_client_session(self._server) as session:
            return (await session.call_tool(tool, args, meta=_meta(caller))).structuredContent

    async def search(self, query, caller=VISITOR, **more):
        return (await self.call(caller, "search_docs", query=query, **more))["passages"]

    async def resources(self, caller):
        async with create_connected_server_and_client_session(self._server) as session:
            params = types.PaginatedRequestParams(_meta=caller and _meta(caller))
            return {
                each.name: str(each.uri) for each in (await session.list_resources(params=params)).resources
            }

    async def read(self, caller, uri):
        request = types.ReadResourceRequest(params={"uri": uri, "_meta": _meta(caller)})
        async with create_connected_server_and_client_session(self._server) as session:
            try:
                answer = await session.send_request(types.ClientRequest(request), types.ReadResourceResult)
            except McpError:
                return None
        return answer.contents[0].text


def _meta(caller):
    return {META_KEY: Envelope(caller=caller).model_dump(mode="json")}


@pytest.fixture
def folder(tmp_path, database_url):
    folder = DataFolder(Settings(data=tmp_path / "data", database_url=database_url, timezone="UTC"))
    fill_with_sample(folder, Clock()())
    return folder


@pytest.fixture
def docs(folder):
    with folder.database() as database:
        yield Docs(Host(database, folder.business(), Clock(), None, library_of(folder)), folder)


async def test_a_passage_is_found_by_its_meaning_in_the_language_asked(docs):
    best, *_ = await docs.search("退货怎么处理")
    assert (best["file"], best["headings"][-1]) == ("refunds.zh.md", "退款流程")
    assert (await docs.search("is there wi-fi"))[0]["file"] == "visiting.md"
    assert (await docs.search("wifi", language="zh"))[0]["file"] == "visiting.zh.md"


@pytest.mark.parametrize(
    ("removed", "query", "heading"),
    [("visiting.zh.md", "可以带宠物吗", "Pets"), ("loyalty.md", "Is there a student discount?", "优惠折扣")],
)
async def test_a_passage_is_found_across_languages(docs, removed, query, heading):
    (docs.path / removed).unlink()
    assert (await docs.search(query))[0]["headings"][-1] == heading


async def test_asking_how_a_thing_works_is_not_asking_about_work(docs):
    (docs.path / "jobs.md").write_text("# Vacancies\nTo work for us, leave your details at the counter.")
    for query, heading in {
        "How do refunds work?": "How to get a refund",
        "Can you explain how the loyalty programme works": "Becoming a member",
        "How can I work for you?": "Vacancies",
    }.items():
        assert (await docs.search(query))[0]["headings"][-1] == heading


async def test_nothing_is_found_when_the_documents_do_not_say(docs):
    for query in ("Do you offer franchises?", "你们招人吗", "???", "what is it"):
        assert await docs.search(query) == []


async def test_a_long_passage_is_cut_and_an_item_keeps_its_opening_line(docs):
    items = "".join(f"- Shelf {number} holds novels, atlases and old magazines\n" for number in range(20))
    (docs.path / "lending.md").write_text(f"We never lend these:\n\n{items}- Umbrellas\n")
    best, *_ = await docs.search("Do you lend umbrellas?")
    assert best["excerpt"].startswith("We never lend these:") and "Umbrellas" in best["excerpt"]
    assert len(best["excerpt"]) < len(best["text"]) / 2


async def test_staff_documents_are_for_staff_in_search_lists_and_resources(docs):
    question, uri = "Where is the spare key?", "docs:///staff/handbook.md"
    assert (await docs.search(question, OWNER))[0]["file"] == "staff/handbook.md"
    assert (await docs.resources(OWNER))["staff/handbook.md"] == uri
    assert "spare key" in await docs.read(OWNER, uri)
    assert "staff/handbook.md" in str(await docs.call(OWNER, "list_docs"))
    for caller in (VISITOR, CUSTOMER):
        assert await docs.search(question, caller) == []
        assert "handbook" not in str([await docs.call(caller, "list_docs"), await docs.resources(caller)])
        assert await docs.read(caller, uri) is None
        assert await docs.call(caller, "read_doc", file="staff/handbook.md") is None
    assert "spare key" in (await docs.call(OWNER, "read_doc", file="staff/handbook.md"))["text"]
    assert "handbook" not in str(await docs.resources(None))


async def test_each_document_is_a_resource_and_a_skipped_file_is_listed(docs):
    (docs.path / "停车 #2 100%.txt").write_bytes("楼后有停车场。".encode("gbk"))
    (docs.path / "menu.pdf").write_bytes(b"%PDF-")
    resources = await docs.resources(VISITOR)
    assert await docs.read(VISITOR, resources["停车 #2 100%.txt"]) == "楼后有停车场。"
    assert await docs.read(VISITOR, "docs:///../frontdesk.toml") is None
    [skipped] = (await docs.call(VISITOR, "list_docs"))["skipped"]
    assert skipped["file"] == "menu.pdf" and "menu.pdf" not in resources


async def test_a_taught_answer_is_reached_only_by_its_question(docs):
    (docs.path / "answers").mkdir(exist_ok=True)
    (docs.path / (file := "answers/do-you-take-cards.md")).write_text("# Do you take cards?\n\nYes.")
    assert (await docs.search("Can I pay by card?", VISITOR))[0]["file"] == file
    for caller in (VISITOR, OWNER):
        assert await docs.call(caller, "read_doc", file=file) is None
    assert file not in str(await docs.call(VISITOR, "list_docs"))
    assert file in str(await docs.call(OWNER, "list_docs"))


async def test_a_long_document_is_read_in_pages(docs):
    text = "\n\n".join(["Kayaks are stored in the cellar."] * 250)
    (docs.path / "kayaks.md").write_text(text)
    first, second, third = [await docs.call(VISITOR, "read_doc", file="kayaks.md", page=n) for n in (1, 2, 3)]
    assert (f"{first['text']}\n\n{second['text']}", first["pages"], third) == (text, 2, None)


async def test_a_written_answer_is_found_only_for_its_own_question(docs):
    (docs.path / "answers").mkdir()
    (docs.path / "answers/do-you-rent-kayaks.md").write_text("# Do you rent kayaks?\n\nYes, kayaks are $5.")
    (docs.path / "answers/boats.md").write_text("# Canoes\n\nCanoes are moored in the pond.")
    for query, files in {
        "rent kayak": ["answers/do-you-rent-kayaks.md"],
        "Do you rent sea kayaks?": [],
        "Where are canoes moored?": ["answers/boats.md"],
    }.items():
        assert [each["file"] for each in await docs.search(query) if "answers/" in each["file"]] == files


async def test_only_staff_read_the_unanswered_questions(docs):
    for question in ("Do you deliver?", "有早餐吗", "do you deliver?"):
        await docs.call(VISITOR, "keep_question", question=question)
    kept = (await docs.call(OWNER, "list_unanswered_questions"))["questions"]
    assert [(each["question"].lower(), each["times_asked"]) for each in kept] == [
        ("do you deliver?", 2),
        ("有早餐吗", 1),
    ]
    assert await docs.call(CUSTOMER, "list_unanswered_questions") is None


async def test_it_runs_alone(folder, shell):
    args = [*COMMAND[1:], "mcp", "serve", "docs"]
    alone = StdioServerParameters(command=COMMAND[0], args=args, env=shell.environment, cwd=shell.folder)
    with (shell.folder / "log").open("w") as log:
        async with stdio_client(alone, log) as streams, ClientSession(*streams) as session:
            await session.initialize()
            found = await session.call_tool("search_docs", {"query": "退货怎么处理"})
            listed = await session.list_resources()
    assert found.structuredContent["passages"][0]["file"] == "refunds.zh.md"
    assert "staff/handbook.md" in [each.name for each in listed.resources]
