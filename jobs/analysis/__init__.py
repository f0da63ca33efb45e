"""Answers staff's questions about feedback."""

from jobs.analysis.steps import JOB

__all__ = ["JOB"]
