"""Sends each turn's spans to an OpenTelemetry collector, named as the GenAI conventions name them."""

import json
from typing import Any

from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import SERVICE_NAME, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context

from frontdesk.access.links import without_link_keys
from frontdesk.domain.spans import Span
from frontdesk.domain.text.secrets import Secrets
from frontdesk.graph.observing import Observed
from frontdesk.graph.parts import PLAYED_BY
from frontdesk.version import VERSION

_AGENT = "frontdesk"


class Telemetry:
    """The provider is not made the global one: libraries' own spans would carry addresses and words."""

    def __init__(self, endpoint: str, secrets: Secrets, *, with_text: bool) -> None:
        resource = Resource.create({"service.version": VERSION})
        if str(resource.attributes[SERVICE_NAME]).startswith("unknown_service"):
            resource = resource.merge(Resource({SERVICE_NAME: _AGENT}))
        self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(endpoint)))
        self._tracer = self._provider.get_tracer(_AGENT)
        self._secrets, self._with_text = secrets, with_text

    def close(self) -> None:
        self._provider.shutdown()

    def export(self, turn: Observed) -> None:
        facts = {"error": turn.error} if turn.error else {}
        whole = Span("node", _AGENT, 0, turn.seconds, facts)
        root = node = self._send(turn, whole, Context(), f"invoke_agent {_AGENT}", self._of_turn(turn))
        for span in turn.record.spans:
            if span.kind == "node":
                named = {"frontdesk.node": span.name, "frontdesk.part": PLAYED_BY[span.name]}
                node = self._send(turn, span, root, span.name, named)
            elif span.kind == "model":
                self._send(turn, span, node, f"chat {span.name}", self._of_model(span))
            else:
                self._send(turn, span, node, f"execute_tool {span.name}", self._of_tool(span))

    def _send(self, turn: Observed, span: Span, parent: Context, name: str, about: dict[str, Any]) -> Context:
        start = round((turn.started_at.timestamp() + span.start) * 1e9)
        kind = SpanKind.CLIENT if span.kind == "model" else SpanKind.INTERNAL
        about = about | {
            "gen_ai.conversation.id": turn.record.thread_id,
            "error.type": span.facts.get("error"),
        }
        known = {key: value for key, value in about.items() if value is not None}
        sent = self._tracer.start_span(name, parent, kind, known, start_time=start)
        if "error" in span.facts:
            sent.set_status(StatusCode.ERROR)
        sent.end(start + round(span.seconds * 1e9))
        return set_span_in_context(sent)

    def _of_turn(self, turn: Observed) -> dict[str, Any]:
        result = turn.result
        return {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.provider.name": _AGENT,
            "gen_ai.agent.name": _AGENT,
            "gen_ai.input.messages": self._messages([("user", turn.message)] if turn.message else []),
            "gen_ai.output.messages": self._messages([("assistant", result.reply)] if result else [], "stop"),
            "frontdesk.turn.id": turn.record.turn_id,
            "frontdesk.turn.status": result and result.status,
            "frontdesk.turn.intents": result and result.intents,
        }

    def _of_model(self, span: Span) -> dict[str, Any]:
        finish, answer = span.facts.get("finish"), span.texts.get("answer")
        return {
            "gen_ai.operation.name": "chat",
            # The conventions name the API that is spoken, whoever serves it.
            "gen_ai.provider.name": "openai",
            "gen_ai.request.model": span.name,
            "gen_ai.response.finish_reasons": finish and [finish],
            "gen_ai.usage.input_tokens": span.facts.get("input_tokens"),
            "gen_ai.usage.output_tokens": span.facts.get("output_tokens"),
            "gen_ai.input.messages": self._messages(span.texts.get("prompt", [])),
            "gen_ai.output.messages": self._messages(
                [("assistant", answer)] if answer else [], finish or "error"
            ),
        }

    def _of_tool(self, span: Span) -> dict[str, Any]:
        return {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": span.name,
            "gen_ai.tool.type": "extension",
            "gen_ai.tool.call.arguments": self._text(span.texts.get("args")),
            "gen_ai.tool.call.result": self._text(span.texts.get("result")),
            "frontdesk.tool.rehearsal": span.facts.get("rehearsal", False),
        }

    def _messages(self, said: list[tuple[str, str]], finish: str | None = None) -> str | None:
        ended = {"finish_reason": finish} if finish else {}
        messages = [
            {"role": role, "parts": [{"type": "text", "content": text}], **ended} for role, text in said
        ]
        return self._text(messages or None)

    def _text(self, value: Any) -> str | None:
        if value is None or not self._with_text:
            return None
        return self._secrets.hide(json.dumps(without_link_keys(value), ensure_ascii=False))
