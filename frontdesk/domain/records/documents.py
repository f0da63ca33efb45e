"""What the `docs` server answers with."""

from typing import Literal

from pydantic import BaseModel

Match = Literal["clear", "likely", "possible", "remote"]
"""`likely` will do for a question about the business; any other message needs `clear`.
The last two are no answers, but a `possible` one is worth showing with that said.
"""


class FoundPassage(BaseModel):
    file: str
    headings: list[str] = []
    """Those that it stands under, the outermost first."""
    text: str
    excerpt: str
    """The sentences of `text` that matter to the query, as they are written."""
    match: Match
    words: list[str] = []
    """Those of the query's that it has, or has a word for."""
    is_written_answer: bool = False
    """Staff wrote it for this very question, so it is given word for word."""


class Source(BaseModel):
    """A passage of a document that an answer rests on."""

    file: str
    text: str


class SearchResult(BaseModel):
    passages: list[FoundPassage]
    """The best first. Empty when the documents do not say."""
    nearest: list[FoundPassage] = []
    """Only when none answers: those that come closest."""
    complete: bool = True
    """False while some files are still being read."""
    used_words: list[str] = []
    """Those of the query's that stand anywhere in the documents."""


class ListedDocument(BaseModel):
    file: str
    uri: str
    staff_only: bool
    passages: int
    unread_pages: list[int] = []
    """A PDF's scanned pages, whose words are unknown."""


class SkippedFile(BaseModel):
    file: str
    reason: str


class DocumentList(BaseModel):
    documents: list[ListedDocument]
    skipped: list[SkippedFile]
    complete: bool = True


class DocumentPage(BaseModel):
    file: str
    text: str
    page: int
    pages: int


class UnansweredQuestion(BaseModel):
    question: str
    times_asked: int
    last_asked_at: str


class UnansweredQuestions(BaseModel):
    questions: list[UnansweredQuestion]
