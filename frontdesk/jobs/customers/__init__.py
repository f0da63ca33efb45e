"""Shows and changes accounts."""
