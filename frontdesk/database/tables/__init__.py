"""The tables as they are today. A change to one needs a new numbered migration."""

from frontdesk.database.tables import (
    a2a,
    access,
    analysis,
    conversations,
    customers,
    docs,
    feedback,
    imports,
    langgraph,
    notes,
    rooms,
    workflows,
)
from frontdesk.database.tables.parts import metadata

__all__ = [
    "a2a",
    "access",
    "analysis",
    "conversations",
    "customers",
    "docs",
    "feedback",
    "imports",
    "langgraph",
    "metadata",
    "notes",
    "rooms",
    "workflows",
]
