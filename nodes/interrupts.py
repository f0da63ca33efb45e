"""An approval as a LangGraph interrupt, in the shapes of LangChain's human-in-the-loop middleware."""

from typing import Any, Literal, NamedTuple

from frontdesk.checkpoints.records import Approval
from frontdesk.domain.errors import Invalid
from frontdesk.domain.text import storable

LONGEST_REASON = 1000

_YES = ("approve", "approved", "accept", "allow", "yes", "y", "ok", "true", "好", "好的", "确认")
_NO = ("reject", "rejected", "deny", "no", "n", "false", "不", "不要", "取消")
_HOW = 'Resume with "approve", "reject", or {"decision": "edit", "args": {…}}.'


class Resume(NamedTuple):
    """In the order that `Desk.decide` takes them."""

    decision: Literal["approve", "edit", "reject"]
    args: dict[str, Any] | None = None
    reason: str | None = None


def interrupt_value(approval: Approval, problem: str = "") -> dict[str, Any]:
    """`problem` says why the last resume decided nothing."""
    return approval.model_dump(mode="json", include=set(Approval.model_fields)) | {
        "action_requests": [{"name": approval.tool, "args": approval.args, "description": approval.summary}],
        "review_configs": [
            {"action_name": approval.tool, "allowed_decisions": ["approve", "edit", "reject"]}
        ],
        "how": f"{problem} {_HOW}".strip(),
    }


def parse_resume(value: Any, approval: Approval) -> Resume:
    """Takes `{"decisions": [one]}`, that one alone, or a bare word. Raises `Invalid` for anything else."""
    fields = storable(value) if isinstance(value, dict) else {"decision": value}
    if fields.get("approval_id", approval.id) != approval.id:
        raise Invalid("That approval_id is not the one that waits here.", "unknown_approval")
    match fields.get("decisions", [fields]):
        case [dict() as only]:
            return _decision(only, approval)
    raise Invalid('One action waits, so "decisions" is a list of one object.', "bad_decision")


def _decision(fields: dict[str, Any], approval: Approval) -> Resume:
    word, edits = str(fields.get("decision", fields.get("type"))).strip().lower(), fields.get("args")
    if word in _NO:
        reason = str(fields.get("reason") or fields.get("message") or "")
        if len(reason) > LONGEST_REASON:
            raise Invalid(f"A reason has {LONGEST_REASON} characters at most.", "bad_decision")
        return Resume("reject", reason=reason or None)
    if word == "edit" and "edited_action" in fields:
        edits = _changes(fields["edited_action"], approval)
        return Resume("edit", edits) if edits else Resume("approve")
    if word == "edit" and isinstance(edits, dict) and edits:
        return Resume("edit", edits)
    if word in _YES and not edits and "edited_action" not in fields:
        return Resume("approve")
    raise Invalid("That is not a decision: approve, reject, or edit with new arguments.", "bad_decision")


def _changes(action: Any, approval: Approval) -> dict[str, Any]:
    """The middleware's edit replaces all the arguments, so one that is left out is cleared."""
    match action:
        case {"name": approval.tool, "args": dict() as args}:
            edited = dict.fromkeys(approval.args) | args
            return {name: arg for name, arg in edited.items() if arg != approval.args.get(name)}
    shape = f'{{"name": "{approval.tool}", "args": {{…}}}}'
    raise Invalid(f'An edit keeps the tool: "edited_action" is {shape}.', "bad_edit")
