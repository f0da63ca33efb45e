"""The running service: put together, served on a port, and swapped when the settings change."""
