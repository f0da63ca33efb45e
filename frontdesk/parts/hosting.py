"""What the built-in servers are handed, inside the desk or alone."""

from database.engine import Database
from domain.business import Business
from domain.clock import Clock
from frontdesk.parts.hearing import shared_encoder
from frontdesk.settings import Settings
from language.subjects.reader import SubjectReader
from language.understanding import Understanding
from mcp_servers.documents.library import Library
from mcp_servers.work import Host

_USUAL_ADDRESS = "http://127.0.0.1:8000"


def host_of(
    settings: Settings,
    database: Database,
    business: Business,
    clock: Clock,
    understanding: Understanding,
    library: Library | None,
) -> Host:
    return Host(
        database,
        business,
        clock,
        understanding.opinion,
        library,
        subjects=SubjectReader(shared_encoder(), business),
        public_url=(settings.public_url or _USUAL_ADDRESS).rstrip("/"),
        can_mail=bool(settings.mail_url),
    )
