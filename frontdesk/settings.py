"""Deployment settings and secrets, from the environment and `.env`."""

import io
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, unquote, urlsplit
from zoneinfo import ZoneInfo

from dotenv import load_dotenv
from dotenv.parser import parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from frontdesk.domain.errors import SetupError
from frontdesk.domain.files import read_pasted
from frontdesk.domain.text.secrets import Secrets

_HINTS = {
    "bool_parsing": "write true or false",
    "float_parsing": "write a number",
    "int_parsing": "write a whole number",
    "string_pattern_mismatch": "write it as https://desk.example.com",
    "zoneinfo_str": "write it as Asia/Shanghai",
}
"""By the type of pydantic's error."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="FRONTDESK_", env_ignore_empty=True, str_strip_whitespace=True, validate_by_name=True
    )

    data: Path = Path("data")
    staff_key: SecretStr | None = None
    database_url: SecretStr | None = None
    timezone: ZoneInfo | None = None
    public_url: str | None = Field(None, pattern=r"^https?://\S+$")
    rate_limit: int = Field(300, ge=0)
    trusted_proxies: str = "127.0.0.1,::1"
    """Addresses and networks whose `X-Forwarded-For` is believed."""

    studio: bool = False
    """Lets LangGraph Studio's hosted page call the service from a browser."""

    caller_secret: SecretStr | None = None
    """For `mcp serve`: with it, the server takes only calls that a desk has signed."""

    alert_urls: SecretStr | None = None
    """Apprise URLs, separated by spaces."""
    mail_url: SecretStr | None = None
    """An Apprise `mailto://` URL, through which customers are written to."""

    transcription_model: str | None = None
    """At the provider. Unset: Whisper on this machine, if the `voice` extra is installed."""
    whisper_model: str = "openai/whisper-small"

    model: str | None = None
    model_timeout: float = Field(30, gt=0)
    model_options: Annotated[dict[str, Any], NoDecode] = {}
    """Added to the body of each request to the chat model."""
    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    openai_base_url: str | None = Field(None, validation_alias="OPENAI_BASE_URL")

    jobs: Annotated[tuple[Any, ...], NoDecode] = ()
    """Files and modules that define further jobs; from Python, the jobs themselves."""

    log_format: Literal["text", "json"] = "text"
    telemetry_text: bool = False
    """Whether spans carry messages, and tools' arguments and results."""
    otlp_endpoint: str | None = Field(None, validation_alias="OTEL_EXPORTER_OTLP_ENDPOINT")
    otlp_traces_endpoint: str | None = Field(None, validation_alias="OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")

    @field_validator("jobs", mode="before")
    @classmethod
    def _split(cls, jobs: Any) -> Any:
        return [each.strip() for each in jobs.split(",") if each.strip()] if isinstance(jobs, str) else jobs

    @field_validator("model_options", mode="before")
    @classmethod
    def _options(cls, options: Any) -> Any:
        with suppress(ValueError, TypeError):
            options = json.loads(options)
        if not isinstance(options, dict):
            raise PydanticCustomError("options", 'write a JSON object, as {"reasoning_effort": "none"}')
        if ours := sorted(options.keys() & {"model", "messages", "tools"}):
            raise PydanticCustomError("options", 'leave out "{name}", which the desk sets', {"name": ours[0]})
        for name in options.keys() & {"max_tokens", "max_completion_tokens"}:
            if type(options[name]) is not int or options[name] < 1:
                raise PydanticCustomError("options", 'write "{name}" as a number above 0', {"name": name})
        return options

    @property
    def traces_endpoint(self) -> str | None:
        general = self.otlp_endpoint and f"{self.otlp_endpoint.rstrip('/')}/v1/traces"
        return self.otlp_traces_endpoint or general

    @property
    def secrets(self) -> Secrets:
        passwords = [
            _password(url)
            for url in (*map(revealed, (self.database_url, self.mail_url)), self.openai_base_url)
        ]
        query = parse_qsl((self.openai_base_url or "").partition("?")[2])
        passwords += [value for name, value in query if name != "api-version"]
        keys = (self.staff_key, self.openai_api_key, self.caller_secret, self.mail_url)
        # A target may have a location before it: `riverside=slack://…`.
        targets = [re.sub(r"^[\w,-]+=", "", each) for each in (revealed(self.alert_urls) or "").split()]
        return Secrets([*map(revealed, keys), *passwords, *targets])


def models_folder() -> Path | None:
    """Apart from `Settings`, since a process loads each model once, whatever data folders it opens."""
    named = os.environ.get("FRONTDESK_MODELS", "").strip()
    return Path(named).expanduser() if named else None


def revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value().strip() or None if secret else None


def load_settings(data: Path | None = None) -> Settings:
    """The environment wins over `.env` in the working folder, and `--data` over both."""
    _load_env_file(Path(".env"))
    try:
        settings = Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = f"FRONTDESK_{first['loc'][0]}".upper()
        hint = _HINTS.get(first["type"]) or first["msg"].replace("Input should", "it must")
        raise SetupError(f'{name} cannot be "{first["input"]}": {hint}.') from None
    if data or "data" in settings.model_fields_set:
        settings.data = (data or settings.data).expanduser()
    return settings


def _load_env_file(file: Path) -> None:
    if not file.is_file():
        return
    text = read_pasted(file)
    if broken := next((line for line in parse_stream(io.StringIO(text)) if line.error), None):
        blank_lines = len(broken.original.string) - len(broken.original.string.lstrip("\n"))
        raise SetupError(f"{file}, line {broken.original.line + blank_lines}: write it as NAME=value.")
    load_dotenv(stream=io.StringIO(text))


def _password(url: str | None) -> str | None:
    try:
        return unquote(urlsplit(url or "").password or "")
    except ValueError:
        return url
