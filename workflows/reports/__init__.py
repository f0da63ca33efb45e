"""The daily and the weekly report."""

from workflows.reports.content import Report
from workflows.reports.making import daily_report, weekly_report

__all__ = ["Report", "daily_report", "weekly_report"]
