"""Finds, books, moves, lists and cancels rooms."""
