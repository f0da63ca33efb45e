"""The routes for import and export."""

import asyncio
import io
import logging
import threading
from collections.abc import AsyncIterator, Iterator
from tempfile import TemporaryFile
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import Field
from sse_starlette import EventSourceResponse, ServerSentEvent

from frontdesk.api.context import Parts, Service, Staff
from frontdesk.api.problems import MEDIA_TYPE, document, documented
from frontdesk.api.streams import DOCUMENTED, KEEP_ALIVE_SECONDS
from frontdesk.database.faults import Unavailable
from frontdesk.domain.errors import FrontdeskError
from frontdesk.domain.text import json_line
from frontdesk.transfer.interface import (
    ExportKind,
    Format,
    ImportKind,
    ImportOptions,
    ImportReport,
    Imports,
    Stage,
    Undone,
)

log = logging.getLogger(__name__)

router = APIRouter(tags=["Import and export"])

_BYTES = {"schema": {"type": "string", "format": "binary"}}
_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
}


class ImportQuery(ImportOptions, frozen=True):
    stream: bool = Field(False, description="Events: `progress`, then `done` with the report, or `error`.")


@router.post(
    "/imports/{kind}",
    response_model=ImportReport,
    responses=documented(403, 404, 409, 413) | DOCUMENTED,
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": _BYTES}}},
)
async def import_file(
    kind: ImportKind, options: Annotated[ImportQuery, Query()], request: Request, staff: Staff, service: Parts
) -> Response | ImportReport:
    """Staff: loads the CSV, TSV, XLSX, JSON or vCard file in the body: all of it or none, and no row twice.

    A file with problems is 422, with the report as `report`. A dry run answers with the report either way.
    """
    steps = _importing(service, kind, await request.body(), options)
    if options.stream:
        return EventSourceResponse(_events(steps), ping=KEEP_ALIVE_SECONDS, sep="\n")
    [report] = [step async for step in steps if isinstance(step, ImportReport)]
    if options.dry_run or not report.problems:
        return report
    first = report.problems[0]
    detail = f"Nothing was imported. {f'Line {first.line}: ' if first.line else ''}{first.text}"
    problem = document(422, detail, first.code) | {"report": report.model_dump()}
    return JSONResponse(problem, 422, media_type=MEDIA_TYPE)


@router.get("/imports", responses=documented(403))
async def list_imports(staff: Staff, service: Parts, kind: ImportKind | None = None) -> Imports:
    """Staff: the imports that can be undone, newest first."""
    return Imports(items=await asyncio.to_thread(service.transfers.imports, kind))


@router.post("/imports/{import_id}/undo", responses=documented(403, 404, 409))
async def undo_import(
    import_id: Annotated[int, Path(ge=1, lt=2**31)], staff: Staff, service: Parts, dry_run: bool = False
) -> Undone:
    """Staff: removes what the import added. Whatever was changed or used since stays, and is listed."""
    undone = await asyncio.to_thread(service.transfers.undo, import_id, dry_run=dry_run)
    if undone.changed_settings:
        await service.setup.take_effect()
    return undone


@router.get(
    "/exports/{kind}",
    response_class=StreamingResponse,
    responses=documented(403, 404) | {200: {"content": dict.fromkeys(_MEDIA_TYPES.values(), _BYTES)}},
)
async def export_file(kind: ExportKind, staff: Staff, service: Parts, format: Format = "csv") -> Response:
    """Staff: every record of that kind, as a file."""
    # Written whole first, so that a slow download holds no transaction open.
    file = TemporaryFile()  # noqa: SIM115
    await asyncio.to_thread(service.transfers.export, kind, format, file)

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(262_144), b"")

    services = service.desk.services
    name = f"{kind}-{services.business.local(services.clock()):%Y-%m-%d}.{format}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return StreamingResponse(chunks(), headers=headers, media_type=_MEDIA_TYPES[format])


async def _importing(
    service: Service, kind: ImportKind, content: bytes, options: ImportOptions
) -> AsyncIterator[dict[str, Any] | ImportReport]:
    """Progress, and last the report. If nobody is left to listen, the import stops and stores nothing."""
    latest: dict[str, Any] = {}
    abandoned = threading.Event()

    def progress(stage: Stage, done: int, total: int | None) -> None:
        nonlocal latest
        if abandoned.is_set():
            raise InterruptedError
        latest = {"stage": stage, "done": done, "total": total}

    work = asyncio.create_task(
        asyncio.to_thread(service.transfers.load, kind, io.BytesIO(content), options, progress)
    )
    try:
        while not (await asyncio.wait([work], timeout=0.5))[0]:
            if latest:
                yield latest
    finally:
        abandoned.set()
        work.cancel()
    if work.result().changed_settings:
        await service.setup.take_effect()
    yield work.result()


async def _events(steps: AsyncIterator[dict[str, Any] | ImportReport]) -> AsyncIterator[ServerSentEvent]:
    try:
        async for step in steps:
            kind, data = ("done", step.model_dump()) if isinstance(step, ImportReport) else ("progress", step)
            yield ServerSentEvent(json_line(data), event=kind, sep="\n")
    except FrontdeskError as error:
        log.warning("An import failed: %s", error)
        detail = error.public if isinstance(error, Unavailable) else str(error)
        yield ServerSentEvent(json_line({"detail": detail}), event="error", sep="\n")
