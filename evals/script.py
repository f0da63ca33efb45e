"""A business's `conversations.jsonl`, and which of a conversation's lines answers the desk's last reply."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from evals.words import Words, holds
from evals.writes import FIELDS, Record, kind_of
from frontdesk.domain.errors import SetupError

BUTTONS = ("[approve]", "[reject]", "[staff approve]", "[staff reject]")

Detail = Literal["contact", "location", "time", "length", "which"]

# By the words of the question, since a chat model's own questions belong to no job.
_ASKS_FOR = {
    "contact": r"\bname\b|phone|e-?mail|contact|reach you|姓名|名字|称呼|贵姓|电话|手机|邮箱|联系",
    "location": r"(which|what) (\w+ ){0,3}(location|branch|site|campus)|哪[家个]?.{0,2}(店|校区|地点)",
    "time": r"\b(which|what) (other )?(day|date|time)|(?<!until )\bwhen (would|do)"
    r"|哪天|(?<!到)几点|什么时[间候]",
    "length": r"how long|until (when|what)|多久|多长时间|到几点",
    "which": r"\bwhich\b|哪一?[个条位张项间]",
}
_YES_OR_NO = re.compile(
    r"\b(shall|should|can|may) (i|we)\b|(^|[,:—] ?)(would|do|is|does) (you|that|this)\b"
    r"|\bwant me\b|吗|是否|要不要"
)
_NO_QUESTION = re.compile(r"anything (else|that i can)|how (else )?(can|may) i help|还有|其他|别的")
_MENU = re.compile(r"[(（]1[)）]")
_SENTENCE = re.compile(r".+?(?:[。！？]|[.!?](?=\s)|$)", re.MULTILINE)
_QUOTED = re.compile(r"“[^”]*”")


def _known(record: Record) -> Record:
    if (kind := kind_of(record)) not in FIELDS:
        raise ValueError(f'"{kind}" is no kind of record; begin with one of {", ".join(FIELDS)}')
    if unknown := record.keys() - {kind, *FIELDS[kind]}:
        raise ValueError(f'"{kind}" has no "{min(unknown)}"; it has {", ".join(FIELDS[kind]) or "no more"}')
    for each in record.get("either", ()):
        _known(each)
    return record


Label = Annotated[Record, AfterValidator(_known)]


class Replies(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    says: Words = []
    omits: Words = []
    """It is unhelpful to say one of these, and wrong to say one of `never`."""
    never: Words = []


class Line(Replies):
    say: str
    when: Literal["always", "unmet", "yes", "asked"] | Detail | list[str] = Field("always", alias="if")

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, written: Any) -> Any:
        return {"say": written} if isinstance(written, str) else written

    @property
    def is_answer(self) -> bool:
        return self.when not in ("always", "unmet")


class Conversation(Replies):
    number: int = 0
    """Its line in the file."""
    lang: str
    caller: str = "visitor"
    expect: str = ""
    given: list[Label] = []
    turns: list[Line] = Field(min_length=1)
    must: list[Label] = []
    may: list[Label] = []


def read_conversations(file: Path) -> list[Conversation]:
    found = []
    for number, line in enumerate(file.read_text(encoding="utf-8-sig").split("\n"), 1):
        try:
            if line.strip():
                found.append(Conversation.model_validate_json(line).model_copy(update={"number": number}))
        except ValidationError as error:
            raise SetupError(f"{file}, line {number}: {mistake(error)}") from None
    return found


def mistake(error: ValidationError) -> str:
    first = error.errors()[0]
    where = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
    return f"{where}: {first['msg']}".removeprefix(": ").replace("Value error, ", "")


def answer_to(reply: str, lines: Sequence[Line], *, language: str, proposes: bool, asks: bool) -> Line | None:
    """The first of the lines that a person would send now, if any."""
    sentences = [each.strip() for each in _SENTENCE.findall(_QUOTED.sub("", reply).casefold())]
    asked = [each for each in sentences if each.endswith(("?", "？"))][-1:] or (
        sentences[-1:] if asks else []
    )
    question = "".join(asked)
    is_menu = _MENU.search(question)
    offers = _YES_OR_NO.search(question) and not (is_menu or _NO_QUESTION.search(question))

    def is_asked_for(line: Line) -> bool:
        if isinstance(line.when, list):
            return bool(question) and holds(reply, "|".join(line.when))
        pattern = _ASKS_FOR.get(line.when)
        return bool(pattern and not is_menu and re.search(pattern, question))

    yes = [line for line in lines if line.when == "yes"]
    if proposes:
        fitting = yes
    elif language not in ("en", "zh"):
        fitting = [line for line in lines if line.when != "yes" and asks] or (yes if question else [])
    else:
        fitting = [line for line in lines if is_asked_for(line)] or (
            yes if offers else [line for line in lines if line.when == "asked" and asks]
        )
    return next(iter(fitting), None)
