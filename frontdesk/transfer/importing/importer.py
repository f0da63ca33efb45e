"""One import, step by step. Nothing is written before the last, and only if no step found a problem."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any

from frontdesk.database.engine import Database
from frontdesk.domain.business import Business
from frontdesk.domain.slots import Opinion
from frontdesk.mcp_servers.feedback.entries import weighed
from frontdesk.privacy.tombstones import Tombstones
from frontdesk.transfer.importing.checking import Checker, Ledger, recall, to_store, unerased
from frontdesk.transfer.importing.columns import Columns
from frontdesk.transfer.importing.conventions import Census, ReadOpinions
from frontdesk.transfer.importing.fields import FIELDS
from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable, shortened
from frontdesk.transfer.importing.rooms import Change, adding, new_rooms
from frontdesk.transfer.importing.rows import Cells, Row, Spool, Style
from frontdesk.transfer.importing.storing import KINDS, count_receipts, enter, store
from frontdesk.transfer.importing.tables import is_total, open_table
from frontdesk.transfer.importing.values import Record, Values
from frontdesk.transfer.interface import ImportKind, ImportOptions, ImportReport, Progress, Stage

_SAMPLE = 300
_TELL_EVERY = 500
_MOST_ROOM_ROWS = 10_000
"""More than `new_rooms` accepts, so that a far longer file is refused without being held whole."""
_NO_WORDS = Opinion(sentiment="neutral", confidence=1)


@dataclass(frozen=True)
class Destination:
    database: Database
    business: Business
    now: datetime
    read_opinions: ReadOpinions
    edit_settings: Callable[[Change, bool], object]
    """With True, it only checks the change."""


def load(
    to: Destination, kind: ImportKind, file: IO[bytes], options: ImportOptions, progress: Progress
) -> ImportReport:
    report = ImportReport(kind=kind, fields=[field.name for field in FIELDS[kind]])
    remarks = Remarks(report, options.language)
    with ExitStack() as scratch:
        try:
            _Import(to, options, progress, report, remarks, scratch).run(file)
        except Unreadable as cause:
            remarks.problem(cause)
    remarks.finish()
    if remarks.has_problems:
        report.added = 0
    return report


@dataclass(frozen=True)
class _Import:
    to: Destination
    options: ImportOptions
    progress: Progress
    report: ImportReport
    remarks: Remarks
    scratch: ExitStack

    def run(self, file: IO[bytes]) -> None:
        kind, options, report, remarks = self.report.kind, self.options, self.report, self.remarks
        table, rows = open_table(file, options, report, remarks), self._spool()
        digest = hashlib.blake2b()
        for row in self._told("reading", table.rows, None):
            digest.update(ascii(row.cells).encode())
            rows.append(row)
        if not table.headers:
            return
        if report.format == "xlsx":
            # Cells can stand to the right of the last header.
            table.headers.extend(
                [""] * (max((len(row.cells) for row in rows), default=0) - len(table.headers))
            )
        # From all through the file, since a column may be empty for a long way.
        sample = [
            row
            for row in islice(rows, 0, None, len(rows) // _SAMPLE + 1)
            if row.filled and not is_total(row, range(len(row.cells)))
        ]
        columns, width = Columns(kind, table.headers, sample, remarks), len(table.headers)
        earlier_problems = report.problem_count
        try:
            columns.choose(options.map, options.fill)
            style = Style(report.format in ("csv", "tsv"), columns.is_export, columns.headers)
            cells = Cells(FIELDS[kind], columns.mapping, style, options)
            unremarked = self._records(rows, cells, width, quietly=True)
            census = Census(unremarked, cells, columns, self.to.business, remarks)
            adds = options.add_locations or (kind == "rooms" and columns.is_export)
            conventions = census.conventions(options, self.to.read_opinions, adds=adds)
        finally:
            report.columns = columns.described()
        if report.problem_count > earlier_problems:
            return

        values, ledger = Values(cells, conventions, remarks), self.scratch.enter_context(closing(Ledger()))
        checker = Checker(kind, ledger, remarks, self.to.now, columns.is_export)
        records = (
            (row.place, record)
            for row in self._told("checking", self._records(rows, cells, width), len(rows))
            if (read := values.of(row)) is not None and (record := checker.completed(read, row.place))
        )
        locations = [{"id": key, "name": name} for key, name in conventions.locations.new.items()]
        if kind == "rooms":
            self._load_rooms(records, locations)
        else:
            has_topics = "topics" in cells.fields
            self._load_records(records, checker, locations, has_topics, digest.hexdigest())
        report.stored = not (options.dry_run or remarks.has_problems)

    def _records(self, rows: Spool[Row], cells: Cells, width: int, *, quietly: bool = False) -> Iterator[Row]:
        """Without totals, and without rows whose cells have slipped sideways."""
        written = cells.columns_of("feedback", "rating")
        for row in rows:
            if cells.style.is_delimited and any(map(str.strip, row.cells[width:])):
                if not quietly:
                    self.remarks.problem(Unreadable("too_wide", row.place, count=len(row.cells), width=width))
            elif row.filled and not cells.style.is_export and is_total(row, written):
                if not quietly:
                    self.remarks.tally("totals", row.place)
            else:
                yield row

    def _load_rooms(self, records: Iterator[tuple[Place, Record]], locations: list[Record]) -> None:
        listed = list(islice(records, _MOST_ROOM_ROWS))
        rooms = new_rooms(listed, self.to.business, self.remarks)
        self.report.rows, self.report.added = len(listed), len(rooms)
        self.report.known = len(listed) - len(rooms)
        if not self.remarks.has_problems:
            self._load_settings(locations, rooms)

    def _load_records(
        self,
        records: Iterator[tuple[Place, Record]],
        checker: Checker,
        locations: list[Record],
        has_topics: bool,
        digest: str,
    ) -> None:
        report, kind = self.report, KINDS[self.report.kind]
        with self.to.database.transaction(write=False) as connection:
            receipts_seen = count_receipts(connection, kind)
            recall(connection, checker)
            records = unerased(records, Tombstones.load(connection), self.remarks)
        offered, new = self._spool(), self._spool()
        for record in to_store(records, checker, offered, digest, self.options.repeats):
            new.append(record)
            report.added += "known_as" not in record
        report.rows, report.known = len(offered), len(offered) - report.added
        if self.remarks.has_problems:
            return
        if self.options.dry_run or not len(new):
            self._load_settings(locations, [])
            return
        if report.kind == "feedback":
            new = self._with_opinions(new, has_topics)
        batches = self._batches("storing", new)
        entry, add_locations = self._entry(locations, []), partial(self._edit_settings, locations, [])
        report.import_id, renumbered = store(
            self.to.database, kind, batches, entry, receipts_seen, add_locations
        )
        if renumbered:
            self.remarks.note("renumbered", count=renumbered)

    def _with_opinions(self, records: Spool[Record], has_topics: bool) -> Spool[Record]:
        understood = self._spool()
        for batch in self._batches("understanding", records):
            add_opinions(batch, self.to.read_opinions, has_topics=has_topics)
            for record in batch:
                understood.append(record)
        return understood

    def _entry(self, locations: list[Record], rooms: list[Record]) -> Record:
        return {
            "kind": self.report.kind,
            "file_name": shortened(self.options.file_name, 200),
            "added": self.report.added,
            "settings": {"locations": locations, "rooms": rooms},
            "created_at": self.to.now,
        }

    def _load_settings(self, locations: list[Record], rooms: list[Record]) -> None:
        if self.options.dry_run:
            self._edit_settings(locations, rooms)
        elif locations or rooms:
            with self.to.database.transaction() as connection:
                self.report.import_id = enter(connection, self._entry(locations, rooms))
                self._edit_settings(locations, rooms)

    def _edit_settings(self, locations: list[Record], rooms: list[Record]) -> None:
        if locations or rooms:
            self.to.edit_settings(adding(self.to.business, locations, rooms), self.options.dry_run)
            self.report.changed_settings = not self.options.dry_run

    def _spool(self) -> Spool[Any]:
        return Spool(self.scratch.enter_context(TemporaryFile()))

    def _told(self, stage: Stage, rows: Iterator[Row], total: int | None) -> Iterator[Row]:
        for done, row in enumerate(rows):
            if done % _TELL_EVERY == 0:
                self.progress(stage, done, total)
            yield row

    def _batches(self, stage: Stage, records: Spool[Record]) -> Iterator[list[Record]]:
        done = 0
        for batch in records.batches():
            self.progress(stage, done, len(records))
            yield batch
            done += len(batch)
        self.progress(stage, done, len(records))


def add_opinions(records: Sequence[Record], read_opinions: ReadOpinions, *, has_topics: bool) -> None:
    """In a file with a column of topics, an entry with a sentiment and no topics has none."""
    unread = [each for each in records if not (has_topics and "sentiment" in each)]
    texts = list(dict.fromkeys(each["feedback"] for each in unread if "feedback" in each))
    opinions = dict(zip(texts, read_opinions(texts), strict=True)) if texts else {}
    for record in unread:
        opinion = opinions.get(record.get("feedback"), _NO_WORDS)
        record.setdefault("sentiment", weighed(opinion.sentiment, record.get("rating")))
        record.setdefault("topics", opinion.topics)
