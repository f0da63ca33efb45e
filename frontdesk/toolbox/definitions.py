"""What a server says of each of its tools: all that a model is ever shown of it."""

from typing import Any

import jsonschema
from pydantic import BaseModel
from referencing import Registry


class Definition(BaseModel, frozen=True):
    description: str
    input_schema: dict[str, Any]
    annotations: dict[str, Any] = {}
    title: str | None = None

    @property
    def parameters(self) -> dict[str, Any]:
        described = self.input_schema.get("properties")
        return described if isinstance(described, dict) else {}

    @property
    def required(self) -> list[str]:
        listed = self.input_schema.get("required")
        return listed if isinstance(listed, list) else []


def mistake_in(values: Any, schema: dict[str, Any]) -> str | None:
    try:
        # An empty registry, so that a `$ref` in the schema is never fetched.
        checker = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)(
            schema, registry=Registry()
        )
        error = jsonschema.exceptions.best_match(checker.iter_errors(values))
    except Exception:  # A broken schema can make the checker raise anything, and is the server's own affair.
        return None
    return (
        None if error is None else f"{'.'.join(map(str, error.path)) or 'arguments'}: {error.message[:300]}"
    )
