"""Reads each kind of file into headings and paragraphs."""
