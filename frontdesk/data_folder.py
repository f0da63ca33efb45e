"""The data folder: the business's settings, its staff key, and its database unless that is PostgreSQL."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from checkpoints.credentials import new_key
from database.engine import Database
from database.schema import migrate
from domain.business import Business
from domain.errors import SetupError
from frontdesk.business_file import read_business
from frontdesk.settings import Settings, revealed
from frontdesk.text_files import read_text, write_new

STARTER = Path(__file__).parent / "starter.toml"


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

    def business(self) -> Business:
        if not self.business_file.exists():
            raise SetupError(
                f"{self.path} holds no business. Run `frontdesk init` or `frontdesk serve --demo`, "
                "or name your data folder with --data."
            )
        return read_business(self.business_file, self.settings.timezone)

    def staff_key(self) -> str:
        if given := revealed(self.settings.staff_key):
            return given
        if not self.key_file.exists():
            write_new(self.key_file, f"{new_key()}\n")
        if key := read_text(self.key_file).strip():
            return key
        raise SetupError(f"{self.key_file} is empty. Delete it, and a new key is made at the next start.")

    @contextmanager
    def database(self) -> Iterator[Database]:
        url = revealed(self.settings.database_url)
        with closing(Database.postgresql(url) if url else Database.sqlite(self.database_file)) as database:
            migrate(database)
            yield database
