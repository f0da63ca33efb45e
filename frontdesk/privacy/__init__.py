"""Finds, exports and erases one person."""
