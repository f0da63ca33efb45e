"""Trials of the exactly-once promise on real processes. `python -m tests.chaos` runs them at full size."""
