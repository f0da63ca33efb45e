"""Measures how well the desk understands people."""
