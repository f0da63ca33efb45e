"""Import and export for one business. Nothing of either is loaded until it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import IO, TYPE_CHECKING

from frontdesk.database.engine import Database
from frontdesk.domain.business import Business
from frontdesk.domain.caller import OWNER
from frontdesk.domain.clock import Clock
from frontdesk.domain.slots import Opinion
from frontdesk.folder.business_editor import edit_business
from frontdesk.folder.data_folder import DataFolder
from frontdesk.mcp_servers.work import Host, Work
from frontdesk.transfer.interface import (
    ExportKind,
    Format,
    Import,
    ImportKind,
    ImportOptions,
    ImportReport,
    Progress,
    Transfers,
    Undone,
)

if TYPE_CHECKING:
    from frontdesk.understanding.opinions import OpinionReader

_BESIDE_A_DESK = 8
"""Texts read at once in a running service: so few that they leave the encoder free for turns."""


@dataclass
class Files:
    folder: DataFolder
    database: Database
    business: Business
    clock: Clock
    texts_at_once: int = 200

    def load(
        self, kind: ImportKind, file: IO[bytes], options: ImportOptions, progress: Progress
    ) -> ImportReport:
        from frontdesk.transfer.importing.importer import Destination, load

        destination = Destination(
            self.database,
            self.business,
            self.clock(),
            self._read_opinions,
            lambda change, dry_run: edit_business(self.folder, change, dry_run=dry_run),
        )
        return load(destination, kind, file, options, progress)

    def imports(self, kind: ImportKind | None) -> list[Import]:
        from frontdesk.transfer.undoing import list_imports

        with self.database.transaction(write=False) as connection:
            return list_imports(Work(connection, OWNER, self.business, self.clock()), kind)

    def undo(self, import_id: int, *, dry_run: bool) -> Undone:
        from frontdesk.transfer.undoing import undo

        with self.database.transaction() as connection:
            undone = undo(connection, import_id, partial(edit_business, self.folder, dry_run=dry_run))
            if dry_run:
                connection.rollback()
                undone.changed_settings = False
        return undone

    def export(self, kind: ExportKind, format: Format, file: IO[bytes]) -> None:
        from frontdesk.transfer.exporting.files import write
        from frontdesk.transfer.exporting.records import columns_of, records_of

        with self.database.transaction(write=False) as connection:
            work = Work(connection, OWNER, self.business, self.clock())
            write(file, format, kind, columns_of(kind), records_of(work, kind))

    def _read_opinions(self, texts: Sequence[str]) -> list[Opinion]:
        """Always by the embedded reader: a chat model would be paid for each row."""
        batches = (
            texts[start : start + self.texts_at_once] for start in range(0, len(texts), self.texts_at_once)
        )
        read = (opinion for batch in batches for opinion in self._reader.read_many(batch))
        return [each.model_copy(update={"topics": self.business.filed(each.topics)}) for each in read]

    @cached_property
    def _reader(self) -> "OpinionReader":
        from frontdesk.service.readers import shared_encoder
        from frontdesk.understanding.opinions import OpinionReader

        return OpinionReader(shared_encoder(), self.business)


def transfers_of(folder: DataFolder, host: Host) -> Transfers:
    return Files(folder, host.database, host.business, host.clock, _BESIDE_A_DESK)
