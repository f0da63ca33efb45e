"""The data folder, and reading and editing its files."""
