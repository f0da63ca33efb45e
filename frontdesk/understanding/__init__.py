"""Understanding and wording, embedded and by chat model."""
