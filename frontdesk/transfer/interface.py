"""Import and export, as the CLI and the API ask for them."""

from collections.abc import Callable
from typing import IO, Literal, Protocol

from pydantic import BaseModel, Field

from frontdesk.locales import Language

ImportKind = Literal["feedback", "customers", "tickets", "rooms"]
ExportKind = Literal["feedback", "customers", "tickets", "rooms", "bookings"]
Format = Literal["csv", "xlsx", "jsonl"]
DateOrder = Literal["day-first", "month-first", "year-first"]
Stage = Literal["reading", "checking", "understanding", "storing"]

Progress = Callable[[Stage, int, int | None], None]
"""Told how many rows are done, and of how many if that is known. It may raise, to stop the import."""


class ImportOptions(BaseModel, frozen=True):
    dry_run: bool = Field(False, description="Read and check the file, and store nothing.")
    map: list[str] = Field([], description="`FIELD=COLUMN`, by header or as `#3`. `FIELD=` takes none.")
    fill: list[str] = Field([], description="`FIELD=VALUE`, for rows that give none.")
    replace: list[str] = Field([], description="`FIELD:WRITTEN=MEANT`.")
    dates: DateOrder | None = None
    scale: str | None = Field(None, description="Of the ratings, from worst to best: `1-10`, `5-1`.")
    add_locations: bool = Field(False, description="Add the file's unknown locations to the business.")
    repeats: Literal["same", "new"] | None = Field(
        None, description="Whether short rows with no date or id are the stored ones that they equal."
    )
    sheet: str | None = Field(None, description="Of a workbook; `*` for all that have the same header.")
    header_line: int | None = Field(None, ge=0, le=100_000, description="0 if the file has no header.")
    encoding: str | None = None
    separator: str | None = None
    file_name: str = Field("", max_length=500)
    language: Language = Field("en", description="Of the report's sentences.")


class Choice(BaseModel):
    """An option that would settle a question."""

    option: str
    value: str
    label: str


class Remark(BaseModel):
    code: str
    text: str
    line: int | None = None
    sheet: str | None = None
    advice: str | None = Field(None, description="What to type on the command line.")
    choices: list[Choice] = []


class Column(BaseModel):
    number: int
    header: str
    example: str
    field: str | None = Field(description="What it was taken for; null if it was left out.")


class ImportReport(BaseModel):
    kind: ImportKind
    stored: bool = False
    import_id: int | None = Field(None, description="By which to undo it; null if it stored nothing.")
    format: str = ""
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_line: int | None = None
    fields: list[str] = Field([], description="All that a column can be taken for.")
    columns: list[Column] = []
    rows: int = 0
    added: int = Field(0, description="In a dry run: those that would be.")
    known: int = Field(0, description="Already here, and left as they are.")
    changed_settings: bool = False
    notes: list[Remark] = []
    problems: list[Remark] = Field([], description="The first hundred. With any, nothing is stored.")
    problem_count: int = 0


class Import(BaseModel):
    import_id: int
    kind: ImportKind
    file_name: str
    added: int = Field(description="After an undo: those that it kept.")
    created_at: str


class Imports(BaseModel):
    items: list[Import]


class Kept(BaseModel):
    id: str
    label: str
    reason: Literal["changed", "used"]


class Undone(BaseModel):
    kind: ImportKind
    removed: int = Field(0, description="In a dry run: those that would be.")
    kept_count: int = 0
    kept: list[Kept] = Field([], description="The first hundred records, and locations, that stay.")
    changed_settings: bool = False


class Transfers(Protocol):
    """All of them block."""

    def load(
        self, kind: ImportKind, file: IO[bytes], options: ImportOptions, progress: Progress
    ) -> ImportReport:
        """What is wrong with the file is in the report."""

    def imports(self, kind: ImportKind | None) -> list[Import]:
        """The newest first."""

    def undo(self, import_id: int, *, dry_run: bool) -> Undone: ...

    def export(self, kind: ExportKind, format: Format, file: IO[bytes]) -> None: ...
