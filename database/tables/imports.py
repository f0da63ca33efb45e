"""What imports keep, so that a file is loaded once."""
