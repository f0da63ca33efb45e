"""A server's resources and prompts, offered as read-only tools so that they pass the same gate."""

from collections.abc import Awaitable, Callable
from typing import Any

from mcp import ClientSession, McpError, types
from pydantic import AnyUrl, BaseModel, ValidationError

from frontdesk.toolbox.definitions import Definition

_MOST_PAGES = 1000
_TEXT = {"type": "string"}


def _reading(
    description: str, required: dict[str, Any], optional: dict[str, Any] | None = None
) -> Definition:
    schema = {"type": "object", "properties": required | (optional or {}), "required": list(required)}
    return Definition(description=description, input_schema=schema, annotations={"readOnlyHint": True})


_RESOURCES = {
    "resources/list": _reading("Lists this server's resources, and the templates of their addresses.", {}),
    "resources/read": _reading("Reads one of this server's resources.", {"uri": _TEXT}),
}
_PROMPTS = {
    "prompts/list": _reading("Lists this server's prompts.", {}),
    "prompts/get": _reading(
        "Fills in one of this server's prompts.",
        {"name": _TEXT},
        {"arguments": {"type": "object", "additionalProperties": _TEXT}},
    ),
}
RESOURCE_TOOLS = _RESOURCES | _PROMPTS


def resource_tools_of(offered: types.ServerCapabilities) -> dict[str, Definition]:
    return (_RESOURCES if offered.resources else {}) | (_PROMPTS if offered.prompts else {})


async def call_resource_tool(session: ClientSession, tool: str, args: dict[str, Any]) -> types.CallToolResult:
    if tool == "resources/read":
        try:
            read = await session.read_resource(AnyUrl(args["uri"]))
        except ValidationError:
            return _saying([f'"{args["uri"]}" is not the address of a resource.'], failed=True)
        return types.CallToolResult(
            content=[types.EmbeddedResource(type="resource", resource=each) for each in read.contents]
        )
    if tool == "prompts/get":
        prompt = await session.get_prompt(args["name"], args.get("arguments"))
        return types.CallToolResult(content=[message.content for message in prompt.messages])
    if tool == "prompts/list":
        return _saying(await _every(session.list_prompts, "prompts"))
    listed = await _every(session.list_resources, "resources")
    try:
        return _saying(listed + await _every(session.list_resource_templates, "resourceTemplates"))
    except McpError as error:
        if error.error.code != types.METHOD_NOT_FOUND:
            raise
        return _saying(listed)


async def _every(list_page: Callable[..., Awaitable[Any]], field: str) -> list[str]:
    items: list[BaseModel] = []
    cursor = None
    for _ in range(_MOST_PAGES):
        page = await list_page(params=types.PaginatedRequestParams(cursor=cursor))
        items += getattr(page, field)
        if not (cursor := page.nextCursor):
            break
    shown = {"uri", "uriTemplate", "name", "description", "arguments"}
    return [each.model_dump_json(include=shown, exclude_none=True) for each in items]


def _saying(lines: list[str], *, failed: bool = False) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(type="text", text="\n".join(lines))], isError=failed
    )
