"""Completes each row's record and checks it against the other rows and the business's customers."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from frontdesk.domain.interfaces.transfers import ImportKind
from frontdesk.transfer.importing.accounts import find_account
from frontdesk.transfer.importing.fields import FIELDS
from frontdesk.transfer.importing.kinds import KINDS
from frontdesk.transfer.importing.ledger import Ledger
from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable
from frontdesk.transfer.importing.values import Record
from frontdesk.transfer.importing.words import listed, squeezed

_KEPT_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
"""A longer one would leave the table too few to give out."""


@dataclass(frozen=True)
class Checker:
    kind: ImportKind
    ledger: Ledger
    remarks: Remarks
    now: datetime
    is_export: bool

    def completed(self, record: Record, place: Place) -> Record | None:
        """None for a row that is skipped or bad."""
        if self.kind == "feedback":
            if not {"feedback", "rating"} & record.keys():
                self.remarks.tally("unanswered", place)
                return None
            # Or all whom a review site calls "A Google user" would count as one person.
            if not self.is_export and squeezed(record.get("customer_name", "")) in listed("nameless"):
                del record["customer_name"]
        elif missing := [each for each in FIELDS[self.kind] if each.required and each.name not in record]:
            self.remarks.problem(Unreadable("missing", place, field=missing[0].name))
            return None
        if self.kind in KINDS:
            self._number(record, place)
            if self.kind == "customers":
                self._check_customer(record, place)
            else:
                self._link(record)
        return record

    def check_new(self, record: Record, place: Place) -> None:
        """The checks that matter only for a record that is not here yet."""
        number, remarks = record.get("customer_number"), self.remarks
        if number and not record["customer_id"]:
            if self.kind == "tickets":
                name = record.get("customer_name") or record.get("email")
                code = "other_customer" if name else "unknown_customer"
                remarks.problem(Unreadable(code, place, value=number, name=name))
            else:
                remarks.tally("unlinked", place)
        elif number and number.isdecimal() and int(number) != record["customer_id"]:
            remarks.tally("relinked", place, value=number, number=record["customer_id"])
        if "created_at" not in record:
            if self.kind != "customers":
                remarks.tally("undated", place)
        elif record["created_at"] > self.now + timedelta(days=1):
            remarks.tally("future", place)

    def _number(self, record: Record, place: Place) -> None:
        if (source := record.pop(KINDS[self.kind].id_field, None)) is None:
            return
        record["source_id"] = source
        if (first := self.ledger.seen_before("id", source, place.line)) and self.kind == "customers":
            self.remarks.problem(Unreadable("twice", place, field="customer_id", value=source, first=first))
        elif not first and _KEPT_NUMBER.fullmatch(source):
            record["id"] = int(source)
        elif self.kind == "customers":
            record.setdefault("external_id", source)

    def _check_customer(self, record: Record, place: Place) -> None:
        external, email = record.get("external_id"), record.get("email")
        record["is_numbered"] = bool(external or record.get("source_id"))
        if external and (first := self.ledger.seen_before("external_id", external, place.line)):
            self.remarks.problem(Unreadable("twice", place, field="external_id", value=external, first=first))
        if email and self.ledger.seen_before("email", email.lower(), place.line):
            self.remarks.tally("shared_email", place)

    def _link(self, record: Record) -> None:
        number, email = record.pop("customer_id", None), record.get("email")
        name = record.get("account_name") or record.get("customer_name")
        # In a file of reviews, a bare number is more likely the review site's than ours.
        is_sure = self.kind == "tickets" or name
        account = find_account(self.ledger, number, name, email) if is_sure and (number or email) else None
        record |= {"customer_number": number, "customer_id": account}
        if self.kind == "tickets":
            record["requester"] = (number, name, email, record.get("contact"))
            if account is None and (name or email):
                record["contact"] = ", ".join(filter(None, (name, email, record.get("contact"))))
