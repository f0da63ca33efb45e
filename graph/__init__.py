"""The graph's wiring, and the runner that takes a turn from accepted to finished."""
