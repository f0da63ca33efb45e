"""The details that a message gives, found by each language's grammar."""

from frontdesk.understanding.slots.reading import read_slots

__all__ = ["read_slots"]
