"""Turns a question into a call for figures, or for the entries themselves."""

from datetime import date
from typing import Any

from frontdesk.domain.business import Business
from frontdesk.domain.records.figures import Figures, Filters, Found
from frontdesk.domain.slots import Period
from frontdesk.jobs.analysis.wording import Wording
from frontdesk.jobs.job import Analyze, Finish, Job, JobType, Progress, Steps
from frontdesk.understanding.inquiries import Inquiry, read_inquiry
from frontdesk.understanding.inquiries.inquiry import EARLIEST
from frontdesk.understanding.inquiries.subject import as_subject, is_subject
from frontdesk.understanding.reader import Request

_LISTED, _MOST_LISTED = 10, 50
_LATEST = date(2999, 1, 1)


def analyze_feedback(job: Job) -> Steps:
    inquiry = inquiry_of(job.progress, job.business)
    if inquiry.unknown_place and job.caller.is_staff:
        places = job.say.series(each.name_in(job.say.language) for each in job.business.locations)
        text = job.say("analysis.unknown_place", name=job.say.quote(inquiry.unknown_place), places=places)
        return Finish(text, progress=remembering(job.progress, inquiry))
    filters = Filters(
        **inquiry.model_dump(), location=inquiry.locations[0] if len(inquiry.locations) == 1 else None
    )
    args = filters.model_dump() | day_arguments(inquiry.period)
    if inquiry.view == "list":
        limit = min(inquiry.limit or _LISTED, _MOST_LISTED)
        found = yield from job.read(Found, "feedback.search_feedback", **args, limit=limit)
        text = Wording(job.business, job.say, job.today).listed(found, filters, inquiry)
        return Finish(text, progress=remembering(job.progress, inquiry))
    args |= day_arguments(inquiry.against, "against_")
    if inquiry.view or len(inquiry.locations) > 1:
        args["find_recurring"] = False
    is_open = inquiry.period is None
    everything = is_open and (inquiry.all_time or (inquiry.view == "count" and not inquiry.compares))
    figures = yield from job.read(Figures, "feedback.summarize_feedback", **args, all_time=everything or None)
    if is_open and not everything and not figures.current.count and figures.latest_day:
        # Nobody asked for the last four weeks, and what was imported may all be older.
        figures = yield from job.read(Figures, "feedback.summarize_feedback", **args, all_time=True)
    return Analyze(figures=figures)


def inquiry_of(progress: Progress, business: Business) -> Inquiry:
    """The grammar reads the words. A chat model's slots fill only what it missed."""
    noted, slots = progress.notes.get("inquiry"), progress.slots
    earlier = None if noted is None else Inquiry.model_validate(noted)
    base = earlier or Inquiry()
    inquiry = read_inquiry(progress.text, business, progress.now.date(), earlier)
    gaps: dict[str, Any] = {}
    if slots.period and earlier is None and not (inquiry.period or inquiry.all_time):
        gaps["period"] = slots.period
    if slots.location and inquiry.locations == base.locations and slots.location not in base.locations:
        gaps |= {"locations": (slots.location,), "unknown_place": None}
    if slots.subject and not inquiry.unapplied and (inquiry.topic, inquiry.about) == (base.topic, base.about):
        gaps |= as_subject(slots.subject, business) if is_subject(slots.subject, business) else {}
    if progress.kind and earlier is None and inquiry.view != "list":
        gaps["view"] = progress.kind
    # "How did we do last week against the week before?" asks for more than a direction.
    if inquiry.compares and inquiry.period and gaps.get("view") == "trend":
        gaps["view"] = ""
    return inquiry.model_copy(update=gaps)


def remembering(progress: Progress, inquiry: Inquiry) -> Progress:
    return progress.with_notes(inquiry=inquiry.model_dump(mode="json"))


def _followed_up(progress: Progress, request: Request) -> Progress:
    return progress.model_copy(update={"text": request.text, "slots": request.slots})


def day_arguments(period: Period | None, prefix: str = "") -> dict[str, str]:
    if period is None:
        return {}
    first, last = (min(max(day, EARLIEST), _LATEST).isoformat() for day in (period.first, period.last))
    return {f"{prefix}first_day": first, f"{prefix}last_day": last}


JOB = JobType(analyze_feedback, follow_up=_followed_up)
