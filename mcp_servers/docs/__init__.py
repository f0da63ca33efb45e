"""The `docs` server: the owner's documents, from file to passage. Its tools are in `tools.py`."""
