"""The HTTP service."""

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from frontdesk.api import a2a, ag_ui, langgraph, mcp, pages, websocket
from frontdesk.api.context import Service
from frontdesk.api.limits import BodyLimits
from frontdesk.api.origins import STUDIO, AllowSites
from frontdesk.api.problems import documented, handle_errors
from frontdesk.api.routes import (
    access,
    alerts,
    booking_links,
    chat,
    follow_ups,
    front,
    handover,
    inbox,
    knowledge,
    oversight,
    people,
    reports,
    room_calendars,
    setup,
    sign_in,
    threads,
    tools,
    traces,
    transfers,
    unknown_writes,
    voice,
    webhooks,
    workflows,
)
from frontdesk.api.unknown_names import KNOWN_NAMES_ONLY
from frontdesk.version import VERSION

_DESCRIPTION = """
Start with **POST /chat**. When a turn's status is `needs_approval`, send its `thread_id` and
`approvals[0].id` to **POST /threads/{thread_id}/resume**. Visitors need no credential; for the staff routes,
open the sign-in link or press **Authorize**.
"""
_SAMPLE = "\nThis desk serves a sample business: its customers, tickets and feedback are invented."
_ROUTES = (
    chat,
    threads,
    handover,
    front,
    voice,
    sign_in,
    booking_links,
    room_calendars,
    access,
    tools,
    inbox,
    alerts,
    follow_ups,
    workflows,
    reports,
    transfers,
    knowledge,
    setup,
    webhooks,
    people,
    oversight,
    traces,
    unknown_writes,
)


def create_app(service: Service) -> FastAPI:
    business = service.desk.services.business
    app = FastAPIOffline(
        title="Frontdesk",
        version=VERSION,
        description=_DESCRIPTION + (_SAMPLE if business.sample else ""),
        redoc_url=None,
        responses=documented(401, 422, 503),
        swagger_ui_parameters={"persistAuthorization": True, "tryItOutEnabled": True},
    )
    app.state.service = service
    app.add_middleware(BodyLimits)
    app.add_middleware(AllowSites, sites=[*business.allowed_sites, *([STUDIO] if service.studio else [])])
    handle_errors(app)
    for routes in (*_ROUTES, a2a, ag_ui, mcp):
        app.include_router(routes.router, dependencies=[KNOWN_NAMES_ONLY])
    app.include_router(websocket.router)
    # Its clients send options of their own, and more with each release.
    app.include_router(langgraph.router)
    # A link to a page may carry anything, such as a newsletter's tracking parameters.
    pages.install(app)
    return app
