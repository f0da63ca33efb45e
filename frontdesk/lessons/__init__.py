"""What the owner teaches the desk: documents, answers and intents."""
