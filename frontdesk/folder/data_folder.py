"""The data folder: the business's settings, its staff key, and its database unless that is PostgreSQL."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from frontdesk.access.keys import new_key
from frontdesk.database.engine import Database
from frontdesk.database.schema import migrate
from frontdesk.domain.business import Business
from frontdesk.domain.errors import SetupError
from frontdesk.domain.files import read_text, write_new
from frontdesk.folder.business_file import business_in, read_business
from frontdesk.settings import Settings, revealed
from frontdesk.understanding.reader import Intent

STARTER = Path(__file__).parent / "starter.toml"
_SHORTEST_GOOD_KEY = 16


@dataclass(frozen=True)
class DataFolder:
    settings: Settings

    @property
    def path(self) -> Path:
        return self.settings.data

    @property
    def business_file(self) -> Path:
        return self.path / "frontdesk.toml"

    @property
    def database_file(self) -> Path:
        return self.path / "frontdesk.db"

    @property
    def moved_note(self) -> Path:
        """Names the PostgreSQL database that has taken over from the SQLite file."""
        return self.path / "frontdesk.db.moved"

    @property
    def docs(self) -> Path:
        return self.path / "docs"

    @property
    def cache(self) -> Path:
        """What can be made again. A backup leaves out hidden folders."""
        return self.path / ".cache"

    @property
    def key_file(self) -> Path:
        return self.path / "staff.key"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(
                f"{self.path} cannot be a data folder: {error.strerror}. Choose another with --data."
            ) from None

    def write_business(self, template: Path) -> None:
        """Never over a file that is there."""
        self.create()
        write_new(self.business_file, template.read_text(encoding="utf-8"))

    def require_business(self) -> None:
        if not self.business_file.exists():
            raise SetupError(
                f"{self.path} holds no business. Run `frontdesk init` or `frontdesk serve --demo`, "
                "or name your data folder with --data."
            )

    def business(self) -> Business:
        self.require_business()
        return read_business(self.business_file, self.settings.timezone, self._intents())

    def changed_business(self) -> Business:
        """For a running service. An editor may empty the file before it writes it."""
        if self.business_file.is_file() and not self.business_file.stat().st_size:
            raise SetupError(f"{self.business_file} is empty.")
        return self.business()

    def business_from(self, written: dict[str, Any]) -> Business:
        """The business that the file would describe if it held these values."""
        return business_in(written, self.settings.timezone, self._intents())

    def _intents(self) -> Mapping[str, Intent] | None:
        """None for the built-in ones alone."""
        if not self.settings.jobs:
            return None
        # Most commands need no job, and should not wait for them all to be imported.
        from frontdesk.service.jobs import jobs_of

        return jobs_of(self.settings)

    def staff_key(self) -> str:
        if given := revealed(self.settings.staff_key):
            return given
        if not self.key_file.exists():
            write_new(self.key_file, f"{new_key()}\n")
        if key := read_text(self.key_file).strip():
            return key
        raise SetupError(f"{self.key_file} is empty. Delete it, and a new key is made at the next start.")

    def key_weakness(self) -> str | None:
        if len(self.staff_key()) >= _SHORTEST_GOOD_KEY:
            return None
        return f"The staff key is short enough to guess. Use {_SHORTEST_GOOD_KEY} characters or more."

    def refuse_if_moved(self) -> None:
        if not self.moved_note.exists():
            return
        place = read_text(self.moved_note).strip()
        if self.database_file.exists():
            raise SetupError(
                f"A move to PostgreSQL at {place} was cut off. Run `frontdesk move` to it again."
            )
        raise SetupError(
            f"The business in {self.path} was moved to PostgreSQL at {place}. "
            "Set FRONTDESK_DATABASE_URL to that database's URL."
        )

    @contextmanager
    def database(self) -> Iterator[Database]:
        url = revealed(self.settings.database_url)
        if not url:
            self.refuse_if_moved()
        with closing(Database.postgresql(url) if url else Database.sqlite(self.database_file)) as database:
            migrate(database)
            if not url:
                # That may have waited for a move to finish.
                self.refuse_if_moved()
            yield database
