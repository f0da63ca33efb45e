"""What feedback is about, beyond the listed topics."""
