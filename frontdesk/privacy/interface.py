"""One person, as export and erasure see them."""

from typing import Any, Protocol

from pydantic import BaseModel, Field


class Match(BaseModel):
    person: str = Field(examples=["customer:2"])
    name: str | None


class Holdings(BaseModel):
    """All that is held on a person."""

    people: list[str] = Field(description="The customer and the visitors that this covers.")
    records: dict[str, list[dict[str, Any]]] = Field(description="By table.")
    threads: list[dict[str, Any]]
    staff_threads: list[str] = Field(description="Those that showed the person. They show other people too.")


class Erasure(BaseModel):
    people: list[str] = Field(description="The customer and the visitors that this covered.")
    records: dict[str, int] = Field(description="How many were erased, by table.")
    threads: int
    staff_threads: int = Field(description="Staff's threads from which the person was removed.")
    other_threads: int = Field(description="Other people's, in which their contact details were blanked.")
    same_contact: list[str] = Field(description="Others who have the same contact details. They stay.")
    same_name: dict[str, int] = Field(description="Records that bear the name but nothing surer. They stay.")
    scrubbed: bool = Field(description="False if old bytes stay in SQLite's files, or a backup beside them.")


class Registry(Protocol):
    """What the API is handed, since it may not reach the business's records itself."""

    async def find(self, contact: str) -> list[Match]: ...

    async def export(self, person: str) -> Holdings: ...

    async def erase(self, person: str) -> Erasure: ...
