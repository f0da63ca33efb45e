"""`mcp.lock`: the definitions that the owner has vetted. A tool that differs from its pin is withheld."""

import difflib
import json
from pathlib import Path

from pydantic import TypeAdapter

from frontdesk.domain.errors import SetupError
from frontdesk.toolbox.definitions import Definition

Pinned = dict[str, dict[str, Definition]]
"""By server, then by tool."""

_FORMAT = TypeAdapter(Pinned)


class Pins:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.pinned: Pinned = {}
        self._read: bytes | None = None

    def reload(self) -> None:
        """Blocks. A file that cannot be read raises, and leaves the pins as they were."""
        content = self.file.read_bytes() if self.file.exists() else b"{}"
        if content != self._read:
            try:
                self.pinned = _FORMAT.validate_python(json.loads(content))
            except ValueError:
                raise SetupError(
                    f"{self.file} is damaged. Delete it, and run `frontdesk mcp lock`."
                ) from None
            self._read = content

    def save(self, pinned: Pinned) -> None:
        draft = self.file.with_name(f".{self.file.name}.new")
        draft.write_text(_written(_FORMAT.dump_python(pinned, mode="json")) + "\n", encoding="utf-8")
        draft.replace(self.file)

    def allows(self, server: str, tool: str, definition: Definition) -> bool:
        """A server that was never locked has nothing to differ from."""
        pin = self.pinned.get(server, {}).get(tool)
        # A pin that has no title leaves the title free.
        if pin is not None and pin.title is None:
            pin = pin.model_copy(update={"title": definition.title})
        return server not in self.pinned or pin == definition

    def difference(self, server: str, tool: str, definition: Definition | None) -> str:
        before, after = (
            _written(each.model_dump()).splitlines() if each else []
            for each in (self.pinned.get(server, {}).get(tool), definition)
        )
        return "\n".join(difflib.unified_diff(before, after, "locked", "now", lineterm="", n=1))


def _written(value: object) -> str:
    # Escaped to ASCII, so that a hidden character shows in a difference.
    return json.dumps(value, indent=2, sort_keys=True)
