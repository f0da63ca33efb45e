"""What the built-in servers are handed, inside the desk or alone."""

from frontdesk.database.engine import Database
from frontdesk.domain.business import Business
from frontdesk.domain.clock import Clock
from frontdesk.mcp_servers.docs.library import Library
from frontdesk.mcp_servers.work import Host
from frontdesk.service.readers import shared_encoder
from frontdesk.settings import Settings
from frontdesk.understanding.reader import Understanding
from frontdesk.understanding.subjects.reader import SubjectReader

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
