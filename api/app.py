"""The HTTP service."""

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from api import access, chat, oversight, pages, people, threads, unknown_writes
from api.context import Service
from api.limits import BodyLimits
from api.problems import documented, handle_errors

_DESCRIPTION = """
Start with **POST /chat**. When a turn's status is `needs_approval`, send its `thread_id` and
`approvals[0].id` to **POST /threads/{thread_id}/resume**. Visitors need no credential; for the staff routes,
open the sign-in link or press **Authorize**.
"""
_SAMPLE = "\nThis desk serves a sample business: its customers, tickets and feedback are invented."


def create_app(service: Service) -> FastAPI:
    business = service.desk.services.business
    app = FastAPIOffline(
        title="Frontdesk",
        version=oversight.VERSION,
        description=_DESCRIPTION + (_SAMPLE if business.sample else ""),
        redoc_url=None,
        responses=documented(401, 422, 503),
        swagger_ui_parameters={"persistAuthorization": True, "tryItOutEnabled": True},
    )
    app.state.service = service
    app.add_middleware(BodyLimits, limits=business.limits)
    handle_errors(app)
    for routes in (chat, threads, access, people, oversight, unknown_writes, pages):
        app.include_router(routes.router)
    return app
