"""A2A's operations, for one request."""

import logging
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, NoReturn

import sqlalchemy as sa
from a2a import types
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers import RequestHandler
from a2a.utils import errors
from a2a.utils import task as paging
from a2a.utils.proto_utils import validate_proto_required_fields
from fastapi import Request

from frontdesk.api.a2a import shapes, task_messages, tasks
from frontdesk.api.a2a.cancelling import cancel
from frontdesk.api.a2a.sending import accept
from frontdesk.api.a2a.streaming import Progress
from frontdesk.api.a2a.task_messages import Story
from frontdesk.api.context import BEARER, Service
from frontdesk.database.faults import Unavailable
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import UNEXPECTED, Forbidden, Invalid, Refusal, Throttled, Unauthenticated

log = logging.getLogger(__name__)

_PAGE_SIZE = 50
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ERRORS: dict[object, type[errors.A2AError]] = {
    "unknown_task": errors.TaskNotFoundError,
    "unknown_thread": errors.TaskNotFoundError,
    "task_over": errors.UnsupportedOperationError,
    "not_cancelable": errors.TaskNotCancelableError,
    Forbidden: errors.InvalidRequestError,
    Unauthenticated: errors.InvalidRequestError,
    Throttled: errors.InternalError,
}


@contextmanager
def _in_the_protocols_terms(params: Any) -> Iterator[None]:
    try:
        validate_proto_required_fields(params)
        yield
    except errors.A2AError:
        raise
    except Refusal as refusal:
        kind = _ERRORS.get(refusal.code) or _ERRORS.get(type(refusal), errors.InvalidParamsError)
        raise kind(str(refusal), {name: str(fact) for name, fact in refusal.cause.items()}) from None
    except Unavailable as error:
        log.warning("%s", error)
        raise errors.InternalError(error.public, {"code": "unavailable"}) from None
    except Exception:
        log.exception("An A2A request failed.")
        raise errors.InternalError(UNEXPECTED) from None


class Handler(RequestHandler):
    def __init__(self, request: Request, caller: Caller) -> None:
        self._request, self._caller = request, caller

    async def on_message_send(
        self, params: types.SendMessageRequest, context: ServerCallContext
    ) -> types.Task:
        with _in_the_protocols_terms(params):
            story = await self._accept(params)
            if not params.configuration.return_immediately:
                story = await self._progress(story).settled()
            return paging.apply_history_length(shapes.whole(story), params.configuration)

    async def on_message_send_stream(
        self, params: types.SendMessageRequest, context: ServerCallContext
    ) -> AsyncGenerator[Any, None]:
        with _in_the_protocols_terms(params):
            story = await self._accept(params)
            yield paging.apply_history_length(shapes.whole(story), params.configuration)
            async for update in self._progress(story).updates(until_over=False):
                yield update

    async def on_subscribe_to_task(
        self, params: types.SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Any, None]:
        with _in_the_protocols_terms(params):
            story = await self._look(params.id)
            task_messages.refuse_if_over(story.task)
            yield shapes.whole(story)
            async for update in self._progress(story).updates(until_over=True):
                yield update

    async def on_get_task(self, params: types.GetTaskRequest, context: ServerCallContext) -> types.Task:
        with _in_the_protocols_terms(params):
            paging.validate_history_length(params)
            return paging.apply_history_length(shapes.whole(await self._look(params.id)), params)

    async def on_cancel_task(self, params: types.CancelTaskRequest, context: ServerCallContext) -> types.Task:
        with _in_the_protocols_terms(params):
            return shapes.whole(await cancel(self._service.desk, self._caller, params.id))

    async def on_list_tasks(
        self, params: types.ListTasksRequest, context: ServerCallContext
    ) -> types.ListTasksResponse:
        with _in_the_protocols_terms(params):
            paging.validate_history_length(params)
            return await self._service.desk.services.database.read(_page, self._caller, params)

    async def _no_pushing(self, params: Any, context: ServerCallContext) -> NoReturn:
        raise errors.PushNotificationNotSupportedError("Use SubscribeToTask, or ask the owner for a webhook.")

    on_create_task_push_notification_config = on_get_task_push_notification_config = _no_pushing
    on_list_task_push_notification_configs = on_delete_task_push_notification_config = _no_pushing

    async def on_get_extended_agent_card(self, params: Any, context: ServerCallContext) -> NoReturn:
        raise errors.UnsupportedOperationError("The public agent card is the only one.")

    @property
    def _service(self) -> Service:
        service: Service = self._request.app.state.service
        return service

    async def _accept(self, params: types.SendMessageRequest) -> Story:
        paging.validate_history_length(params.configuration)
        if params.configuration.HasField("task_push_notification_config"):
            raise errors.PushNotificationNotSupportedError
        network = self._service.credentials.network(self._caller, self._request.client)
        return await accept(self._service.desk, self._caller, params.message, network)

    async def _look(self, task_id: str) -> Story:
        return await self._service.desk.services.database.read(task_messages.read, self._caller, task_id)

    def _progress(self, story: Story) -> Progress:
        async def look_again() -> Story:
            if sent := await BEARER(self._request):
                await self._service.credentials.caller(sent.credentials)
            return await self._look(story.task.id)

        return Progress(story, lambda: self._service.desk.feed, look_again)


def _page(
    connection: sa.Connection, caller: Caller, params: types.ListTasksRequest
) -> types.ListTasksResponse:
    def place(task: tasks.Task) -> paging.ListTasksCursor:
        return paging.ListTasksCursor((task.updated_at - _EPOCH) // timedelta(microseconds=1) * 1000, task.id)

    paging.validate_page_size(size := params.page_size if params.HasField("page_size") else _PAGE_SIZE)
    since = params.status_timestamp_after.ToDatetime(UTC)
    found = rest = [
        task
        for task in tasks.listed(connection, caller, params.context_id or None)
        if params.status in (0, shapes.state_named(task.state)) and task.updated_at >= since
    ]
    if params.page_token:
        if (
            not params.page_token.isascii()
            or (after := paging.decode_list_tasks_cursor(params.page_token)) is None
        ):
            raise Invalid("pageToken: send the nextPageToken of the page before, unchanged.")
        rest = [task for task in found if place(task).sort_key() < after.sort_key()]
    shown = (shapes.whole(task_messages.story_of(connection, task)) for task in rest[:size])
    return types.ListTasksResponse(
        tasks=[paging.apply_history_length(task, params) for task in shown],
        next_page_token=paging.encode_list_tasks_cursor(place(rest[size - 1])) if len(rest) > size else "",
        page_size=size,
        total_size=len(found),
    )
