"""What the clients send. Of a state, only the person's own words are ever taken."""

from collections.abc import Callable, Collection
from typing import Annotated, Any, Literal, NamedTuple
from uuid import UUID, uuid4

from langchain_core.messages import convert_to_messages
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator
from pydantic_core import to_json

from frontdesk.api.langgraph.assistants import Context
from frontdesk.domain.errors import Invalid
from frontdesk.domain.text import storable

_METADATA_BYTES = 8000
_LONGEST_ID = 255


def small(metadata: dict[str, Any]) -> dict[str, Any]:
    stored: dict[str, Any] = storable(metadata)
    if len(to_json(stored)) > _METADATA_BYTES:
        raise Invalid(f"metadata: it may have {_METADATA_BYTES} bytes at most.", "too_large")
    return stored


def _refuse(value: Any) -> None:
    if value:
        raise ValueError("this desk does not support it")


Metadata = Annotated[dict[str, Any], AfterValidator(small)]
Unsupported = Annotated[None, BeforeValidator(_refuse)]
Mode = Literal["values", "updates", "messages-tuple", "messages", "custom", "tasks", "checkpoints", "debug"]
Modes = Annotated[list[Mode], BeforeValidator(lambda modes: [modes] if isinstance(modes, str) else modes)]


class Body(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _null_is_unset(cls, sent: Any) -> Any:
        if isinstance(sent, dict):
            return {name: value for name, value in sent.items() if value is not None}
        return sent


class Checkpoint(Body):
    checkpoint_id: UUID | None = None


class AtCheckpoint(Checkpoint):
    checkpoint: Checkpoint = Checkpoint()

    @property
    def at(self) -> UUID | None:
        return self.checkpoint.checkpoint_id or self.checkpoint_id


class Command(Body):
    resume: Any = None
    update: Unsupported = None
    goto: Unsupported = None


class Configurable(Checkpoint):
    resumes: dict[str, Any] = Field({}, alias="__pregel_resume_map")
    """A graph that has `RemoteGraph` as a node passes its resume on so, with the node's input once more."""


class Config(Body):
    configurable: Configurable = Field(default_factory=Configurable.model_construct)


class NewRun(AtCheckpoint):
    assistant_id: str
    input: dict[str, Any] = {}
    command: Command = Command()
    config: Config = Config()
    context: Context = Context(location=None)
    metadata: Metadata = {}
    stream_mode: Modes = ["values"]
    multitask_strategy: Literal["enqueue", "reject", "interrupt", "rollback"] = "enqueue"
    if_not_exists: Literal["reject", "create"] = "reject"
    on_disconnect: Literal["continue", "cancel"] = "continue"
    on_completion: Literal["keep"] = "keep"
    interrupt_before: Unsupported = None
    interrupt_after: Unsupported = None
    webhook: Unsupported = None
    after_seconds: Unsupported = None
    feedback_keys: Unsupported = None

    @property
    def at(self) -> UUID | None:
        return super().at or self.config.configurable.checkpoint_id


class Labelling(Body):
    metadata: Metadata = {}
    ttl: Unsupported = None


class NewThread(Labelling):
    thread_id: str = Field(default_factory=lambda: str(uuid4()))
    if_exists: Literal["raise", "do_nothing"] = "raise"
    supersteps: Unsupported = None


class Search(Body):
    metadata: dict[str, Any] = {}
    ids: list[str] | None = Field(None, max_length=1000)
    status: Literal["idle", "busy", "interrupted", "error"] | None = None
    limit: int = Field(10, ge=1, le=1000)
    offset: int = Field(0, ge=0, lt=2**31)
    sort_by: Literal["created_at", "updated_at", "state_updated_at", "thread_id"] = "created_at"
    sort_order: Literal["asc", "desc"] = "desc"
    select: list[str] = []
    values: Unsupported = None
    extract: Unsupported = None


def _as_checkpoint(sent: Any) -> Any:
    """It comes as an id, as a checkpoint, or as a config that names one."""
    return sent.get("configurable", sent) if isinstance(sent, dict) else {"checkpoint_id": sent}


class History(Body):
    limit: int = Field(10, ge=1)
    before: Annotated[AtCheckpoint, BeforeValidator(_as_checkpoint)] = AtCheckpoint()
    checkpoint: AtCheckpoint = AtCheckpoint()
    metadata: dict[str, Any] = {}


class StateEdit(AtCheckpoint):
    values: dict[str, Any] = {}


class Said(NamedTuple):
    text: str
    id: str | None


def said_in(values: dict[str, Any], known: Collection[Said], hide: Callable[[str], str]) -> Said | None:
    """The person's messages at the end of the list, as one. None if the thread has them already.

    Clients send the whole conversation, as they hold it. The desk goes by its own.
    """
    sent = storable(values.get("messages"))
    try:
        parsed = convert_to_messages(sent if isinstance(sent, list) else [sent])
    except (ValueError, TypeError, KeyError, AttributeError, NotImplementedError):
        parsed = []
    if not parsed or parsed[-1].type != "human":
        shape = '{"messages": [{"role": "user", "content": "…"}]}'
        raise Invalid(f"The last message must be the person's, as in {shape}.", "no_message")
    new: list[Said] = []
    for each in reversed(parsed):
        if each.type != "human" or (said := Said(hide(each.text).strip(), each.id)) in known:
            break
        if any(block["type"] != "text" for block in each.content_blocks):
            raise Invalid("A message can hold only text.", "not_text")
        if len(each.id or "") > _LONGEST_ID:
            raise Invalid(f"A message's id has {_LONGEST_ID} characters at most.")
        new.insert(0, said)
    joined = Said("\n".join(each.text for each in new), new[-1].id) if new else None
    return None if joined in known else joined
