"""The agent card. Its skills are the jobs that this service can really do."""

import tomllib
from collections.abc import Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from a2a import types
from a2a.server.routes import create_agent_card_routes
from fastapi import Request, Response

from frontdesk import locales
from frontdesk.api.a2a.shapes import JSON, TEXT
from frontdesk.protocols.mcp_server import title_of
from frontdesk.protocols.origins import is_loopback
from frontdesk.services import Services
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.reader import Intent
from frontdesk.version import VERSION

_FEWEST_WORDS = 4
_BEARER = types.SecurityRequirement(schemes={"bearer": types.StringList()})


async def answer(request: Request, services: Services) -> Response:
    url = services.public_url
    if is_loopback(urlsplit(url).hostname or ""):
        # No public address is set, so the one by which this client came is the best there is.
        url = str(request.base_url).rstrip("/")
    (route,) = create_agent_card_routes(_card(services, url), cache_control="private, max-age=300")
    response: Response = await route.endpoint(request)
    return response


def _card(services: Services, url: str) -> types.AgentCard:
    business = services.business
    words = locales.table("agent_card.toml", business.language)
    bearer = types.HTTPAuthSecurityScheme(scheme="Bearer", description=words["bearer"])
    sample = words["sample"] if business.sample else ""
    return types.AgentCard(
        name=business.name,
        description=words["description"].format(business=business.name) + sample,
        version=VERSION,
        provider=types.AgentProvider(organization=business.name, url=url),
        supported_interfaces=[
            types.AgentInterface(url=f"{url}/a2a", protocol_binding="JSONRPC", protocol_version=version)
            for version in ("1.0", "0.3")
        ],
        capabilities=types.AgentCapabilities(streaming=True, push_notifications=False),
        security_schemes={"bearer": types.SecurityScheme(http_auth_security_scheme=bearer)},
        # Either will do, and the second asks for nothing.
        security_requirements=[_BEARER, types.SecurityRequirement()],
        default_input_modes=[TEXT, JSON],
        default_output_modes=[TEXT, JSON],
        skills=[_skill(services, name) for name in services.jobs if _is_on_offer(services, name)],
    )


def _is_on_offer(services: Services, job: str) -> bool:
    facts, servers = _facts(services.jobs[job]), services.gate.servers
    if facts.get("tag") == "rooms":
        return bool(services.business.rooms) or "rooms" in servers.replaced
    if facts.get("tag") == "tools":
        return bool(servers.outside.keys() - servers.replaced.keys())
    return bool(facts["listed"])


def _skill(services: Services, job: str) -> types.AgentSkill:
    language, intent = services.business.language, services.jobs[job]
    facts = _facts(intent)
    words = locales.table("agent_card.toml", language)
    name, description = words["skills"].get(job, (title_of(job), intent.description))
    return types.AgentSkill(
        id=job,
        name=name,
        description=description + words["needs"].get(facts.get("needs"), ""),
        tags=[facts["tag"]],
        examples=_samples(intent.examples.get("") or [*chain(*intent.examples.values())]),
        security_requirements=[_BEARER] if "needs" in facts else [],
    )


def _samples(sentences: Sequence[str]) -> list[str]:
    """Two in English and one in each other language, whole sentences before fragments."""
    ranked = sorted(sentences, key=lambda each: len(each.split()) < _FEWEST_WORDS)
    samples: list[str] = []
    for language in locales.LANGUAGES:
        own = (each for each in ranked if detect_language(each, None) == language)
        samples += islice(own, 2 if language == locales.FALLBACK else 1)
    return samples


def _facts(intent: Intent) -> dict[str, Any]:
    """What follows from the job's declaration, unless `card.toml` says otherwise."""
    facts: dict[str, Any] = {
        "tag": intent.tools[0].partition(".")[0] if intent.tools else intent.name,
        "listed": True,
    }
    if "visitor" not in intent.roles:
        facts["needs"] = "customer" if "customer" in intent.roles else "staff"
    return facts | dict(_listing().get(intent.name, {}))


@cache
def _listing() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("card.toml").read_text(encoding="utf-8"))
