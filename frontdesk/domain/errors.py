"""Errors whose message is meant for a person: it names the cause and the fix."""

from collections.abc import Mapping

UNEXPECTED = "Something went wrong; the service's log has the cause."
"""All that a caller is told of any other error."""


class FrontdeskError(Exception):
    """Shown as it is, with no traceback."""


class SetupError(FrontdeskError):
    """The owner can fix it: a setting, a file, a port, a download."""


class Refusal(FrontdeskError):
    """The caller can fix it. `code` names the cause for programs; `facts` let a job word it."""

    def __init__(self, message: str, code: str = "", **facts: object) -> None:
        super().__init__(message)
        self.code = code or type(self).__name__.lower()
        self.facts = facts

    @property
    def cause(self) -> dict[str, object]:
        """As it travels in a tool's result."""
        return {"code": self.code, "kind": type(self).__name__, **self.facts}


def field_facts(facts: Mapping[str, object]) -> dict[str, str]:
    """Those of a refusal's facts that say which argument is wrong and how, or what limit it met."""
    names = ("field", "rule", "limit") if "field" in facts else ("limit",)
    return {name: str(facts[name]) for name in names if name in facts}


class Invalid(Refusal):
    """The request makes no sense as it stands."""


class Unauthenticated(Refusal):
    """The credential is missing, wrong, expired or revoked."""


class Forbidden(Refusal):
    """The caller's role does not allow it."""


class Missing(Refusal):
    """It does not exist, or it is somebody else's."""


class Conflict(Refusal):
    """The request was sound, but something else happened first."""


class Throttled(Refusal):
    """Too much at once. `facts["retry_after"]` is the wait in seconds."""
