"""Import and export, as the API asks for it."""

from typing import Protocol


class Transfers(Protocol): ...
