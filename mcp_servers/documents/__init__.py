"""The owner's documents: found, read, cut into passages, indexed and searched."""
