"""What staff have taught, kept in `lessons.json`. Each answer is also a document, which search finds."""

import hashlib
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from frontdesk.domain.errors import Conflict, Missing, SetupError
from frontdesk.domain.files import editing, read_text, write_over
from frontdesk.domain.knowledge import Lesson
from frontdesk.folder.data_folder import DataFolder
from frontdesk.mcp_servers.docs.answers import answer_in, plain_words

log = logging.getLogger(__name__)

_LESSONS = TypeAdapter(tuple[Lesson, ...])
_TRUST_ABSENCE_SECONDS = 1.0


def id_of(text: str) -> str:
    """Case, spaces and punctuation make no other message."""
    letters = "".join(plain_words(text)) or text.strip()
    return hashlib.sha256(letters.encode(errors="replace")).hexdigest()[:16]


class Lessons:
    """The methods block. The file is looked at on each use, so all replicas know a lesson at once."""

    def __init__(self, folder: DataFolder) -> None:
        self._file, self._docs = folder.path / "lessons.json", folder.docs
        self._known: tuple[object, tuple[Lesson, ...]] = (None, ())
        self._absent_until = 0.0

    @property
    def are_absent(self) -> bool:
        """Whether there was no file a moment ago. It spares most turns of an untaught desk the look."""
        return time.monotonic() < self._absent_until

    def all(self) -> tuple[Lesson, ...]:
        """The same tuple for as long as the file is unchanged."""
        try:
            status = self._file.stat()
        except OSError:
            self._absent_until = time.monotonic() + _TRUST_ABSENCE_SECONDS
            return ()
        version = (status.st_ino, status.st_mtime_ns, status.st_size)
        if version != self._known[0]:
            try:
                self._known = (version, self._read())
            except Conflict as error:
                log.warning("%s", error)
                self._known = (version, self._known[1])
        return self._known[1]

    def with_answers(self) -> list[Lesson]:
        """The newest first. One whose document has been removed is over."""
        lessons = [each.model_copy(update={"answer": self.answer_to(each)}) for each in reversed(self.all())]
        return [each for each in lessons if each.answer or not each.file]

    def answer_to(self, lesson: Lesson) -> str | None:
        with suppress(SetupError):
            return answer_in(read_text(self._docs / lesson.file)) if lesson.file else None
        return None

    def add(self, lesson: Lesson, *, replace: bool) -> None:

        def change(lessons: tuple[Lesson, ...]) -> tuple[Lesson, ...]:
            for earlier in (each for each in lessons if each.id == lesson.id and not replace):
                # One whose document has been removed is over, and the same one again is a retry.
                taught = self.answer_to(earlier) if earlier.file else earlier.intent
                if taught and taught != (lesson.answer or lesson.intent):
                    raise Conflict(
                        f'"{earlier.phrase}" has a lesson already. Send replace=true to replace it.',
                        "lesson_exists",
                    )
            if lesson.file:
                document = self._docs / lesson.file
                if document.exists() and all(each.file != lesson.file for each in lessons):
                    raise Conflict(f"The document {lesson.file} is in the way. Remove it.", "document_exists")
                document.parent.mkdir(parents=True, exist_ok=True)
                write_over(document, f"# {lesson.phrase}\n\n{lesson.answer}\n".encode())
            return (*(each for each in lessons if each.id != lesson.id), lesson)

        self._change(change)

    def remove(self, lesson_id: str) -> None:
        def change(lessons: tuple[Lesson, ...]) -> tuple[Lesson, ...]:
            if all(each.id != lesson_id for each in lessons):
                raise Missing("There is no such lesson.", "unknown_lesson")
            return tuple(each for each in lessons if each.id != lesson_id)

        self._change(change)

    def _change(self, change: Callable[[tuple[Lesson, ...]], tuple[Lesson, ...]]) -> None:
        with editing(self._file):
            before = self._read() if self._file.exists() else ()
            after = change(before)
            text = _LESSONS.dump_json(after, indent=2, exclude={"__all__": {"answer"}}, exclude_none=True)
            write_over(self._file, text + b"\n")
            self._absent_until = 0.0
            for name in {each.file for each in before} - {each.file for each in after}:
                if name:
                    (self._docs / name).unlink(missing_ok=True)

    def _read(self) -> tuple[Lesson, ...]:
        try:
            lessons = _LESSONS.validate_json(read_text(self._file))
        except (SetupError, ValidationError):
            lessons = None
        if lessons is None or any(_leads_out(each.file) for each in lessons if each.file):
            raise Conflict(f"{self._file.name} is damaged. Mend it or delete it.", "broken_file")
        return lessons


def _leads_out(name: str) -> bool:
    return bool(Path(name).anchor) or ".." in Path(name).parts
