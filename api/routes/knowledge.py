"""The routes for documents, and what the desk could not answer."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel

from frontdesk.api.context import Limit, Parts, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints.paging import Page
from frontdesk.domain.knowledge import Lesson, NewLesson, StoredDocument, Unanswered

router = APIRouter(tags=["Knowledge"], responses=documented(403))

_BYTES = "application/octet-stream"
_FILE: dict[str, Any] = {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}


class Teachable(BaseModel):
    name: str
    description: str


@router.get("/documents")
async def list_documents(staff: Staff, service: Parts) -> Page[StoredDocument]:
    """Staff: the files in `docs/`, those that cannot be read among them."""
    return Page(items=await service.setup.documents.listed(), next=None)


@router.put(
    "/documents/{file:path}",
    status_code=201,
    responses=documented(404, 409, 413),
    openapi_extra={"requestBody": _FILE},
)
async def upload_document(
    file: str, request: Request, staff: Staff, service: Parts, replace: bool = False
) -> StoredDocument:
    """Staff: stores the body as `NAME`, or for staff only as `staff/NAME`. An unreadable one is not kept.

    A name that is taken is 409 without `replace`. Storing a file for staff removes its public copies; if one
    has its name and other content, that is 409 `public_copy` without `replace`.
    """
    return await service.setup.documents.store(file, await request.body(), replace=replace)


@router.get(
    "/documents/{file:path}", response_class=FileResponse, responses={200: _FILE} | documented(404, 409)
)
async def download_document(file: str, staff: Staff, service: Parts) -> FileResponse:
    """Staff: the file as it was stored. It is always a download, so a web page in it never runs."""
    path = await service.setup.documents.path_of(file)
    headers = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
    return FileResponse(path, media_type=_BYTES, filename=file.rpartition("/")[2], headers=headers)


@router.delete("/documents/{file:path}", status_code=204, responses=documented(404, 409))
async def remove_document(file: str, staff: Staff, service: Parts) -> None:
    """Staff: removes a document. The next question is answered without it."""
    await service.setup.documents.remove(file)


@router.get("/unanswered")
async def list_unanswered(
    staff: Staff,
    service: Parts,
    after: Annotated[int, Query(ge=0, description="The `next` of the page before.")] = 0,
    limit: Limit = 50,
) -> Page[Unanswered]:
    """Staff: what the documents did not answer, and what the desk did not understand; most asked first."""
    found, end = await service.setup.teaching.unanswered(), after + limit
    return Page(items=found[after:end], next=str(end) if end < len(found) else None)


@router.delete("/unanswered/{unanswered_id}", status_code=204, responses=documented(404))
async def dismiss_unanswered(unanswered_id: str, staff: Staff, service: Parts) -> None:
    """Staff: drops it, with its repeats. It comes back if someone says it again."""
    await service.setup.teaching.dismiss(unanswered_id)


@router.get("/intents")
async def list_intents(staff: Staff, service: Parts) -> Page[Teachable]:
    """Staff: the intents, and their kinds, that a lesson can name."""
    items = []
    for intent in service.desk.services.jobs.values():
        if "relay" in intent.on:
            continue  # Only staff's reply says which record it is for.
        items.append(Teachable(name=intent.name, description=intent.description))
        items += [
            Teachable(name=f"{intent.name}.{kind}", description=it) for kind, it in intent.kinds.items()
        ]
    return Page(items=items, next=None)


@router.get("/lessons")
async def list_lessons(staff: Staff, service: Parts) -> Page[Lesson]:
    """Staff: what the desk has been taught, newest first."""
    return Page(items=await service.setup.teaching.lessons(), next=None)


@router.post("/lessons", status_code=201, responses=documented(400, 409, 413))
async def teach_lesson(lesson: NewLesson, staff: Staff, service: Parts, replace: bool = False) -> Lesson:
    """Staff: gives a phrase an answer or an intent, at once. One that has another needs `replace`."""
    return await service.setup.teaching.teach(lesson, staff, replace=replace)


@router.delete("/lessons/{lesson_id}", status_code=204, responses=documented(404, 409))
async def forget_lesson(lesson_id: str, staff: Staff, service: Parts) -> None:
    """Staff: takes a lesson back, with its answer's document."""
    await service.setup.teaching.forget(lesson_id)
