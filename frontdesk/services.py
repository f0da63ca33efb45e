"""What the nodes, the workflows and the routes all work with: the business, its database, tools and jobs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from frontdesk.database.engine import Database
from frontdesk.domain.business import Business
from frontdesk.domain.clock import Clock
from frontdesk.domain.text.secrets import Secrets
from frontdesk.jobs.intents import built_in_intents
from frontdesk.jobs.job import JobType
from frontdesk.toolbox.gate import Gate
from frontdesk.understanding.chat.chooser import Chooser
from frontdesk.understanding.chat.writer import Writer
from frontdesk.understanding.reader import Intent, Understanding


@dataclass(frozen=True)
class Services:
    business: Business
    clock: Clock
    database: Database
    gate: Gate
    jobs: Mapping[str, JobType]
    understanding: Understanding
    writer: Writer | None
    chooser: Chooser | None
    secrets: Secrets
    public_url: str
    """Where people reach the service, with no slash at the end."""
    intents: Mapping[str, Intent] = field(default_factory=built_in_intents)
