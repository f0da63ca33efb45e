"""Sends a message, prints the reply as it streams, and asks before any change.

python examples/streaming_client.py http://127.0.0.1:8000 "Book a room tomorrow from 9 to 10"
"""

import sys
from typing import Any

import httpx
from httpx_sse import connect_sse


def stream(http: httpx.Client, path: str, **body: Any) -> dict[str, Any]:
    """Returns the turn's result."""
    with connect_sse(http, "POST", path, json=body) as source:
        if source.response.is_error:
            source.response.read()
            sys.exit(source.response.json()["detail"])
        for event in source.iter_sse():
            if event.event == "token":
                print(event.json()["text"], end="", flush=True)
            elif event.event == "reset":
                print("\n(starting again)")
            elif event.event in ("done", "error"):
                print()
                return dict(event.json())
    sys.exit("The stream ended early. The reply will be at GET /threads/{id}.")


def main(url: str, message: str) -> None:
    with httpx.Client(base_url=url, timeout=60) as http:
        turn = stream(http, "/chat", message=message)
        while mine := [each for each in turn["approvals"] if each["approver"] == "requester"]:
            allowed = input(f"{mine[0]['summary']}. Allow? [y/N] ").strip().lower() == "y"
            decision = {"approval_id": mine[0]["id"], "decision": "approve" if allowed else "reject"}
            turn = stream(http, f"/threads/{turn['thread_id']}/resume", **decision)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except httpx.TransportError:
        sys.exit(f"No desk answers at {sys.argv[1]}. Start one with `frontdesk serve --demo`.")
