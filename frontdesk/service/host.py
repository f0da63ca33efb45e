"""What the built-in servers are handed, inside the desk or alone: their `Host`, and its documents."""

from collections.abc import Sequence
from functools import cache

from frontdesk.database.engine import Database
from frontdesk.domain.business import Business
from frontdesk.domain.clock import Clock
from frontdesk.folder.data_folder import DataFolder
from frontdesk.mcp_servers.docs.library import Library
from frontdesk.mcp_servers.docs.vocabulary import words_in
from frontdesk.mcp_servers.work import Host
from frontdesk.sample.seed import DOCS
from frontdesk.service.readers import shared_encoder
from frontdesk.settings import Settings
from frontdesk.understanding import encoder_files
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.reader import Understanding
from frontdesk.understanding.subjects.reader import SubjectReader
from frontdesk.understanding.vectors import Vectors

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
        detect_language=detect_language,
        public_url=(settings.public_url or _USUAL_ADDRESS).rstrip("/"),
        can_mail=bool(settings.mail_url),
    )


def library_of(folder: DataFolder) -> Library:
    return Library(folder.docs, folder.cache / f"docs-{encoder_files.FOLDER}.db", encode)


def encode(texts: Sequence[str]) -> Vectors:
    """The sample's own text is remembered for the whole machine, so that each new demo is ready at once."""
    is_shipped = all(line in _sample() for text in texts for line in text.casefold().split("\n"))
    return shared_encoder().encode_cached(texts) if is_shipped else shared_encoder().encode(texts)


@cache
def _sample() -> str:
    text = "\n".join(f"{file.name} {file.read_text(encoding='utf-8')}" for file in DOCS.rglob("*.md"))
    return " ".join([text.casefold(), *words_in(text)])
