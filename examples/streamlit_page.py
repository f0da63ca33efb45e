"""A chat page in Streamlit, with Allow, Deny and the desk's memories in the sidebar.

pip install streamlit
FRONTDESK_URL=http://127.0.0.1:8000 streamlit run examples/streamlit_page.py
"""

import os
from typing import Any

import httpx
import streamlit as st

URL = os.environ.get("FRONTDESK_URL", "http://127.0.0.1:8000")
session = st.session_state


def ask(method: str, path: str, **body: Any) -> Any:
    headers = {"Authorization": f"Bearer {session.token}"} if "token" in session else {}
    try:
        response = httpx.request(method, URL + path, json=body or None, headers=headers, timeout=60)
    except httpx.TransportError:
        st.error(f"No desk answers at {URL}. Start one with `frontdesk serve --demo`.")
        st.stop()
    if response.is_error:
        st.error(response.json()["detail"])
        st.stop()
    return response.json() if response.content else None


def decide(approval: dict[str, Any], decision: str) -> None:
    path = f"/threads/{approval['thread_id']}/resume"
    ask("POST", path, approval_id=approval["id"], decision=decision, stream=False)


st.title("Frontdesk")
if "token" not in session:
    session.token = ask("POST", "/visitors")["token"]

if message := st.chat_input("Book a room tomorrow from 9 to 10"):
    turn = ask("POST", "/chat", message=message, thread_id=session.get("thread_id"), stream=False)
    session.thread_id = turn["thread_id"]

if "thread_id" in session:
    thread = ask("GET", f"/threads/{session.thread_id}")
    # As text, not Markdown: replies quote what people wrote.
    for each in thread["messages"]:
        st.chat_message("user" if each["role"] == "user" else "assistant").text(each["content"])
    for approval in thread["approvals"]:
        card = st.container(border=True)
        card.text(approval["summary"])
        if approval["approver"] == "staff":
            card.caption("Waiting for staff")
            continue
        allow, deny = card.columns(2)
        allow.button("Allow", f"allow {approval['id']}", on_click=decide, args=(approval, "approve"))
        deny.button("Deny", f"deny {approval['id']}", on_click=decide, args=(approval, "reject"))

st.sidebar.header("What the desk remembers")
for memory in ask("GET", "/memories")["items"]:
    path = f"/memories/{memory['memory_id']}"
    st.sidebar.text(memory["fact"])
    st.sidebar.button("Forget", path, on_click=ask, args=("DELETE", path))
