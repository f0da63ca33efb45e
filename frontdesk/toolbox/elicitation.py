"""A server's questions during one call. None waits for a person, who may answer days later and elsewhere."""

from dataclasses import dataclass
from typing import Any

from mcp import types

from frontdesk.domain.text import storable
from frontdesk.domain.text.secrets import Secrets
from frontdesk.toolbox.definitions import mistake_in

CANCEL = types.ElicitResult(action="cancel")


@dataclass
class Elicitation:
    answers: list[dict[str, Any]]
    """Those of the call that are still to be given."""
    secrets: Secrets
    writes: bool = False
    """Whether the call is a third party's write."""
    unanswered: dict[str, Any] | None = None
    """The first question that had no answer."""
    is_ambiguous: bool = False
    """A question came while other calls were under way, and MCP does not say whose it was."""
    was_started: bool = True
    """False if the server asked in place of taking the call."""

    def answer(self, asked: types.ElicitRequestParams) -> types.ElicitResult:
        if self.unanswered is not None:
            return CANCEL
        question = self._shown(asked)
        if self.answers and self.answers[0].get("message") == question["message"]:
            given, *self.answers = self.answers
            if given.get("action") == "decline":
                return types.ElicitResult(action="decline")
            if isinstance(asked, types.ElicitRequestURLParams):
                return types.ElicitResult(action="accept")
            content = given.get("content", {})
            if (mistake := mistake_in(content, asked.requestedSchema)) is None:
                return types.ElicitResult(action="accept", content=content)
            question["mistake"] = mistake
        self.unanswered = question
        return CANCEL

    def note_refusal(self, error: types.ErrorData) -> None:
        """A server may also refuse a call until the person has been to a page."""
        if error.code == types.URL_ELICITATION_REQUIRED and self.unanswered is None:
            try:
                asked = types.ElicitationRequiredErrorData.model_validate(error.data).elicitations[0]
            except (ValueError, IndexError):
                return
            self.unanswered, self.was_started = self._shown(asked), False

    def _shown(self, asked: types.ElicitRequestParams) -> dict[str, Any]:
        question = {"message": self.secrets.hide(storable(asked.message))}
        if not isinstance(asked, types.ElicitRequestURLParams):
            return question | {"schema": self.secrets.hide_in(storable(asked.requestedSchema))}
        # Hiding would break a link that carries a token of its own, so one that is unfit is left out.
        is_fit = asked.url.startswith(("https://", "http://")) and not any(
            secret in asked.url for secret in self.secrets.values
        )
        return question | ({"url": storable(asked.url)} if is_fit else {})
