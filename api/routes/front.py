"""The routes for what the chat page and the widget need."""

from datetime import datetime
from io import BytesIO
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, Field

from frontdesk.api.context import Anyone, Parts, Service
from frontdesk.api.problems import documented, result_of
from frontdesk.checkpoints.paging import Page
from frontdesk.checkpoints.threads import new_id
from frontdesk.domain.business import Named, Room
from frontdesk.domain.caller import ANONYMOUS, Caller
from frontdesk.domain.calls import call_to
from frontdesk.domain.errors import Missing
from frontdesk.domain.records.notes import Memories, Memory
from frontdesk.domain.text import storable

router = APIRouter(tags=["Front"])

_SVG = "image/svg+xml"


class Place(Named):
    address: str


class Front(BaseModel):
    name: str
    sample: bool = Field(description="Whether the business is invented.")
    language: str
    greeting: dict[str, str] = Field(description="By language code.")
    timezone: str
    now: datetime = Field(description="The service's clock, for a page whose own is wrong.")
    currency: str
    locations: list[Place]
    rooms: list[Room]
    built_in_topics: list[str] = Field(description="Those that feedback is filed under.")
    topic_names: dict[str, dict[str, str]] = Field(description="By topic, then by language code.")
    voice: bool = Field(description="Whether `POST /transcriptions` works.")
    mail: bool = Field(description="Whether a customer can sign in by e-mail.")
    message_characters: int
    public_url: str
    allowed_sites: list[str] = Field(description="Where the widget may be shown.")


@router.get("/front")
async def describe_business(service: Parts) -> Front:
    """What anyone may know of the business."""
    services = service.desk.services
    business = services.business
    return Front(
        name=business.name,
        sample=business.sample,
        language=business.language,
        greeting=business.greeting,
        timezone=business.timezone.key,
        now=services.clock(),
        currency=business.currency,
        locations=[
            Place(id=each.id, name=each.name, names=each.names, address=each.address)
            for each in business.locations
        ],
        rooms=list(business.rooms),
        built_in_topics=list(business.built_in_topics),
        topic_names=business.topic_names,
        voice=service.transcriber is not None,
        mail=service.workflows.can_mail,
        message_characters=business.limits.message_characters,
        public_url=services.public_url,
        allowed_sites=list(business.allowed_sites),
    )


@router.get(
    "/locations/{location_id}/qr",
    summary="QR Code",
    response_class=Response,
    responses={200: {"content": {_SVG: {}}}} | documented(404),
)
def qr_code(location_id: str, service: Parts) -> Response:
    """A QR code, as SVG, that opens the chat for that location."""
    import segno

    services = service.desk.services
    if services.business.location(location_id) is None:
        raise Missing(f'There is no location "{storable(location_id)}".', "unknown_location")
    drawing = BytesIO()
    code = segno.make_qr(f"{services.public_url}/?{urlencode({'location': location_id})}", error="q")
    code.save(drawing, kind="svg", scale=8, light="white", omitsize=True)
    return Response(drawing.getvalue(), media_type=_SVG, headers={"Cache-Control": "no-cache"})


@router.get("/memories", responses=documented(403))
async def list_memories(caller: Anyone, service: Parts) -> Page[Memory]:
    """What the desk remembers about you, newest first. Nobody sees another's."""
    if caller == ANONYMOUS:
        return Page(items=[], next=None)
    kept = Memories.model_validate(await _notes(service, caller, "list_memories"))
    return Page(items=kept.memories[::-1], next=None)


@router.delete("/memories/{memory_id}", status_code=204, responses=documented(403, 404))
async def forget_memory(
    memory_id: Annotated[int, Path(ge=1, lt=2**31)], caller: Anyone, service: Parts
) -> None:
    """Deletes one of your memories."""
    if caller == ANONYMOUS:
        raise Missing(f"You have no memory {memory_id}.", "unknown_memory")
    await _notes(service, caller, "forget", new_id(), memory_id=memory_id)


async def _notes(
    service: Service, caller: Caller, tool: str, key: str | None = None, **args: Any
) -> dict[str, Any]:
    return result_of(await service.desk.services.gate.call(call_to(f"notes.{tool}", **args), caller, key))
