"""What the service tells a collector, its log and LangSmith."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from frontdesk.testing import ScriptedModel, reading, request

SAID = "Book a room tomorrow from 9 to 10 for the zanzibar club"


class Collector(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"{}")

    def do_POST(self):
        self.server.received.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_PATCH = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def collector():
    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as server:
        server.received, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def spans_at(collector):
    sent = [
        ExportTraceServiceRequest.FromString(body)
        for path, body in collector.received
        if path == "/v1/traces"
    ]
    return [
        span
        for each in sent
        for part in each.resource_spans
        for scope in part.scope_spans
        for span in scope.spans
    ]


def attributes(span):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in span.attributes}


@pytest.mark.parametrize("with_text", [False, True])
async def test_a_turn_is_a_tree_of_spans_with_no_words_unless_asked(open_desk, collector, with_text):
    async with ScriptedModel(
        reading(request("book_room", when={"day": "2027-01-05", "start": "09:00", "end": "10:00"}))
    ) as model:
        desk = await open_desk(model=model, otlp_endpoint=collector.url, telemetry_text=with_text)
        turn = await desk.say(SAID)
        await desk.restart()

    spans = {span.name: span for span in spans_at(collector)}
    names = {span.span_id: span.name for span in spans_at(collector)}
    assert {name: names.get(spans[name].parent_span_id) for name in spans} == {
        "invoke_agent frontdesk": None,
        **dict.fromkeys(
            ["intent_router", "extract", "plan", "tool_call", "respond", "human_interrupt"],
            "invoke_agent frontdesk",
        ),
        "chat scripted": "intent_router",
        "execute_tool notes.list_memories": "tool_call",
        "execute_tool rooms.list_idle_meeting_rooms": "tool_call",
        "execute_tool rooms.book_meeting_room": "tool_call",
    }
    assert len({span.trace_id for span in spans.values()}) == 1
    assert not any(span.status.code for span in spans.values())
    assert (
        attributes(spans["chat scripted"]).items()
        >= {
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": "scripted",
            "gen_ai.usage.input_tokens": 100,
            "gen_ai.conversation.id": turn["thread_id"],
        }.items()
    )
    everything = b"".join(body for _, body in collector.received)
    assert [word in everything for word in (b"zanzibar", b"room-1")] == [with_text] * 2
    assert everything.count(b'"link_key": "') == everything.count(b'"link_key": "[secret]"') == with_text


async def test_the_json_log_and_langsmith_both_know_the_turn(shell, collector):
    shell.environment |= {
        "FRONTDESK_LOG_FORMAT": "json",
        "LANGSMITH_TRACING": "true",
        "LANGSMITH_ENDPOINT": collector.url,
        "LANGSMITH_API_KEY": "a-key-for-the-mock",
        "LANGSMITH_PROJECT": "front-of-house",
        "LANGSMITH_DISABLE_RUN_COMPRESSION": "true",
    }
    async with ScriptedModel(reading(request("small_talk.greeting"))) as model:
        shell.environment |= model.environment
        done = await asyncio.to_thread(shell.run, "chat", "--trace", lines="Hello from zanzibar\n")

    assert "path: intent_router → extract → plan → respond" in done.stdout
    [line] = [
        each
        for each in map(json.loads, filter(lambda text: text[0] == "{", done.stderr.splitlines()))
        if "turn_id" in each
    ]
    assert line["thread_id"] in done.stdout and line["message"].endswith(": done")
    assert "zanzibar" not in done.stderr
    runs = b"".join(body for path, body in collector.received if "/runs" in path)
    assert all(word in runs for word in (b"front-of-house", b"intent_router", line["turn_id"].encode()))
    assert b"ls_model_name" in runs
