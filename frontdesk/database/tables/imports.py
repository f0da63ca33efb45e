"""What imports keep, so that a row is loaded once: hashes of how the file had it, and its id there."""

from sqlalchemy import Column, ForeignKey, Integer, Table

from frontdesk.database.columns import Text
from frontdesk.database.tables.parts import metadata, required


def _receipts(of: str) -> Table:
    return Table(
        f"imported_{of}",
        metadata,
        Column("record_id", Integer, ForeignKey(f"{of}.id", ondelete="CASCADE"), primary_key=True),
        required("marks", Text),
        # A customer may be in several lists, with a number in each. Empty if the file gave none.
        Column("source_id", Text, primary_key=True),
    )


imported_feedback = _receipts("feedback")
imported_customers = _receipts("customers")
imported_tickets = _receipts("tickets")
