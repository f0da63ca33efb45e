"""Reads settings, puts the parts together, and offers the command line."""
