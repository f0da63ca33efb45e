"""The tools and resources of the `docs` server."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import quote, unquote

import sqlalchemy as sa
from pydantic import Field

from frontdesk.database.tables.docs import unanswered_questions as unanswered
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Missing
from frontdesk.domain.records.documents import (
    DocumentList,
    FoundPassage,
    ListedDocument,
    SearchResult,
    SkippedFile,
    UnansweredQuestion,
    UnansweredQuestions,
)
from frontdesk.domain.text import storable
from frontdesk.domain.text.decoding import decode
from frontdesk.mcp_servers.arguments import Count, Words
from frontdesk.mcp_servers.docs.answers import answer_file, answer_in
from frontdesk.mcp_servers.docs.formats.blocks import as_markdown
from frontdesk.mcp_servers.docs.library import Library, Shelf
from frontdesk.mcp_servers.server import BuiltIn, Texts, Tool
from frontdesk.mcp_servers.work import Host, Work

_SCHEME = "docs:///"


def search_docs(
    work: Work,
    query: Words,
    max_results: Annotated[int, Field(ge=1, le=20)] = 3,
    language: Annotated[str, Field(max_length=20)] | None = None,
    *,
    found: SearchResult,
) -> SearchResult:
    """The passages of the business's documents that answer a question, best first; none if they do not say.

    Where a passage exists in several languages, the one in `language` leads, or else that in the query's.
    """
    return found


def list_docs(work: Work, *, shelf: Shelf) -> DocumentList:
    """The documents that the caller may read, and the files that were skipped, each with the reason."""
    return DocumentList(
        documents=[
            ListedDocument(
                file=each.file.name,
                uri=_uri(each.file.name),
                staff_only=each.file.staff_only,
                passages=len(each.passages),
            )
            for each in shelf.documents
            if not each.problem
        ],
        skipped=[
            SkippedFile(file=each.file.name, reason=each.problem) for each in shelf.documents if each.problem
        ],
        complete=shelf.complete,
    )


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

    def find() -> list[FoundPassage]:
        if written := _written_answer(shelf, args["query"]):
            return [written]
        if shelf.index is None:
            return []
        # They load numpy, which a desk with a chat model may never need.
        from frontdesk.mcp_servers.docs.index import Query
        from frontdesk.mcp_servers.docs.search import search

        query = Query.of(args["query"], _library(host).encode)
        return search(shelf.index, query, args["max_results"], args["language"])

    return {"found": SearchResult(passages=await asyncio.to_thread(find), complete=shelf.complete)}


def _written_answer(shelf: Shelf, question: str) -> FoundPassage | None:
    name = answer_file(question)
    for file in (each.file for each in shelf.documents if each.file.name == name and not each.problem):
        with suppress(OSError):
            if text := storable(answer_in(decode(file.path.read_bytes()))):
                return FoundPassage(file=name, text=text, excerpt=text, match="clear", is_written_answer=True)
    return None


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
        Tool(keep_question, writes=True),
        Tool(list_unanswered_questions),
    ],
    texts=Texts(_names, _text),
)
