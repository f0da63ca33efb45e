"""Import and export of the business's records."""
