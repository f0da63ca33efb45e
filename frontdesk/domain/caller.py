import hashlib
from typing import Literal, Self

from pydantic import BaseModel

Role = Literal["visitor", "customer", "staff"]


class Caller(BaseModel, frozen=True):
    """Who is acting. It comes from a credential, never from a message."""

    role: Role
    id: str

    @classmethod
    def from_key(cls, key: str) -> Self:
        role, _, identifier = key.partition(":")
        return cls.model_validate({"role": role, "id": identifier})

    @property
    def key(self) -> str:
        """How tables record the caller, such as `customer:2`."""
        return f"{self.role}:{self.id}"

    def scoped(self, retry_key: str) -> str:
        """A write's key, made from one that the caller chose. No other caller can arrive at it."""
        return hashlib.sha256(f"{self.key}\n{retry_key}".encode(errors="replace")).hexdigest()[:32]

    @property
    def is_staff(self) -> bool:
        return self.role == "staff"

    @property
    def customer_id(self) -> int | None:
        return int(self.id) if self.role == "customer" else None


ANONYMOUS = Caller(role="visitor", id="")
"""A visitor with no token. Inside a thread, the thread's id becomes their id."""

OWNER = Caller(role="staff", id="owner")
"""Whoever holds the main staff key, or can run commands on the data folder."""

LINK_HOLDER = Caller(role="staff", id="(booking link)")
"""A guest who has the link to a booking that staff made. No staff key can have this name."""
