"""Loads the files that people already have. `importer.py` takes the steps in order."""
