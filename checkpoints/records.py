"""What the desk keeps of a conversation, as its callers see it."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Answers, Call, Outcome
from frontdesk.domain.records.documents import Source
from frontdesk.domain.usage import Usage

Status = Literal["done", "needs_input", "needs_approval", "with_staff", "failed"]
Approver = Literal["requester", "staff"]
ApprovalStatus = Literal["pending", "approved", "rejected", "expired", "replaced", "withdrawn"]


class Approval(BaseModel):
    id: str
    thread_id: str
    server: str
    tool: str
    args: dict[str, Any]
    answers: Answers = []
    summary: str
    approver: Approver
    status: ApprovalStatus
    requester: str
    created_at: datetime
    expires_at: datetime


class ApprovalRow(Approval):
    """An approval with what only the desk reads."""

    job: dict[str, Any]
    """How the job goes on once it is decided."""
    edits: dict[str, Any] | None = None
    reason: str | None = None
    decided_by: str | None = None
    decided_in: str | None = None
    """The turn that carries the decision out."""

    @property
    def call(self) -> Call:
        return Call(
            server=self.server, tool=self.tool, args=self.args | (self.edits or {}), answers=self.answers
        )

    @property
    def fixed(self) -> list[str]:
        """The arguments that its job lets no edit change."""
        return list(self.job.get("fixed", ()))

    @property
    def public(self) -> Approval:
        return Approval.model_validate(self.model_dump())

    def waits(self, now: datetime) -> bool:
        return self.status == "pending" and self.expires_at > now

    def may_be_decided_by(self, caller: Caller) -> bool:
        return caller.is_staff or (self.approver == "requester" and caller.key == self.requester)


class Decision(BaseModel, frozen=True):
    status: ApprovalStatus
    by: Caller | None = None
    """None when nobody decided, as when time ran out."""
    edits: dict[str, Any] | None = None
    summary: str | None = None
    """With the edits."""
    reason: str | None = None


class AuditEntry(BaseModel):
    id: int
    approval_id: str
    thread_id: str = Field(description="Empty for a write that staff made directly.")
    server: str
    tool: str
    requester: str
    decision: Literal["approve", "edit", "reject", "expire", "replace", "withdraw"]
    decided_by: str | None
    decided_at: datetime
    reason: str | None


class TurnResult(BaseModel):
    thread_id: str
    turn_id: str
    status: Status
    reply: str
    intents: list[str] = []
    tool_calls: list[Outcome] = []
    approvals: list[Approval] = Field([], description="Those that are pending, newest first.")
    showing: str | None = Field(
        None, description="The approval that the reply is about: a typed yes means it."
    )
    sources: list[Source] = []
    usage: Usage = Field(Usage(), description="What the chat model spent on this turn.")
    error: Literal["cancelled", "fault"] | None = Field(None, description="Why the status is `failed`.")


class Message(BaseModel):
    role: Literal["user", "assistant", "staff"]
    content: str
    created_at: datetime
    author: str | None = Field(None, description="For staff: the name of their key.")
    turn_id: str | None = None
    sources: list[Source] = []


class StaffMessage(BaseModel, frozen=True):
    """What staff wrote in a thread since the person last did."""

    content: str
    about: dict[str, int] | None
    """The record that they reply on."""


class ThreadSummary(BaseModel):
    thread_id: str
    status: Status | Literal["running"]
    title: str
    owner: str
    location: str | None
    taken_by: str | None = Field(description="Who of staff has the thread. The desk is silent meanwhile.")
    wants_staff: bool = Field(description="Whether the person is waiting for staff to write.")
    unanswered: str | None = Field(None, description="The person's message that staff have yet to answer.")
    unread: int = Field(0, description="What has come from staff since the owner last wrote or read.")
    last_event: int = Field(description="Send it as Last-Event-ID to hear only what comes next.")
    created_at: datetime
    updated_at: datetime


class Thread(ThreadSummary):
    messages: list[Message]
    approvals: list[Approval]


class Event(BaseModel):
    id: int
    kind: str
    data: dict[str, Any]


class Receipt(BaseModel, frozen=True):
    """Proof that a turn is stored, and where its events begin."""

    thread_id: str
    turn_id: str
    number: int
    first_event: int
