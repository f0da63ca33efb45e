"""Reads what staff want to know of the feedback."""

from frontdesk.understanding.inquiries.inquiry import Inquiry
from frontdesk.understanding.inquiries.reading import is_inquiry, read_inquiry, refines

__all__ = ["Inquiry", "is_inquiry", "read_inquiry", "refines"]
