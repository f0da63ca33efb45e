"""Reads `mcp.json`, as people paste it from Claude Desktop, Cursor or VS Code."""

import io
import os
import re
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import json5
from dotenv import dotenv_values
from pydantic import ValidationError

from frontdesk.domain.errors import SetupError
from frontdesk.domain.files import read_pasted
from frontdesk.domain.text import each_string
from frontdesk.protocols.signing import SHORTEST_SECRET
from frontdesk.toolbox.entries import Entry

_VARIABLE = re.compile(r"\$\{(?:(env|input):)?([\w.-]+)(?::-([^}]*))?\}")
_SOUNDS_SECRET = re.compile(r"key|token|secret|pass|auth|cred|cookie|(^|_)pat($|_)", re.IGNORECASE)
_COMMENT_OR_STRING = re.compile(r"""//.*|/\*[\s\S]*?\*/|((["'])(?:\\[\s\S]|[^\\])*?\2)""")
_ESCAPE = re.compile(r"""\\(?:["'\\/bfnrt\n]|u[0-9a-fA-F]{4})""")
_TRANSPORTS = {"stdio": "stdio", "local": "stdio", "sse": "sse", "http": "http", "streamablehttp": "http"}
_EXAMPLE = '{"mcpServers": {"name": {"command": "…", "args": []}}}'


def read_entries(file: Path, environment: Mapping[str, str]) -> dict[str, Entry]:
    """A file that cannot be read is an error. One bad entry is only that entry's problem."""
    if not file.exists():
        return {}
    text = read_pasted(file)
    if not re.sub(r"(?m)^\s*//.*", "", text).strip():
        return {}
    _check_backslashes(text, file)
    try:
        written = each_string(json5.loads(text, allow_duplicate_keys=False), _with_pairs_joined)
    except (ValueError, RecursionError) as error:
        cause = str(error).replace("<string>:", "line ")
        raise SetupError(f"{file} is not valid JSON: {cause}. Write it as {_EXAMPLE}.") from None
    return {
        name: _entry(described, file.parent.absolute(), environment)
        for name, described in _servers(written, file).items()
        if not (
            isinstance(described, dict) and (described.get("disabled") or described.get("enabled") is False)
        )
    }


def _check_backslashes(text: str, file: Path) -> None:
    """JSON5 drops a backslash that escapes nothing, and would read a Windows path as another."""
    for found in _COMMENT_OR_STRING.finditer(text):
        if found[1] and "\\" in _ESCAPE.sub("", found[1]):
            line = text.count("\n", 0, found.start()) + 1
            raise SetupError(f'{file}, line {line}: write each backslash twice, as "C:\\\\Tools".')


def _with_pairs_joined(text: str) -> str:
    """JSON escapes an emoji or a rare Chinese character in two halves, which `json5` leaves apart."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _servers(written: Any, file: Path) -> dict[str, Any]:
    if isinstance(written, dict):
        written = written["mcp"] if "servers" in _as_dict(written.get("mcp")) else written
        sections = [written[key] for key in ("mcpServers", "servers") if key in written]
        if all(isinstance(each, dict) for each in sections or written.values()):
            return {name: each for section in sections or [written] for name, each in section.items()}
    raise SetupError(f"{file} lists no servers. Write it as {_EXAMPLE}.")


def _entry(described: Any, folder: Path, environment: Mapping[str, str]) -> Entry:
    secrets: list[str] = []
    try:
        filled = each_string(_as_dict(described), lambda text: _filled(text, folder, environment, secrets))
        entry = Entry.model_validate(_fields(filled, folder))
    except ValidationError as error:
        first = error.errors()[0]
        return Entry(
            transport="stdio", problem=f"in mcp.json, {'.'.join(map(str, first['loc']))}: {first['msg']}"
        )
    except (ValueError, SetupError) as error:
        return Entry(transport="stdio", problem=str(error).rstrip("."))
    return entry.model_copy(update={"secrets": [*secrets, *_secrets_of(entry)]})


def _fields(written: dict[str, Any], folder: Path) -> dict[str, Any]:
    url = written.get("url") or written.get("serverUrl") or written.get("httpUrl")
    url, command = each_string([url, written.get("command")], str.strip)
    if not (url or command):
        raise ValueError('its entry in mcp.json needs a "command" or a "url"')
    if url and urlsplit(str(url)).scheme not in ("http", "https"):
        raise ValueError('its "url" in mcp.json must start with http:// or https://')
    usual = "stdio" if command else "sse" if urlsplit(str(url)).path.rstrip("/").endswith("/sse") else "http"
    named = re.sub("[-_ ]", "", str(written.get("type") or written.get("transport") or usual)).lower()
    if (transport := _TRANSPORTS.get(named)) is None or not (command if transport == "stdio" else url):
        raise ValueError('its "type" in mcp.json must be stdio with a "command", or sse or http with a "url"')
    if len(str(written.get("callerSecret") or "x" * SHORTEST_SECRET)) < SHORTEST_SECRET:
        raise ValueError(f'its "callerSecret" needs {SHORTEST_SECRET} characters or more')
    args = written.get("args") or []
    if isinstance(command, str) and " " in command and not args and not shutil.which(str(folder / command)):
        # On Windows a backslash divides a path, and escapes nothing.
        command = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    if isinstance(command, list) and isinstance(args, list):
        command, *args = [*command, *args]
    env_file = (
        dotenv_values(stream=io.StringIO(read_pasted(folder / str(written["envFile"]))))
        if "envFile" in written
        else {}
    )
    oauth = _as_dict(written.get("oauth") or written.get("auth"))
    return {
        "transport": transport,
        "command": command or "",
        "args": [_as_text(each) for each in args] if isinstance(args, list) else args,
        "env": _as_texts({**env_file, **_as_dict(written.get("env"))}),
        "cwd": folder / str(written.get("cwd") or "."),
        "url": url or "",
        "headers": _as_texts(_as_dict(written.get("headers"))),
        "oauth": {re.sub("(?<=[a-z])(?=[A-Z])", "_", key).lower(): each for key, each in oauth.items()}
        or None,
        "caller_secret": written.get("callerSecret"),
    }


def _filled(text: str, folder: Path, environment: Mapping[str, str], secrets: list[str]) -> str:
    def value(found: re.Match[str]) -> str:
        kind, name, otherwise = found.groups()
        if places := {"workspaceFolder": folder, "userHome": Path.home()}.get(name):
            return str(places)
        # VS Code would ask for an input; here it comes from the variable of that name.
        name = re.sub(r"\W", "_", name).upper() if kind == "input" else name
        if (given := environment.get(name) or otherwise) is None:
            raise ValueError(f"mcp.json uses ${{{name}}}, which is not set in the environment or .env")
        if kind == "input" or _SOUNDS_SECRET.search(name):
            secrets.append(given)
        return given

    return _VARIABLE.sub(value, text)


def _secrets_of(entry: Entry) -> list[str]:
    named = [*entry.env.items(), *entry.headers.items(), *parse_qsl(urlsplit(entry.url).query)]
    values = [value for name, value in named if _SOUNDS_SECRET.search(name) and not Path(value).is_absolute()]
    passwords = re.findall(
        r"://[^\s:/@]*:([^\s/@]+)@", " ".join([entry.url, *entry.args, *entry.env.values()])
    )
    signing = [entry.caller_secret or "", entry.oauth.client_secret if entry.oauth else ""]
    return [*values, *(value.rpartition(" ")[2] for value in values), *passwords, *signing]


def _as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _as_text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool | int | float) else value


def _as_texts(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _as_text(value) for name, value in values.items() if value is not None}
