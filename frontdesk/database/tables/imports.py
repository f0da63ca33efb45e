"""What imports keep, so that a row is loaded once and an import can be undone."""

from sqlalchemy import JSON, Column, ForeignKey, Integer, Table

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import metadata, numbered, required

imports = numbered(
    "imports",
    required("kind", Text),
    required("file_name", Text),
    required("added", Integer),
    # The rooms and locations that it wrote to `frontdesk.toml`.
    required("settings", JSON),
    required("created_at", Moment),
)


def _receipts(of: str) -> Table:
    return Table(
        f"imported_{of}",
        metadata,
        Column("record_id", Integer, ForeignKey(f"{of}.id", ondelete="CASCADE"), primary_key=True),
        # Hashes of how the file had it.
        required("marks", Text),
        # A customer may be in several lists, with a number in each. Empty if the file gave none.
        Column("source_id", Text, primary_key=True),
        Column("import_id", Integer),
        # A hash of the record as it was stored. Null if that import found it here.
        Column("stored_as", Text),
    )


imported_feedback = _receipts("feedback")
imported_customers = _receipts("customers")
imported_tickets = _receipts("tickets")
RECEIPTS = (imported_feedback, imported_customers, imported_tickets)

# The receipts of entries that staff deleted, so that the next, longer export does not bring them back.
deleted_feedback = Table(
    "deleted_feedback",
    metadata,
    Column("record_id", Integer, primary_key=True, autoincrement=False),
    required("marks", Text),
    Column("import_id", Integer),
)
