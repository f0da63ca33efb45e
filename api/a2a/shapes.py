"""A task, its status and its artifacts, as A2A writes them."""

from typing import Any

from a2a import types
from google.protobuf.json_format import ParseDict

from frontdesk.api.a2a.task_messages import Said, Story
from frontdesk.api.a2a.tasks import Task
from frontdesk.checkpoints.records import TurnResult

TEXT, JSON = "text/plain", "application/json"


def state_named(state: str) -> Any:
    return types.TaskState.Value(f"TASK_STATE_{state.upper()}")


def whole(story: Story) -> types.Task:
    task, result, artifacts = story.task, story.result, []
    if result is not None and task.state != "canceled":
        artifacts = [reply(result.reply), outcome(result)] if result.reply else [outcome(result)]
    return types.Task(
        id=task.id,
        context_id=task.context_id,
        status=status(story),
        history=[message(task, said) for said in story.history],
        artifacts=artifacts,
        metadata={"thread_id": task.thread_id},
    )


def status(story: Story) -> types.TaskStatus:
    """Its message is the last reply. While the task waits, that may be staff's, and lists the approvals."""
    task = story.task
    found = types.TaskStatus(state=state_named(task.state), timestamp=task.updated_at)
    heard = [said for said in story.history if said.role != "staff" or not task.is_over]
    if heard and heard[-1].role != "user" and task.state in ("input_required", "completed", "failed"):
        found.message.CopyFrom(message(task, heard[-1]))
        if story.approvals:
            waiting = [approval.model_dump(mode="json") for approval in story.approvals]
            found.message.parts.append(_data({"approvals": waiting}))
    return found


def message(task: Task, said: Said) -> types.Message:
    return types.Message(
        message_id=said.id,
        task_id=task.id,
        context_id=task.context_id,
        role=types.Role.ROLE_USER if said.role == "user" else types.Role.ROLE_AGENT,
        parts=[_data(said.decision) if said.decision else types.Part(text=said.text)],
        metadata={"staff": said.author} if said.role == "staff" else None,
    )


def reply(text: str) -> types.Artifact:
    return types.Artifact(artifact_id="reply", name="reply", parts=[types.Part(text=text)])


def outcome(result: TurnResult) -> types.Artifact:
    return types.Artifact(artifact_id="result", name="result", parts=[_data(result.model_dump(mode="json"))])


def with_whole_numbers(value: Any) -> Any:
    """Protobuf turns 4 into 4.0."""
    if isinstance(value, dict):
        return {key: with_whole_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _data(fields: dict[str, Any]) -> types.Part:
    return ParseDict({"data": fields, "mediaType": JSON}, types.Part())
