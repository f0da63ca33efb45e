"""A table of `frontdesk.toml`."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    # A misspelt key is a mistake to report, not a setting to ignore.
    model_config = ConfigDict(extra="forbid", frozen=True)
