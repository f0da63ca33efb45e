"""Refuses a field or a query option that a route does not take, since a misspelt one would be ignored."""

from contextlib import suppress
from typing import Any

from fastapi import Depends, Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Cookie, Header, Path
from fastapi.routing import APIRoute
from pydantic import BaseModel, TypeAdapter, ValidationError

from frontdesk.domain.errors import Invalid
from frontdesk.domain.text import storable
from frontdesk.protocols.strict_json import instead_of, unknown_field


async def _refuse_unknown(request: Request) -> None:
    route: APIRoute = request.scope["route"]
    if request.query_params:
        params = get_flat_params(route.dependant)
        options = [each.alias for each in params if not isinstance(each.field_info, (Path, Header, Cookie))]
        for name in request.query_params:
            if name not in options:
                raise Invalid(f"{name}: no such option; {instead_of(name, options)}", "unknown_option")
    reads_its_own_body = route.body_field is None and route.dependant.request_param_name
    if request.method in ("GET", "HEAD") or reads_its_own_body or not await request.body():
        return
    model: Any = route.body_field.field_info.annotation if route.body_field else _Nothing
    # Any other mistake is left to the route's own validation.
    with suppress(ValueError):
        try:
            TypeAdapter(model).validate_python(storable(await request.json()), extra="forbid")
        except ValidationError as error:
            if unknown := unknown_field(model, error):
                raise unknown from None


class _Nothing(BaseModel):
    pass


KNOWN_NAMES_ONLY = Depends(_refuse_unknown)
