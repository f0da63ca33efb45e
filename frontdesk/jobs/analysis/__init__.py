"""Answers staff's questions about feedback."""
