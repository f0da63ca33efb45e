"""The business's own settings and documents, as the API asks for it."""

from typing import Protocol


class Setup(Protocol): ...
