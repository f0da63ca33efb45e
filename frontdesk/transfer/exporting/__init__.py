"""Writes the business's records out."""
