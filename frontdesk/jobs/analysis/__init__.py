"""Answers staff's questions about feedback."""

from frontdesk.jobs.analysis.steps import JOB

__all__ = ["JOB"]
