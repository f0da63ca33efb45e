"""What follows a complaint: an action plan, a drafted reply and a task, and later the reply in its thread."""

import re
from datetime import timedelta
from typing import Any

from frontdesk.checkpoints import handover
from frontdesk.domain.business import Business
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import SetupError
from frontdesk.domain.harm import mentions_harm
from frontdesk.domain.records.feedback import FeedbackDetail, FollowUp, Plan, Severity
from frontdesk.locales import LANGUAGES
from frontdesk.services import Services
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.phrasebook import Phrasebook
from frontdesk.workflows.feedback_calls import call_feedback
from frontdesk.workflows.phrasebook import phrasebook

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_FILLED = ("name", "business", "location", "topic")
_DAYS_TO_RESOLVE: dict[Severity, int] = {"critical": 0, "high": 0, "medium": 1, "low": 3}
_MATTERS_OF_TASTE = {"price", "ambience"}
_MOST_TOPICS = 3
_LONGEST_DRAFT = 10_000
_ANONYMOUS = "Anonymous"


async def follow_up(services: Services, feedback_id: int) -> dict[str, Any]:
    business = services.business
    entry = await call_feedback(services, FeedbackDetail, "fetch_feedback", feedback_id=feedback_id)
    say, to_them = (
        phrasebook(business.language),
        phrasebook(detect_language(entry.feedback, business.language)),
    )
    severity = _severity(entry)
    topics = (entry.faulted or (entry.topics if entry.sentiment == "negative" else []))[:_MOST_TOPICS]
    due = business.local(services.clock()).date() + timedelta(days=_DAYS_TO_RESOLVE[severity])
    await call_feedback(
        services,
        FollowUp,
        "open_follow_up",
        feedback_id=feedback_id,
        severity=severity,
        plan=_plan(say, business, severity, topics).model_dump(),
        draft=_draft(to_them, business, entry, severity, topics)[:_LONGEST_DRAFT],
        mail_subject=to_them("drafts.subject", business=business.name),
        task=say("plan.task"),
        due_date=due.isoformat(),
    )
    return {"feedback_id": feedback_id}


async def send_reply(services: Services, feedback_id: int) -> dict[str, Any]:
    sent = await call_feedback(services, FollowUp, "fetch_follow_up", feedback_id=feedback_id)
    if sent.thread_id and sent.reply and sent.replied_by:
        staff, about = Caller(role="staff", id=sent.replied_by), {"feedback_id": feedback_id}
        await services.database.write(
            handover.post_once, staff, sent.thread_id, sent.reply, about, services.clock()
        )
    return {"feedback_id": feedback_id}


def check_templates(business: Business) -> None:
    for language, templates in business.replies.items():
        for name, template in templates.items():
            if unknown := set(_PLACEHOLDER.findall(template)).difference(_FILLED):
                raise SetupError(
                    f"replies.{language}.{name} has {{{min(unknown)}}}, which nothing fills. "
                    f"Use {', '.join(f'{{{each}}}' for each in _FILLED)}."
                )


def _severity(entry: FeedbackDetail) -> Severity:
    if mentions_harm(entry.feedback):
        return "critical"
    grave = "|".join(phrasebook(language)("plan.grave") for language in LANGUAGES)
    if entry.rating == 1 or len(entry.faulted) >= _MOST_TOPICS or re.search(grave, entry.feedback.lower()):
        return "high"
    mild = (entry.rating or 0) >= 3 or (
        entry.rating is None and bool(entry.faulted) and _MATTERS_OF_TASTE.issuperset(entry.faulted)
    )
    return "low" if mild else "medium"


def _plan(say: Phrasebook, business: Business, severity: Severity, topics: list[str]) -> Plan:
    def steps(stage: str) -> list[str]:
        keys = [f"plan.{topic}_{stage}" for topic in topics]
        own = [
            say(key)
            if say.has(key)
            else say(f"plan.other_{stage}", topic=business.topic_name(topic, say.language))
            for topic, key in zip(topics, keys, strict=True)
        ]
        if severity == "critical":
            return [*say(f"plan.critical_{stage}").splitlines(), *(own if stage == "prevention" else [])]
        first = [say(f"plan.{severity}_{stage}")] if say.has(f"plan.{severity}_{stage}") else []
        return first + own or [say("plan.any_prevention")]

    return Plan(immediate=steps("immediate"), follow_up=steps("follow_up"), prevention=steps("prevention"))


def _draft(
    say: Phrasebook, business: Business, entry: FeedbackDetail, severity: Severity, topics: list[str]
) -> str:
    owners, place = business.replies.get(say.language, {}), business.location(entry.location)
    if severity == "critical":
        # The owner's usual answer, perhaps a free coffee, is no answer to an injury.
        template = owners.get("safety") or say("drafts.letter", body=say("drafts.safety"))
    else:
        template = next(filter(None, map(owners.get, [*topics, "default"])), None) or _usual(say, topics)
    values = {
        "name": say("drafts.nameless") if entry.customer_name == _ANONYMOUS else entry.customer_name,
        "business": business.name,
        "location": place.name_in(say.language) if place else business.name,
        "topic": say.series(business.topic_name(each, say.language) for each in topics)
        if topics
        else say("drafts.no_topic"),
    }
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), template)


def _usual(say: Phrasebook, topics: list[str]) -> str:
    key = f"drafts.about_{topics[0]}" if len(topics) == 1 else ""
    sorry = say(key if say.has(key) else "drafts.sorry_about_topics" if topics else "drafts.sorry")
    return say("drafts.letter", body=say.sentences(say("drafts.thanks"), sorry, say("drafts.closing")))
