"""The few types that all folders share."""
