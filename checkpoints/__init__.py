"""What is stored of conversations: threads, turns, events, approvals and checkpoints."""
