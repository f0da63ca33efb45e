"""What the nodes, the workflows and the routes all work with: the business, its database, tools and jobs."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from frontdesk.database.engine import Database
from frontdesk.domain.business import Business
from frontdesk.domain.clock import Clock
from frontdesk.domain.text.secrets import Secrets
from frontdesk.jobs.definition import JobType
from frontdesk.toolbox.gate import Gate
from frontdesk.understanding.chat.agent import Agent
from frontdesk.understanding.chat.writer import Writer
from frontdesk.understanding.commands import Start
from frontdesk.understanding.reader import Situation, Understanding


@dataclass(frozen=True)
class Services:
    business: Business
    clock: Clock
    database: Database
    gate: Gate
    jobs: Mapping[str, JobType]
    understanding: Understanding
    """The embedded reader, with what staff have taught it."""
    lesson_for: Callable[[str, Situation], Awaitable[Start | None]]
    documents_are_ready: Callable[[], bool]
    writer: Writer | None
    agent: Agent | None
    secrets: Secrets
    public_url: str
    """Where people reach the service, with no slash at the end."""
