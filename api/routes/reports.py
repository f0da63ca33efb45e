"""The routes for reports."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Response

from frontdesk.api.context import After, Limit, Parts, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints.paging import Page
from frontdesk.domain.errors import Missing
from frontdesk.workflows.reports import store
from frontdesk.workflows.reports.rendering import listed, opened
from frontdesk.workflows.reports.store import Kind, Listed

router = APIRouter(tags=["Reports"])

_FORMATS = {"html": ("text/html", "html"), "markdown": ("text/markdown", "md")}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "X-Content-Type-Options": "nosniff",
}


@router.get("/reports", responses=documented(403))
async def list_reports(
    staff: Staff, service: Parts, kind: Kind | None = None, after: After = None, limit: Limit = 50
) -> Page[Listed]:
    """Staff: the daily and weekly reports, newest first."""
    services = service.desk.services
    found = await services.database.read(store.newest, kind, after, limit)
    return Page(items=[listed(services.business, each) for each in found.items], next=found.next)


@router.get(
    "/reports/{report_id}",
    response_class=Response,
    responses={200: {"content": {media: {} for media, _ in _FORMATS.values()}}, **documented(403, 404, 409)},
)
async def read_report(
    report_id: Annotated[int, Path(ge=1, lt=2**31)],
    staff: Staff,
    service: Parts,
    format: Literal["html", "markdown"] = "html",
) -> Response:
    """Staff: a report as one self-contained file. It no longer quotes anyone who has been erased."""
    services = service.desk.services
    stored = await services.database.read(store.by_id, report_id)
    if stored is None:
        raise Missing(f"There is no report {report_id}.", "unknown_report")
    report, (media_type, extension) = await opened(services, stored), _FORMATS[format]
    name = {"Content-Disposition": f'inline; filename="{report.kind}-{report.last_day}.{extension}"'}
    return Response(getattr(report, format), media_type=media_type, headers=_HEADERS | name)
