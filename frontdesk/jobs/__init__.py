"""What the desk does: a folder or a file for each area. Jobs do no I/O."""
