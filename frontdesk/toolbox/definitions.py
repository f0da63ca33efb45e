"""What a server says of each of its tools: all that a model is ever shown of it."""

from typing import Any

from pydantic import BaseModel


class Definition(BaseModel, frozen=True):
    description: str
    input_schema: dict[str, Any]
    annotations: dict[str, Any] = {}

    @property
    def parameters(self) -> dict[str, Any]:
        described = self.input_schema.get("properties")
        return described if isinstance(described, dict) else {}

    @property
    def required(self) -> list[str]:
        listed = self.input_schema.get("required")
        return listed if isinstance(listed, list) else []
