"""What a node's update comes to, in the few facts that the trace keeps."""

from typing import Any

from frontdesk.jobs.job import UseTool
from frontdesk.nodes.state import Update


def facts_in(node: str, update: Update) -> dict[str, Any]:
    match node, update:
        case "intent_router", {"reading": reading}:
            return {"intents": [each.intent for each in reading.starts], "language": reading.language}
        case "extract", {"agenda": [*agenda]} if agenda:
            return {"slots": [each.slots for each in agenda]}
        case "plan", {"step": UseTool(call=call)}:
            return {"next": call.name}
        case "tool_call", {"tool_calls": [*outcomes]}:
            return {"outcome": len(outcomes) - 1, "status": outcomes[-1].status}
        case "tool_call", {"jobs": _}:
            return {"status": "needs_approval"}
        case "human_interrupt", {"approved": str()}:
            return {"decision": "approved"}
        case "human_interrupt", {"tool_calls": [*_, refused]}:
            return {"decision": refused.code}
        case "respond", {"status": status}:
            return {"status": status}
    return {}
