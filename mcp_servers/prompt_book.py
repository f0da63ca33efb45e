"""The prompts that each server offers to outside clients, from each language's `mcp_prompts.toml`."""

from datetime import datetime
from functools import cache

from mcp import types
from pydantic import BaseModel

from frontdesk import locales
from frontdesk.domain.business import Business
from frontdesk.domain.errors import Invalid, Missing
from frontdesk.domain.text import storable


class Prompt(BaseModel, frozen=True, extra="forbid"):
    title: str
    description: str
    text: str
    arguments: dict[str, str] = {}
    """What each one means."""
    defaults: dict[str, str] = {}
    """An argument that has one is optional."""


def listed(server: str, business: Business) -> list[types.Prompt]:
    return [
        types.Prompt(
            name=name,
            title=prompt.title,
            description=prompt.description,
            arguments=[
                types.PromptArgument(name=each, description=meaning, required=each not in prompt.defaults)
                for each, meaning in prompt.arguments.items()
            ],
        )
        for name, prompt in _book(business.language).get(server, {}).items()
    ]


def filled(
    server: str, name: str, given: dict[str, str], business: Business, now: datetime
) -> types.GetPromptResult:
    prompts = _book(business.language).get(server, {})
    if (prompt := prompts.get(name)) is None:
        raise Missing(f'There is no prompt "{storable(name)}"; the prompts are {", ".join(prompts)}.')
    # Clients send an empty text for a box that was left blank.
    values = prompt.defaults | {each: value for each, value in storable(given).items() if value.strip()}
    if unknown := values.keys() - prompt.arguments.keys():
        raise Invalid(f'{name} takes no argument "{min(unknown)}".')
    if missing := prompt.arguments.keys() - values.keys():
        raise Invalid(f'{name} needs the argument "{min(missing)}".')
    text = prompt.text.format(
        business=business.name, now=f"{business.local(now):%a %Y-%m-%d %H:%M}", **values
    )
    message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=text.strip()))
    return types.GetPromptResult(description=prompt.description, messages=[message])


@cache
def _book(language: str) -> dict[str, dict[str, Prompt]]:
    written = locales.table("mcp_prompts.toml", language)
    return {
        server: {name: Prompt.model_validate(fields) for name, fields in prompts.items()}
        for server, prompts in written.items()
    }
