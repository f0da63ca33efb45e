"""One file for each thing the desk does. Jobs do no I/O."""
