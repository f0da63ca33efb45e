"""Turns a question into a call for figures, or for the entries themselves."""

from datetime import date
from typing import Any, Literal

from pydantic import Field

from frontdesk.domain.business import Business
from frontdesk.domain.records.figures import Figures, Filters, Found
from frontdesk.domain.slots import Period, Sentiment
from frontdesk.jobs.analysis.wording import Wording
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Analyze, Finish, Job, Progress, Steps
from frontdesk.jobs.slots import LocationId, Slots
from frontdesk.understanding.inquiries import Inquiry, is_inquiry, read_inquiry, refines
from frontdesk.understanding.inquiries.inquiry import EARLIEST
from frontdesk.understanding.inquiries.subject import as_subject
from frontdesk.understanding.reader import Hints, Situation

_LISTED, _MOST_LISTED = 10, 50
_LATEST = date(2999, 1, 1)


class Analysis(Slots, frozen=True):
    period: Period | None = None
    against: Period | None = Field(None, description="The period to compare with, if they name one")
    location: LocationId | None = None
    subject: str | None = Field(None, description="A feedback topic, or anything else that it is to be about")
    only: Sentiment | None = Field(None, description="Keeps to entries of this sentiment")


def _followed_up(finished: Progress, later: Progress) -> Progress:
    return finished.model_copy(update={"text": later.text, "slots": later.slots})


def _claims(text: str, situation: Situation) -> Literal["start", "set"] | None:
    """ "What about parking?" sounds like any question, but after an analysis it narrows that."""
    business, today = situation.business, situation.now.date()
    if situation.job == analyze_feedback.name and refines(text, business, today):
        return "set"
    return "start" if situation.asking != "text" and is_inquiry(text, business, today) else None


@define_job(
    examples=examples_of("analyze_feedback"),
    slots=Analysis,
    roles=["staff"],
    kinds={
        "count": "how many entries, or the average rating",
        "trend": "whether feedback is getting better or worse",
    },
    follow_up=_followed_up,
    hints=Hints(claims=_claims),
)
def analyze_feedback(job: Job[Analysis]) -> Steps:
    """Shows an analysis of the feedback received: figures, themes, quotations and recommendations."""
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
    noted, slots = progress.notes.get("inquiry"), Analysis.of(progress)
    if progress.by_model:
        about = as_subject(slots.subject, business) if slots.subject else {}
        locations = (slots.location,) if slots.location else ()
        asked = {
            "period": slots.period,
            "against": slots.against,
            "sentiment": slots.only,
            "view": progress.kind,
        }
        return Inquiry(**asked | about, locations=locations, compares=bool(slots.against))
    earlier = None if noted is None else Inquiry.model_validate(noted)
    base = earlier or Inquiry()
    inquiry = read_inquiry(progress.text, business, progress.now.date(), earlier)
    gaps: dict[str, Any] = {}
    if slots.period and earlier is None and not (inquiry.period or inquiry.all_time):
        gaps["period"] = slots.period
    if slots.location and inquiry.locations == base.locations and slots.location not in base.locations:
        gaps |= {"locations": (slots.location,), "unknown_place": None}
    if progress.kind and earlier is None and inquiry.view != "list":
        gaps["view"] = progress.kind
    # "How did we do last week against the week before?" asks for more than a direction.
    if inquiry.compares and inquiry.period and gaps.get("view") == "trend":
        gaps["view"] = ""
    return inquiry.model_copy(update=gaps)


def remembering(progress: Progress, inquiry: Inquiry) -> Progress:
    return progress.with_notes(inquiry=inquiry.model_dump(mode="json"))


def day_arguments(period: Period | None, prefix: str = "") -> dict[str, str]:
    if period is None:
        return {}
    first, last = (min(max(day, EARLIEST), _LATEST).isoformat() for day in (period.first, period.last))
    return {f"{prefix}first_day": first, f"{prefix}last_day": last}
