"""Understanding and wording by a chat model at any OpenAI-compatible provider."""
