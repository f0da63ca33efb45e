"""The jobs that a thread has open, and which of them the person is talking to."""

from frontdesk.jobs.job import Progress
from frontdesk.nodes.state import Draft

REMINDERS = 2
_MOST_OPEN = 8


def in_focus(jobs: list[Progress]) -> Progress | None:
    """The last job that has a question for the person; else simply the last."""
    return next((job for job in reversed(jobs) if job.question), jobs[-1] if jobs else None)


def without(jobs: list[Progress], job: Progress | None) -> list[Progress]:
    return [each for each in jobs if each != job]


def added(jobs: list[Progress], job: Progress) -> list[Progress]:
    """An approval that falls off the end can still be decided: its row holds its job."""
    kept = [each for each in jobs if each.asking or job.asking]
    return [*kept, job.model_copy(update={"outcomes": []})][-_MOST_OPEN:]


def asked(jobs: list[Progress], draft: Draft, job: Progress, words: str) -> tuple[list[Progress], Draft]:
    """The first job to ask in a turn gets the reply's question. The others wait for the next reply."""
    if draft.asker is not None and not draft.is_offer:
        *jobs, waiting = added(jobs, job)
        # The last is asked first, so it goes before the others of this turn.
        place = next((at for at, each in enumerate(jobs) if each.question and each.now == job.now), len(jobs))
        return [*jobs[:place], waiting, *jobs[place:]], draft
    return jobs, draft.model_copy(update={"question": words, "asker": job, "is_offer": False})


def offered(draft: Draft, job: Progress, question: str) -> Draft:
    """An offer is made only if nothing else is being asked. A yes starts the job."""
    if draft.asker is not None:
        return draft
    offer = job.model_copy(update={"asking": "yes_no", "question": question, "reminders": 0, "done": []})
    return draft.model_copy(update={"question": question, "asker": offer, "is_offer": True})
