"""Puts a third-party server's questions to the person, one field at a time, and calls again with the answers.

No model reads them: what the server gets is what the person typed.
"""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from frontdesk.domain.calls import Outcome
from frontdesk.domain.text import as_words
from frontdesk.jobs.job import Ask, Finish, Job, UseTool
from frontdesk.understanding.answers import read_answer
from frontdesk.understanding.reader import Situation

_NOTE = "elicitation"
_KINDS = {"integer": int, "number": float}


class Answered(BaseModel):
    """A server's question, and how far the person has come with it."""

    outcomes: list[Outcome]
    """Of the job's calls before the one that asked. They are not made again."""
    args: dict[str, Any]
    earlier: list[dict[str, Any]]
    message: str
    url: str | None = None
    fields: dict[str, dict[str, Any]]
    content: dict[str, Any] = {}

    @property
    def missing(self) -> str | None:
        return next((name for name in self.fields if name not in self.content), None)


def first_question(job: Job[Any], step: UseTool, outcome: Outcome, answered: Answered | None) -> Ask | None:
    if outcome.code != "needs_input":
        return None
    asked, before = outcome.result, job.progress.outcomes[:-1]
    schema = asked.get("schema", {})
    needed = {
        name: each
        for name, each in schema.get("properties", {}).items()
        if name in schema.get("required", [name])
    }
    earlier = with_answers(step, len(before), answered).call.answers
    state = Answered(
        outcomes=before,
        args=outcome.args,
        # An answer that the server's schema refused is asked for again.
        earlier=earlier[:-1] if "mistake" in asked else earlier,
        message=asked["message"],
        url=asked.get("url"),
        fields=needed or {"": {"type": "boolean"}},
    )
    return replace(
        _ask(job, state), lead=job.say("tools.may_have_changed") if asked.get("may_have_changed") else ""
    )


def open_question(job: Job[Any]) -> Ask | Finish | None:
    if (state := _with_reply(job)) is None:
        return None
    if state.content.get("") is False:
        return Finish(job.say("desk.dropped"))
    return None if state.missing is None else _ask(job, state)


def resume(job: Job[Any]) -> Answered | None:
    """Puts the job back where it was when the server asked."""
    if state := _with_reply(job):
        progress = job.progress.with_notes(**{_NOTE: None})
        job.progress = progress.model_copy(update={"outcomes": [*state.outcomes, *progress.outcomes]})
    return state


def with_answers(step: UseTool, number: int, state: Answered | None) -> UseTool:
    if state is None or number != len(state.outcomes):
        return step
    content = {name: value for name, value in state.content.items() if name}
    answers = [*state.earlier, {"message": state.message, "content": content}]
    return step.model_copy(
        update={"call": step.call.model_copy(update={"args": state.args, "answers": answers})}
    )


def _with_reply(job: Job[Any]) -> Answered | None:
    if not (noted := job.progress.notes.get(_NOTE)):
        return None
    state, said = Answered.model_validate(noted), job.progress.notes["said"].strip()
    name = state.missing or ""
    if (value := _value(job, state.fields[name], said)) is not None:
        state.content[name] = value
    return state


def _value(job: Job[Any], field: dict[str, Any], said: str) -> Any:
    """None if the words are no such value."""
    if field.get("type") == "boolean":
        return {"yes": True, "no": False}.get(
            read_answer(said, Situation(job.progress.now, job.business)) or ""
        )
    if options := _options(field):
        words = said.casefold()
        picked = [value for value, title in options.items() if words in (value.casefold(), title.casefold())]
        return next(iter(picked), None) if field.get("type") != "array" else picked or None
    try:
        value = _KINDS.get(field.get("type", ""), str)(said)
    except ValueError:
        return None
    return value if isinstance(value, str) or abs(value) < float("inf") else None


def _options(field: dict[str, Any]) -> dict[str, str]:
    field = field.get("items", field)
    titled = field.get("oneOf") or field.get("anyOf") or ()
    plain = {str(each): str(each) for each in field.get("enum", ())}
    return plain | {
        str(each["const"]): str(each.get("title", each["const"])) for each in titled if "const" in each
    }


def _ask(job: Job[Any], state: Answered) -> Ask:
    say, name = job.say, state.missing or ""
    field = state.fields[name]
    options = list(_options(field).values()) or [say("labels.true"), say("labels.false")] * (
        field.get("type") == "boolean"
    )
    label = field.get("description") or field.get("title") or as_words(name)
    hint = say("tools.options", options=say.series(options, "or")) if options else ""
    question = say.sentences(
        state.message,
        say("tools.open_link", url=state.url) if state.url else "",
        label and say("tools.ask_field", label=label.rstrip(".?？。")),
        hint,
    )
    return Ask(question, "reply", progress=job.progress.with_notes(**{_NOTE: state.model_dump(mode="json")}))
