"""Prometheus metrics. The counters are the process's, so they go on through a change of settings."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from frontdesk.graph.observing import Observed

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

_BUCKETS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


def _counter(name: str, about: str, *labels: str) -> Counter:
    return Counter(f"frontdesk_{name}", about, labels, registry=REGISTRY)


def _seconds(name: str, about: str, *labels: str) -> Histogram:
    return Histogram(f"frontdesk_{name}_seconds", about, labels, registry=REGISTRY, buckets=_BUCKETS)


_TURNS = _counter("turns", "Finished turns.", "status")
_INTENTS = _counter("intents", "Intents served.", "intent")
_FAULTS = _counter("turn_faults", "Attempts at a turn that ended in an error.", "error")
_TOOL_CALLS = _counter("tool_calls", "Tool calls in turns, without rehearsals.", "tool", "status")
_MODEL_CALLS = _counter("model_calls", "Calls to the chat model in turns.", "status")
_TOKENS = _counter("model_tokens", "Tokens that turns spent.", "type")
_TURN_SECONDS = _seconds("turn", "From a message's being stored to its reply's being stored.")
_SECONDS = {
    "node": _seconds("node", "Time in each node.", "node"),
    "tool": _seconds("tool_call", "Time in each tool.", "tool"),
    "model": _seconds("model_call", "Time in each call to the chat model.", "model"),
}
WAITING = Gauge("frontdesk_waiting", "What waits, on all replicas together.", ["kind"], registry=REGISTRY)


def count(turn: Observed) -> None:
    for span in turn.record.spans:
        _SECONDS[span.kind].labels(span.name).observe(span.seconds)
        if span.kind == "tool" and not span.facts.get("rehearsal"):
            _TOOL_CALLS.labels(span.name, span.facts.get("status", "failed")).inc()
        elif span.kind == "model":
            _MODEL_CALLS.labels("failed" if "error" in span.facts else "done").inc()
    if turn.result is None:
        _FAULTS.labels(turn.error).inc()
        return
    _TURNS.labels(turn.result.status).inc()
    _TURN_SECONDS.observe(turn.waited + turn.seconds)
    for intent in turn.result.intents:
        _INTENTS.labels(intent).inc()
    _TOKENS.labels("input").inc(turn.result.usage.input_tokens)
    _TOKENS.labels("output").inc(turn.result.usage.output_tokens)
