"""`frontdesk.toml` and `mcp.json`, as people save and paste them."""

import json
import re
from zoneinfo import ZoneInfo

import pytest

from frontdesk.domain.business import Business
from frontdesk.domain.errors import SetupError
from frontdesk.folder.business_file import read_business
from frontdesk.folder.data_folder import STARTER
from frontdesk.folder.mcp_file import read_entries
from frontdesk.toolbox.entries import Entry
from frontdesk.toolbox.listing import sounds_like_a_write
from frontdesk.toolbox.vetting import unpinned

UTC = ZoneInfo("UTC")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("河畔咖啡", "utf-8-sig"),
        ("河畔咖啡", "utf-16"),
        ("河畔咖啡", "utf-16-be"),
        ("河畔咖啡", "gbk"),
        ("Café Müller", "cp1252"),
    ],
)
def test_the_business_reads_the_same_however_it_was_saved(tmp_path, name, encoding):
    (file := tmp_path / "frontdesk.toml").write_bytes(
        f'name = "{name}"\r\nhours = "09:00-17:00"\r\n'.encode(encoding)
    )
    assert read_business(file, UTC).name == name


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('name = "Shop"\nhours = 9 to 5', "line 2"),
        ('hours = "9 to 5"', 'hours: "9 to 5" is not opening hours'),
        ('timezone = "Mars/Olympus"', '"Mars/Olympus" is no time zone'),
        (
            '[[rooms]]\nid = "a"\nname = "A"\nseat = 4',
            'rooms #1, seat is not a setting; did you mean "seats"?',
        ),
        (
            '[[rooms]]\nid = "a"\nname = "A"\nseats = "four"',
            "rooms #1, seats: input should be a valid integer",
        ),
        ('[[rooms]]\nid = "a"\nname = "A"\nseats = 4\nlocation = "moon"', 'room "a" is at "moon"'),
        (
            '[policies]\nrooms.cancel_booking = "maybe"',
            "'none', 'requester', 'staff' or 'never', not 'maybe'",
        ),
        ('[servers.files]\nreadonly = ["*"]', 'did you mean "read_only"?'),
        ('[examples]\nbooking = ["x"]', '"booking" is no intent'),
        ('[examples]\n"general_question.hourz" = ["x"]', "general_question.hours"),
    ],
)
def test_a_mistake_in_the_business_is_one_line_that_says_where(tmp_path, toml, cause):
    (file := tmp_path / "frontdesk.toml").write_text(toml)
    with pytest.raises(SetupError, match=re.escape(cause)) as raised:
        read_business(file, None)
    assert "\n" not in str(raised.value)


def test_settings_pasted_from_a_page_read_as_typed_ones(tmp_path):
    (file := tmp_path / "frontdesk.toml").write_text('```toml\nname =\xa0"My\xa0Shop"\n```', encoding="utf-8")
    assert read_business(file, UTC).name == "My Shop"
    assert entries(tmp_path, '```json\n{"mcpServers": {"a": {"command": "run"}}}\n```')["a"].command == "run"


def test_every_commented_line_of_the_starter_is_a_valid_setting_and_shows_the_usual_limits(tmp_path):
    lines = re.sub(r"(?m)^# (?=\[|[\w.]+ = )(?!hours = \{)", "", STARTER.read_text(encoding="utf-8"))
    (file := tmp_path / "frontdesk.toml").write_text(lines, encoding="utf-8")
    business, usual = read_business(file, None), Business()
    assert (business.limits, business.approvals, business.bookings) == (
        usual.limits,
        usual.approvals,
        usual.bookings,
    )
    assert business.limits.model_fields_set == set(type(usual.limits).model_fields)


def entries(tmp_path, text, **environment):
    (file := tmp_path / "mcp.json").write_text(text, encoding="utf-8-sig")
    return read_entries(file, environment)


