"""Edits `frontdesk.toml`: checked before it is written, written whole, and one editor at a time."""

import hashlib
import tomllib
from collections.abc import Callable, Collection
from typing import Any

from frontdesk.domain.business import Business
from frontdesk.domain.errors import Conflict, Invalid, SetupError
from frontdesk.domain.files import editing, read_pasted, write_over
from frontdesk.folder.data_folder import DataFolder

Written = dict[str, Any]
"""The file's values as `tomllib` reads them."""


def version_of(folder: DataFolder) -> str:
    return _version(read_pasted(folder.business_file))


def edit_business(
    folder: DataFolder,
    change: Callable[[Written], None],
    *,
    version: str | None = None,
    check: Callable[[Business], None] | None = None,
    without_lines: Collection[str] = (),
    dry_run: bool = False,
) -> Business:
    """`change` alters the values in place, and `check` may refuse the business that they make. It blocks."""
    # Only an edit needs tomlkit, so a start does not wait for it.
    from frontdesk.folder.toml_layout import with_values

    file = folder.business_file
    with editing(file):
        found = read_pasted(file)
        if version not in (None, _version(found)):
            raise Conflict(
                "The settings have changed since you read them, so nothing was saved. Read them again.",
                "stale_settings",
            )
        newline = "\r\n" if b"\r\n" in file.read_bytes() else "\n"
        lines = found.split("\n")
        text = "\n".join(line for line in lines if line not in without_lines).lstrip("\n")
        try:
            written = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise Conflict(f"{file.name} is not valid TOML: {error}. Mend it first.", "broken_file") from None
        change(written)
        try:
            business = folder.business_from(written)
        except SetupError as error:
            raise Invalid(str(error), "invalid_settings") from None
        changed = with_values(text, written)
        if changed is None:
            raise Conflict(f"{file.name} is laid out so that this change needs an editor.", "needs_editor")
        if check is not None:
            check(business)
        if not dry_run and changed != found:
            write_over(file, changed.replace("\n", newline).encode())
    return business


def _version(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
