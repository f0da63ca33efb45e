"""Starts the installed `frontdesk serve --demo` in a new data folder, opens its pages and books a room."""

import re
import subprocess
import sys
from importlib.metadata import files
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urljoin

import httpx

from frontdesk import build_graph

installed = {file.parts[0] for file in files("frontdesk") if not file.parts[0].endswith((".dist-info", ".."))}
assert installed == {"frontdesk"}, f"the wheel installs {installed}"
assert "intent_router" in build_graph().nodes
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
        http.get("/widget.js").raise_for_status()
        skills = http.get("/.well-known/agent-card.json").json()["skills"]
        assert "catering" in [skill["id"] for skill in skills], "the job in jobs.py was not loaded"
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
