"""Steps with which a scripted model fails, or behaves as oddly as real providers do."""

from dataclasses import replace

from frontdesk.testing.steps import Step, refuses


def wrong_key() -> Step:
    return refuses(401, "Incorrect API key provided: {key}")


def rate_limited(retry_after: float | str = 0) -> Step:
    return Step("Rate limit reached", 429, {"Retry-After": str(retry_after)})


def server_error() -> Step:
    return refuses(500, "The server had an error")


def stall(after: str = "") -> Step:
    return Step(after, ending="stall")


def cut(after: str) -> Step:
    return Step(after, ending="cut")


def with_odd_chunks(answer: Step) -> Step:
    """Streams null indexes, null or empty `choices`, and a `delta` that is null or absent."""
    return replace(answer, odd_chunks=True)


def after_thinking(answer: Step, thought: str = 'Perhaps {"answer": "yes"}. No. Let me think.') -> Step:
    return replace(answer, text=f"<think>{thought}</think>\n\n{answer.text}")


def with_reasoning(answer: Step, thought: str = "Let me think.") -> Step:
    """From then on the server refuses an assistant message that lacks `reasoning_content`."""
    return replace(answer, reasoning=thought)
