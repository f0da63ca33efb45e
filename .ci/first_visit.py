"""Starts the installed `frontdesk serve --demo` in a new data folder, opens its pages and books a room."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urljoin

import httpx

assert find_spec("torch") is None, "something has brought PyTorch in"
command = [
    Path(sys.executable).with_name("frontdesk"),
    "serve",
    "--demo",
    "--port",
    "0",
    "--data",
    sys.argv[1],
]
with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
    try:
        url = next(found[1] for line in server.stdout for found in re.finditer(r"is open at (\S+)", line))
        http = httpx.Client(base_url=url, timeout=120, trust_env=False)
        for page in ("/", "/console", "/booking", "/docs"):
            assets = re.findall(
                r'(?:src|href)="([^"#:]+\.(?:js|css))"', http.get(page).raise_for_status().text
            )
            assert assets, f"{page} loads nothing"
            for asset in assets:
                http.get(urljoin(url + page, asset)).raise_for_status()
        for path in ("/widget.js", "/.well-known/agent-card.json"):
            http.get(path).raise_for_status()
        turn = http.post(
            "/chat", json={"message": "Book a room tomorrow from 9 to 10", "stream": False}
        ).json()
        turn = http.post(
            "/chat", json={"message": "yes", "thread_id": turn["thread_id"], "stream": False}
        ).json()
        assert turn["tool_calls"][0]["result"]["status"] == "confirmed", turn
        print(f"{sys.argv[1]}, Python {sys.version.split()[0]}: {turn['reply'].splitlines()[0]}")
    finally:
        server.terminate()
