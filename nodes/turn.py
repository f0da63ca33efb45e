"""What a node is handed beside the state."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from frontdesk.checkpoints.journal import Journal
from frontdesk.checkpoints.records import ApprovalRow, StaffMessage
from frontdesk.domain.caller import Caller
from frontdesk.jobs.job import REPLIES
from frontdesk.locales import FALLBACK
from frontdesk.services import Services
from frontdesk.understanding.phrasebook import Phrasebook


@dataclass(frozen=True)
class Turn:
    services: Services
    id: str
    thread_id: str
    caller: Caller
    """The thread's owner. Every call runs as them."""
    sender: Caller
    """Who sent this message. Staff who write in another's thread may decide, but lend no role."""
    sent_at: datetime
    showing: str | None
    """The approval that was showing when the message was sent."""
    decided: str | None
    """The approval whose decision this turn carries out, when it has no message."""
    journal: Journal
    emit: Callable[[str, dict[str, Any]], None]
    location: str | None = None
    wants_staff: bool = False
    """Whether the person was waiting for staff when the turn began."""
    answers: StaffMessage | None = None
    """What staff wrote just before this message."""
    nobody_came: bool = False
    """The turn has no message: the wait for staff is over."""
    may_be_fork: bool = False
    """Its state may be an earlier checkpoint's or another thread's, whose approvals are not its own."""
    looked_up: dict[str, Any] = field(default_factory=dict)
    """What was read for the chat model's first call, and serves its later ones."""

    @property
    def local_time(self) -> datetime:
        """A turn that runs late still reads "tomorrow" as it was meant."""
        return self.services.business.local(self.sent_at)

    def inherits(self, approval: ApprovalRow) -> bool:
        """Whether it belongs to the thread that this one copies, or was decided on another branch."""
        was_decided = approval.decided_in not in (None, self.id)
        return approval.thread_id != self.thread_id or (self.may_be_fork and was_decided)

    def key(self, step: int) -> str:
        """Names a step's write and its approval, the same on every replay."""
        return hashlib.sha256(f"{self.id}:{step}".encode()).hexdigest()[:32]


def phrasebook(language: str | None) -> Phrasebook:
    return Phrasebook(REPLIES, language or FALLBACK)
