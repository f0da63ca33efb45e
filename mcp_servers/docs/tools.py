"""The tools and resources of the `docs` server."""

import asyncio
import re
from typing import Annotated, Any
from urllib.parse import quote, unquote

import sqlalchemy as sa
from pydantic import Field

from frontdesk.database.tables.docs import unanswered_questions as unanswered
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Invalid, Missing
from frontdesk.domain.records.documents import (
    DocumentList,
    DocumentPage,
    FoundPassage,
    ListedDocument,
    SearchResult,
    SkippedFile,
    UnansweredQuestion,
    UnansweredQuestions,
)
from frontdesk.mcp_servers.arguments import Count, Words
from frontdesk.mcp_servers.docs.answers import answer_file, asks_the_same
from frontdesk.mcp_servers.docs.formats.blocks import as_markdown
from frontdesk.mcp_servers.docs.library import Library, Shelf
from frontdesk.mcp_servers.server import BuiltIn, Texts, Tool
from frontdesk.mcp_servers.work import Host, Work

_SCHEME = "docs:///"
_PAGE = re.compile(r".{1,6000}(?:\n|\Z)|.{6000}", re.DOTALL)
"""It ends with a line, where one is short enough."""


def search_docs(
    work: Work,
    query: Annotated[
        Words, Field(description="One question, or a few key words. Keep dates and names in it.")
    ],
    max_results: Annotated[int, Field(ge=1, le=20)] = 3,
    language: Annotated[str, Field(max_length=20, description="The person's, such as en or zh.")]
    | None = None,
    *,
    found: SearchResult,
) -> SearchResult:
    """Searches the business's documents (policies, prices, FAQs), and gives the best passages.

    If none answers, judge the `nearest`, or read a file. A passage may be on the subject and still not
    settle the question. One marked `is_written_answer` is staff's own answer to the question in its
    heading: give it word for word, and only for that question.
    """
    return found


def list_docs(work: Work, *, shelf: Shelf) -> DocumentList:
    """Lists the business's documents that the caller may read, and any files that are unreadable."""
    return DocumentList(
        documents=[
            ListedDocument(
                file=each.file.name,
                uri=_uri(each.file.name),
                staff_only=each.file.staff_only,
                passages=len(each.passages),
                unread_pages=list(each.unread_pages),
            )
            for each in shelf.documents
            # A taught answer's name is somebody's question, and is no use for finding it.
            if not each.problem and (work.caller.is_staff or not each.question)
        ],
        skipped=[
            SkippedFile(file=each.file.name, reason=each.problem) for each in shelf.documents if each.problem
        ],
        complete=shelf.complete,
    )


def read_doc(
    work: Work,
    file: Annotated[str, Field(max_length=4096, description="As `search_docs` or `list_docs` names it.")],
    page: Annotated[int, Field(ge=1)] = 1,
    *,
    shelf: Shelf,
) -> DocumentPage:
    """Reads one document as Markdown, a page at a time, when a passage is not enough."""
    document = next((each for each in shelf.documents if each.file.name == file and not each.problem), None)
    if document is None:
        raise Missing(
            f'There is no document "{file}". List the documents for their names.', "unknown_document"
        )
    if document.question:
        raise Invalid(
            "That holds for one question only. Search with the person's own words.", "written_answer"
        )
    pages = _PAGE.findall(as_markdown(document.blocks))
    if page > len(pages):
        raise Invalid(f'"{file}" ends at page {len(pages)}.', "no_such_page")
    return DocumentPage(file=file, text=pages[page - 1].strip(), page=page, pages=len(pages))


def keep_question(work: Work, question: Words) -> UnansweredQuestion:
    """Keeps a question that the documents do not answer, for the owner to read."""
    row = {"question": question, "made_by": work.caller.key, "created_at": work.now}
    work.connection.execute(unanswered.insert(), row)
    # How often others asked it is for staff to see.
    return UnansweredQuestion(question=question, times_asked=1, last_asked_at=work.written(work.now))


def list_unanswered_questions(work: Work, max_results: Count = 50) -> UnansweredQuestions:
    """The questions that the documents did not answer, the latest first, with how often each was asked."""
    work.require_staff()
    latest = sa.func.max(unanswered.c.created_at)
    query = sa.select(sa.func.min(unanswered.c.question), sa.func.count(), latest)
    grouped = query.group_by(sa.func.lower(unanswered.c.question)).order_by(latest.desc())
    return UnansweredQuestions(
        questions=[
            UnansweredQuestion(question=question, times_asked=times, last_asked_at=work.written(moment))
            for question, times, moment in work.connection.execute(grouped.limit(max_results))
        ]
    )


def _uri(name: str) -> str:
    return _SCHEME + quote(name)


def _library(host: Host) -> Library:
    if host.library is None:
        raise Missing("This server was started without a folder of documents.")
    return host.library


async def _shelf(host: Host, caller: Caller) -> Shelf:
    return await _library(host).shelf(staff=caller.is_staff)


async def _take_shelf(host: Host, args: dict[str, Any]) -> dict[str, Any]:
    return {"shelf": await _shelf(host, args["caller"])}


async def _find(host: Host, args: dict[str, Any]) -> dict[str, Any]:
    shelf = await _shelf(host, args["caller"])

    def find() -> SearchResult:
        written = _written_answer(shelf, args["query"])
        room = args["max_results"] - len(written)
        if not room or shelf.index is None:
            return SearchResult(passages=written, complete=shelf.complete)
        # They load numpy, which a desk with a chat model may never need.
        from frontdesk.mcp_servers.docs.index import Query
        from frontdesk.mcp_servers.docs.search import nearest, search

        query = Query.of(args["query"], _library(host).encode)
        passages = [*written, *search(shelf.index, query, room, args["language"])]
        return SearchResult(
            passages=passages,
            nearest=[] if passages else nearest(shelf.index, query, room, args["language"]),
            complete=shelf.complete,
            used_words=shelf.index.used(query),
        )

    return {"found": await asyncio.to_thread(find)}


def _written_answer(shelf: Shelf, question: str) -> list[FoundPassage]:
    """One, or none."""
    name, answers = answer_file(question), [each for each in shelf.documents if each.answer]
    exact = [each for each in answers if each.file.name == name]
    return [
        FoundPassage(
            file=each.file.name,
            headings=[each.question],
            text=each.answer,
            excerpt=each.answer,
            match="clear",
            is_written_answer=True,
        )
        for each in (exact or [each for each in answers if asks_the_same(each.question, question)])[:1]
    ]


async def _names(host: Host, caller: Caller) -> dict[str, str]:
    shelf = await _shelf(host, caller)
    return {_uri(each.file.name): each.file.name for each in shelf.documents if not each.problem}


async def _text(host: Host, caller: Caller, uri: str) -> str | None:
    shelf = await _shelf(host, caller)
    named = (each for each in shelf.documents if _SCHEME + each.file.name == unquote(uri))
    return next((as_markdown(each.blocks) for each in named if not each.problem), None)


SERVER = BuiltIn(
    "docs",
    [
        Tool(search_docs, prepare=_find),
        Tool(list_docs, prepare=_take_shelf),
        Tool(read_doc, prepare=_take_shelf),
        Tool(keep_question, writes=True),
        Tool(list_unanswered_questions),
    ],
    texts=Texts(_names, _text),
)
