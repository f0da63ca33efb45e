"""The invented café that `--demo`, the tour and Studio use."""
