"""The tasks that other agents start."""
