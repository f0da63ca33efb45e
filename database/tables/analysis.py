"""What analysis keeps beside the feedback itself."""