@pytest.mark.parametrize(
    "pasted",
    [
        '{"mcpServers": {"a": {"command": "run", "args": ["-p", 80], "env": {"TOKEN": "${MY_TOKEN}"}}}}',
        '// Cursor\n{"mcpServers": {"a": {"command": "run -p 80", "env": {"TOKEN": "${env:MY_TOKEN}"},},},}',
        '{"inputs": [], /* VS Code */ "servers": {"a": {"type": "stdio", "command": "run", '
        '"args": ["-p", "80"], '
        '"env": {"TOKEN": "${input:my-token}"}}, "off": {"command": "x", "disabled": true}}}',
        '{"mcp": {"servers": {"a": {"command": "run", "args": ["-p", "${PORT:-80}"], '
        '"env": {"TOKEN": "${MY_TOKEN}"}}}}}',
    ],
)
def test_each_editors_shape_gives_the_same_entry(tmp_path, pasted):
    [(name, entry)] = entries(tmp_path, pasted, MY_TOKEN='s3cret "quoted"').items()
    assert (name, entry.command, entry.args, entry.env) == (
        "a",
        "run",
        ["-p", "80"],
        {"TOKEN": 's3cret "quoted"'},
    )
    assert 's3cret "quoted"' in entry.secrets


def test_an_entrys_escapes_mean_what_they_do_in_json(tmp_path):
    args = ["C:\\Users\\𠮷田", "https://example.com/a"]
    entry = entries(tmp_path, "// C:\\Users\n" + json.dumps({"a": {"command": " run ", "args": args}}))["a"]
    assert (entry.command, entry.args) == ("run", args)
    with pytest.raises(SetupError, match="line 2: write each backslash twice"):
        entries(tmp_path, '{"a":\n{"command": "C:\\Tools\\run.exe"}}')


def test_remote_entries_find_their_transport_and_bad_ones_say_why(tmp_path):
    found = entries(
        tmp_path,
        """{"mcpServers": {"a": {"url": "https://example.com/sse"}, "b": {"url": "https://example.com//mcp"},
        "c": {"type": "streamable-http", "serverUrl": "https://example.com/sse"}, "d": {"url": "example.com"},
        "e": {"args": []}, "f": {"command": "x", "args": "one"}, "g": 5}}""",
    )
    assert [found[name].transport for name in "abc"] == ["sse", "http", "http"]
    assert [
        word in found[name].problem
        for name, word in zip("defg", ("http://", "command", "args", "command"), strict=True)
    ] == [True] * 4
    odd = {"long": {"command": f"run {'x' * 300}"}, "numbered": {"command": "run", "envFile": 5}}
    found = entries(tmp_path, json.dumps(odd))
    assert found["long"].command == "run" and "cannot be read" in found["numbered"].problem
    with pytest.raises(SetupError, match="line 2"):
        entries(tmp_path, '{"mcpServers":\n{"a" {}}}')


@pytest.mark.parametrize(
    ("command", "loose"),
    [
        ("npx -y @scope/server /srv", "@scope/server"),
        ("npx -y @scope/server@latest", "@scope/server@latest"),
        ("npx -y @scope/server@1.2.3 /srv", None),
        ("uvx mcp-server-git --repository .", "mcp-server-git"),
        ("uvx --python 3.12 mcp-server-git==2026.10.19", None),
        ("docker run -i --rm -e TOKEN ghcr.io/github/server", "ghcr.io/github/server"),
        ("docker run -i --rm -e TOKEN ghcr.io/github/server:v1.2.0", None),
        ("pipx run mcp-server-git", "mcp-server-git"),
        ("uv tool run mcp-server-git", "mcp-server-git"),
        ("npm exec -- @scope/server", "@scope/server"),
        ("docker exec -i running-container server", None),
        ("python server.py", None),
    ],
)
def test_an_unpinned_version_is_found(command, loose):
    program, *args = command.split()
    assert unpinned(Entry(transport="stdio", command=program, args=args)) == loose


def test_a_name_that_sounds_like_a_write_is_one():
    assert all(
        map(sounds_like_a_write, ["add", "WriteFile", "editfile", "create-issue", "_delete", "git_add"])
    )
    assert not any(map(sounds_like_a_write, ["read_file", "get-sum", "list_credits"]))
