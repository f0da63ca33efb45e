"""Speech to text, as the API asks for it."""

from typing import Protocol


class Transcriber(Protocol): ...
