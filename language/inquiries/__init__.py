"""Reads what staff want to know of the feedback."""

from language.inquiries.inquiry import Inquiry
from language.inquiries.reading import is_inquiry, read_inquiry, refines

__all__ = ["Inquiry", "is_inquiry", "read_inquiry", "refines"]
